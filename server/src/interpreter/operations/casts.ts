/** Casts that keep the bytes: any-values, bit casts and pointers. */
import { describe } from '../../ir/describe';
import { is, Op, operandsOf } from '../../ir/opcodes';
import { isRunTimeType, pointeeOf } from '../../ir/types';
import type { Value } from '../../ir/value';
import { isBytes } from '../bytes';
import { expect, placeOf, pointerTo, stop, VOID, type Datum, type Opaque } from '../datum';
import { elementwise } from '../elementwise';
import { cast, sameBits } from '../numeric';
import type { Operations, Step } from '../operation';
import { View } from '../places';
import { fromBoolean, UINT64 } from '../scalars';
import { scalarTypeOf } from '../types';

export const packed = (datum: Datum): Opaque => (datum.kind === 'opaque' ? datum : { kind: 'opaque', content: datum });

function pack(step: Step, value: Datum, type: Value): Datum {
  const { size } = step.codec.layoutOf(type);
  // What an earlier, smaller any-value cut off must not come back.
  const isCutShort = value.kind === 'opaque' && isBytes(value.content) && (value.size ?? size) < size;
  return { kind: 'opaque', content: isCutShort ? step.codec.encode(value) : packed(value).content, size };
}

/** Whether a value has a tagged union in it. Between two of those, slangc converts and does not copy bytes. */
function holdsUnion(datum: Datum | undefined): boolean {
  if (datum?.kind === 'optional') return holdsUnion(datum.value);
  return datum?.kind === 'aggregate' && (is(datum.type, Op.TaggedUnionType) || datum.elements.some(holdsUnion));
}

function reinterpret(step: Step, value: Datum, type: Value): Datum {
  if (is(type, Op.AnyValueType)) return pack(step, value, type);
  if (is(type, Op.UntaggedUnionType)) return packed(value);
  if (isRunTimeType(type)) return value;
  if (value.kind === 'optional' && is(type, Op.Optional) && holdsUnion(value))
    return reinterpretOptional(step, value, type);
  if (value.kind === 'aggregate' && value.type.op === type.op && holdsUnion(value)) {
    const members = step.types.membersOf(type);
    if (members.length === value.elements.length)
      return step.types.build(type, (member, at) => reinterpret(step, value.elements[at] as Datum, member));
  }
  if (value.kind === 'scalar' && is(type, Op.SetTagType)) return value;
  return step.codec.unpack(packed(value), type);
}

function reinterpretOptional(step: Step, optional: Datum, type: Value): Datum {
  const { value } = expect(optional, 'optional');
  const inner = is(type, Op.Optional) ? operandsOf(type).value : undefined;
  return { kind: 'optional', type, value: value && reinterpret(step, value, step.typeOf(inner)) };
}

function castPointer(datum: Datum): Datum {
  if (datum.kind !== 'pointer' || !datum.place) return datum;
  return { ...datum, castOffset: datum.castOffset ?? datum.place.offset };
}

/** An `out` argument of another numeric type, which is converted on the way in and out. */
const implicitCast: Operations['outImplicitCast'] & Operations['inOutImplicitCast'] = (inst, step) => {
  const place = placeOf(step.valueOf(operandsOf(inst).pointer));
  const type = step.typeOf(pointeeOf(step.typeOf(inst.type)));
  const convert = (value: Datum, to: Value | undefined): Datum =>
    elementwise(step, step.typeOf(to), [value], (scalar, each) => cast(each, scalar));
  return pointerTo(
    new View(step.codec, place, type, {
      read: (stored) => convert(stored, type),
      write: (value) => convert(value, place.type),
    }),
  );
};

const reinterpretValue: Operations['packAnyValue'] & Operations['reinterpret'] = (inst, step) =>
  reinterpret(step, step.valueOf(operandsOf(inst).value), step.typeOf(inst.type));

export const CASTS: Operations = {
  packAnyValue: reinterpretValue,
  reinterpret: reinterpretValue,
  unpackAnyValue: (inst, step) => reinterpret(step, step.valueOf(operandsOf(inst).anyValue), step.typeOf(inst.type)),
  ReinterpretOptional: (inst, step) =>
    reinterpretOptional(step, step.valueOf(operandsOf(inst).optional), step.typeOf(inst.type)),
  bitCast(inst, step) {
    const { value: operand } = operandsOf(inst);
    const value = step.valueOf(operand);
    const type = step.typeOf(inst.type);
    const scalar = scalarTypeOf(type);
    if (value.kind === 'scalar' && scalar?.size === value.type.size) return sameBits(value, scalar);
    return step.codec.bitCast(value, type, operand?.type && step.typeOf(operand.type));
  },

  CastPtrToInt(inst, step) {
    const address = step.codec.addresses.of(step.valueOf(operandsOf(inst).pointer));
    return cast(address, scalarTypeOf(step.typeOf(inst.type)) ?? stop(`${describe(inst.type)} is not an integer type`));
  },
  CastIntToPtr: (inst, step) =>
    step.codec.addresses.at(cast(expect(step.valueOf(operandsOf(inst).address), 'scalar'), UINT64)),
  CastPtrToBool: (inst, step) =>
    fromBoolean(expect(step.valueOf(operandsOf(inst).pointer), 'pointer').place !== undefined),
  PtrCast: (inst, step) => castPointer(step.valueOf(operandsOf(inst).pointer)),
  outImplicitCast: implicitCast,
  inOutImplicitCast: implicitCast,

  castToVoid: () => VOID,
  TreatAsDynamicUniform: (inst, step) => step.valueOf(operandsOf(inst).value),
  nonUniformResourceIndex: (inst, step) => step.valueOf(operandsOf(inst).index),
};
