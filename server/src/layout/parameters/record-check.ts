/** Holds a computed layout against the offsets that a linked dump records. */
import { match, Op } from '../../ir/opcodes';
import type { Value } from '../../ir/value';
import type { Layout } from '../layout';
import { arrayElementOf, fieldLayoutsOf, offsetsOf, recordedLayoutOf, typeLayoutOf } from './recorded';

/** The first field that is recorded at another offset, as a clause. `recorded` is a type layout. */
export function differenceFromRecord(root: Layout, recordedRoot: Value | undefined): string | undefined {
  const visited = new Set<Layout>();
  function search(layout: Layout, recorded: Value | undefined): string | undefined {
    if (layout.kind === 'sequence') return search(layout.element, arrayElementOf(recorded));
    if (layout.kind !== 'record' || visited.has(layout)) return undefined;
    visited.add(layout);
    const byKey = fieldLayoutsOf(recorded);
    for (const { name, offset, declaration, layout: inner } of layout.fields) {
      if (!declaration || inner.size === 0) continue;
      const key = match(declaration, Op.field)?.key;
      const varLayout = key ? byKey.get(key) : recordedLayoutOf(declaration);
      const theirs = offsetsOf(varLayout).find(({ kind }) => kind === 'uniform')?.index ?? offset;
      if (theirs !== offset) return `${name} at ${theirs}, not at ${offset}`;
      const deeper = search(inner, typeLayoutOf(varLayout));
      if (deeper) return deeper;
    }
    return undefined;
  }
  return search(root, recordedRoot);
}
