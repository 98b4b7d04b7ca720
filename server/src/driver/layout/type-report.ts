/** The natural layout of each struct, and the sizes and IDs of each interface, as plain data. */
import type { LocalForm } from '../../analysis/local-forms';
import type { IdSource } from '../../analysis/table-ids';
import { describe, displayName } from '../../ir/describe';
import type { Inst } from '../../ir/inst';
import { match, Op, operandsOf } from '../../ir/opcodes';
import { uniqueNames } from '../../ir/text/names';
import { Printer } from '../../ir/text/printer';
import { fieldsOf, isLoweredInterface, isOpenInstance } from '../../ir/types';
import { isFromCoreModule } from '../../layout/core-module';
import { mayBeTooSmall, type Capacity, type Field, type Unknown } from '../../layout/layout';
import { implementationIn, implementationsIn, localFormOfInterface, unseenIdsIn } from '../facts';
import type { Specialized } from './specialized';

export interface NaturalField {
  readonly name: string;
  readonly label: string;
  readonly type: string;
  readonly offset: number | null;
  readonly size: number | null;
}

export interface TypeReport {
  readonly name: string;
  readonly label: string;
  /** Slang's own library declares it, and not the user. */
  readonly core: boolean;
  readonly size: number | null;
  readonly alignment: number | null;
  /** Why the size is null. */
  readonly reason?: string;
  /** An any-value in it was sized without a generic instance that the snapshot does not print. */
  readonly mayBeTooSmall?: true;
  readonly fields: readonly NaturalField[];
}

export interface ImplementationReport {
  readonly type: string;
  readonly label: string;
  readonly id: number | null;
  /** Pinned or recorded for a table that is not live. */
  readonly reservedId?: number;
  readonly idSource: IdSource | null;
  readonly size: number | null;
  /** True only if it is known to. */
  readonly fits: boolean;
  readonly isFitUnknown?: true;
  readonly reason?: string;
}

export interface InterfaceReport extends TypeReport {
  readonly anyValueSize: number | null;
  readonly anyValueSource: Capacity['source'] | 'recorded' | null;
  /** The largest value that the shader makes itself. The other sizes are of one that is stored in a buffer. */
  readonly local: Omit<LocalForm, 'kind'> | null;
  /** Why `local` is null although the shader makes such values. */
  readonly localReason?: string;
  readonly implementations: readonly ImplementationReport[];
  /** IDs of generic instances that are linked in, but that the snapshot does not print. */
  readonly unseenIds: readonly number[];
}

export class TypeReporter {
  private readonly printer: Printer;

  constructor(private readonly specialized: Specialized) {
    this.printer = new Printer(uniqueNames(specialized.module));
  }

  structs(): TypeReport[] {
    const structs = this.specialized.module.globals.filter(({ op }) => op === Op.struct);
    return usersFirst(structs.map((struct) => this.type(struct)));
  }

  interfaces(): InterfaceReport[] {
    // The size and the IDs of an open instance are our lowering's own, and no host sees them.
    const shown = this.specialized.module.globals.filter((each) => isLoweredInterface(each) && !isOpenInstance(each));
    return usersFirst(shown.map((iface) => this.interface(iface)));
  }

  private type(type: Inst): TypeReport {
    const { layouts } = this.specialized;
    const layout = layouts.of(type);
    const identity = { name: this.printer.term(type), label: describe(type), core: isFromCoreModule(type) };
    if (layout.kind !== 'unknown') {
      const fields = layout.kind === 'record' ? layout.fields.map((field) => this.placedField(field)) : [];
      const { size, alignment } = layout;
      return { ...identity, size, alignment, mayBeTooSmall: mayBeTooSmall(layout) || undefined, fields };
    }
    const fields = fieldsOf(type).map((field): NaturalField => {
      const { key, type } = operandsOf(field);
      const own = layouts.of(type);
      const size = own.kind === 'unknown' ? null : own.size;
      return { name: this.printer.term(key), label: displayName(key), type: describe(type), offset: null, size };
    });
    return { ...identity, size: null, alignment: null, reason: layout.reason, fields };
  }

  private placedField({ name, offset, layout, declaration }: Field): NaturalField {
    const key = match(declaration as Inst | undefined, Op.field)?.key;
    const type = describe(layout.type);
    return { name: key ? this.printer.term(key) : name, label: name, type, offset, size: layout.size };
  }

  private interface(iface: Inst): InterfaceReport {
    const { layouts, facts, implementations, hasInferredSizes } = this.specialized;
    const capacity = layouts.capacities.ofInterface(iface);
    const known = capacity.kind === 'capacity' ? capacity : undefined;
    const tables = new Map(implementations.tables.get(iface)?.map((table) => [implementationIn(facts, table), table]));
    return {
      ...this.type(iface),
      anyValueSize: known?.bytes ?? null,
      anyValueSource: hasInferredSizes && known?.source === 'declared' ? 'recorded' : (known?.source ?? null),
      ...localFields(localFormOfInterface(facts, iface)),
      unseenIds: unseenIdsIn(facts, iface),
      implementations: (implementationsIn(facts, iface) ?? []).map((implementation) => ({
        type: this.printer.term(match(tables.get(implementation), Op.witness_table)?.concreteType ?? iface),
        label: implementation.typeLabel,
        id: implementation.id ?? null,
        reservedId: implementation.reservedId,
        idSource: implementation.idSource ?? null,
        size: implementation.size ?? null,
        fits: implementation.fits === true,
        isFitUnknown: implementation.fits === undefined || undefined,
        reason: implementation.reason,
      })),
    };
  }
}

function localFields(form: LocalForm | Unknown | undefined): Pick<InterfaceReport, 'local' | 'localReason'> {
  if (form?.kind !== 'local') return { local: null, localReason: form?.reason };
  const { size, alignment, tagSize, types, mayBeNone } = form;
  return { local: { size, alignment, tagSize, types, mayBeNone } };
}

const usersFirst = <T extends TypeReport>(reports: T[]): T[] => reports.sort((a, b) => Number(a.core) - Number(b.core));
