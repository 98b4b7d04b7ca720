/**
 * What a late snapshot records about witness tables, and how an early one can use it.
 *
 * A `-conformance` for an instance of a generic is a `specialize` that nothing uses, and a dump prints a
 * `specialize` only where it is used. So an early snapshot lacks that table. A late one has it, under a
 * name that holds a digest of the arguments, and here arguments are tried until the digest matches.
 */
import { append, groupBy } from '../../base/collections';
import { Builder } from '../builder';
import { genericOfLinkageName, instanceLinkageName } from '../evaluate/linkage';
import type { Inst } from '../inst';
import type { Module } from '../module';
import { is, match, Op } from '../opcodes';
import { bare, concreteTypeOf, declaredIdOf, interfaceOfTable, isKind, SCALAR_TYPES, scalarOf } from '../types';
import { hasDecoration, innermostResult, linkageOf, paramsOf } from '../value';

/** Plain data. Every name in it is a linkage name. */
export interface RecordedIds {
  /** By table. */
  readonly ids: ReadonlyMap<string, number>;
  /** By interface, all the IDs that its tables have. */
  readonly idsOfInterface: ReadonlyMap<string, readonly number[]>;
  /** The tables whose IDs were given with `-conformance`. Only a snapshot that has all its IDs already needs it. */
  readonly pinned?: ReadonlySet<string>;
  /** The tables that the host asked for, and that are instances. */
  readonly conformances: readonly string[];
  /** The structs that are instances, any of which may be an argument of those tables. */
  readonly structs: readonly string[];
}

/** How many lists of arguments are tried for one module. */
const MAX_TRIALS = 50_000;
const MAX_INTEGER_ARGUMENT = 256;

export const isConformance = (table: Inst): boolean => hasDecoration(table, Op.DynamicDispatchWitnessDecoration);

/** `module` is the snapshot in which slangc dealt the IDs. */
export function idsRecordedIn(module: Module): RecordedIds {
  const ids = new Map<string, number>();
  const idsOfInterface = new Map<string, number[]>();
  const conformances: string[] = [];
  const structs: string[] = [];
  for (const global of module.globals) {
    const name = is(global, Op.witness_table, Op.struct) ? linkageOf(global) : undefined;
    if (name === undefined) continue;
    if (genericOfLinkageName(name) !== undefined) {
      if (global.op === Op.struct) structs.push(name);
      else if (isConformance(global)) conformances.push(name);
    }
    const id = declaredIdOf(global);
    const iface = interfaceOfTable(global);
    if (id === undefined || !iface) continue;
    ids.set(name, id);
    append(idsOfInterface, linkageOf(iface) ?? '', id);
  }
  return { ids, idsOfInterface, conformances, structs };
}

/**
 * Adds a global `specialize` for each recorded conformance that `module` lacks. One whose arguments cannot be
 * found is left out, and `unseenConformances` then lists its generic.
 */
export function restoreConformances(module: Module, recorded: RecordedIds): void {
  if (recorded.conformances.length === 0) return;
  const present = new Set(module.globals.map(linkageOf));
  const missing = recorded.conformances.filter((name) => !present.has(name));
  if (missing.length === 0) return;
  const search = new InstanceSearch(module);
  // Most conformances have plain arguments, so those are tried before any struct is looked for.
  for (const structs of [[], recorded.structs]) {
    search.findAll(structs);
    search.findAll(missing);
    if (missing.every((name) => search.found.has(name))) break;
  }
  for (const name of missing) {
    const instance = search.found.get(name);
    if (!instance) continue;
    const generic = match(instance, Op.specialize)?.generic;
    const top = Builder.atTop(module, generic?.origin);
    const conformance = top.value(Op.specialize, generic?.type, instance.operands);
    for (const op of [Op.keepAlive, Op.hlslExport, Op.DynamicDispatchWitnessDecoration]) top.decorate(conformance, op);
  }
}

/** The generic tables of a linked snapshot that nothing uses. The linker kept each for a `specialize` that is not printed. */
export const unseenConformances = (module: Module): Inst[] =>
  module.globals.filter(
    (global) => global.op === Op.generic && innermostResult(global).op === Op.witness_table && global.uses.length === 0,
  );

