/** Parameters, arguments and results agree with their function's type, and a jump's arguments with its target. */
import { branchArguments } from '../analysis/control-flow';
import { displayName } from '../ir/describe';
import type { Inst } from '../ir/inst';
import { is, match, Op, operandsOf, type WithOp } from '../ir/opcodes';
import { bare, parameterTypes } from '../ir/types';
import { hasDecoration, paramsOf } from '../ir/value';
import { rules, type Checker } from './checker';
import { isKnownType } from './type-agreement';

export const CALL_RULES = rules({
  func(func, checker) {
    const type = bare(func.type);
    const [entry] = func.children;
    if (!is(type, Op.Func) || !entry) return;
    const types = parameterTypes<Inst>(type);
    const params = paramsOf(entry);
    if (haveTypes(params, types) || hasStaleType(func, types)) return;
    checker.expectList(func, 'Parameter', () => 'Its type', types, params);
  },

  call(call, checker) {
    const { callee, arguments: args } = operandsOf(call);
    const type = bare(callee.type);
    if (!is(type, Op.Func)) {
      if (type && isKnownType(type)) checker.mismatch(call, 'The callee', 'a function', type);
      return;
    }
    const types = parameterTypes<Inst>(type);
    if (!haveTypes(args, types) && !hasStaleType(callee, types)) {
      checker.expectList(call, 'Argument', () => displayName(callee), types, args);
    }
    checker.expect(call, 'The result', operandsOf(type).result, call);
  },

  return_val(inst, checker) {
    const code = inst.parent?.parent;
    if (code?.op !== Op.func) return;
    checker.expect(inst, 'The returned value', match(bare(code.type), Op.Func)?.result, operandsOf(inst).value);
  },

  unconditionalBranch: checkJumpArguments,
  loop: checkJumpArguments,
});

function checkJumpArguments(jump: WithOp<Inst, 'unconditionalBranch' | 'loop'>, checker: Checker): void {
  const types = paramsOf(operandsOf(jump).target).map(({ type }) => type);
  checker.expectEach(jump, 'Argument', types, branchArguments(jump) ?? []);
}

/** The usual case, which needs no closer look. */
const haveTypes = (values: readonly Inst[], types: readonly Inst[]): boolean =>
  values.length === types.length && values.every(({ type }, at) => type === types[at]);

/**
 * slangc adds and removes the parameters of a linked entry point without updating its type. Slang 2025 also leaves
 * all parameters out of the types of some unnamed functions that it writes for derivatives.
 */
function hasStaleType(func: Inst, parameters: readonly Inst[]): boolean {
  if (hasDecoration(func, Op.layout)) return hasDecoration(func, Op.entryPoint, Op.CudaKernel);
  return func.op === Op.func && parameters.length === 0 && /^%\d+$/.test(func.name ?? '');
}
