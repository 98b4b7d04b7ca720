/**
 * Once types are erased, one side of a call, store or jump may have an any-value where the other has a
 * concrete type, or an any-value of another size. This adds the code that converts between them.
 */
import { memo } from '../../../base/collections';
import { typeOf, type Builder } from '../../../ir/builder';
import type { Inst } from '../../../ir/inst';
import type { Module } from '../../../ir/module';
import { Op } from '../../../ir/opcodes';
import { rewrite, type Rule } from '../../../ir/transform/rewrite';
import { parameterTypes } from '../../../verify/types';
import { bare, fieldsOf, isPointer, pointeeOf, tupleElements } from '../../../ir/types';
import { decorationOf, numberOf, paramsOf } from '../../../ir/value';
import type { Layouts } from '../../../layout/layouts';
import type { PassContext } from '../context';

export function reconcileTypes(module: Module, context: PassContext): void {
  if (module.withOpcode(Op.AnyValueType).length === 0) return;
  const converter = new Converter(module, context);
  /** Converts the operands from `first` on to the types that `typesOf` gives. */
  const expecting =
    (first: number, typesOf: (inst: Inst) => readonly (Inst | undefined)[]): Rule =>
    (inst, builder) => {
      typesOf(inst).forEach((type, at) => {
        const operand = inst.operands[first + at];
        if (operand) inst.set(first + at, converter.convert(builder, inst, operand, type));
      });
    };
  const targetTypes = (branch: Inst): (Inst | undefined)[] => paramsOf(branch.operand(0)).map(({ type }) => type);

  rewrite(module, {
    call: (inst, builder) => converter.reconcileCall(inst, builder),
    return_val: expecting(0, (inst) => [funcTypeOf(inst.parent?.parent)?.operands[0]]),
    store: expecting(1, (inst) => [pointeeOf(inst.operand(0).type)]),
    unconditionalBranch: expecting(1, targetTypes),
    loop: expecting(3, targetTypes),
    makeStruct: expecting(0, (inst) => (inst.type ? membersOf(bare(inst.type)) : [])),
    makeArray: expecting(0, (inst) => inst.operands.map(() => bare(inst.type)?.operands[0])),
  });
}

function funcTypeOf(func: Inst | undefined): Inst | undefined {
  const type = bare(func?.type);
  return type?.op === Op.Func ? type : undefined;
}

/** The types that a struct, tuple or array is made of. A lowered Result adds those that it may hold. */
function membersOf(type: Inst): readonly Inst[] {
  if (type.op === Op.tuple_type) return tupleElements(type);
  if (type.op === Op.Array) return type.operands.slice(0, 1);
  return [...fieldsOf(type).map((field) => field.operand(1)), ...(decorationOf(type, Op.payloadTypes)?.operands ?? [])];
}

/** Two instances of one generic struct share their keys, as do lowered Optionals and Results. */
function haveOneShape(a: Inst, b: Inst): boolean {
  if (a.op !== b.op) return false;
  if (a.op === Op.Array) return numberOf(a.operands[1]) === numberOf(b.operands[1]);
  if (a.op === Op.tuple_type) return tupleElements(a).length === tupleElements(b).length;
  const first = fieldsOf(a);
  const second = fieldsOf(b);
  if (a.op !== Op.struct || first.length !== second.length) return false;
  return first.every((field, at) => field.operand(0) === second[at]?.operand(0));
}

class Converter {
  private readonly layouts: Layouts;
  private readonly verdicts = new Map<string, boolean>();

  constructor(
    private readonly module: Module,
    private readonly context: PassContext,
  ) {
    this.layouts = context.layouts();
  }

