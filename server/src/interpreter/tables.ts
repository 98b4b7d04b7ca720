/** The IDs of witness tables and the sizes of any-values, as far as a run can observe them. */
import type { Erased } from '../analysis/implementations';
import { groupBy, memo } from '../base/collections';
import { describe } from '../ir/describe';
import type { Evaluator } from '../ir/evaluate/evaluator';
import { is, match, Op } from '../ir/opcodes';
import { declaredIdOf, entriesOf, interfaceOfTable, isNoneTable, NONE_TABLE_ID, valueForKey } from '../ir/types';
import type { Value } from '../ir/value';
import { DEFAULT_CAPACITY, type Associated, type Inference } from '../layout/any-value-size';
import { unknown, type Capacity, type Unknown } from '../layout/layout';
import { Layouts } from '../layout/layouts';
import type { Target } from '../target/target';
import { stop, type Table } from './datum';

/** The numbers that a compiler chose, so that a run before its passes and a run after them can be compared. */
export interface Conventions {
  idOf(table: Value): number | undefined;
  capacityOf?(erased: Erased): Capacity | Unknown | undefined;
  /** slangc takes an unknown ID for the largest one. Our own lowering sends it to the last table. */
  readonly isSlangc?: boolean;
}

const concreteTypeIn = (table: Value | undefined): Value | undefined => match(table, Op.witness_table)?.concreteType;

/** Without conventions, every table counts as live. */
export class Tables implements Inference {
  readonly layouts: Layouts;
  private byInterface: Map<Value | undefined, Value[]> | undefined;
  private readonly numbered = new Map<Value | undefined, Map<number, Value>>();
  private readonly ids = new Map<Value, number>();

  constructor(
    private readonly globals: readonly Value[],
    private readonly evaluator: Evaluator,
    target: Target,
    private readonly conventions: Conventions | undefined,
  ) {
    this.layouts = new Layouts(target, this, evaluator);
  }

  /** Those that the module declares, and the instances of generic ones that it names. */
  tablesOf(iface: Value | undefined): readonly Value[] {
    if (!this.byInterface) {
      const candidates = this.globals.filter((global) => is(global, Op.witness_table, Op.specialize));
      const tables = candidates
        .map((each) => this.evaluator.resolve(each))
        .filter((each) => is(each, Op.witness_table));
      this.byInterface = groupBy(new Set(tables), (table) => this.interfaceOf(table));
    }
    return this.byInterface.get(iface) ?? [];
  }

  idOf({ table, id }: Table): number {
    if (id !== undefined) return id;
    if (!table || isNoneTable(table)) return NONE_TABLE_ID;
    const numbered = this.numbering(this.interfaceOf(table));
    return this.ids.get(table) ?? this.number(table, numbered, numbered.size);
  }

  withId(iface: Value, id: number): Table {
    const numbered = this.numbering(iface);
    if (!this.conventions?.isSlangc || id === NONE_TABLE_ID)
      return { kind: 'table', id, table: numbered.get(id) ?? this.tablesOf(iface).at(-1) };
    const known = numbered.has(id) ? id : [...numbered.keys()].reduce((a, b) => Math.max(a, b), 0);
    return { kind: 'table', id: known, table: numbered.get(known) };
  }

  /** Two tables can share an ID, so IDs decide only for a table that was made from one. */
  areSame(a: Table, b: Table): boolean {
    return a.id === undefined && b.id === undefined ? a.table === b.table : this.idOf(a) === this.idOf(b);
  }

  concreteTypeOf({ table }: Table): Value {
    return this.evaluator.resolve(concreteTypeIn(table) ?? stop('the interface has no implementation'));
  }

  ofInterface(iface: Value): Capacity | Unknown {
    return this.conventions?.capacityOf?.(iface) ?? this.largest(this.tablesOf(iface).map(concreteTypeIn));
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
      if (this.conventions?.isSlangc && this.hasRecordedId(tables.get(true))) return numbered;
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
    if (id === undefined) for (id = from; numbered.has(id);) id++;
    numbered.set(id, table);
    this.ids.set(table, id);
    return id;
  }
}
