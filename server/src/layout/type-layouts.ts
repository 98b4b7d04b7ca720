/** What each kind of type is made of. `aggregates.ts` then places the parts. */
import { describe, displayName } from '../ir/describe';
import { constantOf } from '../ir/evaluate/constants';
import { Flag, hasFlag, infoOf, is, match, Op, opcodeName, operandsOf, opTable, type WithOp } from '../ir/opcodes';
import {
  fieldsOf,
  isComInterface,
  isKind,
  isPointer,
  isResource,
  isRunTimeType,
  isTableType,
  scalarOf,
} from '../ir/types';
import { decorationOf, hasDecoration, isUnparsed, numberOf, type Value } from '../ir/value';
import type { Target } from '../target/target';
import { array, empty, leaf, matrix, pointer, record, unsizedArray, vector, type Member } from './aggregates';
import type { LayoutContext } from './context';
import { anyValue, HIGH_LEVEL_LAYOUTS } from './high-level-types';
import { undefinedName, unknown, WORD, type Layout, type Unknown } from './layout';
import { descriptorHandleLayout, resourceLayout, wordPair } from './resources';
import { hasNoBindings, natural, type LayoutRules } from './rules';

/** The values of a matrix's `layout` operand. */
const OPEN_ORDER = 0;
const ROW_MAJOR = 1;
const COLUMN_MAJOR = 2;

/** `type` is resolved. */
export function computeLayout(type: Value, context: LayoutContext): Layout | Unknown {
  const { rules, target } = context;
  const scalar = scalarOf(type);
  if (scalar) {
    const size = scalar.kind === 'bool' ? rules.boolSize : scalar.size;
    return leaf(type, { kind: 'scalar', scalar }, { size, alignment: size });
  }
  const layout = (BY_OPCODE.get(type.op) ?? HIGH_LEVEL_LAYOUTS.get(type.op))?.(type, context);
  if (layout) return layout;
  if (is(type, Op.AnyValueType, Op.param) || isRunTimeType(type))
    return anyValue(context.capacities.of(type), context, type);
  if (isPointer(type)) return pointer(type);
  if (isResource(type)) return resourceLayout(type, rules, target);
  if (isKind(type) || isTableType(type) || type.op === Op.rtti_handle_type)
    return leaf(type, { kind: 'handle' }, wordPair(rules));
  return undefinedName(type) ?? unknown(whyNoLayout(type));
}

/** Undefined leaves a type to the general cases above. */
const BY_OPCODE = opTable<Value, [LayoutContext], Layout | Unknown | undefined>({
  Void: empty,
  PseudoPtr: empty,
  RawPointerType: pointer,
  NativePtr: pointer,
  ComPtr: pointer,
  NativeString: pointer,
  class: pointer,
  Atomic: (type, context) => context.of(operandsOf(type).element),
  BoundInterface: (type, context) => context.of(operandsOf(type).interface),
  Vec: (type, context) => vectorLayout(type, context, context.rules),
  MetalPackedVec: (type, context) => vectorLayout(type, context, natural),
  CoopVectorType: (type, context) => vectorLayout(type, context, natural),
  Array: arrayLayout,
  Mat: matrixLayout,
  struct: structLayout,
  Conditional(type, context) {
    const { value, hasValue } = operandsOf(type);
    if (hasValue?.literal === undefined) return undefined;
    return numberOf(hasValue) ? context.of(value) : empty(type);
  },
  UnsizedArray(type, context) {
    const { rules, target } = context;
    if (!rules.isForBuffers) return undefined;
    if (hasNoBindings(target)) return unknown(`on ${target.name}, ${describe(type)} is not stored in the buffer`);
    const { element, stride } = operandsOf(type);
    const layout = context.of(element);
    return layout.kind === 'unknown' ? layout : unsizedArray(type, layout, rules, explicitStride(stride, context));
  },
  DescriptorHandle: (type, { rules, target }) => descriptorHandleLayout(type, operandsOf(type).resource, rules, target),
  this_type(type, context) {
    const iface = operandsOf(type).interface;
    return iface && isComInterface(iface) ? context.of(iface) : undefined;
  },
});

function lengthOf(value: Value | undefined): number | Unknown {
  const count = constantOf(value);
  if (count !== undefined) return count >= 0 ? Number(count) : unknown(`${count} is not a length`);
  return (
    undefinedName(value) ??
    unknown(value ? `the length ${describe(value)} is not a constant yet` : 'its length is missing')
  );
}

