/** What a global is known by from one snapshot to the next, and the choice of globals by name. */
import { listedUpTo } from '../base/text';
import { describe, displayName } from '../ir/describe';
import { Op, opSet } from '../ir/opcodes';
import { innermostResult, linkageOf, nameHintOf, type Value } from '../ir/value';

/** slangc puts a generic function's linkage name on the generic, and its name hint on the function. */
export const linkageOfGlobal = (global: Value): string | undefined =>
  linkageOf(global) ?? linkageOf(innermostResult(global));

export const hintOfGlobal = (global: Value): string | undefined =>
  nameHintOf(global) ?? nameHintOf(innermostResult(global));

/** Tells overloads apart, where there is no linkage name. */
export const signatureOf = (global: Value): string => describe(innermostResult(global).type);

/** A numbered name is dealt afresh in each snapshot, so it identifies nothing. */
export const isNumbered = (name: string): boolean => /^%\d/.test(name);

/** Whether the names of two globals show that they are not the same one. */
export function haveDifferentNames(before: Value, after: Value): boolean {
  const linkage = linkageOfGlobal(before);
  if (linkage !== undefined && linkage === linkageOfGlobal(after)) return false;
  const hintBefore = hintOfGlobal(before);
  const hintAfter = hintOfGlobal(after);
  return hintBefore !== undefined && hintAfter !== undefined && hintBefore !== hintAfter;
}

const DECLARATIONS = opSet(
  Op.func,
  Op.struct,
  Op.class,
  Op.interface,
  Op.witness_table,
  Op.global_var,
  Op.global_param,
);

/** A function, a type, a witness table or a variable, generic or not. */
export const isDeclaration = (global: Value): boolean => DECLARATIONS.has(innermostResult(global).op);

/** What one global is called in each of two snapshots. */
export interface NamePair {
  readonly before?: string;
  readonly after?: string;
}

/** Picks functions or types by source name, `%name` or linkage name. */
export interface Selector {
  readonly name: string;
  /** Tells overloads apart, for as long as the compiler keeps it. */
  readonly linkage?: string;
  /** Picks just one global, however many share its source name. If any do, `name` goes on to give its signature. */
  readonly exact?: NamePair;
  readonly signatures?: NamePair;
}

export type Selectors = Selector | readonly Selector[];

/** Both sides of a diff are printed with the earlier one's numbers. */
export const nameInDiff = ({ name, exact }: Selector): string => (isNumbered(name) && exact?.before) || name;

/** Short enough for a tab. */
export const namesOf = (selectors: Selectors): string =>
  listedUpTo([...new Set([selectors].flat().map(nameInDiff))], 1);

/** What tells apart the globals that share a source name, from the most lasting mark to the least. */
export interface Marks {
  readonly linkage: string | undefined;
  readonly signature: string | undefined;
  /** Its `%name`, which may be another's once the dump has been written again. */
  readonly global: string | undefined;
}

/**
 * The one of `namesakes` that has the `wanted` marks. A function that had no overloads may have been edited, so its
 * marks only settle a choice. One of several is never taken for another.
 */
export function findAgain<T>(
  namesakes: readonly T[],
  marksOf: (each: T) => Marks,
  wanted: Marks,
  isOverload: boolean,
): T | undefined {
  let left = namesakes.map((each) => ({ each, marks: marksOf(each) }));
  for (const key of ['linkage', 'signature', 'global'] as const) {
    if (wanted[key] === undefined) continue;
    const same = left.filter(({ marks }) => marks[key] === wanted[key]);
    if (same.length > 0) left = same;
    else if (isOverload && key !== 'global') left = left.filter(({ marks }) => marks[key] === undefined);
  }
  return left.length === 1 ? left[0]?.each : undefined;
}

const marksOf = (global: Value): Marks => ({
  linkage: linkageOfGlobal(global),
  signature: signatureOf(global),
  global: global.name,
});

export function select<V extends Value>(
  globals: readonly V[],
  side: keyof NamePair,
  { name, linkage, exact, signatures }: Selector,
): V[] {
  const signature = signatures?.[side];
  if (exact) {
    if (exact[side] === undefined) return [];
    const isExact = (global: V): boolean => global.name === exact[side];
    // A number is one side's, and on the other it may be another global's.
    const isNamed = (global: V): boolean =>
      isNumbered(name)
        ? isExact(global) && isNumbered(displayName(global))
        : `${name} : `.startsWith(`${displayName(global)} : `);
    const isLinked = (global: V): boolean => linkage !== undefined && linkageOfGlobal(global) === linkage;
    const namesakes = globals.filter(
      (global) => (isDeclaration(global) || isExact(global)) && (isNamed(global) || isLinked(global)),
    );
    const isOverload = isNumbered(name) || namesakes.some((global) => displayName(global) !== name);
    const found = findAgain(namesakes, marksOf, { linkage, signature, global: exact[side] }, isOverload);
    return found ? [found] : [];
  }
  const linked = globals.filter((global) => linkageOfGlobal(global) === (linkage ?? name));
  if (linked.length > 0) return linked;
  const named = globals.filter(
    (global) => global.op !== Op.key && (displayName(global) === name || global.name === name),
  );
  const unlinked = named.filter((global) => !linkage || !linkageOfGlobal(global));
  return signature && unlinked.length > 1 ? unlinked.filter((global) => signatureOf(global) === signature) : unlinked;
}
