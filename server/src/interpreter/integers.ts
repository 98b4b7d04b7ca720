/** Integer and Boolean operations, which wrap, and the bits of their results that are in doubt. */
import type { ScalarType } from '../ir/types';
import type { Scalar } from './datum';
import { cornersOf } from './floats';
import { floatToInteger, fromBits, toInteger, widthOf } from './scalars';
import { causeIn, dependingOn, isExact, maskOf, unknown, within, withMask, withUncertainty } from './uncertainty';

/** Extends or truncates. */
export function resize(scalar: Scalar, to: ScalarType): Scalar {
  const { type, uncertainty } = scalar;
  if (type === to) return scalar;
  const result = fromBits(to, toInteger(scalar));
  if (!uncertainty) return result;
  if (to.kind === 'bool') return scalar.bits & ~uncertainty.mask ? result : dependingOn(result, [scalar]);
  const ranged = byRanges(result, [scalar], (x) => x);
  if (ranged) return ranged;
  if (widthOf(type) === widthOf(to)) return withUncertainty(result, uncertainty);
  return withMask(result, toInteger(fromBits(type, uncertainty.mask)), uncertainty.cause);
}

/** Undefined unless each operand is exact or has a range, and the result cannot wrap. */
function byRanges(
  result: Scalar,
  operands: readonly Scalar[],
  compute: (x: number, y: number) => number,
): Scalar | undefined {
  if (!operands.every((each) => isExact(each) || each.uncertainty?.range?.type === each.type)) return undefined;
  const corners = cornersOf(operands);
  const ends = corners?.map(([x = 0, y = 0]) => Math.trunc(compute(x, y)));
  const fits = (end: number): boolean => Number.isSafeInteger(end) && floatToInteger(end, result.type) !== undefined;
  if (!ends?.every(fits) || !corners?.flat().every(Number.isSafeInteger)) return undefined;
  return within(result, Math.min(...ends), Math.max(...ends), causeIn(operands) ?? 'cast');
}

/** The bits that are certainly set. */
const onesOf = (scalar: Scalar): bigint => scalar.bits & ~maskOf(scalar);

/** The bits that may be set. */
const possibleOnesOf = (scalar: Scalar): bigint => scalar.bits | maskOf(scalar);

interface Rule {
  readonly exact: (a: bigint, b: bigint) => bigint;
  /** The same on numbers, for an operation that rises or falls in each operand. */
  readonly onRanges?: (x: number, y: number) => number;
  /** The bits of the result that are in doubt. */
  readonly mask: (a: Scalar, b: Scalar) => bigint;
}

export type IntegerOperation = (type: ScalarType, a: Scalar, b: Scalar) => Scalar;

function operation({ exact, onRanges, mask }: Rule): IntegerOperation {
  return (type, first, second) => {
    const a = resize(first, type);
    const b = resize(second, type);
    // These operations give the same bits whether their operands are signed or not.
    const result = fromBits(type, exact(a.bits, b.bits));
    const cause = (a.uncertainty ?? b.uncertainty) && causeIn([a, b]);
    if (!cause) return result;
    return (onRanges && byRanges(result, [a, b], onRanges)) ?? withMask(result, mask(a, b), cause);
  };
}

// A carry is certain where it is the same for the least operands and for the greatest.
export const addIntegers = operation({
  exact: (a, b) => a + b,
  onRanges: (x, y) => x + y,
  mask: (a, b) => ((onesOf(a) + onesOf(b)) ^ (possibleOnesOf(a) + possibleOnesOf(b))) | maskOf(a) | maskOf(b),
});

export const subtractIntegers = operation({
  exact: (a, b) => a - b,
  onRanges: (x, y) => x - y,
  mask: (a, b) => ((onesOf(a) - possibleOnesOf(b)) ^ (possibleOnesOf(a) - onesOf(b))) | maskOf(a) | maskOf(b),
});

export const multiplyIntegers = operation({
  exact: (a, b) => a * b,
  onRanges: (x, y) => x * y,
  mask(a, b) {
    if (possibleOnesOf(a) === 0n || possibleOnesOf(b) === 0n) return 0n;
    // A bit of a product depends on no higher bit of a factor.
    const doubtful = maskOf(a) | maskOf(b);
    return doubtful | -doubtful;
  },
});

export const and = operation({
  exact: (a, b) => a & b,
  mask: (a, b) => (maskOf(a) | maskOf(b)) & possibleOnesOf(a) & possibleOnesOf(b),
});

export const or = operation({
  exact: (a, b) => a | b,
  mask: (a, b) => (maskOf(a) | maskOf(b)) & ~onesOf(a) & ~onesOf(b),
});

export const xor = operation({ exact: (a, b) => a ^ b, mask: (a, b) => maskOf(a) | maskOf(b) });

function division(exact: Rule['exact'], onRanges?: Rule['onRanges']): IntegerOperation {
  return (type, first, second) => {
    const a = resize(first, type);
    const b = resize(second, type);
    if (b.bits === 0n) return unknown(fromBits(type, 0n), 'undefined');
    const result = fromBits(type, exact(toInteger(a), toInteger(b)));
    if (isExact(a) && isExact(b)) return result;
    return (isExact(b) && onRanges && byRanges(result, [a, b], onRanges)) || dependingOn(result, [a, b]);
  };
}

export const divideIntegers = division(
  (a, b) => a / b,
  (x, y) => x / y,
);

export const integerRemainder = division((a, b) => a % b);

/** As on GPUs, the count wraps at the width of the operation, which is at least 32 bits. */
function shift(apply: (value: bigint, count: bigint) => bigint): IntegerOperation {
  return (type, first, count) => {
    const value = resize(first, type);
    const wrapped = toInteger(count) & (type.size === 8 ? 63n : 31n);
    const result = fromBits(type, apply(toInteger(value), wrapped));
    if (count.bits >= widthOf(type)) return unknown(result, 'shift');
    if (!isExact(count) || !value.uncertainty) return dependingOn(result, [count]);
    return withMask(result, apply(toInteger(fromBits(type, maskOf(value))), wrapped), value.uncertainty.cause);
  };
}

export const shiftLeft = shift((value, count) => value << count);
export const shiftRight = shift((value, count) => value >> count);
