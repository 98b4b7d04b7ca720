/** Chooses the `%name` that the printer gives each instruction. Names from the source stay where they can. */
import { forEachWithin, type Inst } from '../inst';
import type { Module } from '../module';

export type Namer = (inst: Inst) => string;

export const namesAsWritten: Namer = (inst) => inst.name ?? '_';

/** A longer number would lose digits as a `number`, and no counter gets that far. */
const MAX_NUMBERED_LENGTH = 16;

/** `%12`, or the empty name of a generated value. */
function isNumbered(name: string): boolean {
  for (let at = 1; at < name.length; at++) {
    const character = name.charCodeAt(at);
    if (character < 48 || character > 57) return false;
  }
  return true;
}

/**
 * Names may repeat from one global to the next, but not within one. No local may hide a global,
 * since a pass may have made its function refer to that global.
 */
export function uniqueNames(module: Module): Namer {
  const { kept, toNumber, toRename, firstFreeNumber } = sortNames(module);
  /** By id. */
  const renamed = new Array<string | undefined>(module.size).fill(undefined);
  toNumber.forEach((inst, at) => (renamed[inst.id] = `%${firstFreeNumber + at}`));

  // Globals go first, so that no local takes a name that a global wants.
  const globalScope = new NameScope((name) => kept.has(name));
  for (const { inst, global } of toRename) if (inst === global) renamed[inst.id] = globalScope.claim(inst.name ?? '');
  const isTakenOutside = (name: string): boolean => globalScope.isTaken(name);
  let scope = globalScope;
  let owner: Inst | undefined;
  for (const { inst, global } of toRename) {
    if (inst === global) continue;
    if (global !== owner) scope = new NameScope(isTakenOutside);
    owner = global;
    renamed[inst.id] = scope.claim(inst.name ?? '');
  }

  return (inst) => renamed[inst.id] ?? inst.name ?? '_';
}

interface SortedNames {
  /** The source's names that stay. Numbers are left out, since no new name can clash with one. */
  readonly kept: ReadonlySet<string>;
  readonly toNumber: readonly Inst[];
  /** In the order of the text. Each is generated, or clashes with another name. */
  readonly toRename: readonly { readonly inst: Inst; readonly global: Inst }[];
  readonly firstFreeNumber: number;
}

function sortNames(module: Module): SortedNames {
  const kept = new Set<string>();
  const toNumber: Inst[] = [];
  const toRename: { inst: Inst; global: Inst }[] = [];
  let firstFreeNumber = 1;

  const written = module.hasUniqueNames ? [] : module.globals.filter(({ generated }) => !generated);
  const globalNames = new Set(written.map(({ name }) => name));
  /** For each local name, the last global that had it. */
  const lastOwner = new Map<string, Inst>();
  let global = module.root;

  function clashes(inst: Inst, name: string): boolean {
    if (inst === global || module.hasUniqueNames) return false;
    if (globalNames.has(name) || lastOwner.get(name) === global) return true;
    lastOwner.set(name, global);
    return false;
  }

  function sort(inst: Inst): void {
    const { name } = inst;
    if (name === undefined || name === '_') return;
    const needsName = inst.generated || clashes(inst, name);
    if (!isNumbered(name)) {
      if (needsName) toRename.push({ inst, global });
      else kept.add(name);
    } else if (needsName) toNumber.push(inst);
    else if (name.length <= MAX_NUMBERED_LENGTH) firstFreeNumber = Math.max(firstFreeNumber, Number(name.slice(1)) + 1);
  }

  for (global of module.globals) forEachWithin(global, sort);
  return { kept, toNumber, toRename, firstFreeNumber };
}

/** Deals out names that are free both here and in the scopes around. */
class NameScope {
  /** Each name taken here, with the last suffix that was tried for it. */
  private readonly suffixes = new Map<string, number>();

  constructor(private readonly isTakenOutside: (name: string) => boolean) {}

  isTaken(name: string): boolean {
    return this.suffixes.has(name) || this.isTakenOutside(name);
  }

  /** `wanted` if it is free, and otherwise `wanted_1`, `wanted_2` and so on. */
  claim(wanted: string): string {
    let name = wanted;
    let suffix = this.suffixes.get(wanted) ?? 0;
    while (this.isTaken(name)) name = `${wanted}_${++suffix}`;
    this.suffixes.set(name, 0).set(wanted, suffix);
    return name;
  }
}
