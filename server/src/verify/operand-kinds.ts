/** A lookup is in a witness table, and a primal or a differential is that of a pair. */
import { describe } from '../ir/describe';
import type { Inst } from '../ir/inst';
import { is, Op, operandsOf, type WithOp } from '../ir/opcodes';
import { bare, isKind, pointeeOf } from '../ir/types';
import { rules, type Checker } from './checker';
import { isDataType } from './type-agreement';

export const OPERAND_KIND_RULES = rules({
  lookupWitness(inst, checker) {
    const { table } = operandsOf(inst);
    const type = checker.typeOf(table);
    if (isDataType(table) || isKind(type)) {
      checker.warnIfLive(inst, 'operand-kind', `This looks in the type ${describe(table)}, which is no witness table.`);
    } else if (type && (isDataType(type) || type.op === Op.Func)) {
      const message = `This looks in ${describe(table)}, of type ${describe(type)}, which is no witness table.`;
      checker.warnIfLive(inst, 'operand-kind', message);
    }
  },
  GetPrimal: checkPair,
  GetDifferential: checkPair,
  GetPrimalUserCode: checkPair,
  GetDifferentialUserCode: checkPair,
});

type PairAccess = WithOp<Inst, 'GetPrimal' | 'GetDifferential' | 'GetPrimalUserCode' | 'GetDifferentialUserCode'>;

/** These also reach through a pointer to a pair, and into an array of pairs. */
function checkPair(inst: PairAccess, checker: Checker): void {
  const { pair } = operandsOf(inst);
  const written = checker.typeOf(pair);
  let type = bare(pointeeOf(written)) ?? written;
  while (is(type, Op.Array) && type.form === 'inline') type = bare(operandsOf(type).element);
  if (!type || !isDataType(type)) return;
  const message = `${describe(pair)} is of type ${describe(written)}, which is no pair of a value and its derivative.`;
  checker.warnIfLive(inst, 'operand-kind', message);
}