function vectorLayout(
  type: WithOp<Value, 'Vec' | 'MetalPackedVec' | 'CoopVectorType'>,
  context: LayoutContext,
  rules: LayoutRules,
): Layout | Unknown {
  const operands = operandsOf(type);
  const element = context.of(operands.element);
  const count = lengthOf(operands.count);
  if (element.kind === 'unknown') return element;
  return typeof count === 'number' ? vector(type, element, count, rules) : count;
}

function arrayLayout(type: WithOp<Value, 'Array'>, context: LayoutContext): Layout | Unknown {
  const operands = operandsOf(type);
  const element = context.of(operands.element);
  const count = lengthOf(operands.count);
  if (element.kind === 'unknown') return element;
  if (typeof count !== 'number') return count;
  return array(type, element, count, context.rules, explicitStride(operands.stride, context));
}

/** Only SPIR-V can state a stride. On other targets slangc writes one into the IR, and its output ignores it. */
function explicitStride(stride: Value | undefined, { rules, target }: LayoutContext): number | undefined {
  const bytes = rules.isForBuffers && target.name === 'spirv' ? numberOf(stride) : undefined;
  return bytes !== undefined && bytes > 0 ? bytes : undefined;
}

function matrixLayout(type: WithOp<Value, 'Mat'>, context: LayoutContext): Layout | Unknown {
  const { rules, target } = context;
  const operands = operandsOf(type);
  const element = context.of(operands.element);
  const rows = lengthOf(operands.rows);
  const columns = lengthOf(operands.columns);
  if (element.kind === 'unknown') return element;
  if (typeof rows !== 'number') return rows;
  if (typeof columns !== 'number') return columns;
  const order = numberOf(operands.layout);
  // slangc settles an open order before it packs anything.
  const defaultsToColumns = (rules.isForBuffers || order === OPEN_ORDER) && target.matrixLayout !== 'row';
  const columnMajor = order === COLUMN_MAJOR || (order !== ROW_MAJOR && defaultsToColumns);
  return matrix(type, element, { rows, columns, columnMajor }, rules);
}

function structLayout(type: Value, context: LayoutContext): Layout | Unknown {
  const fields = fieldsOf(type);
  if (fields.length < type.children.length)
    return unknown(`${describe(type)} has something in it that is not a whole field`);
  if (isUnparsed(type)) return unknown(`${describe(type)} has a syntax error or is cut off, so it may lack a field`);
  if (fields.length === 0 && hasDecoration(type, Op.import))
    return unknown(`${describe(type)} is defined in another module`);
  return record(type, membersOf(fields, context), context.rules);
}

function* membersOf(fields: readonly Value[], context: LayoutContext): Iterable<Member> {
  for (const field of fields) {
    const { key = field, type } = match(field, Op.field) ?? {};
    const offset = context.rules.isForBuffers ? requestedOffset(key, context.target) : undefined;
    yield { name: displayName(key), layout: context.of(type), declaration: field, offset };
  }
}

/** From `packoffset` or `[vk::offset]`, on the targets whose output can express them. */
function requestedOffset(key: Value, { name }: Target): number | undefined {
  const isVulkan = name === 'spirv' || name === 'glsl';
  const packed = match(decorationOf(key, Op.packoffset), Op.packoffset);
  const vulkan = match(decorationOf(key, Op.vkStructOffset), Op.vkStructOffset);
  let offset = isVulkan ? numberOf(vulkan?.offset) : undefined;
  if (packed && (isVulkan || name === 'hlsl'))
    offset = 16 * (numberOf(packed.register) ?? 0) + WORD * (numberOf(packed.component) ?? 0);
  return offset !== undefined && offset >= 0 ? offset : undefined;
}

function whyNoLayout(type: Value): string {
  if (type.op === Op.UnsizedArray) return `${describe(type)} has no length`;
  if (type.op === Op.specialize) return `${describe(type)} cannot be specialized here`;
  if (type.op === Op.generic) return `${describe(type)} is generic, and has a size only once it is specialized`;
  if (hasFlag(type.op, Flag.Derivative)) return `${describe(type)} depends on derivatives, which are not lowered`;
  if (!infoOf(type.op) && type.literal === undefined) return `${opcodeName(type.op)} is not a known type`;
  return `${describe(type)} has no natural layout`;
}
