/** An `Optional` of a pointer or an interface needs no flag. Its empty value is a null pointer, or has the "none" table. */
import { Builder } from '../../ir/builder';
import type { Inst } from '../../ir/inst';
import type { Module } from '../../ir/module';
import { Op } from '../../ir/opcodes';
import { isComInterface, isNoneTable, NONE_TABLE_ID } from '../../ir/types';
import { TABLE } from './generics/interface-tuple';

const noneTables = new WeakMap<Module, Inst>();

function noneTable({ module, origin }: Builder): Inst {
  let table = noneTables.get(module) ?? module.globals.find(isNoneTable);
  if (!table) {
    const nothing = module.intern(Op.Void);
    const type = module.intern(Op.witness_table_t, [nothing]);
    table = Builder.atTop(module, origin).container(Op.witness_table, '%none', type);
    table.setOperands([nothing]);
  }
  noneTables.set(module, table);
  return table;
}

export const hasTable = (type: Inst): boolean => type.op === Op.interface && !isComInterface(type);

/** `type` is a pointer, an interface, or the tuple that an interface was lowered to. */
export function emitNull(builder: Builder, type: Inst): Inst {
  if (hasTable(type))
    return builder.value(Op.makeExistential, type, [builder.module.literal('void_constant'), noneTable(builder)]);
  if (type.op !== Op.tuple_type) return builder.value(Op.defaultConstruct, type);
  const elements = type.operands.map((element, at) =>
    at === TABLE ? noneTable(builder) : builder.value(Op.defaultConstruct, element),
  );
  return builder.value(Op.makeTuple, type, elements);
}

export function emitIsPresent(builder: Builder, value: Inst, type: Inst): Inst {
  const { module } = builder;
  const bool = module.intern(Op.Bool);
  if (!hasTable(type) && type.op !== Op.tuple_type) return builder.value(Op.CastPtrToBool, bool, [value]);
  const table = hasTable(type)
    ? builder.value(Op.extractExistentialWitnessTable, module.intern(Op.witness_table_t, [type]), [value])
    : builder.value(Op.getTupleElement, type.operand(TABLE), [value, module.integer(TABLE)]);
  const id = builder.value(Op.GetSequentialID, module.intern(Op.UInt), [table]);
  return builder.value(Op.cmpNE, bool, [id, module.integer(NONE_TABLE_ID, Op.UInt)]);
}
