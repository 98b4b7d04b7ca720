/** Answers questions about types and tables once these are known: `sizeOf`, `is`, and the like. */
import { typeOf } from '../../../ir/builder';
import type { Inst } from '../../../ir/inst';
import type { Module } from '../../../ir/module';
import { byOpcode, is, Op, opSet } from '../../../ir/opcodes';
import {
  bare,
  isInteger,
  isKind,
  isNoneTable,
  isRunTimeType,
  NONE_TABLE_ID,
  scalarOf,
  type ScalarType,
} from '../../../ir/types';
import { numberOf, type Value } from '../../../ir/value';
import type { Layouts } from '../../../layout/layouts';
import { partsOf } from '../../../layout/parts';

const SCALAR_TESTS = byOpcode<(scalar: ScalarType) => boolean>({
  IsBool: ({ kind }) => kind === 'bool',
  IsInt: isInteger,
  IsSignedInt: ({ kind }) => kind === 'signed',
  IsUnsignedInt: ({ kind }) => kind === 'unsigned',
  IsFloat: ({ kind }) => kind === 'float',
  IsHalf: ({ name }) => name === 'Half',
});

const QUERIES = opSet(
  ...SCALAR_TESTS.keys(),
  Op.sizeOf,
  Op.alignOf,
  Op.TypeEquals,
  Op.IsType,
  Op.IsVector,
  Op.cmpEQ,
  Op.cmpNE,
);

/** No part of it is still to be decided, by a specialization or by the run. */
function isSettled(type: Value): boolean {
  const parts = new Set([type]);
  for (const part of parts) {
    if (isRunTimeType(part) || part.op === Op.specialize) return false;
    if (part.form === 'inline') for (const operand of part.operands) parts.add(operand);
    else if (!is(part, Op.struct, Op.interface, Op.witness_table)) return false;
  }
  return true;
}

/** `inst`'s operands must be evaluated already. */
export function foldTypeQuery(module: Module, inst: Inst, layouts: Layouts): Inst | undefined {
  if (!QUERIES.has(inst.op)) return undefined;
  const first = inst.operand(0);
  const second = inst.operand(1);
  const truth = (holds: boolean): Inst => module.literal(String(holds));
  /** Some queries take a type, and some a value of it. */
  const subject = (): Inst => bare(isKind(first.type) ? first : (typeOf(module, first) ?? first));
  const isKnown = (type: Inst): boolean => partsOf(type, layouts.evaluator).every((part) => isSettled(part.type));

  switch (inst.op) {
    case Op.sizeOf:
    case Op.alignOf: {
      const isNatural = inst.operands.length === 1 || second.op === Op.ScalarLayout;
      const layout = isNatural && isKnown(subject()) ? layouts.of(subject()) : undefined;
      if (!layout || layout.kind === 'unknown' || !scalarOf(inst.type)) return undefined;
      return module.literal(String(inst.op === Op.sizeOf ? layout.size : layout.alignment), inst.type);
    }
    case Op.TypeEquals:
      if (!isKnown(first) || !isKnown(second)) return undefined;
      return truth(layouts.evaluator.resolve(first) === layouts.evaluator.resolve(second));
    case Op.IsType:
      return second.op === Op.witness_table && inst.operand(3).op === Op.witness_table
        ? truth(second === inst.operand(3))
        : undefined;
    case Op.IsVector:
      return isSettled(subject()) ? truth(subject().op === Op.Vec) : undefined;
    case Op.cmpEQ:
    case Op.cmpNE: {
      // An optional constraint is tested by comparing its table's ID with that of the "none" table.
      const table =
        first.op === Op.GetSequentialID && numberOf(second) === NONE_TABLE_ID ? first.operand(0) : undefined;
      return table?.op === Op.witness_table ? truth(isNoneTable(table) === (inst.op === Op.cmpEQ)) : undefined;
    }
  }
  const test = SCALAR_TESTS.get(inst.op);
  if (!test || !isSettled(subject())) return undefined;
  const element = subject().op === Op.Vec || subject().op === Op.Mat ? bare(subject().operand(0)) : subject();
  const scalar = element.op === Op.Enum ? undefined : scalarOf(element);
  return truth(scalar !== undefined && test(scalar));
}
