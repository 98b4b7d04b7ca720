/** What slangc's `sizeOf` and `alignOf` give. */
import { memo } from '../base/collections';
import { is, Op } from '../ir/opcodes';
import type { Value } from '../ir/value';
import { explicitRules } from './buffer-rules';
import type { Layout, Unknown } from './layout';
import type { Layouts } from './layouts';
import { hasWideHandles, wordPair } from './resources';
import { natural, scalar, std430, type LayoutRules, type SizeAndAlignment } from './rules';

const VALUE_RULES = new Map<LayoutRules, LayoutRules>([[scalar, natural]]);

/** These instructions measure a value and not a buffer, so matrices and resources are as in natural layout. */
const forValues = (rules: LayoutRules): LayoutRules =>
  memo(VALUE_RULES, rules, () => ({ ...rules, isForBuffers: false, storesResources: natural.storesResources }));

export function sizeAndAlignment(
  layouts: Layouts,
  type: Value | undefined,
  layoutOperand?: Value,
): (SizeAndAlignment & { readonly kind: 'known' }) | Unknown {
  const { evaluator, target } = layouts;
  const rules = explicitRules(layoutOperand && evaluator.resolve(layoutOperand)) ?? scalar;
  if (rules.kind === 'unknown') return rules;
  // Asked about a handle itself, slangc answers two words on every target, whatever the rule.
  if (is(type && evaluator.resolve(type), Op.DescriptorHandle) && !hasWideHandles(target))
    return { kind: 'known', ...wordPair(natural) };
  const layout = layouts.of(type, forValues(rules));
  if (layout.kind === 'unknown') return layout;
  return { kind: 'known', size: rules === std430 ? endOfData(layout) : layout.size, alignment: layout.alignment };
}

/** The size without any tail padding, that of a last member included. */
function endOfData(layout: Layout): number {
  if (layout.size === 0) return 0;
  switch (layout.kind) {
    case 'record': {
      const last = layout.fields.findLast((field) => field.layout.size > 0);
      return last ? last.offset + endOfData(last.layout) : 0;
    }
    case 'nullable':
      return endOfData(layout.value);
    case 'sequence':
      return layout.stride * (layout.count - 1) + endOfData(layout.element);
    case 'matrix': {
      const { rows, columns, columnMajor, stride, element } = layout;
      return columnMajor ? stride * (columns - 1) + rows * element.size : stride * (rows - 1) + columns * element.size;
    }
    default:
      return layout.size;
  }
}
