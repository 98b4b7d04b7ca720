/** Answers questions about types and tables once these are known: `sizeOf`, `is`, and the like. */
import { typeOf } from '../../ir/builder';
import type { Inst } from '../../ir/inst';
import type { Module } from '../../ir/module';
import {
  bare,
  isInteger,
  isKind,
  isNoneTable,
  isRunTimeType,
  NONE_TABLE_ID,
  scalarOf,
  type ScalarType,
} from '../../ir/types';
import { numberOf, type Value } from '../../ir/value';
import type { Layouts } from '../../layout/natural';
import { partsOf } from '../../layout/parts';

const SCALAR_TESTS = new Map<string, (scalar: ScalarType) => boolean>([
  ['IsBool', ({ kind }) => kind === 'bool'],
  ['IsInt', isInteger],
  ['IsSignedInt', ({ kind }) => kind === 'signed'],
  ['IsUnsignedInt', ({ kind }) => kind === 'unsigned'],
  ['IsFloat', ({ kind }) => kind === 'float'],
  ['IsHalf', ({ name }) => name === 'Half'],
]);

const QUERIES = new Set([
  ...SCALAR_TESTS.keys(),
  ...'sizeOf alignOf TypeEquals IsType IsVector cmpEQ cmpNE'.split(' '),
]);

/** No part of it is still to be decided, by a specialization or by the run. */
function isSettled(type: Value): boolean {
  const parts = new Set([type]);
  for (const part of parts) {
    if (isRunTimeType(part) || part.op === 'specialize') return false;
    if (part.form === 'folded') for (const operand of part.operands) parts.add(operand);
    else if (!['struct', 'interface', 'witness_table'].includes(part.op)) return false;
  }
  return true;
}

/** `inst`'s operands must be evaluated already. */
export function foldTypeQuery(module: Module, inst: Inst, layouts: Layouts): Inst | undefined {
  if (!QUERIES.has(inst.op)) return undefined;
  const [first, second] = [inst.operand(0), inst.operand(1)];
  const truth = (holds: boolean): Inst => module.literal(String(holds));
  /** Some queries take a type, and some a value of it. */
  const subject = (): Inst => bare(isKind(first.type) ? first : (typeOf(module, first) ?? first));
  const isKnown = (type: Inst): boolean => partsOf(type, layouts.evaluator).every((part) => isSettled(part.type));

  switch (inst.op) {
    case 'sizeOf':
    case 'alignOf': {
      const isNatural = inst.operands.length === 1 || second.op === 'ScalarLayout';
      const layout = isNatural && isKnown(subject()) ? layouts.of(subject()) : undefined;
      if (!layout || layout.kind === 'unknown' || !scalarOf(inst.type)) return undefined;
      return module.literal(String(inst.op === 'sizeOf' ? layout.size : layout.alignment), inst.type);
    }
    case 'TypeEquals':
      if (!isKnown(first) || !isKnown(second)) return undefined;
      return truth(layouts.evaluator.resolve(first) === layouts.evaluator.resolve(second));
    case 'IsType':
      return second.op === 'witness_table' && inst.operand(3).op === 'witness_table'
        ? truth(second === inst.operand(3))
        : undefined;
    case 'IsVector':
      return isSettled(subject()) ? truth(subject().op === 'Vec') : undefined;
    case 'cmpEQ':
    case 'cmpNE': {
      // An optional constraint is tested by comparing its table's ID with that of the "none" table.
      const table = first.op === 'GetSequentialID' && numberOf(second) === NONE_TABLE_ID ? first.operand(0) : undefined;
      return table?.op === 'witness_table' ? truth(isNoneTable(table) === (inst.op === 'cmpEQ')) : undefined;
    }
  }
  const test = SCALAR_TESTS.get(inst.op);
  if (!test || !isSettled(subject())) return undefined;
  const element = subject().op === 'Vec' || subject().op === 'Mat' ? bare(subject().operand(0)) : subject();
  const scalar = element.op === 'Enum' ? undefined : scalarOf(element);
  return truth(scalar !== undefined && test(scalar));
}
