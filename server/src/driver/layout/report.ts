/** The layout of every struct and interface of a snapshot, as `slir layout` prints it. */
import { describe, displayName, keyOf } from '../../ir/describe';
import type { Inst } from '../../ir/inst';
import { Op } from '../../ir/opcodes';
import { uniqueNames } from '../../ir/text/names';
import { Printer } from '../../ir/text/printer';
import { fieldsOf, isLoweredInterface } from '../../ir/types';
import type { Field, Capacity } from '../../layout/layout';
import type { PassContext } from '../../passes/support/context';
import { passesThrough } from '../../passes/pipeline';
import type { ParsedExcerpt } from '../excerpt';
import { lower, type Configuration } from '../lowering';

interface Sized {
  readonly name: string;
  readonly label: string;
  readonly size: number | null;
  readonly alignment: number | null;
  /** Why the size is null. */
  readonly reason?: string;
  readonly fields: readonly { name: string; label: string; type: string; offset: number | null; size: number | null }[];
}

export interface InterfaceReport extends Sized {
  readonly anyValueSize: number | null;
  readonly anyValueSource: Capacity['source'] | null;
  readonly implementations: readonly {
    type: string;
    label: string;
    id: number | null;
    size: number | null;
    fits: boolean;
    reason?: string;
  }[];
}

export interface LayoutReport {
  readonly types: readonly Sized[];
  readonly interfaces: readonly InterfaceReport[];
}

export function reportLayouts(snapshot: ParsedExcerpt, configuration: Configuration): LayoutReport {
  let context!: PassContext;
  const { module, facts } = lower(snapshot, configuration, {
    passes: passesThrough('specialize-generics'),
    verifies: false,
    afterPass: (_, __, current) => (context = current),
  });
  const layouts = context.layouts();
  const printer = new Printer(uniqueNames(module));

  function sized(type: Inst): Sized {
    const layout = layouts.of(type);
    const names = { name: printer.term(type), label: describe(type) };
    if (layout.kind !== 'unknown') {
      return {
        ...names,
        size: layout.size,
        alignment: layout.alignment,
        fields: layout.kind === 'record' ? layout.fields.map(placed) : [],
      };
    }
    const fields = fieldsOf(type).map((field) => {
      const own = layouts.of(field.operand(1));
      const size = own.kind === 'unknown' ? null : own.size;
      return {
        name: printer.term(field.operand(0)),
        label: displayName(field.operand(0)),
        type: describe(field.operand(1)),
        offset: null,
        size,
      };
    });
    return { ...names, size: null, alignment: null, reason: layout.reason, fields };
  }

  function placed({ name, offset, layout, declaration }: Field): Sized['fields'][number] {
    const key = declaration?.operands[0] as Inst | undefined;
    return {
      name: key ? printer.term(key) : name,
      label: name,
      type: describe(layout.type),
      offset,
      size: layout.size,
    };
  }

  function interfaceReport(iface: Inst): InterfaceReport {
    const capacity = layouts.capacities.ofInterface(iface);
    const types = new Map(context.implementations.tables.get(iface)?.map((table) => [keyOf(table), table.operand(0)]));
    const implementations = (facts?.implementations.get(keyOf(iface)) ?? []).map(
      ({ table, typeLabel, id, size, fits, obstacle }) => ({
        type: printer.term(types.get(table) ?? iface),
        label: typeLabel,
        id: id ?? null,
        size: size ?? null,
        fits,
        reason: obstacle,
      }),
    );
    const known = capacity.kind === 'capacity' ? capacity : undefined;
    return {
      ...sized(iface),
      anyValueSize: known?.bytes ?? null,
      anyValueSource: known?.source ?? null,
      implementations,
    };
  }

  return {
    types: module.globals.filter(({ op }) => op === Op.struct).map(sized),
    interfaces: module.globals.filter(isLoweredInterface).map(interfaceReport),
  };
}
