/** A `bitCast` of aggregates becomes operations on scalars. One between scalars is only checked. */
import { ControlFlow } from '../analysis/control-flow';
import { Implementations } from '../analysis/implementations';
import { bytes } from '../base/text';
import { typeOf } from '../ir/builder';
import { describe } from '../ir/describe';
import type { Module } from '../ir/module';
import { operandsOf } from '../ir/opcodes';
import { rewrite } from '../ir/transform/rewrite';
import { bare, isResource } from '../ir/types';
import type { Layout } from '../layout/layout';
import { TOO_DEEP } from '../layout/layouts';
import { noteAt, type Finding, type PassContext } from './support/context';
import { bitCastsIn, elementsToRepack, isSingle } from './support/expansion';
import type { Pass } from './support/pass';
import { isPlainData, repack } from './support/repack';

export const lowerBitCast: Pass<'lower-bit-cast'> = {
  name: 'lower-bit-cast',
  preserves: [ControlFlow, Implementations],
  run,
};

function run(module: Module, context: PassContext): void {
  const layouts = context.layouts();
  context.expansion.expect(bitCastsIn(module, layouts));
  rewrite(module, {
    bitCast(cast, builder) {
      const { value } = operandsOf(cast);
      const fromType = bare(typeOf(module, value));
      const toType = bare(cast.type);
      if (!fromType || !toType || isResource(fromType) || isResource(toType)) return undefined;
      const from = layouts.of(fromType);
      const to = layouts.of(toType);
      if (from === TOO_DEEP || to === TOO_DEEP)
        return context.fault(cast, { code: 'limit', message: `This cannot be lowered: ${TOO_DEEP.reason}.` });
      if (from.kind === 'unknown') return context.leave(cast, `a bit cast from a type of unknown size: ${from.reason}`);
      if (to.kind === 'unknown') return context.leave(cast, `a bit cast to a type of unknown size: ${to.reason}`);
      if (from.size !== to.size) return context.fault(cast, sizeMismatch(from, to));
      if (isSingle(from) && isSingle(to)) return undefined;
      if (fromType === toType) return value;
      if (!isPlainData(fromType, true) || !isPlainData(toType, true)) {
        return context.leave(cast, 'a bit cast of a type that is not lowered');
      }
      if (!context.expansion.allows(cast, elementsToRepack(from, to)) || context.options.onlyDiagnoses)
        return undefined;
      return repack(builder, value, { type: fromType, layout: from }, { type: toType, layout: to }, 'rows');
    },
  });
}

function sizeMismatch(from: Layout, to: Layout): Finding {
  const sized = ({ type, size }: Layout): string => `${describe(type)} is ${bytes(size)}`;
  return {
    code: 'E41202',
    message: `A bit cast needs equal sizes, but ${sized(from)} and ${sized(to)}.`,
    related: [from, to].flatMap((layout) => noteAt(layout.type, `${sized(layout)}.`)),
  };
}
