/** The IDs of witness tables and the sizes of any-values, as far as a run can observe them. */
import type { Erased } from '../analysis/implementations';
import { groupBy, memo } from '../base/collections';
import { describe } from '../ir/describe';
import type { Evaluator } from '../ir/evaluate/evaluator';
import { linkageNameOf } from '../ir/evaluate/linkage';
import { is, Op } from '../ir/opcodes';
import {
  concreteTypeOf,
  declaredIdOf,
  entriesOf,
  interfaceOfTable,
  isNoneTable,
  NONE_TABLE_ID,
  valueForKey,
} from '../ir/types';
import type { Value } from '../ir/value';
import { DEFAULT_CAPACITY, type Associated, type Inference } from '../layout/any-value-size';
import { unknown, type Capacity, type Unknown } from '../layout/layout';
import { Layouts } from '../layout/layouts';
import type { Target } from '../target/target';
import type { Branches } from './branches';
import { stop, type Table } from './datum';
import { usedInstances } from './used-instances';

/** The numbers that a compiler chose, so that a run before its passes and a run after them can be compared. */
export interface Conventions {
  idOf(table: Value): number | undefined;
  capacityOf?(erased: Erased): Capacity | Unknown | undefined;
  /** Whether a dispatch sends `table` the IDs that no table has. */
  isDefault?(table: Value): boolean;
  /** Told of an ID that no table has, where there is a choice of tables to send it to. */
  onUnknownId?(iface: Value, id: number): void;
  /** IDs that may belong to a table which the snapshot does not show. */
  unseenIdsOf(iface: Value): readonly number[];
  /** Whether the IDs must be slangc's own. It takes an unknown one for the largest, and an ID of our making is a guess. */
  readonly isSlangc?: boolean;
}

export const NO_IMPLEMENTATION = 'the interface has no implementation';

/** Without conventions, every table counts as live. */
export class Tables implements Inference {
  readonly layouts: Layouts;
  private byInterface: Map<Value | undefined, Value[]> | undefined;
  private readonly withInstances = new Map<Value | undefined, Value[]>();
  private readonly numbered = new Map<Value | undefined, Map<number, Value>>();
  private readonly ids = new Map<Value, number>();

  constructor(
    private readonly globals: readonly Value[],
    private readonly evaluator: Evaluator,
    target: Target,
    private readonly conventions: Conventions | undefined,
    private readonly branches: Branches,
  ) {
    this.layouts = new Layouts(target, this, evaluator);
  }

  get isSlangc(): boolean {
    return this.conventions?.isSlangc ?? false;
  }

  /** Those that the module declares, and the instances of generic ones that it names or that have an ID. */
  tablesOf(iface: Value | undefined): readonly Value[] {
    if (!this.byInterface) {
      const candidates = this.globals.filter((global) => is(global, Op.witness_table, Op.specialize));
      const tables = candidates
        .map((each) => this.evaluator.resolve(each))
        .filter((each) => is(each, Op.witness_table));
      this.byInterface = groupBy(new Set(tables), (table) => this.interfaceOf(table));
    }
    const named = this.byInterface.get(iface) ?? [];
    return memo(this.withInstances, iface, () => [...named, ...this.instancesBesides(named, iface)]);
  }

  private *instancesBesides(named: readonly Value[], iface: Value | undefined): Generator<Value> {
    const missing = new Set<number | undefined>(this.dealtIdsOf(iface));
    for (const table of named) missing.delete(this.givenId(table));
    if (missing.size === 0) return;
    for (const table of usedInstances(this.globals, this.evaluator)) {
      if (this.interfaceOf(table) === iface && missing.delete(this.givenId(table))) yield table;
      if (missing.size === 0) return;
    }
  }

  /** By our own lowering. */
  private dealtIdsOf(iface: Value | undefined): readonly number[] {
    return iface && this.conventions && !this.isSlangc ? this.conventions.unseenIdsOf(iface) : [];
  }

  idOf({ table, id }: Table): number {
    if (id !== undefined) return id;
    if (!table || isNoneTable(table)) return NONE_TABLE_ID;
    const iface = this.interfaceOf(table);
    const numbered = this.numbering(iface);
    if (this.givenId(table) === undefined) this.guess(iface);
    return this.ids.get(table) ?? this.number(table, numbered, numbered.size);
  }

