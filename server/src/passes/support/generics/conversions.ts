/**
 * Once types are erased, one side of a call, store or jump may have an any-value where the other has a
 * concrete type, or an any-value of another size. This finds those places, and converts the values.
 */
import type { Builder } from '../../../ir/builder';
import type { Inst } from '../../../ir/inst';
import type { Module } from '../../../ir/module';
import { is, match, Op, operandsOf, slotOf, type WithOp } from '../../../ir/opcodes';
import { rewrite } from '../../../ir/transform/rewrite';
import { bare, elementTypeOf, parameterTypes, pointeeOf } from '../../../ir/types';
import { paramsOf } from '../../../ir/value';
import type { Layouts } from '../../../layout/layouts';
import type { PassContext } from '../context';
import { Converter, memberTypesOf } from './converter';

const RETURNED = slotOf(Op.return_val, 'value');
const STORED = slotOf(Op.store, 'value');
const BRANCH_ARGUMENTS = slotOf(Op.unconditionalBranch, 'arguments');
const LOOP_ARGUMENTS = slotOf(Op.loop, 'arguments');

export function reconcileTypes(module: Module, context: PassContext, layouts: Layouts): void {
  if (module.withOpcode(Op.AnyValueType).length === 0) return;
  const converter = new Converter(module, context, layouts);

  function expect(inst: Inst, builder: Builder, slot: number, type: Inst | undefined): void {
    if (slot < inst.operands.length) inst.set(slot, converter.convert(builder, inst.operand(slot), type));
  }

  function passArguments(branch: Inst, builder: Builder, target: Inst, first: number): void {
    if (branch.operands.length > first)
      paramsOf(target).forEach(({ type }, at) => expect(branch, builder, first + at, type));
  }

  rewrite(module, {
    call: (inst, builder) => reconcileCall(inst, builder, converter),
    return_val: (inst, builder) =>
      expect(inst, builder, RETURNED, match(bare(inst.parent?.parent?.type), Op.Func)?.result),
    store: (inst, builder) => expect(inst, builder, STORED, pointeeOf(operandsOf(inst).pointer.type)),
    unconditionalBranch: (inst, builder) => passArguments(inst, builder, operandsOf(inst).target, BRANCH_ARGUMENTS),
    loop: (inst, builder) => passArguments(inst, builder, operandsOf(inst).target, LOOP_ARGUMENTS),
    makeStruct(inst, builder) {
      if (inst.type) memberTypesOf(bare(inst.type)).forEach((type, at) => expect(inst, builder, at, type));
    },
    makeConditionalValue: (inst, builder) => expect(inst, builder, 0, inst.type && memberTypesOf(bare(inst.type))[0]),
    makeArray(inst, builder) {
      const element = inst.type && elementTypeOf(bare(inst.type));
      inst.operands.forEach((_, at) => expect(inst, builder, at, element));
    },
  });
  converter.expandAggregates();
}

/** A pointer argument is converted into a temporary, and written back after the call. */
function reconcileCall(call: WithOp<Inst, 'call'>, builder: Builder, converter: Converter): Inst | undefined {
  const { callee, arguments: args } = operandsOf(call);
  const type = bare(callee.type);
  if (!is(type, Op.Func)) return undefined;
  const { result } = operandsOf(type);
  const params = parameterTypes(type);
  const differs = (arg: Inst, at: number): boolean =>
    converter.differ(arg.type, params[at]) || converter.differ(pointeeOf(arg.type), pointeeOf(params[at]));
  if (!args.some(differs) && !converter.differ(result, call.type)) return undefined;

  const writeBacks: { temporary: Inst; pointer: Inst }[] = [];
  function copy(from: Inst, to: Inst): void {
    const value = builder.value(Op.load, pointeeOf(from.type), [from]);
    builder.effect(Op.store, [to, converter.convert(builder, value, pointeeOf(to.type))]);
  }
  const converted = args.map((arg, at) => {
    const param = bare(params[at]);
    const pointee = pointeeOf(param);
    if (!param || !pointee || !differs(arg, at)) return converter.convert(builder, arg, param);
    const temporary = builder.variable(pointee);
    if (!pointeeOf(arg.type)) {
      builder.effect(Op.store, [temporary, converter.convert(builder, arg, pointee)]);
      return temporary;
    }
    if (param.op !== Op.OutParam) copy(arg, temporary);
    if (param.op !== Op.BorrowInParam) writeBacks.push({ temporary, pointer: arg });
    return temporary;
  });
  const returned = builder.call(result, callee, converted);
  for (const { temporary, pointer } of writeBacks) copy(temporary, pointer);
  return converter.convert(builder, returned, call.type);
}
