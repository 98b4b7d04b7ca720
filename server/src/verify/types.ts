/** The operands and result of an instruction have the types that its opcode wants. */
import { describe, displayName } from '../ir/describe';
import type { Inst } from '../ir/inst';
import { match, Op, opcodeName, operandsOf, type Opcode } from '../ir/opcodes';
import { bare, concreteTypeOf, isNoneTable, pointeeOf, SCALAR_TYPES } from '../ir/types';
import { rules, type Checker } from './checker';
import { disagree, isDataType, isKnownType, isVoid } from './type-agreement';
import { differInWidth } from './widths';

export const TYPE_RULES = rules({
  ifElse: (inst, checker) =>
    checker.expect(inst, 'The condition', checker.module.intern(Op.Bool), operandsOf(inst).condition),

  load: (inst, checker) => checkAccess(inst, operandsOf(inst).pointer, 'The result', inst, checker),
  store(inst, checker) {
    const { pointer, value } = operandsOf(inst);
    checkAccess(inst, pointer, 'The stored value', value, checker);
  },

  get_field(inst, checker) {
    const { struct, key } = operandsOf(inst);
    checkField(inst, bare(struct.type), key, inst.type, checker);
  },
  get_field_addr(inst, checker) {
    const { pointer, key } = operandsOf(inst);
    checkField(inst, bare(pointeeOf(pointer.type)), key, pointeeOf(inst.type), checker);
  },

  makeExistential(inst, checker) {
    const { value, table } = operandsOf(inst);
    if (table.op === Op.witness_table && !isNoneTable(table))
      checker.expect(inst, 'The value for this table', concreteTypeOf(table), value);
  },
  makeOptionalValue: (inst, checker) =>
    checker.expect(inst, 'The value', match(bare(inst.type), Op.Optional)?.value, operandsOf(inst).value),
  makeResultValue: (inst, checker) =>
    checker.expect(inst, 'The value', match(bare(inst.type), Op.Result)?.value, operandsOf(inst).value),
  makeResultError: (inst, checker) =>
    checker.expect(inst, 'The error', match(bare(inst.type), Op.Result)?.error, operandsOf(inst).error),

  isResultError: (inst, checker) => checkWrapper(inst, operandsOf(inst).result, Op.Result, checker),
  getResultValue: (inst, checker) => checkWrapper(inst, operandsOf(inst).result, Op.Result, checker),
  getResultError: (inst, checker) => checkWrapper(inst, operandsOf(inst).result, Op.Result, checker),
  optionalHasValue: (inst, checker) => checkWrapper(inst, operandsOf(inst).optional, Op.Optional, checker),
  getOptionalValue: (inst, checker) => checkWrapper(inst, operandsOf(inst).optional, Op.Optional, checker),

  add: checkArithmetic,
  sub: checkArithmetic,
  mul: checkArithmetic,
  div: checkArithmetic,
  irem: checkArithmetic,
  and: checkBitwise,
  or: checkBitwise,
  xor: checkBitwise,
});

function checkAccess(inst: Inst, pointer: Inst, what: string, value: Inst, checker: Checker): void {
  const type = bare(pointer.type);
  const pointee = pointeeOf(type);
  if (type && isDataType(type)) checker.mismatch(inst, 'The address', 'a pointer', type);
  else if (!isVoid(pointee)) checker.expect(inst, what, pointee, value);
}

function checkField(inst: Inst, struct: Inst | undefined, key: Inst, type: Inst | undefined, checker: Checker): void {
  // slangc removes a `Void` field before it removes what reads it.
  if (struct?.op !== Op.struct || isVoid(type)) return;
  const declared = checker.typesByKey(struct).get(key);
  if (declared) {
    if (!isVoid(declared) && disagree(declared, type)) checker.mismatch(inst, 'The result', describe(declared), type);
  } else if (key.op === Op.key) {
    checker.report(inst, 'warning', 'missing-field', `${describe(struct)} has no field ${displayName(key)}.`);
  }
}

function checkWrapper(inst: Inst, value: Inst, wrapper: Opcode, checker: Checker): void {
  const type = bare(value.type);
  if (type && isKnownType(type) && type.op !== wrapper) {
    checker.mismatch(inst, 'The operand', `of type ${opcodeName(wrapper)}`, type);
  }
}

/** Only scalars: the operands of a vector's arithmetic may be either. */
function checkArithmetic(inst: Inst, checker: Checker): void {
  const type = bare(inst.type);
  if (type && SCALAR_TYPES.has(type.op)) checker.expectEach(inst, 'Operand', [inst.type, inst.type], inst.operands);
}

/** Another width is the graver fault, and has a rule of its own. */
function checkBitwise(inst: Inst, checker: Checker): void {
  if (!inst.operands.some((operand) => differInWidth(inst, operand))) checkArithmetic(inst, checker);
}
