/** Small floats and integers, packed into a word. */
import type { ScalarType } from '../../../ir/types';
import type { Scalar } from '../../datum';
import type { LibraryCall } from '../../library-call';
import { add, cast, monotonic, multiply, sameBits } from '../../numeric';
import { FLOAT, HALF, INT, isNan, toFloat, UINT } from '../../scalars';
import { scalar, unary, vector, type Argument, type Functions, type LibraryFunction } from '../values';
import { join, scalarType, split } from './bits';
import { clampBetween, roundEven } from './common';
import { dot } from './geometry';
import { constant, over, sum, ulp, widened } from './rounding';

const INT8 = scalarType('signed', 1);
const UINT8 = scalarType('unsigned', 1);
const INT16 = scalarType('signed', 2);
const UINT16 = scalarType('unsigned', 2);

/** Some targets round to the nearest `Half`, and some towards zero. */
function toHalf(x: Scalar): Scalar {
  const half = cast(x, HALF);
  return toFloat(half) === toFloat(x) || isNan(x) ? half : widened(half, ulp(HALF, toFloat(half)));
}

const least = ({ kind, size }: ScalarType): number => (kind === 'signed' ? -(2 ** (8 * size - 1)) : 0);
const greatest = (type: ScalarType): number => least(type) + 2 ** (8 * type.size) - 1;

const packing =
  (convert: (x: Scalar, call: LibraryCall) => Scalar): LibraryFunction =>
  (call, [parts]) =>
    join(
      vector(parts).map((part) => convert(part, call)),
      UINT,
    );

const unpacked = (word: Argument | undefined, stored: ScalarType, type: ScalarType): Scalar[] =>
  split(scalar(word), stored).map((part) => cast(part, type));

const unpacking =
  (stored: ScalarType, type: ScalarType): LibraryFunction =>
  (_, [word]) =>
    unpacked(word, stored, type);

const packClamped = (stored: ScalarType): LibraryFunction =>
  packing((x, call) => cast(clampBetween(x, least(stored), greatest(stored), call), stored));

const packNormalized = (stored: ScalarType): LibraryFunction =>
  packing((x, call) => {
    const clamped = clampBetween(cast(x, FLOAT), Math.sign(least(stored)), 1, call);
    const scaled = multiply(FLOAT, clamped, constant(FLOAT, greatest(stored)));
    // A tie may round either way.
    const nudged = toFloat(scaled) % 0.5 === 0 ? widened(scaled, ulp(FLOAT, greatest(stored))) : scaled;
    return cast(monotonic(FLOAT, [nudged], roundEven), stored);
  });

const unpackNormalized =
  (stored: ScalarType): LibraryFunction =>
  (call, [word]) =>
    unpacked(word, stored, FLOAT).map((part) => {
      const most = greatest(stored);
      return over(clampBetween(part, -most, most, call), constant(FLOAT, most));
    });

const packedDot =
  (stored: ScalarType, type: ScalarType): LibraryFunction =>
  (_, [a, b, accumulator = constant(type, 0)]) =>
    add(type, dot(unpacked(a, stored, type), unpacked(b, stored, type)), scalar(accumulator));

const inFloats = (value: Argument | undefined): Scalar[] => vector(value).map((x) => cast(x, FLOAT));

export const PACKING: Functions = {
  f16tof32: unary((x) => cast(x.type === HALF ? x : sameBits(cast(x, UINT16), HALF), FLOAT)),
  f32tof16: unary((x) => cast(sameBits(toHalf(x), UINT16), UINT)),
  __float2half: unary((x) => cast(x, HALF)),
  packHalf2x16: packing(toHalf),
  unpackHalf2x16: unpacking(HALF, FLOAT),
  packUnorm4x8: packNormalized(UINT8),
  packSnorm4x8: packNormalized(INT8),
  packUnorm2x16: packNormalized(UINT16),
  packSnorm2x16: packNormalized(INT16),
  unpackUnorm4x8: unpackNormalized(UINT8),
  unpackSnorm4x8: unpackNormalized(INT8),
  unpackUnorm2x16: unpackNormalized(UINT16),
  unpackSnorm2x16: unpackNormalized(INT16),
  pack_u8: packing((x) => cast(x, UINT8)),
  pack_clamp_u8: packClamped(UINT8),
  pack_clamp_s8: packClamped(INT8),
  unpack_u8u32: unpacking(UINT8, UINT),
  unpack_u8u16: unpacking(UINT8, UINT16),
  unpack_s8s32: unpacking(INT8, INT),
  unpack_s8s16: unpacking(INT8, INT16),
  dot4add_u8packed: packedDot(UINT8, UINT),
  dot4add_i8packed: packedDot(INT8, INT),
  dot2add: (_, [a, b, accumulator]) => sum([dot(inFloats(a), inFloats(b)), scalar(accumulator)]),
};
