/** Types that no target has. Each is laid out as the struct that slangc lowers it to. */
import { describe } from '../ir/describe';
import { match, Op, operandsOf, opTable, type WithOp } from '../ir/opcodes';
import { isComInterface, isLoweredInterface, tupleElements } from '../ir/types';
import type { Value } from '../ir/value';
import { closeAggregate, NOTHING, pointer, record, type Member } from './aggregates';
import type { LayoutContext } from './context';
import { capacityFor, undefinedName, unknown, WORD, type Capacity, type Layout, type Unknown } from './layout';
import { isNullable } from './nullable';
import { natural } from './rules';

export const HIGH_LEVEL_LAYOUTS = opTable<Value, [LayoutContext], Layout | Unknown | undefined>({
  tuple_type: tupleLayout,
  TargetTuple: tupleLayout,
  TypePack: tupleLayout,
  Optional: optionalLayout,
  Result: resultLayout,
  interface: interfaceLayout,
  DiffPair: pairLayout,
  DiffPairUserCode: pairLayout,
  TaggedUnionType: taggedUnionLayout,
  UntaggedUnionType: (type, context) => anyValue(capacityOfSet(operandsOf(type).types, context), context, type),
  SetTagType(type, context) {
    const word = context.of(context.evaluator.intern(Op.UInt));
    return word.kind === 'unknown' ? word : { ...word, type };
  },
});

function tupleLayout(type: Value, context: LayoutContext): Layout | Unknown {
  function* members(): Iterable<Member> {
    for (const [at, element] of tupleElements(type).entries()) yield { name: String(at), layout: context.of(element) };
  }
  return record(type, members(), context.rules);
}

function optionalLayout(type: WithOp<Value, 'Optional'>, context: LayoutContext): Layout | Unknown {
  const { value } = operandsOf(type);
  const layout = context.of(value);
  if (value && isNullable(value) && layout.kind !== 'unknown') {
    const { size, alignment, elements, depth } = layout;
    return { kind: 'nullable', value: layout, type, size, alignment, elements, depth: depth + 1 };
  }
  const members = [
    { name: 'value', layout },
    { name: 'hasValue', layout: context.of(context.evaluator.intern(Op.Bool)) },
  ];
  return record(type, members, context.rules);
}

function resultLayout(type: WithOp<Value, 'Result'>, context: LayoutContext): Layout | Unknown {
  const { value, error } = operandsOf(type);
  const members = [
    { name: 'tag', layout: context.of(context.evaluator.intern(Op.Bool)) },
    { name: 'anyValue', layout: anyValue(capacityOfTypes([value, error], context), context) },
  ];
  return record(type, members, context.rules);
}

function taggedUnionLayout(type: WithOp<Value, 'TaggedUnionType'>, context: LayoutContext): Layout | Unknown {
  const members = [
    { name: 'tag', layout: context.of(context.evaluator.intern(Op.UInt)) },
    { name: 'anyValue', layout: anyValue(capacityOfSet(operandsOf(type).types, context), context) },
  ];
  return record(type, members, context.rules);
}

function capacityOfSet(set: Value | undefined, context: LayoutContext): Capacity | Unknown {
  const types = match(set, Op.TypeSet)?.elements.filter(({ op }) => op !== Op.NoneTypeElement);
  return types
    ? capacityOfTypes(types, context)
    : (undefinedName(set) ?? unknown(`${describe(set)} is not a set of types`));
}

/** As many words as the largest of `types` needs. */
const capacityOfTypes = (types: readonly (Value | undefined)[], context: LayoutContext): Capacity | Unknown =>
  capacityFor(types, (type) => context.of(type, natural), WORD);

/** Only for floating-point data is the derivative's type known to be the value's own. */
function pairLayout(
  type: WithOp<Value, 'DiffPair' | 'DiffPairUserCode'>,
  context: LayoutContext,
): Layout | Unknown | undefined {
  const layout = context.of(operandsOf(type).primal);
  let inner = layout;
  while (inner.kind === 'sequence' || inner.kind === 'matrix') inner = inner.element;
  if (inner.kind !== 'scalar' || inner.scalar.kind !== 'float') return undefined;
  const members = ['primal', 'differential'].map((name) => ({ name, layout }));
  return record(type, members, context.rules);
}

function interfaceLayout(iface: Value, context: LayoutContext): Layout | Unknown {
  if (isComInterface(iface)) return pointer(iface);
  if (!isLoweredInterface(iface)) return unknown(`${describe(iface)} is a builtin interface, which is never lowered`);
  const { evaluator, capacities } = context;
  const members = [
    { name: 'rtti', layout: context.of(evaluator.intern(Op.rtti_handle_type)) },
    { name: 'witnessID', layout: context.of(evaluator.intern(Op.witness_table_id_t, [iface])) },
    { name: 'anyValue', layout: anyValue(capacities.ofInterface(iface), context) },
  ];
  return record(iface, members, context.rules);
}

/** An any-value ends as a struct of words. */
export function anyValue(
  capacity: Capacity | Unknown,
  { rules, evaluator }: LayoutContext,
  type = evaluator.intern(Op.AnyValueType),
): Layout | Unknown {
  if (capacity.kind === 'unknown') return capacity;
  const words = Math.ceil(capacity.bytes / WORD);
  const { size, alignment } = words === 0 ? NOTHING : closeAggregate(words * WORD, WORD, rules);
  return { kind: 'anyValue', capacity, type, size, alignment, elements: 1 + words, depth: 1 };
}
