/** What the standard library lacks for maps and sorted lists. */

export function append<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** The value for `key`, made on first need. */
export function memo<K, V>(
  values: Pick<Map<K, V>, 'has' | 'get'> & { set(key: K, value: V): unknown },
  key: K,
  make: () => V,
): V {
  const known = values.get(key);
  if (known !== undefined || values.has(key)) return known as V;
  const value = make();
  values.set(key, value);
  return value;
}

export function groupBy<K, V>(values: Iterable<V>, keyOf: (value: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const value of values) append(groups, keyOf(value), value);
  return groups;
}

/** How many of the sorted `elements` have a key of at most `limit`. */
export function countUpTo<T>(elements: readonly T[], keyOf: (element: T) => number, limit: number): number {
  let low = 0;
  let high = elements.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (keyOf(elements[middle] as T) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
