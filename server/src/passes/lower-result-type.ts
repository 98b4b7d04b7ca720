/** A Result's tag is true for an error. Its payload is as large as the larger of its two types. */
import type { Builder } from '../ir/builder';
import { describe, identifier } from '../ir/describe';
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { Op } from '../ir/opcodes';
import { rewrite, type Rule } from '../ir/transform/rewrite';
import { bare } from '../ir/types';
import type { PassContext } from './support/context';
import { readField, StructReplacer, typeOfField } from './support/struct-replacer';
import type { Pass } from './support/pass';
import { ControlFlow } from '../analysis/control-flow';
import { Implementations } from '../analysis/implementations';

const TAG = 0;
const PAYLOAD = 1;

export const lowerResultType: Pass<'lower-result-type'> = {
  name: 'lower-result-type',
  preserves: [ControlFlow, Implementations],
  run,
};

function run(module: Module, context: PassContext): void {
  const results: StructReplacer = new StructReplacer(module, Op.Result, (type, top, user) => {
    const layout = layouts.of(type);
    if (layout.kind === 'unknown') {
      const message = `${describe(type)} cannot be lowered, because the size of its payload is unknown: ${layout.reason}.`;
      // Linking may yet supply what is missing.
      if (context.options.unlinked) context.report(user, 'warning', { code: 'unknown-size', message });
      else context.fault(user, { code: 'unknown-size', message });
      return undefined;
    }
    const size = layout.kind === 'record' ? layout.fields[PAYLOAD]?.layout.size : 0;
    const struct = top.struct(identifier(describe(type)), [
      [results.key('tag', top), module.intern(Op.Bool)],
      [results.key('anyValue', top), module.intern(Op.AnyValueType, [module.integer(size ?? 0)])],
    ]);
    top.decorate(struct, Op.payloadTypes, [type.operand(0), type.operand(1)]);
    return struct;
  });
  if (!results.isNeeded) return;
  const layouts = context.layouts();

  const make =
    (isError: boolean): Rule =>
    (inst, builder) => {
      const struct = results.structFor(inst.type, inst);
      if (!struct || !inst.type) return undefined;
      const payload = pack(builder, bare(inst.type), typeOfField(struct, PAYLOAD), inst.operand(0), isError);
      return builder.value(Op.makeStruct, inst.type, [module.literal(String(isError)), payload]);
    };
  const read =
    (field: number): Rule =>
    (inst, builder) => {
      const struct = results.structFor(inst.operand(0).type, inst);
      if (!struct) return undefined;
      if (isVoid(inst.type)) return module.literal('void_constant');
      const value = readField(builder, struct, inst.operand(0), field);
      return field === TAG ? value : builder.value(Op.unpackAnyValue, inst.type, [value]);
    };

  rewrite(module, {
    makeResultValue: make(false),
    makeResultError: make(true),
    isResultError: read(TAG),
    getResultValue: read(PAYLOAD),
    getResultError: read(PAYLOAD),
  });
  results.replaceTypes();
}

const isVoid = (type: Inst | undefined): boolean => !type || bare(type).op === Op.Void;

/** A `Void` success has nothing to pack, so it packs a default error. */
function pack(builder: Builder, result: Inst, anyValue: Inst, value: Inst, isError: boolean): Inst {
  const error = result.operand(1);
  if (!isVoid(result.operand(Number(isError)))) return builder.value(Op.packAnyValue, anyValue, [value]);
  if (isVoid(error)) return builder.value(Op.defaultConstruct, anyValue);
  return builder.value(Op.packAnyValue, anyValue, [builder.value(Op.defaultConstruct, error)]);
}