  withId(iface: Value, id: number): Table {
    const { conventions } = this;
    const numbered = this.numbering(iface);
    const table = numbered.get(id);
    const tables = this.tablesOf(iface);
    if (!table && conventions?.unseenIdsOf(iface).includes(id)) {
      const whyMissing = `ID ${id} of ${describe(iface)} belongs to a table that this snapshot does not show`;
      return { kind: 'table', id, table, whyMissing };
    }
    if (!table && id !== NONE_TABLE_ID && tables.length > 1) conventions?.onUnknownId?.(iface, id);
    if (!this.isSlangc || id === NONE_TABLE_ID || tables.length === 0)
      return {
        kind: 'table',
        id,
        table: table ?? tables.find((each) => conventions?.isDefault?.(each)) ?? tables.at(-1),
      };

    const known = table ? id : [...numbered.keys()].reduce((a, b) => Math.max(a, b), 0);
    // The record goes by linkage names, so a table without one could have any ID.
    const candidates = table ? [table] : tables.filter((each) => this.ids.has(each) || !linkageNameOf(each));
    if (candidates.some((each) => this.givenId(each) === undefined)) this.guess(iface);
    return { kind: 'table', id: known, table: numbered.get(known) };
  }

  /** The table of a value whose bytes are all zero. Making such a value does not depend on any ID. */
  zero(iface: Value): Table {
    return { kind: 'table', id: 0, table: this.numbering(iface).get(0) ?? this.tablesOf(iface).at(-1) };
  }

  /** Two tables can share an ID. So IDs decide only for one that was made from an ID, which our lowering compares. */
  areSame(a: Table, b: Table): boolean {
    const goesById = !this.isSlangc && (a.id ?? b.id) !== undefined;
    return goesById ? this.idOf(a) === this.idOf(b) : a.table === b.table;
  }

  private guess(iface: Value | undefined): void {
    if (this.isSlangc && this.tablesOf(iface).length > 1) this.branches.loseTrack('id');
  }

  concreteTypeOf({ table, whyMissing = NO_IMPLEMENTATION }: Table): Value {
    return this.evaluator.resolve((table && concreteTypeOf(table)) ?? stop(whyMissing));
  }

  ofInterface(iface: Value): Capacity | Unknown {
    return this.conventions?.capacityOf?.(iface) ?? this.largest(this.tablesOf(iface).map(concreteTypeOf));
  }

  ofAssociated(associated: Associated): Capacity | Unknown {
    const agreed = this.conventions?.capacityOf?.(associated);
    if (agreed) return agreed;
    if ('type' in associated) return unknown(`${describe(associated.type)} has no one size`);
    return this.largest(this.tablesOf(associated.iface).map((table) => valueForKey(entriesOf(table), associated.key)));
  }

  private largest(types: readonly (Value | undefined)[]): Capacity | Unknown {
    const layouts = types.map((type) => this.layouts.of(type));
    const sizes = layouts.flatMap((layout) => (layout.kind === 'unknown' ? [] : layout.size));
    if (sizes.length === 0) return DEFAULT_CAPACITY;
    return { kind: 'capacity', bytes: sizes.reduce((a, b) => Math.max(a, b)), source: 'inferred' };
  }

  private interfaceOf(table: Value): Value | undefined {
    const iface = interfaceOfTable(table);
    return iface && this.evaluator.resolve(iface);
  }

  private numbering(iface: Value | undefined): Map<number, Value> {
    return memo(this.numbered, iface, () => {
      const numbered = new Map<number, Value>();
      const tables = groupBy(this.tablesOf(iface), (table) => this.givenId(table) !== undefined);
      for (const table of tables.get(true) ?? []) this.number(table, numbered, 0);
      // Where slangc has dealt IDs, a table without one is dead, and no ID leads to it.
      if (this.isSlangc && this.hasRecordedId(tables.get(true))) return numbered;
      let next = 0;
      for (const table of tables.get(false) ?? []) next = this.number(table, numbered, next);
      return numbered;
    });
  }

  private hasRecordedId(tables: readonly Value[] = []): boolean {
    return tables.some((table) => this.conventions?.idOf(table) !== undefined);
  }

  private givenId(table: Value): number | undefined {
    return declaredIdOf(table) ?? this.conventions?.idOf(table);
  }

  private number(table: Value, numbered: Map<number, Value>, from: number): number {
    let id = this.givenId(table);
    if (id === undefined) {
      const dealt = this.dealtIdsOf(this.interfaceOf(table));
      for (id = from; numbered.has(id) || dealt.includes(id);) id++;
    }
    numbered.set(id, table);
    this.ids.set(table, id);
    return id;
  }
}
