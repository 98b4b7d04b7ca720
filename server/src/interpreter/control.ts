/** Where each terminator sends control. */
import { infoOf, opcodeName, operandsOf, opTable, type Handlers } from '../ir/opcodes';
import type { Value } from '../ir/value';
import { casesOf, judgeCases } from '../target/switch-cases';
import { targetLabel } from '../target/target';
import { expect, stop } from './datum';
import { equal } from './numeric';
import type { Step } from './operation';

export interface Jump {
  readonly block: Value | undefined;
  readonly args?: readonly Value[];
}

type Terminators = Handlers<Value, [step: Step], Jump>;

const jump: Terminators['unconditionalBranch'] & Terminators['loop'] = (inst) => {
  const { target, arguments: args } = operandsOf(inst);
  return { block: target, args };
};

const branch: Terminators['ifElse'] & Terminators['conditionalBranch'] = (inst, step) => {
  const operands = operandsOf(inst);
  return { block: step.decide(step.valueOf(operands.condition)) ? operands.then : operands.else };
};

const neverReached = (inst: Value): Jump => stop(`control came to ${opcodeName(inst.op)}`);

const TERMINATORS = opTable<Value, [step: Step], Jump>({
  unconditionalBranch: jump,
  loop: jump,
  ifElse: branch,
  conditionalBranch: branch,
  switch(inst, step) {
    const { value, case: labels, target: blocks, default: otherwise } = operandsOf(inst);
    const scalar = expect(step.valueOf(value), 'scalar');
    step.types.spend(labels.length >> 3);
    const index = labels.findIndex((label) => step.decide(equal(scalar, expect(step.valueOf(label), 'scalar'))));
    return { block: index < 0 ? otherwise : blocks[index] };
  },
  targetSwitch(inst, { target, types }) {
    const cases = casesOf(inst, target.release);
    types.spend(50 * cases.length);
    const winner = cases[judgeCases(cases, target).findIndex(({ kind }) => kind === 'wins')];
    return { block: winner?.block ?? stop(`the target switch has no case for ${targetLabel(target)}`) };
  },
  unreachable: neverReached,
  missingReturn: neverReached,
});

export function jumpFrom(terminator: Value, step: Step): Jump {
  const handler = TERMINATORS.get(terminator.op);
  if (handler) return handler(terminator, step);
  const kind = infoOf(terminator.op)?.kind ?? 'terminator';
  if (kind !== 'terminator') return stop('the block ends without a terminator');
  return stop(`the interpreter does not know ${opcodeName(terminator.op)}`);
}
