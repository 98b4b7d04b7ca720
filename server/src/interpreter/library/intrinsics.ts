/**
 * The pure functions of Slang's core module that have one exact result on every target. They are known
 * by name, because a dump has only their declaration or the target's own text for them.
 */
import { scalarOf } from '../../ir/types';
import type { Value } from '../../ir/value';
import {
  add,
  elementwise,
  multiply,
  numberIn,
  numeric,
  subtract,
  type ScalarOperation,
} from '../operations/arithmetic';
import { scalarsIn, stop, type Datum, type Scalar } from '../datum';
import type { Step } from '../operation';
import { convert, FLOAT, fromBits, fromBoolean, fromFloat, HALF, isNan, signBit, toFloat, UINT } from '../scalars';

export type Intrinsic = (step: Step, result: Value, args: readonly Datum[]) => Datum;

/** Of a NaN and a number, both pick the number. */
const min: ScalarOperation = (_, a, b) => (isNan(a) || numberIn(b) < numberIn(a) ? b : a);
const max: ScalarOperation = (_, a, b) => (isNan(a) || numberIn(b) > numberIn(a) ? b : a);
const clamp: ScalarOperation = (type, value, low, high) => min(type, max(type, value, low, low), high, high);
const onFloats = (apply: (value: number) => number): ScalarOperation => numeric(undefined, apply);
const sqrt = onFloats(Math.sqrt);
const sameBits: ScalarOperation = (type, a) =>
  type.size === a.type.size ? fromBits(type, a.bits) : stop('the sizes differ');
const binaryDigits = ({ bits, type }: Scalar): string[] => [...bits.toString(2).padStart(type.size * 8, '0')];

const ELEMENTWISE: Readonly<Record<string, ScalarOperation>> = {
  asuint: sameBits,
  asint: sameBits,
  asfloat: sameBits,
  asuint16: sameBits,
  asint16: sameBits,
  asfloat16: sameBits,
  asdouble: (type, low, high) => fromBits(type, low.bits | (high.bits << 32n)),
  f16tof32: (_, a) => convert(fromBits(HALF, a.bits), FLOAT),
  f32tof16: (_, a) => fromBits(UINT, convert(a, HALF).bits),
  min,
  max,
  clamp,
  saturate: (type, a) => clamp(type, a, fromFloat(type, 0), fromFloat(type, 1)),
  abs: (type, a) =>
    fromBits(type, type.kind === 'float' ? a.bits & ~signBit(type) : numberIn(a) < 0 ? -a.bits : a.bits),
  sign: (type, a) => convert(fromFloat(FLOAT, Number(numberIn(a) > 0) - Number(numberIn(a) < 0)), type),
  sqrt,
  floor: onFloats(Math.floor),
  ceil: onFloats(Math.ceil),
  trunc: onFloats(Math.trunc),
  frac: onFloats((value) => value - Math.floor(value)),
  fmod: numeric(undefined, (a, b) => a % b),
  step: (type, edge, a) => fromFloat(type, Number(toFloat(a) >= toFloat(edge))),
  mad: (type, a, b, c) => add(type, multiply(type, a, b, b), c, c),
  lerp: (type, a, b, t) => add(type, a, multiply(type, subtract(type, b, a, a), t, t), t),
  isnan: (_, a) => fromBoolean(isNan(a)),
  isinf: (_, a) => fromBoolean(Math.abs(toFloat(a)) === Infinity),
  isfinite: (_, a) => fromBoolean(Number.isFinite(toFloat(a))),
  countbits: (type, a) => fromBits(type, BigInt(binaryDigits(a).filter((digit) => digit === '1').length)),
  reversebits: (type, a) => fromBits(type, BigInt(`0b${binaryDigits(a).reverse().join('')}`)),
};

/** Summed from the first element on, rounding at each step. */
function dot(result: Value, a: Datum | undefined, b: Datum | undefined): Scalar {
  const type = scalarOf(result);
  const left = a && scalarsIn(a);
  const right = b && scalarsIn(b);
  if (!type || !left?.length || left.length !== right?.length)
    return stop('the operands are not two vectors of one length');
  const products = left.map((each, at) => multiply(type, each, right[at] ?? each, each));
  return products.reduce((sum, product) => add(type, sum, product, product));
}

const isTrue = (scalar: Scalar): boolean => Number(numberIn(scalar)) !== 0;

export const INTRINSICS: ReadonlyMap<string, Intrinsic> = new Map<string, Intrinsic>([
  ...Object.entries(ELEMENTWISE).map(([name, operation]): [string, Intrinsic] => [
    name,
    (step, result, args) => elementwise(step, result, args.length > 0 ? args : stop('it has no arguments'), operation),
  ]),
  ['dot', (_, result, [a, b]) => dot(result, a, b)],
  ['length', (step, result, [a]) => elementwise(step, result, [dot(result, a, a)], sqrt)],
  ['any', (_, __, args) => fromBoolean(args.flatMap(scalarsIn).some(isTrue))],
  ['all', (_, __, args) => fromBoolean(args.flatMap(scalarsIn).every(isTrue))],
]);
