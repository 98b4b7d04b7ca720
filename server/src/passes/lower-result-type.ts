/** `Result(T, E)` becomes `{tag, anyValue}`. The tag is true for an error, and the any-value can hold either type. */
import { ControlFlow } from '../analysis/control-flow';
import { Implementations } from '../analysis/implementations';
import type { Builder } from '../ir/builder';
import { describe, identifier } from '../ir/describe';
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { match, Op, operandsOf, type WithOp } from '../ir/opcodes';
import { rewrite } from '../ir/transform/rewrite';
import { bare } from '../ir/types';
import type { Layouts } from '../layout/layouts';
import type { PassContext } from './support/context';
import type { Pass } from './support/pass';
import { readField, StructReplacer, typeOfField } from './support/struct-replacer';

export const lowerResultType: Pass<'lower-result-type'> = {
  name: 'lower-result-type',
  preserves: [ControlFlow, Implementations],
  run,
};

const TAG = 0;
const PAYLOAD = 1;

function run(module: Module, context: PassContext): void {
  const results = new StructReplacer(module, Op.Result, declareStruct);
  if (!results.isNeeded) return;
  const layouts = context.layouts();

  function declareStruct(type: WithOp<Inst, 'Result'>, top: Builder, user: Inst): Inst | undefined {
    const size = payloadSize(type, user, layouts, context);
    if (size === undefined) return undefined;
    const struct = top.struct(identifier(describe(type)), [
      [results.key('tag', top), module.intern(Op.Bool)],
      [results.key('anyValue', top), module.intern(Op.AnyValueType, [module.integer(size)])],
    ]);
    const { value, error } = operandsOf(type);
    top.decorate(struct, Op.payloadTypes, [value, error]);
    return struct;
  }

  function make(inst: Inst, builder: Builder, value: Inst, isError: boolean): Inst | undefined {
    const struct = results.structFor(inst.type, inst);
    const types = match(bare(inst.type), Op.Result);
    if (!struct || !types) return undefined;
    const anyValue = typeOfField(struct, PAYLOAD);
    const payload = isVoid(isError ? types.error : types.value)
      ? packDefault(builder, anyValue, types.error)
      : builder.value(Op.packAnyValue, anyValue, [value]);
    return builder.value(Op.makeStruct, inst.type, [module.literal(String(isError)), payload]);
  }

  function read(inst: Inst, builder: Builder, result: Inst, field: number): Inst | undefined {
    const struct = results.structFor(result.type, inst);
    if (!struct) return undefined;
    if (isVoid(inst.type)) return module.literal('void_constant');
    const value = readField(builder, struct, result, field);
    return field === TAG ? value : builder.value(Op.unpackAnyValue, inst.type, [value]);
  }

  rewrite(module, {
    makeResultValue: (inst, builder) => make(inst, builder, operandsOf(inst).value, false),
    makeResultError: (inst, builder) => make(inst, builder, operandsOf(inst).error, true),
    isResultError: (inst, builder) => read(inst, builder, operandsOf(inst).result, TAG),
    getResultValue: (inst, builder) => read(inst, builder, operandsOf(inst).result, PAYLOAD),
    getResultError: (inst, builder) => read(inst, builder, operandsOf(inst).result, PAYLOAD),
  });
  results.replaceTypes();
}

/** Reports a size that is unknown. */
function payloadSize(type: Inst, user: Inst, layouts: Layouts, context: PassContext): number | undefined {
  const layout = layouts.of(type);
  if (layout.kind === 'record') return layout.fields[PAYLOAD]?.layout.size;
  if (layout.kind !== 'unknown') return undefined;
  const message = `${describe(type)} cannot be lowered, because the size of its payload is unknown: ${layout.reason}.`;
  // Linking may yet supply what is missing.
  if (context.options.unlinked) context.report(user, 'warning', { code: 'unknown-size', message });
  else context.fault(user, { code: 'unknown-size', message });
  return undefined;
}

const isVoid = (type: Inst | undefined): boolean => !type || bare(type).op === Op.Void;

/** A `Void` success has nothing to pack, so it packs a default error. */
function packDefault(builder: Builder, anyValue: Inst, error: Inst): Inst {
  if (isVoid(error)) return builder.value(Op.defaultConstruct, anyValue);
  return builder.value(Op.packAnyValue, anyValue, [builder.value(Op.defaultConstruct, error)]);
}
