/** A bit operation's operands are as wide as its result. */
import { describe } from '../ir/describe';
import type { Inst } from '../ir/inst';
import { is, Op, operandsOf, type WithOp } from '../ir/opcodes';
import { bare, isInteger, scalarOf } from '../ir/types';
import { rules, type Checker } from './checker';

export const WIDTH_RULES = rules({
  and: checkBoth,
  or: checkBoth,
  xor: checkBoth,
  bitnot: checkValue,
  shl: checkValue,
  shr: checkValue,
  bitfieldExtract: checkValue,
  bitfieldInsert(inst, checker) {
    const { base, insert } = operandsOf(inst);
    checkWidths(inst, [base, insert], checker);
  },
});

function checkBoth(inst: WithOp<Inst, 'and' | 'or' | 'xor'>, checker: Checker): void {
  const { a, b } = operandsOf(inst);
  checkWidths(inst, [a, b], checker);
}

function checkValue(inst: WithOp<Inst, 'bitnot' | 'shl' | 'shr' | 'bitfieldExtract'>, checker: Checker): void {
  checkWidths(inst, [operandsOf(inst).value], checker);
}

function checkWidths(inst: Inst, operands: readonly Inst[], checker: Checker): void {
  const odd = operands.find((operand) => differInWidth(inst, operand));
  if (!odd) return;
  const message = `This works on the ${widthOf(inst)} bits of ${describe(inst.type)}, but its operand ${describe(odd)} has the ${widthOf(odd)} of ${describe(odd.type)}.`;
  checker.warnIfLive(inst, 'operand-width', message);
}

export function differInWidth(a: Inst, b: Inst): boolean {
  if (a.type === b.type) return false;
  const aWidth = widthOf(a);
  const bWidth = widthOf(b);
  return aWidth !== undefined && bWidth !== undefined && aWidth !== bWidth;
}

/** The bits in an integer, or in each element of a vector or matrix of integers. */
function widthOf(value: Inst): number | undefined {
  const type = bare(value.type);
  const scalar = scalarOf(is(type, Op.Vec, Op.Mat) ? operandsOf(type).element : type);
  return scalar && isInteger(scalar) ? 8 * scalar.size : undefined;
}
