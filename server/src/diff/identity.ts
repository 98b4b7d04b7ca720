/** What a global is known by from one snapshot to the next, and the choice of globals by name. */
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
  /** Picks just the global with this `%name`, however many share its source name. `name` may then go on to give its type. */
  readonly exact?: NamePair;
  /** For one of several overloads, its signature in each snapshot. */
  readonly signatures?: NamePair;
}

export function select<V extends Value>(
  globals: readonly V[],
  side: keyof NamePair,
  { name, linkage, exact, signatures }: Selector,
): V[] {
  const hasSignature = (global: V): boolean => !signatures?.[side] || signatureOf(global) === signatures[side];
  if (exact) {
    if (exact[side] === undefined) return [];
    // In a dump that has been written again, the `%name` may be that of another function.
    const isNamed = (global: V): boolean => `${name} : `.startsWith(`${displayName(global)} : `);
    const fitting = globals.filter((global) => isDeclaration(global) && isNamed(global) && hasSignature(global));
    return fitting.length === 1 ? fitting : fitting.filter((global) => global.name === exact[side]);
  }
  const linked = globals.filter((global) => linkageOfGlobal(global) === (linkage ?? name));
  if (linked.length > 0) return linked;
  const named = globals.filter(
    (global) => global.op !== Op.key && (displayName(global) === name || global.name === name),
  );
  const unlinked = named.filter((global) => !linkage || !linkageOfGlobal(global));
  return unlinked.length > 1 ? unlinked.filter(hasSignature) : unlinked;
}
