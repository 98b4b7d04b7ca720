/** An any-value becomes a struct of words. Packing, unpacking and `reinterpret` become functions. */
import { memo } from '../base/collections';
import { Builder, typeOf } from '../ir/builder';
import { describe, identifier } from '../ir/describe';
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { Op } from '../ir/opcodes';
import { isClosed } from '../ir/transform/retype';
import { rewrite, type Rule } from '../ir/transform/rewrite';
import { bare } from '../ir/types';
import { numberOf } from '../ir/value';
import { WORD } from '../layout/layout';
import { bytes } from '../base/text';
import { canPackResources } from '../target/target';
import type { PassContext } from './support/context';
import { isPlainData, repack, type Shaped } from './support/repack';
import { StructReplacer } from './support/struct-replacer';
import type { Pass } from './support/pass';
import { ControlFlow } from '../analysis/control-flow';
import { Implementations } from '../analysis/implementations';

export const marshalAnyValues: Pass<'marshal-any-values'> = {
  name: 'marshal-any-values',
  preserves: [ControlFlow, Implementations],
  run,
};

function run(module: Module, context: PassContext): void {
  const anyValues = replaceAnyValueTypes(module, context);
  const layouts = context.layouts();
  const { target } = context.options;
  const shapes = new Map<Inst, Shaped | string>();
  const functions = new Map<string, Inst | undefined>();

  /** The type with its layout, or why it cannot be converted. */
  const shape = (type: Inst): Shaped | string =>
    memo(shapes, type, () => {
      const layout = layouts.of(type);
      if (layout.kind === 'unknown') return `a conversion of a type of unknown size: ${layout.reason}`;
      if (isClosed(type) && isPlainData(type, canPackResources(target))) return { type, layout };
      const why = isPlainData(type, true)
        ? `whose resources are not bytes on ${target.name}`
        : 'which is not plain data';
      return `a conversion of ${describe(type)}, ${why}`;
    });

  function declare(inst: Inst, from: Shaped, to: Shaped): Inst | undefined {
    if (!context.mayExpand(inst, Math.max(from.layout.elements, to.layout.elements))) return undefined;
    const isPacked = anyValues.has(from.type);
    const willBePacked = anyValues.has(to.type);
    const verb = isPacked === willBePacked ? 'reinterpret' : isPacked ? 'unpack' : 'pack';
    const name = identifier(verb, describe(from.type), 'to', describe(to.type));
    const { func, params, body } = Builder.atTop(module, inst.origin).func(name, to.type, [
      { type: from.type, name: '%source' },
    ]);
    body.effect(Op.return_val, [repack(body, params[0] as Inst, from, to, 'stored')]);
    return func;
  }

  const convert: Rule = (inst, builder) => {
    const value = inst.operand(0);
    const fromType = bare(typeOf(module, value));
    const toType = bare(inst.type);
    if (!fromType || !toType) return undefined;
    if (fromType === toType) return value;
    const from = shape(fromType);
    const to = shape(toType);
    if (typeof from === 'string') return context.leave(inst, from);
    if (typeof to === 'string') return context.leave(inst, to);
    if (inst.op === Op.packAnyValue && from.layout.size > to.layout.size) {
      return context.leave(
        inst,
        `a pack of ${describe(fromType)}, whose ${bytes(from.layout.size)} do not fit in ${bytes(to.layout.size)}`,
      );
    }
    const func = memo(functions, `${fromType.id} ${toType.id}`, () => declare(inst, from, to));
    return func && builder.call(inst.type, func, [value]);
  };

  rewrite(module, { packAnyValue: convert, unpackAnyValue: convert, reinterpret: convert });
}

/** Returns the structs that it made. */
function replaceAnyValueTypes(module: Module, context: PassContext): Set<Inst | undefined> {
  const byWords = new Map<number, Inst | undefined>();
  const anyValues: StructReplacer = new StructReplacer(module, Op.AnyValueType, (type, top, user) => {
    const words = Math.ceil((numberOf(type.operands[0]) ?? NaN) / WORD);
    if (!(words >= 0)) return undefined;
    return memo(byWords, words, () => {
      if (!context.mayExpand(user, words)) return undefined;
      const fields = Array.from(
        { length: words },
        (_, at) => [anyValues.key(`word${at}`, top), module.intern(Op.UInt)] as const,
      );
      return top.struct(`%AnyValue${words * WORD}`, fields);
    });
  });
  anyValues.replaceTypes();
  return new Set(byWords.values());
}
