/** The bits of a value: counting them, and reading them as another type. */
import { SCALAR_TYPES, type ScalarType } from '../../../ir/types';
import { stop, type Scalar } from '../../datum';
import { cast, or, sameBits, shiftLeft, shiftRight } from '../../numeric';
import { DOUBLE, FLOAT, fromBits, HALF, INT, toInteger, UINT } from '../../scalars';
import { dependingOn } from '../../uncertainty';
import {
  assign,
  each,
  flatten,
  unary,
  withShape,
  type Argument,
  type Functions,
  type LibraryFunction,
  type Numeric,
  type Shape,
} from '../values';

export function scalarType(kind: ScalarType['kind'], size: number): ScalarType {
  const type = [...SCALAR_TYPES.values()].find((each) => each.kind === kind && each.size === size);
  return type ?? stop(`there is no ${kind} type of ${size} bytes`);
}

const bitsOf = (x: Scalar): Scalar => sameBits(x, scalarType('unsigned', x.type.size));

const bitCount = (bytes: number): Scalar => fromBits(UINT, BigInt(8 * bytes));

/** The first part is the lowest. */
export function join(parts: readonly Scalar[], type: ScalarType): Scalar {
  const whole = scalarType('unsigned', type.size);
  const shifted = parts.map((part, at) => shiftLeft(whole, cast(bitsOf(part), whole), bitCount(at * part.type.size)));
  return sameBits(
    shifted.reduce((a, b) => or(whole, a, b), fromBits(whole, 0n)),
    type,
  );
}

export function split(whole: Scalar, type: ScalarType): Scalar[] {
  const bits = bitsOf(whole);
  return Array.from({ length: whole.type.size / type.size }, (_, at) => {
    const shifted = shiftRight(bits.type, bits, bitCount(at * type.size));
    return sameBits(cast(shifted, scalarType('unsigned', type.size)), type);
  });
}

export function bitCast(value: Argument | undefined, shape: Shape): Numeric {
  const { element, length = 1 } = shape;
  const parts = flatten(value);
  if (parts.reduce((size, { type }) => size + type.size, 0) !== element.size * length)
    stop('the sizes of a bit cast differ');
  if (parts.length === length)
    return withShape(
      parts.map((part) => sameBits(part, element)),
      shape,
    );
  if (parts.length < length) return parts.flatMap((part) => split(part, element));
  const ratio = parts.length / length;
  const joined = Array.from({ length }, (_, at) => join(parts.slice(at * ratio, (at + 1) * ratio), element));
  return withShape(joined, shape);
}

const readAs = (element: ScalarType): LibraryFunction => unary((x) => bitCast(x, { element }));

/** With three arguments, it writes the two halves of a `Double`. */
const asuint: LibraryFunction = (call, args) => {
  const [value, low, high] = args;
  if (low === undefined) return readAs(UINT)(call, args);
  const half = (at: number): Numeric => each([value], (x) => split(x, UINT)[at] ?? stop('expected a Double'));
  assign(call, low, half(0));
  return assign(call, high, half(1));
};

/** The lowest comes first. */
const digitsOf = ({ bits, type }: Scalar): string[] => [...bits.toString(2).padStart(8 * type.size, '0')].reverse();

const counting = (count: (digits: string[], x: Scalar) => number): LibraryFunction =>
  unary((x) => dependingOn(fromBits(INT, BigInt(count(digitsOf(x), x))), [x]));

export const BITS: Functions = {
  asuint,
  asint: readAs(INT),
  asfloat: readAs(FLOAT),
  asuint16: readAs(scalarType('unsigned', 2)),
  asint16: readAs(scalarType('signed', 2)),
  asfloat16: readAs(HALF),
  asdouble: (_, [low, high]) => each([low, high], (...halves) => join(halves, DOUBLE)),
  packDouble2x32: (_, [halves]) => bitCast(halves, { element: DOUBLE }),
  unpackDouble2x32: (_, [value]) => bitCast(value, { element: UINT, length: 2 }),
  pack64: (_, [parts]) => bitCast(parts, { element: scalarType('unsigned', 8) }),
  unpack32: (_, [value]) => bitCast(value, { element: UINT, length: 2 }),
  countbits: counting((digits) => digits.filter((digit) => digit === '1').length),
  firstbitlow: counting((digits) => digits.indexOf('1')),
  firstbithigh: counting((digits, x) => digits.lastIndexOf(toInteger(x) < 0n ? '0' : '1')),
  ctz: counting((digits) => [...digits, '1'].indexOf('1')),
  clz: counting((digits) => digits.length - 1 - digits.lastIndexOf('1')),
  reversebits: unary((x) => dependingOn(fromBits(x.type, BigInt(`0b${digitsOf(x).join('')}`)), [x])),
};
