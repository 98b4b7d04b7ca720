/** An any-value becomes a struct of words. Packing, unpacking and `reinterpret` become functions. */
import { ControlFlow } from '../analysis/control-flow';
import { Implementations } from '../analysis/implementations';
import { memo } from '../base/collections';
import { bytes } from '../base/text';
import { Builder, typeOf } from '../ir/builder';
import { describe, identifier } from '../ir/describe';
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { Op, operandsOf } from '../ir/opcodes';
import { isClosed } from '../ir/transform/retype';
import { rewrite } from '../ir/transform/rewrite';
import { bare } from '../ir/types';
import { WORD } from '../layout/layout';
import { canPackResources } from '../target/target';
import type { PassContext } from './support/context';
import { anyValuesIn, elementsToRepack, repackingsIn, wordsOfAnyValue } from './support/expansion';
import type { Pass } from './support/pass';
import { isPlainData, repack, type LaidOut } from './support/repack';
import { StructReplacer } from './support/struct-replacer';

export const marshalAnyValues: Pass<'marshal-any-values'> = {
  name: 'marshal-any-values',
  preserves: [ControlFlow, Implementations],
  run,
};

function run(module: Module, context: PassContext): void {
  context.expansion.expect(anyValuesIn(module));
  const anyValues = replaceAnyValueTypes(module, context);
  const layouts = context.layouts();
  context.expansion.expect(repackingsIn(module, layouts));
  const { target } = context.options;
  const laidOut = new Map<Inst, LaidOut | string>();
  /** By the type converted from, and then by the type converted to. */
  const functions = new Map<Inst, Map<Inst, Inst | undefined>>();

  /** The type with its layout, or why it cannot be converted. */
  const layOut = (type: Inst): LaidOut | string =>
    memo(laidOut, type, () => {
      const layout = layouts.of(type);
      if (layout.kind === 'unknown') return `a conversion of a type of unknown size: ${layout.reason}`;
      if (isClosed(type) && isPlainData(type, canPackResources(target))) return { type, layout };
      const why = isPlainData(type, true)
        ? `whose resources are not bytes on ${target.name}`
        : 'which is not plain data';
      return `a conversion of ${describe(type)}, ${why}`;
    });

  function verbFor(from: Inst, to: Inst): string {
    if (anyValues.has(from) === anyValues.has(to)) return 'reinterpret';
    return anyValues.has(from) ? 'unpack' : 'pack';
  }

  function declare(inst: Inst, from: LaidOut, to: LaidOut): Inst | undefined {
    if (!context.expansion.allows(inst, elementsToRepack(from.layout, to.layout))) return undefined;
    if (context.options.onlyDiagnoses) return undefined;
    const name = identifier(verbFor(from.type, to.type), describe(from.type), 'to', describe(to.type));
    const top = Builder.atTop(module, inst.origin);
    const { func, params, body } = top.func(name, to.type, [{ type: from.type, name: '%source' }]);
    body.effect(Op.return_val, [repack(body, params[0] as Inst, from, to, 'stored')]);
    return func;
  }

  function convert(inst: Inst, builder: Builder, value: Inst): Inst | undefined {
    const fromType = bare(typeOf(module, value));
    const toType = bare(inst.type);
    if (!fromType || !toType) return undefined;
    if (fromType === toType) return value;
    const from = layOut(fromType);
    const to = layOut(toType);
    if (typeof from === 'string') return context.leave(inst, from);
    if (typeof to === 'string') return context.leave(inst, to);
    if (inst.op === Op.packAnyValue && from.layout.size > to.layout.size) {
      const sizes = `${bytes(from.layout.size)} do not fit in ${bytes(to.layout.size)}`;
      return context.leave(inst, `a pack of ${describe(fromType)}, whose ${sizes}`);
    }
    const byTarget = memo(functions, fromType, () => new Map<Inst, Inst | undefined>());
    const func = memo(byTarget, toType, () => declare(inst, from, to));
    return func && builder.call(inst.type, func, [value]);
  }

  rewrite(module, {
    packAnyValue: (inst, builder) => convert(inst, builder, operandsOf(inst).value),
    unpackAnyValue: (inst, builder) => convert(inst, builder, operandsOf(inst).anyValue),
    reinterpret: (inst, builder) => convert(inst, builder, operandsOf(inst).value),
  });
}

/** Returns the structs that it made. */
function replaceAnyValueTypes(module: Module, context: PassContext): Set<Inst | undefined> {
  const byWords = new Map<number, Inst | undefined>();
  const anyValues: StructReplacer<'AnyValueType'> = new StructReplacer(module, Op.AnyValueType, (type, top, user) => {
    const words = wordsOfAnyValue(type);
    if (words === undefined) return undefined;
    return memo(byWords, words, () => {
      if (!context.expansion.allows(user, words)) return undefined;
      const uint = module.intern(Op.UInt);
      const fields = Array.from({ length: words }, (_, at) => [anyValues.key(`word${at}`, top), uint] as const);
      return top.struct(`%AnyValue${words * WORD}`, fields);
    });
  });
  anyValues.replaceTypes();
  return new Set(byWords.values());
}
