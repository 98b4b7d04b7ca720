/** Making and taking apart structs, tuples, arrays, vectors, matrices, Optionals and Results. */
import { LIMITS } from '../../base/limits';
import { plural } from '../../base/text';
import { describe } from '../../ir/describe';
import { is, Op, operandsOf } from '../../ir/opcodes';
import { elementOperands } from '../../ir/types';
import type { Value } from '../../ir/value';
import { flagOf } from '../codec';
import { absent, aggregate, expect, scalarsIn, stop, type Aggregate, type Datum } from '../datum';
import { cast } from '../numeric';
import type { Operation, Operations, Step } from '../operation';
import { checkIndex } from '../places';
import { isAggregateType, scalarTypeOf } from '../types';
import { elementsOfPack, flattenPacks } from './packs';

/** The index that a field's key, or an integer, names in a value of `type`. */
export const indexIn = (step: Step, type: Value, selector: Datum): number =>
  selector.kind === 'static' ? step.types.fieldIndex(type, selector.value) : step.indexOf(selector);

function elementOf(step: Step, container: Datum, selector: Datum): Datum {
  const elements = elementsOfPack(step, container) ?? expect(container, 'aggregate').elements;
  const index = container.kind === 'aggregate' ? indexIn(step, container.type, selector) : step.indexOf(selector);
  return elements[checkIndex(index, elements.length)] as Datum;
}

/** A copy of `container` with the part at `path` replaced. */
function updated(step: Step, container: Datum, [selector, ...rest]: readonly Datum[], value: Datum): Datum {
  if (!selector) return value;
  const { type, elements } = expect(container, 'aggregate');
  const index = checkIndex(indexIn(step, type, selector), elements.length);
  step.types.spend(elements.length);
  return aggregate(type, elements.with(index, updated(step, elements[index] as Datum, rest, value)));
}

/** The value for each of the `count` places that a swizzle writes. */
export function swizzleSources(source: Datum, count: number): readonly Datum[] {
  const isVector = count > 1 || (source.kind === 'aggregate' && is(source.type, Op.Vec));
  const sources = isVector ? expect(source, 'aggregate').elements : [source];
  return sources.length >= count ? sources : stop('the source is too short');
}

/** slangc may give a member as an integer of another type. */
function asMember(part: Datum, member: Value): Datum {
  const scalar = part.kind === 'scalar' && part.type.kind !== 'float' ? scalarTypeOf(member) : undefined;
  return part.kind === 'scalar' && scalar && scalar.kind !== 'float' ? cast(part, scalar) : part;
}

export function fromParts(step: Step, type: Value, parts: readonly Datum[]): Aggregate {
  const wanted = step.types.membersOf(type).length;
  if (parts.length !== wanted)
    stop(`${describe(type)} has ${plural(wanted, 'member')}, but this gives ${parts.length}`);
  return step.types.build(type, (member, at) => asMember(parts[at] as Datum, member));
}

const fromOperands: Operation = (inst, step) => fromParts(step, step.typeOf(inst.type), step.valuesOf(inst.operands));

const fromElements: Operation = (inst, step) =>
  fromParts(step, step.typeOf(inst.type), flattenPacks(step, step.valuesOf(elementOperands(inst))));

/** A vector or a matrix, from the scalars of its operands in order. */
const fromScalars: Operation = (inst, step) => {
  const scalars = flattenPacks(step, step.valuesOf(inst.operands)).flatMap(scalarsIn).reverse();
  const count = scalars.length;
  const type = step.typeOf(inst.type);
  const wrongCount = (): never => stop(`${describe(type)} cannot be made of ${plural(count, 'scalar')}`);
  const fill = (part: Value): Datum =>
    isAggregateType(part) ? step.types.build(part, fill) : asMember(scalars.pop() ?? wrongCount(), part);
  const filled = fill(type);
  return scalars.length === 0 ? filled : wrongCount();
};

/** Keeps the leading elements or rows, and adds zeros. */
function reshaped(step: Step, source: Datum | undefined, type: Value): Datum {
  if (!source) return step.types.zero(type);
  const elements = source.kind === 'aggregate' ? source.elements : [source];
  if (!isAggregateType(type)) return expect(elements[0], 'scalar');
  return step.types.build(type, (member, at) => reshaped(step, elements[at], member));
}

const zero: Operation = (inst, step) => step.types.zero(step.typeOf(inst.type));
const uninitialized: Operation = (inst, step) => step.types.zero(step.typeOf(inst.type), 'uninitialized');

