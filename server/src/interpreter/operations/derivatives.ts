/** Pairs of a value and its derivative, and what else stays of differentiation once slangc has generated the code. */
import { operandsOf } from '../../ir/opcodes';
import type { Value } from '../../ir/value';
import { aggregate, expect, placeOf, pointerTo, scalarsIn, stop, type Datum } from '../datum';
import { detached } from '../differentiation/tangents';
import { add } from '../numeric';
import type { Operation, Operations, Step } from '../operation';

const PRIMAL = 0;
const DIFFERENTIAL = 1;

const makePair: Operation = (inst, step) => aggregate(step.typeOf(inst.type), step.valuesOf(inst.operands));

/** Of a pointer to a pair, a pointer to that half. */
function half(step: Step, operand: Value | undefined, index: number): Datum {
  const pair = step.valueOf(operand);
  if (pair.kind === 'pointer') return pointerTo(placeOf(pair).member(index));
  return expect(pair, 'aggregate').elements[index] ?? stop('this is not a pair');
}

function sumOf(datum: Datum): Datum {
  const [first = stop('there is nothing to add'), ...rest] = scalarsIn(datum);
  return rest.reduce((sum, each) => add(sum.type, sum, each), first);
}

export const DERIVATIVES: Operations = {
  MakeDiffPair: makePair,
  MakeDiffPairUserCode: makePair,
  MakeDiffRefPair: makePair,
  GetPrimal: (inst, step) => half(step, operandsOf(inst).pair, PRIMAL),
  GetPrimalUserCode: (inst, step) => half(step, operandsOf(inst).pair, PRIMAL),
  GetPrimalRef: (inst, step) => half(step, operandsOf(inst).pair, PRIMAL),
  GetDifferential: (inst, step) => half(step, operandsOf(inst).pair, DIFFERENTIAL),
  GetDifferentialUserCode: (inst, step) => half(step, operandsOf(inst).pair, DIFFERENTIAL),
  GetDifferentialPtr: (inst, step) => half(step, operandsOf(inst).pair, DIFFERENTIAL),
  detachDerivative: (inst, step) => detached(step.valueOf(operandsOf(inst).value)),
  checkpointObj: (inst, step) => step.valueOf(operandsOf(inst).value),
  loopExitValue: (inst, step) => step.valueOf(operandsOf(inst).value),
  SumVectorElements: (inst, step) => sumOf(step.valueOf(operandsOf(inst).vector)),
  SumMatrixElements: (inst, step) => sumOf(step.valueOf(operandsOf(inst).matrix)),
};
