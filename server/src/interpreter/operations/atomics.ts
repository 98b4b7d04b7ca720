/** What the threads of a group do together. They run one at a time, so every operation is atomic. */
import { operandsOf } from '../../ir/opcodes';
import type { Value } from '../../ir/value';
import { expect, stop, type Datum } from '../datum';
import { elementwise, type ScalarOperation } from '../elementwise';
import { add, and, choose, equal, less, or, subtract, xor } from '../numeric';
import type { Operations, Step } from '../operation';
import { fromBits, INT } from '../scalars';
import { fromParts } from './aggregates';

const ONE = fromBits(INT, 1n);

/** Stores `operation` of the old value and `args`, and gives the old value. */
function update(step: Step, operand: Value | undefined, args: readonly Datum[], operation: ScalarOperation): Datum {
  const pointer = step.valueOf(operand);
  const old = step.load(pointer);
  const type = step.types.typeOf(old) ?? expect(old, 'aggregate').type;
  step.store(pointer, elementwise(step, type, [old, ...args], operation));
  return old;
}

const updateWith = (
  step: Step,
  { pointer, value }: { pointer: Value | undefined; value: Value | undefined },
  operation: ScalarOperation,
): Datum => update(step, pointer, [step.valueOf(value)], operation);

export const ATOMICS: Operations = {
  atomicLoad: (inst, step) => step.load(step.valueOf(operandsOf(inst).pointer)),
  atomicStore: (inst, step) => step.store(step.valueOf(operandsOf(inst).pointer), step.valueOf(operandsOf(inst).value)),
  atomicExchange: (inst, step) => updateWith(step, operandsOf(inst), (_, __, value) => value),
  atomicCompareExchange(inst, step) {
    const { pointer, expected, value } = operandsOf(inst);
    const args = [step.valueOf(expected), step.valueOf(value)];
    return update(step, pointer, args, (_, old, wanted, replacement) => choose(equal(old, wanted), replacement, old));
  },
  atomicAdd: (inst, step) => updateWith(step, operandsOf(inst), add),
  atomicSub: (inst, step) => updateWith(step, operandsOf(inst), subtract),
  atomicAnd: (inst, step) => updateWith(step, operandsOf(inst), and),
  atomicOr: (inst, step) => updateWith(step, operandsOf(inst), or),
  atomicXor: (inst, step) => updateWith(step, operandsOf(inst), xor),
  atomicMin: (inst, step) =>
    updateWith(step, operandsOf(inst), (_, old, value) => choose(less(old, value), old, value)),
  atomicMax: (inst, step) =>
    updateWith(step, operandsOf(inst), (_, old, value) => choose(less(old, value), value, old)),
  atomicInc: (inst, step) => update(step, operandsOf(inst).pointer, [ONE], add),
  atomicDec: (inst, step) => update(step, operandsOf(inst).pointer, [ONE], subtract),
  MetalAtomicCast: (inst, step) => step.valueOf(operandsOf(inst).pointer),

  GroupMemoryBarrierWithGroupSync: (_, step) => step.barrier(),
  ControlBarrier: (_, step) => step.barrier(),
  GetWorkGroupSize(inst, step) {
    const size = step.systemValue('gl_WorkGroupSize') ?? stop('no group is running');
    const parts = size.map((count) => fromBits(INT, BigInt(count)));
    return fromParts(step, step.typeOf(inst.type), parts);
  },
};