function sideOfResult(datum: Datum, wantsError: boolean): Datum {
  const { isError, value } = expect(datum, 'result');
  return isError === wantsError ? value : absent(`the Result holds ${isError ? 'an error' : 'no error'}`);
}

const tupleElement: Operations['getTupleElement'] & Operations['getTargetTupleElement'] = (inst, step) =>
  elementOf(step, step.valueOf(operandsOf(inst).tuple), step.valueOf(operandsOf(inst).index));

export const AGGREGATES: Operations = {
  makeStruct: fromOperands,
  makeTuple: fromElements,
  makeTargetTuple: fromElements,
  makeArray: fromElements,
  makeCoopVector: fromElements,
  makeCoopVectorFromValuePack: fromElements,
  makeArrayFromElement: (inst, step) =>
    step.types.build(step.typeOf(inst.type), () => step.valueOf(operandsOf(inst).value)),
  makeVector: fromScalars,
  makeMatrix: fromScalars,
  vectorReshape: (inst, step) => reshaped(step, step.valueOf(operandsOf(inst).vector), step.typeOf(inst.type)),
  matrixReshape: (inst, step) => reshaped(step, step.valueOf(operandsOf(inst).matrix), step.typeOf(inst.type)),
  defaultConstruct: zero,
  LoadFromUninitializedMemory: uninitialized,
  Poison: uninitialized,
  globalConstant: (inst, step) =>
    step.valueOf(operandsOf(inst).value ?? stop('this constant has its value in another module')),
  globalValueRef: (inst, step) => step.valueOf(operandsOf(inst).value),

  get_field: (inst, step) => elementOf(step, step.valueOf(operandsOf(inst).struct), step.valueOf(operandsOf(inst).key)),
  getElement: (inst, step) =>
    elementOf(step, step.valueOf(operandsOf(inst).aggregate), step.valueOf(operandsOf(inst).index)),
  getTupleElement: tupleElement,
  getTargetTupleElement: tupleElement,
  swizzle(inst, step) {
    const source = step.valueOf(operandsOf(inst).source);
    const indices = step.valuesOf(operandsOf(inst).indices);
    const picked = indices.map((index) => (source.kind === 'scalar' ? source : elementOf(step, source, index)));
    const type = step.typeOf(inst.type);
    const isOne = picked.length === 1 && !(is(type, Op.Vec) && picked[0]?.kind === 'scalar');
    return isOne ? picked[0] : fromParts(step, type, picked);
  },
  swizzleSet(inst, step) {
    const { base, source, indices } = operandsOf(inst);
    const sources = swizzleSources(step.valueOf(source), indices.length);
    let result = step.valueOf(base);
    for (const [at, index] of indices.entries())
      result = updated(step, result, [step.valueOf(index)], sources[at] as Datum);
    return result;
  },
  updateElement(inst, step) {
    const { aggregate: container, value, path } = operandsOf(inst);
    if (path.length === 0 || path.length > LIMITS.nesting) stop(`the path has ${plural(path.length, 'step')}`);
    return updated(step, step.valueOf(container), step.valuesOf(path), step.valueOf(value));
  },

  makeOptionalValue: (inst, step) => ({
    kind: 'optional',
    type: step.typeOf(inst.type),
    value: step.valueOf(operandsOf(inst).value),
  }),
  makeOptionalNone: (inst, step) => ({ kind: 'optional', type: step.typeOf(inst.type), value: undefined }),
  optionalHasValue: (inst, step) => flagOf(expect(step.valueOf(operandsOf(inst).optional), 'optional')),
  getOptionalValue(inst, step) {
    const { value, stored } = expect(step.valueOf(operandsOf(inst).optional), 'optional');
    return value ?? stored ?? zero(inst, step);
  },
  makeConditionalValue: (inst, step) => step.valueOf(operandsOf(inst).value),
  getConditionalValue(inst, step) {
    const value = step.valueOf(operandsOf(inst).conditional);
    return value.kind === 'void' ? uninitialized(inst, step) : value;
  },

  makeResultValue: (inst, step) => ({
    kind: 'result',
    type: step.typeOf(inst.type),
    isError: false,
    value: step.valueOf(operandsOf(inst).value),
  }),
  makeResultError: (inst, step) => ({
    kind: 'result',
    type: step.typeOf(inst.type),
    isError: true,
    value: step.valueOf(operandsOf(inst).error),
  }),
  isResultError: (inst, step) => flagOf(expect(step.valueOf(operandsOf(inst).result), 'result')),
  getResultValue: (inst, step) => sideOfResult(step.valueOf(operandsOf(inst).result), false),
  getResultError: (inst, step) => sideOfResult(step.valueOf(operandsOf(inst).result), true),
};
