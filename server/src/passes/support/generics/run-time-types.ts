/**
 * A type that is known only at run time is an instruction inside some function. Its global form says the
 * same at module level, as `This` of an interface or one of its associated types. Structs and signatures
 * can mention that form, and a generic can be specialized for it.
 */
import { memo } from '../../../base/collections';
import { Builder } from '../../../ir/builder';
import { describe, displayName, identifier } from '../../../ir/describe';
import type { Inst } from '../../../ir/inst';
import type { Module } from '../../../ir/module';
import { is, match, Op, operandsOf, type WithOp } from '../../../ir/opcodes';
import { bare, interfaceOfTable, isKind, isLoweredInterface } from '../../../ir/types';

/** A table that folding cannot find: it comes from a parameter, an interface value or another such table. */
export const isRunTimeTable = (value: Inst): boolean =>
  value.form !== 'inline' &&
  value.op !== Op.witness_table &&
  (value.parent?.form === 'block' || value.op === Op.thisTypeWitness) &&
  interfaceOfTable(value) !== undefined;

/** The interface of a value, if it is one that becomes an any-value. */
export function loweredInterfaceOf(type: Inst | undefined): Inst | undefined {
  const plain = bare(type);
  const iface = match(plain, Op.BoundInterface)?.interface ?? plain;
  return isLoweredInterface(iface) ? iface : undefined;
}

export class GlobalForms {
  private readonly tables = new Map<Inst, Inst>();
  /** By interface, and then by key. */
  private readonly associatedTypes = new Map<Inst, Map<Inst, Inst>>();

  constructor(private readonly module: Module) {}

  /** Any other type is returned as it is. */
  ofType(type: Inst): Inst {
    if (type.form !== 'plain' || !isKind(type.type)) return type;
    if (is(type, Op.lookupWitness)) return this.ofAssociatedType(type);
    const iface = loweredInterfaceOf(match(type, Op.extractExistentialType)?.interfaceValue.type);
    return iface ? this.module.intern(Op.this_type, [iface]) : type;
  }

  /** The result is good for looking up types, and for nothing that runs. */
  ofTable(table: Inst): Inst {
    const iface = interfaceOfTable(table) as Inst;
    return memo(this.tables, iface, () => {
      const global = Builder.atTop(this.module, table.origin).value(Op.thisTypeWitness, table.type);
      global.name = identifier(describe(iface), 'thisTable');
      return global;
    });
  }

  private ofAssociatedType(lookup: WithOp<Inst, 'lookupWitness'>): Inst {
    const { table, key } = operandsOf(lookup);
    const iface = isRunTimeTable(table) ? interfaceOfTable(table) : undefined;
    if (!iface || !isLoweredInterface(iface)) return lookup;
    const byKey = memo(this.associatedTypes, iface, () => new Map<Inst, Inst>());
    return memo(byKey, key, () => {
      const operands = [this.ofTable(table), key];
      const global = Builder.atTop(this.module, lookup.origin).value(Op.lookupWitness, lookup.type, operands);
      global.name = identifier(displayName(key), 'type');
      return global;
    });
  }
}
