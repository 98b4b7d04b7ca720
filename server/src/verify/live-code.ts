/**
 * Which instructions would survive the folding of constant conditions. In doubt, an instruction does not.
 * It is asked only about one that looks faulty, so correct IR never pays for it.
 */
import { successorsOf, terminatorOf } from '../analysis/control-flow';
import { memo } from '../base/collections';
import type { Inst } from '../ir/inst';
import { Flag, hasFlag, is, Op, operandsOf, opSet } from '../ir/opcodes';
import { blocksOf, hasDecoration } from '../ir/value';

const INPUTS = opSet(Op.param, Op.global_param, Op.global_var, Op.load, Op.SPIRVAsm);

/** How many values are searched for an input, and how many levels of callers for a live one. */
const MAX_VALUES = 64;
const MAX_CALL_DEPTH = 64;

export class LiveCode {
  private readonly blocksByFunction = new Map<Inst, ReadonlySet<Inst>>();
  private readonly functions = new Map<Inst, boolean>();

  has(inst: Inst, depth = 0): boolean {
    const block = inst.parent;
    const func = block?.parent;
    if (!block || func?.op !== Op.func) return true;
    return memo(this.blocksByFunction, func, () => liveBlocksOf(func)).has(block) && this.isCalled(func, depth);
  }

  /** A function that has no call at all counts, since a module need not hold its callers. */
  private isCalled(func: Inst, depth: number): boolean {
    if (hasDecoration(func, Op.entryPoint) || depth > MAX_CALL_DEPTH) return true;
    return memo(this.functions, func, () => {
      this.functions.set(func, true); // For a function that calls itself.
      const calls = func.uses.filter(({ user }) => user.op === Op.call);
      return calls.length === 0 || calls.some(({ user }) => this.has(user, depth + 1));
    });
  }
}

function liveBlocksOf(func: Inst): ReadonlySet<Inst> {
  const live = new Set(blocksOf(func).slice(0, 1));
  for (const block of live) {
    for (const successor of liveSuccessorsOf(block)) live.add(successor);
  }
  return live;
}

function liveSuccessorsOf(block: Inst): Inst[] {
  const terminator = terminatorOf(block);
  if (is(terminator, Op.ifElse, Op.conditionalBranch)) {
    const { condition, then: ifTrue, else: ifFalse } = operandsOf(terminator);
    if (condition.literal === 'true') return [ifTrue];
    if (condition.literal === 'false') return [ifFalse];
    if (!dependsOnInput(condition)) return [];
  }
  if (is(terminator, Op.switch) && !dependsOnInput(operandsOf(terminator).value)) return [];
  return successorsOf(block);
}

function dependsOnInput(condition: Inst): boolean {
  const values = new Set([condition]);
  for (const value of values) {
    if (INPUTS.has(value.op)) return true;
    if (values.size > MAX_VALUES || hasFlag(value.op, Flag.TypeQuery)) continue;
    for (const operand of value.operands) values.add(operand);
  }
  return false;
}
