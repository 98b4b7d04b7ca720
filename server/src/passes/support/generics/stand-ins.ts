/**
 * A type that is known only at run time is an instruction inside some function. Its stand-in says the
 * same at module level (`This` of an interface, or one of its associated types), so that structs and
 * signatures can mention it, and a generic can be specialized for it.
 */
import { memo } from '../../../base/collections';
import { Builder } from '../../../ir/builder';
import { describe, displayName, identifier } from '../../../ir/describe';
import type { Inst } from '../../../ir/inst';
import type { Module } from '../../../ir/module';
import { Op } from '../../../ir/opcodes';
import { bare, interfaceOfTable, isKind, isLoweredInterface } from '../../../ir/types';

/** A table that no folding can find: it comes from a parameter, an interface value or another such table. */
export const isRunTimeTable = (value: Inst): boolean =>
  value.form !== 'inline' &&
  value.op !== Op.witness_table &&
  (value.parent?.form === 'block' || value.op === Op.thisTypeWitness) &&
  interfaceOfTable(value) !== undefined;

/** The interface of a value, if it is one that becomes an any-value. */
export function loweredInterfaceOf(type: Inst | undefined): Inst | undefined {
  const plain = bare(type);
  const iface = plain?.op === Op.BoundInterface ? plain.operands[0] : plain;
  return isLoweredInterface(iface) ? iface : undefined;
}

export class StandIns {
  private readonly tables = new Map<Inst, Inst>();
  private readonly associatedTypes = new Map<string, Inst>();

  constructor(private readonly module: Module) {}

  forType(type: Inst): Inst {
    if (type.form !== 'plain' || !isKind(type.type)) return type;
    const source = type.operand(0);
    const key = type.operand(1);
    if (type.op === Op.extractExistentialType) {
      const iface = loweredInterfaceOf(source.type);
      return iface ? this.module.intern(Op.this_type, [iface]) : type;
    }
    const iface = type.op === Op.lookupWitness && isRunTimeTable(source) ? interfaceOfTable(source) : undefined;
    if (!iface || !isLoweredInterface(iface)) return type;
    return memo(this.associatedTypes, `${iface.id} ${key.id}`, () => {
      const lookup = Builder.atTop(this.module, type.origin).value(Op.lookupWitness, type.type, [
        this.forTable(source),
        key,
      ]);
      lookup.name = identifier(displayName(key), 'type');
      return lookup;
    });
  }

  /** Good for looking up types, and for nothing that runs. */
  forTable(table: Inst): Inst {
    const iface = interfaceOfTable(table) as Inst;
    return memo(this.tables, iface, () => {
      const standIn = Builder.atTop(this.module, table.origin).value(Op.thisTypeWitness, table.type);
      standIn.name = identifier(describe(iface), 'thisTable');
      return standIn;
    });
  }
}
