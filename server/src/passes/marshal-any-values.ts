/** An any-value becomes a struct of words. Packing, unpacking and `reinterpret` become functions. */
import { memo } from '../collections';
import { Builder, typeOf } from '../ir/builder';
import { describe, identifier } from '../ir/describe';
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { isClosed } from '../ir/retype';
import { rewrite, type Rule } from '../ir/rewrite';
import { bare } from '../ir/types';
import { numberOf } from '../ir/value';
import { WORD } from '../layout/layout';
import { bytes } from '../syntax/text';
import { canPackResources } from '../target/target';
import type { PassContext } from './context';
import { isPlainData, repack, type Shaped } from './repack';
import { StructReplacer } from './struct-replacer';

export function marshalAnyValues(module: Module, context: PassContext): void {
  replaceAnyValueTypes(module, context);
  const layouts = context.layouts();
  const { target } = context.options;
  const functions = new Map<string, Inst | string>();

  const shape = (type: Inst): Shaped | string => {
    const layout = layouts.of(type);
    if (layout.kind === 'unknown') return `a conversion of a type of unknown size: ${layout.reason}`;
    if (!isClosed(type) || !isPlainData(type, true))
      return `a conversion of ${describe(type)}, which is not plain data`;
    if (isPlainData(type, canPackResources(target))) return { type, layout };
    return `a conversion of ${describe(type)}, whose resources are not bytes on ${target.name}`;
  };

  /** The function, or why there is none. */
  const declare = (verb: string, inst: Inst, fromType: Inst, toType: Inst): Inst | string => {
    const [from, to] = [shape(fromType), shape(toType)];
    if (typeof from === 'string') return from;
    if (typeof to === 'string') return to;
    if (verb === 'pack' && from.layout.size > to.layout.size) {
      return `a pack of ${describe(fromType)}, whose ${bytes(from.layout.size)} do not fit in ${bytes(to.layout.size)}`;
    }
    if (!context.mayExpand(inst, Math.max(from.layout.elements, to.layout.elements)))
      return 'a conversion past the limit';
    const name = identifier(verb, describe(fromType), 'to', describe(toType));
    const { func, params, body } = Builder.atTop(module, inst.origin).func(name, toType, [
      { type: fromType, name: '%source' },
    ]);
    body.effect('return_val', [repack(body, params[0] as Inst, from, to, 'stored')]);
    return func;
  };

  const convert =
    (verb: string): Rule =>
    (inst, builder) => {
      const value = inst.operand(0);
      const [from, to] = [bare(typeOf(module, value)), bare(inst.type)];
      if (!from || !to) return undefined;
      if (from === to) return value;
      const func = memo(functions, `${verb} ${from.id} ${to.id}`, () => declare(verb, inst, from, to));
      return typeof func === 'string' ? context.leave(inst, func) : builder.call(inst.type, func, [value]);
    };

  rewrite(module, {
    packAnyValue: convert('pack'),
    unpackAnyValue: convert('unpack'),
    reinterpret: convert('reinterpret'),
  });
}

function replaceAnyValueTypes(module: Module, context: PassContext): void {
  const byWords = new Map<number, Inst | undefined>();
  const anyValues: StructReplacer = new StructReplacer(module, 'AnyValueType', (type, top, user) => {
    const words = Math.ceil((numberOf(type.operands[0]) ?? NaN) / WORD);
    if (!(words >= 0)) return undefined;
    return memo(byWords, words, () => {
      if (!context.mayExpand(user, words)) return undefined;
      const fields = Array.from(
        { length: words },
        (_, at) => [anyValues.key(`word${at}`, top), module.fold('UInt')] as const,
      );
      return top.struct(`%AnyValue${words * WORD}`, fields);
    });
  });
  if (anyValues.isNeeded) anyValues.replaceTypes();
}
