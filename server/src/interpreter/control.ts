/** Where each terminator sends control. */
import { infoOf, operandsOf, opTable, type Handlers } from '../ir/opcodes';
import type { Value } from '../ir/value';
import { casesOf, judgeCases } from '../target/switch-cases';
import { targetLabel } from '../target/target';
import { expect, stop } from './datum';
import { equal } from './numeric';
import { whyUnknown, type Step } from './operation';

export interface Jump {
  readonly block: Value | undefined;
  readonly args?: readonly Value[];
}

/** A terminator whose operands have been read. */
type Exit = (step: Step) => Jump;

type Terminators = Handlers<Value, [], Exit>;

const jump: Terminators['unconditionalBranch'] & Terminators['loop'] = (inst) => {
  const { target, arguments: args } = operandsOf(inst);
  const only = { block: target, args };
  return () => only;
};

const branch: Terminators['ifElse'] & Terminators['conditionalBranch'] = (inst) => {
  const { condition, then, else: otherwise } = operandsOf(inst);
  return (step) => ({ block: step.decide(step.valueOf(condition)) ? then : otherwise });
};

const stopsWith =
  (reason: string): Exit =>
  () =>
    stop(reason);

const TERMINATORS = opTable<Value, [], Exit>({
  unconditionalBranch: jump,
  loop: jump,
  ifElse: branch,
  conditionalBranch: branch,
  switch(inst) {
    const { value, case: labels, target: blocks, default: otherwise } = operandsOf(inst);
    return (step) => {
      const scalar = expect(step.valueOf(value), 'scalar');
      step.types.spend(labels.length >> 3);
      const index = labels.findIndex((label) => step.decide(equal(scalar, expect(step.valueOf(label), 'scalar'))));
      return { block: index < 0 ? otherwise : blocks[index] };
    };
  },
  targetSwitch(inst) {
    return ({ target, types }) => {
      const cases = casesOf(inst, target.release);
      types.spend(50 * cases.length);
      const winner = cases[judgeCases(cases, target).findIndex(({ kind }) => kind === 'wins')];
      return { block: winner?.block ?? stop(`the target switch has no case for ${targetLabel(target)}`) };
    };
  },
  unreachable: () => stopsWith('control came to unreachable'),
  missingReturn: () => stopsWith('control came to missingReturn'),
});

export function exitFor(terminator: Value): Exit {
  const handler = TERMINATORS.get(terminator.op);
  if (handler) return handler(terminator);
  const kind = infoOf(terminator.op)?.kind ?? 'terminator';
  if (kind !== 'terminator') return stopsWith('the block ends without a terminator');
  return stopsWith(whyUnknown(terminator.op));
}
