/** What only a lowering knows, as plain data. Names in it are those of `keyOf`. */
import { describe, displayName, keyOf } from '../ir/describe';
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { Op } from '../ir/opcodes';
import { entriesOf, isLoweredInterface } from '../ir/types';
import type { Capacity, Unknown } from '../layout/layout';
import type { Layouts } from '../layout/layouts';
import { partsOf, unpackableKind } from '../layout/parts';
import type { PassContext } from '../passes/support/context';

export interface ImplementationFacts {
  readonly table: string;
  readonly type: string;
  readonly typeLabel: string;
  /** Only a live table has one. */
  readonly id: number | undefined;
  readonly size: number | undefined;
  /** Why a value of the interface cannot hold it, other than its size. */
  readonly obstacle: string | undefined;
  readonly fits: boolean;
  /** What each key leads to, by display name. */
  readonly entries: ReadonlyMap<string, string>;
}

export interface Facts {
  readonly capacities: ReadonlyMap<string, Capacity | Unknown>;
  readonly implementations: ReadonlyMap<string, readonly ImplementationFacts[]>;
}

/** To be called once generics are specialized, and before any type is lowered. */
export function gatherFacts(module: Module, context: PassContext): Facts {
  const layouts = context.layouts();
  const implementations = new Map<string, ImplementationFacts[]>();
  for (const iface of module.globals.filter(isLoweredInterface)) {
    const tables = context.implementations.tables.get(iface) ?? [];
    const known = tables.filter((table) => !table.generated || context.implementations.idOf(table) !== undefined);
    implementations.set(
      keyOf(iface),
      known.map((table) => factsOfTable(table, iface, context, layouts)),
    );
  }
  return { capacities: new Map(context.implementations.inferred), implementations };
}

function factsOfTable(table: Inst, iface: Inst, context: PassContext, layouts: Layouts): ImplementationFacts {
  const type = table.operand(0);
  const layout = layouts.of(type);
  const capacity = layouts.capacities.ofInterface(iface);
  const held = context.implementations.partLeadingTo(iface, type)
    ? 'its own interface'
    : partsOf(type, layouts.evaluator)
        .map((part) => unpackableKind(part.type, layouts.target))
        .find(Boolean);
  const obstacle = held ? `it holds ${held}` : layout.kind === 'unknown' ? layout.reason : undefined;
  const size = layout.kind === 'unknown' ? undefined : layout.size;
  return {
    table: keyOf(table),
    type: keyOf(type),
    typeLabel: describe(type),
    id: context.implementations.idOf(table),
    size,
    obstacle,
    fits: !obstacle && size !== undefined && capacity.kind === 'capacity' && size <= capacity.bytes,
    entries: new Map(entriesOf(table).map((entry) => [keyOf(entry.operand(0)), labelOf(entry.operand(1))])),
  };
}

const labelOf = (value: Inst): string =>
  value.op === Op.func || value.op === Op.generic
    ? displayName(value)
    : describe(value.op === Op.witness_table ? value.operands[0] : value);