  /** A pointer argument is converted into a temporary, and written back after the call. */
  reconcileCall(call: Inst, builder: Builder): Inst | undefined {
    const callee = call.operand(0);
    const type = funcTypeOf(callee);
    if (!type) return undefined;
    const params = parameterTypes(type);
    const args = call.operands.slice(1);
    const differs = (arg: Inst, at: number): boolean =>
      this.differ(arg.type, params[at]) || this.differ(pointeeOf(arg.type), pointeeOf(params[at]));
    if (!args.some(differs) && !this.differ(type.operand(0), call.type)) return undefined;

    const writeBacks: [temporary: Inst, pointer: Inst][] = [];
    const copy = (from: Inst, to: Inst): void => {
      const value = builder.value(Op.load, pointeeOf(from.type), [from]);
      builder.effect(Op.store, [to, this.convert(builder, call, value, pointeeOf(to.type))]);
    };
    const converted = args.map((arg, at) => {
      const param = bare(params[at]);
      if (!param || !isPointer(param) || !differs(arg, at)) return this.convert(builder, call, arg, param);
      const temporary = builder.variable(param.operand(0));
      if (!pointeeOf(arg.type))
        builder.effect(Op.store, [temporary, this.convert(builder, call, arg, param.operand(0))]);
      else if (param.op !== Op.OutParam) copy(arg, temporary);
      if (pointeeOf(arg.type) && param.op !== Op.BorrowInParam) writeBacks.push([temporary, arg]);
      return temporary;
    });
    const result = builder.call(type.operand(0), callee, converted);
    for (const [temporary, pointer] of writeBacks) copy(temporary, pointer);
    return this.convert(builder, call, result, call.type);
  }

  convert(builder: Builder, user: Inst, value: Inst, to: Inst | undefined): Inst {
    const from = typeOf(this.module, value);
    if (!from || !to || !this.differ(from, to)) return value;
    const layout = this.layouts.of(to);
    const isWhole = bare(from).op === Op.AnyValueType || bare(to).op === Op.AnyValueType;
    if (!isWhole && (layout.kind === 'unknown' || !this.context.mayExpand(user, layout.elements))) return value;
    return this.emit(builder, value, bare(from), bare(to));
  }

  private differ(written: Inst | undefined, wanted: Inst | undefined): boolean {
    const from = bare(written);
    const to = bare(wanted);
    if (!from || !to || from === to) return false;
    if (from.op === Op.AnyValueType || to.op === Op.AnyValueType) return true;
    if (!haveOneShape(from, to) || this.layouts.of(from).kind === 'unknown') return false;
    return memo(this.verdicts, `${from.id} ${to.id}`, () => {
      const members = membersOf(to);
      return from.op === Op.struct || membersOf(from).some((member, at) => this.differ(member, members[at]));
    });
  }

  private emit(builder: Builder, value: Inst, from: Inst, to: Inst): Inst {
    const { module } = this;
    if (!this.differ(from, to)) return value;
    if (from.op === Op.AnyValueType)
      return builder.value(to.op === from.op ? Op.reinterpret : Op.unpackAnyValue, to, [value]);
    if (to.op === Op.AnyValueType) return builder.value(Op.packAnyValue, to, [value]);

    const sources = membersOf(from).map((type) => bare(type));
    const targets = membersOf(to).map((type) => bare(type));
    const member = (at: number, part: Inst): Inst => this.emit(builder, part, sources[at] ?? from, targets[at] ?? to);
    if (from.op === Op.Array) {
      const elements = Array.from({ length: numberOf(from.operands[1]) ?? 0 }, (_, at) =>
        member(0, builder.value(Op.getElement, sources[0], [value, module.integer(at)])),
      );
      return builder.value(Op.makeArray, to, elements);
    }
    if (from.op === Op.tuple_type) {
      const elements = sources.map((type, at) =>
        member(at, builder.value(Op.getTupleElement, type, [value, module.integer(at)])),
      );
      return builder.value(Op.makeTuple, to, elements);
    }
    const fields = fieldsOf(from).map((field) => builder.getField(field.operand(1), value, field.operand(0)));
    const [tag, payload] = fields;
    if (!tag || !payload || sources.length === fields.length)
      return builder.value(
        Op.makeStruct,
        to,
        fields.map((field, at) => member(at, field)),
      );

    // A Result's payload is converted as both of its types, and the tag picks the one that means something.
    const [success, error] = [2, 3].map((at) =>
      sources[at]?.op === Op.Void
        ? builder.value(Op.defaultConstruct, targets[1])
        : builder.value(Op.packAnyValue, targets[1], [
            member(at, builder.value(Op.unpackAnyValue, sources[at], [payload])),
          ]),
    );
    return builder.value(Op.makeStruct, to, [
      tag,
      builder.value(Op.select, targets[1], [tag, error ?? payload, success ?? payload]),
    ]);
  }
}
