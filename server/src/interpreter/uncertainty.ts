/**
 * What a dump cannot settle. A run computes one value for each scalar, and with it the bits that
 * could be otherwise and, where it can, a range. Two runs disagree only if no value suits both.
 */
import type { ScalarType } from '../ir/types';
import type { Bounds, Cause, Scalar, Uncertainty } from './datum';
import { allBits, fractionBits, fromBits, fromFloat, isNan, numberIn, signBit } from './scalars';

export type { Cause };

/** Each completes "It depends on…". */
export const CAUSES: Readonly<Record<Cause, string>> = {
  rounding: 'the rounding of floats, of which a dump prints only six digits',
  approximation: 'a function that each target approximates in its own way',
  nan: 'the bits of a NaN, which differ between targets',
  shift: 'a shift by the width of its operand, or more',
  uninitialized: 'uninitialized memory',
  cast: 'a float that does not fit the integer it is cast to',
  undefined: 'an operation that is undefined for its operands',
  address: 'an address',
  id: 'the ID of a witness table, which the dump does not record',
  union: 'the form that slangc gives to an interface value that a shader stores inside a struct',
  header: "an unused word of an interface value's header, which slangc may keep or clear",
  derivative: 'a derivative that slir worked out by itself, since slangc had not generated its code yet',
  operand: 'which value a SPIR-V block reads, which slangc does not print',
  branch: 'a branch or an index that the dump cannot settle',
};

/** The causes that lie in the program, and not in the dump or the target. */
const UNDEFINED_BEHAVIOUR: readonly Cause[] = ['shift', 'uninitialized', 'cast', 'undefined'];

export const isUndefined = (cause: Cause | undefined): boolean => UNDEFINED_BEHAVIOUR.some((each) => each === cause);

const UNBOUNDED: Bounds = { low: -Infinity, high: Infinity };

export const maskOf = (scalar: Scalar): bigint => scalar.uncertainty?.mask ?? 0n;

/** Whether its bits are the same on any hardware. */
export const isExact = (scalar: Scalar): boolean => maskOf(scalar) === 0n;

/** The cause of the first scalar whose bits are in doubt. */
export const causeIn = (scalars: readonly Scalar[]): Cause | undefined =>
  scalars.find((scalar) => !isExact(scalar))?.uncertainty?.cause;

export const withUncertainty = ({ type, bits }: Scalar, uncertainty: Uncertainty | undefined): Scalar => ({
  kind: 'scalar',
  type,
  bits,
  uncertainty,
});

/** The bits in `mask` may be anything. */
export function withMask(scalar: Scalar, mask: bigint, cause: Cause): Scalar {
  const own = mask & allBits(scalar.type);
  return withUncertainty(scalar, own ? { cause, mask: own } : undefined);
}

export const unknown = (scalar: Scalar, cause: Cause): Scalar => withMask(scalar, -1n, cause);

/** For a result of which nothing can be said unless all its operands are exact. */
export function dependingOn(result: Scalar, operands: readonly Scalar[]): Scalar {
  const cause = causeIn(operands);
  return cause ? unknown(result, cause) : result;
}

const payloadBits = (type: ScalarType): bigint => (1n << (fractionBits(type) - 1n)) - 1n;

/** Certainly a NaN, but with any sign and payload. */
export const anyNan = (nan: Scalar): Scalar => withMask(nan, signBit(nan.type) | payloadBits(nan.type), 'nan');

/** The true value lies between `low` and `high`, or is the one computed. */
export function within(scalar: Scalar, low: number, high: number, cause: Cause): Scalar {
  const { type, bits } = scalar;
  const value = Number(numberIn(scalar));
  const range = { type, low: Math.min(low, value), high: Math.max(high, value) };
  if (range.low === range.high) return withUncertainty(scalar, undefined);
  const fits = type.kind === 'float' ? Number.isFinite : Number.isSafeInteger;
  if (!fits(range.low) || !fits(range.high)) return unknown(scalar, cause);
  const bitsOf = (end: number): bigint =>
    (type.kind === 'float' ? fromFloat(type, end) : fromBits(type, BigInt(end))).bits;
  // The values between two ends share the leading bits that the ends share.
  const mayBeEitherZero = type.kind === 'float' && range.low <= 0 && range.high >= 0;
  const differing = mayBeEitherZero ? allBits(type) : (bitsOf(range.low) ^ bits) | (bitsOf(range.high) ^ bits);
  const mask = differing ? (1n << BigInt(differing.toString(2).length)) - 1n : 0n;
  return withUncertainty(scalar, { cause, mask, range });
}

/** Both ends are NaN for what is certainly a NaN. A float with infinite ends may also be one. */
export function boundsOf(scalar: Scalar): Bounds {
  const { type, bits, uncertainty } = scalar;
  if (uncertainty?.range?.type === type) return uncertainty.range;
  const mask = maskOf(scalar);
  const numberWith = (otherBits: bigint): number => Number(numberIn(fromBits(type, otherBits)));
  const cleared = numberWith(bits & ~mask);
  if (mask === 0n || Number.isNaN(cleared)) return { low: cleared, high: cleared };
  const hasSign = type.kind === 'float' || type.kind === 'signed';
  const set = numberWith(bits | mask);
  if ((hasSign && mask & signBit(type)) || Number.isNaN(set)) return UNBOUNDED;
  return { low: Math.min(cleared, set), high: Math.max(cleared, set) };
}

/** Like `boundsOf`, but leaves out an error that is too small to change the bits. */
export const roundedBoundsOf = (scalar: Scalar): Bounds =>
  boundsOf(isExact(scalar) ? withUncertainty(scalar, undefined) : scalar);

/** `taken`, where the true value may also be `other`, which has the same size. */
export function either(taken: Scalar, other: Scalar, cause: Cause): Scalar {
  const mask = maskOf(taken) | maskOf(other) | (taken.bits ^ other.bits);
  if (mask === 0n) return taken;
  if (taken.type !== other.type || taken.type.kind === 'storage' || isNan(taken)) return withMask(taken, mask, cause);
  const a = boundsOf(taken);
  const b = boundsOf(other);
  const range = within(taken, Math.min(a.low, b.low), Math.max(a.high, b.high), cause).uncertainty?.range;
  return withUncertainty(taken, range ? { cause, mask, range } : { cause, mask });
}

/** Whether one true value could account for both scalars, which have the same size. */
export function mayAgree(a: Scalar, b: Scalar): boolean {
  if ((a.bits ^ b.bits) & ~(maskOf(a) | maskOf(b))) return false;
  const type = (a.uncertainty?.range ?? b.uncertainty?.range)?.type;
  if (!type) return true;
  const first = boundsOf({ ...a, type });
  const second = boundsOf({ ...b, type });
  const round = (end: number): number => (type.kind === 'float' ? Number(numberIn(fromFloat(type, end))) : end);
  return round(first.low) <= round(second.high) && round(second.low) <= round(first.high);
}
