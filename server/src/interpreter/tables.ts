/** The IDs of witness tables and the sizes of any-values, as far as a run can observe them. */
import { groupBy, memo } from '../base/collections';
import { describe, keyOf } from '../ir/describe';
import type { Evaluator } from '../ir/evaluate/evaluator';
import { Op } from '../ir/opcodes';
import { declaredIdOf, entriesOf, interfaceOfTable, isNoneTable, NONE_TABLE_ID, valueForKey } from '../ir/types';
import type { Value } from '../ir/value';
import { associatedKey, DEFAULT_CAPACITY, type Associated, type Inference } from '../layout/any-value-size';
import { unknown, type Capacity, type Unknown } from '../layout/layout';
import { Layouts } from '../layout/layouts';
import type { Target } from '../target/target';
import { stop, type Table } from './datum';

/** The numbers that a lowering chose, so that a run before it and a run after it can be compared. */
export interface Conventions {
  /** By `keyOf` the table. */
  readonly ids: ReadonlyMap<string, number>;
  readonly capacities: ReadonlyMap<string, Capacity | Unknown>;
}

/** Without conventions, every table counts as live. */
export class Tables implements Inference {
  readonly layouts: Layouts;
  private readonly byInterface: Map<Value | undefined, Value[]>;
  private readonly numbered = new Map<Value | undefined, Map<number, Value>>();
  private readonly ids = new Map<Value, number>();

  constructor(
    globals: readonly Value[],
    private readonly evaluator: Evaluator,
    target: Target,
    private readonly conventions: Conventions | undefined,
  ) {
    this.layouts = new Layouts(target, this, evaluator);
    this.byInterface = groupBy(
      globals.filter(({ op }) => op === Op.witness_table),
      (table) => this.interfaceOf(table),
    );
  }

  tablesOf(iface: Value | undefined): readonly Value[] {
    return this.byInterface.get(iface) ?? [];
  }

  idOf({ table, id }: Table): number {
    if (id !== undefined) return id;
    if (!table || isNoneTable(table)) return NONE_TABLE_ID;
    const numbered = this.numbering(this.interfaceOf(table));
    return this.ids.get(table) ?? this.number(table, numbered, numbered.size);
  }

  /** An unknown ID goes to the last table, as it does in a dispatch. */
  withId(iface: Value, id: number): Table {
    return { kind: 'table', id, table: this.numbering(iface).get(id) ?? this.tablesOf(iface).at(-1) };
  }

  concreteTypeOf({ table }: Table): Value {
    return this.evaluator.resolve(table?.operands[0] ?? stop('the interface has no implementation'));
  }

  ofInterface(iface: Value): Capacity | Unknown {
    return (
      this.conventions?.capacities.get(keyOf(iface)) ??
      this.largest(this.tablesOf(iface).map(({ operands }) => operands[0]))
    );
  }

  ofAssociated(associated: Associated): Capacity | Unknown {
    const agreed = this.conventions?.capacities.get(associatedKey(associated));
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
      let next = 0;
      for (const table of tables.get(false) ?? []) next = this.number(table, numbered, next);
      return numbered;
    });
  }

  private givenId(table: Value): number | undefined {
    return declaredIdOf(table) ?? this.conventions?.ids.get(keyOf(table));
  }

  private number(table: Value, numbered: Map<number, Value>, from: number): number {
    let id = this.givenId(table);
    if (id === undefined) for (id = from; numbered.has(id);) id++;
    numbered.set(id, table);
    this.ids.set(table, id);
    return id;
  }
}