class InstanceSearch {
  /** By linkage name, an inline `specialize`. */
  readonly found = new Map<string, Inst>();
  private readonly generics: ReadonlyMap<string | undefined, Inst[]>;
  /** By interface, the declared tables and the generics that yield one. */
  private readonly tables: ReadonlyMap<Inst | undefined, Inst[]>;
  private readonly types: Inst[];
  private trials = 0;

  constructor(private readonly module: Module) {
    const { globals } = module;
    const yields = (global: Inst): Inst => innermostResult(global) as Inst;
    this.generics = groupBy(
      globals.filter(({ op }) => op === Op.generic),
      linkageOf,
    );
    this.tables = groupBy(
      globals.filter((global) => yields(global).op === Op.witness_table),
      (global) => interfaceOfTable(yields(global)),
    );
    const scalars = [...SCALAR_TYPES.keys()].map((op) => module.intern(op));
    const vectors = scalars.flatMap((scalar) =>
      [2, 3, 4].map((n) => module.intern(Op.Vec, [scalar, module.integer(n)])),
    );
    this.types = [...globals.filter(({ op }) => op === Op.struct), ...scalars, ...vectors];
  }

  /** An instance that is found may be an argument of another, so this goes on until it finds no more. */
  findAll(names: readonly string[]): void {
    for (let known = -1; known < this.found.size;) {
      known = this.found.size;
      const wanted = names.filter((name) => !this.found.has(name));
      for (const [genericName, instances] of groupBy(wanted, genericOfLinkageName)) {
        const [generic] = this.generics.get(genericName) ?? [];
        if (generic) this.tryArguments(generic, new Set(instances));
      }
    }
  }

  private tryArguments(generic: Inst, wanted: Set<string>): void {
    const params = paramsOf(generic.children[0]);
    // Numbers are chosen last, since most types fail at once for want of a table.
    const order = [...params.filter(({ type }) => !scalarOf(type)), ...params.filter(({ type }) => scalarOf(type))];
    for (const chosen of this.argumentLists(order, [])) {
      if (wanted.size === 0) return;
      const args = params.map((param) => chosen[order.indexOf(param)] as Inst);
      const name = instanceLinkageName(generic, args);
      if (name === undefined || !wanted.delete(name)) continue;
      const instance = this.module.intern(Op.specialize, [generic, ...args]);
      this.found.set(name, instance);
      if (innermostResult(generic).op === Op.struct) this.types.push(instance);
    }
  }

  private *argumentLists(params: readonly Inst[], chosen: readonly Inst[]): Generator<readonly Inst[]> {
    const param = params[chosen.length];
    if (!param) return yield chosen;
    for (const arg of this.candidatesFor(param, chosen)) {
      if (++this.trials > MAX_TRIALS) return;
      yield* this.argumentLists(params, [...chosen, arg]);
    }
  }

  private candidatesFor(param: Inst, chosen: readonly Inst[]): readonly Inst[] {
    const { module } = this;
    if (isKind(param.type)) return this.types.slice();
    const scalar = scalarOf(param.type);
    if (scalar?.kind === 'bool') return [module.literal('false'), module.literal('true')];
    if (scalar)
      return Array.from({ length: MAX_INTEGER_ARGUMENT + 1 }, (_, n) => module.literal(`${n}`, bare(param.type)));
    return (this.tables.get(interfaceOfTable(param)) ?? []).flatMap((table) => this.tableForAny(table, chosen));
  }

  /** `table`, or its instances, where they are for one of `types`. */
  private tableForAny(table: Inst, types: readonly Inst[]): Inst[] {
    if (table.op === Op.witness_table) return types.includes(concreteTypeOf(table)) ? [table] : [];
    const implementer = match(concreteTypeOf(innermostResult(table)), Op.specialize)?.generic;
    return types.flatMap((type) => {
      const instance = match(type, Op.specialize);
      if (!instance || instance.generic !== implementer) return [];
      return this.module.intern(Op.specialize, [table, ...instance.arguments]);
    });
  }
}
