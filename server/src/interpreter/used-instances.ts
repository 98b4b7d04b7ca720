/** The instances of generic tables that code would make if it ran. No global need name them. */
import { LIMITS } from '../base/limits';
import type { Evaluator } from '../ir/evaluate/evaluator';
import { is, Op } from '../ir/opcodes';
import type { Value } from '../ir/value';

/** The nearest first. It leaves most of the evaluator's specializations to the run itself. */
export function* usedInstances(globals: readonly Value[], evaluator: Evaluator): Generator<Value> {
  const owners = new Set(globals.filter((global) => is(global, Op.func, Op.witness_table)));
  const limit = owners.size + LIMITS.specializations / 10;
  for (const owner of owners) {
    const insts = owner.op === Op.func ? owner.children.flatMap(({ children }) => children) : owner.children;
    for (const operand of insts.flatMap(({ operands }) => operands)) {
      const instance = operand.op === Op.specialize ? evaluator.resolve(operand) : undefined;
      if (!is(instance, Op.func, Op.witness_table) || owners.has(instance)) continue;
      if (owners.add(instance).size > limit) return;
      if (instance.op === Op.witness_table) yield instance;
    }
  }
}
