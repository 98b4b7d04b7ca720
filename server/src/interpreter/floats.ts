/** Floating-point results and literals, each with the range in which its true value lies. */
import type { ScalarType } from '../ir/types';
import type { Cause, Scalar } from './datum';
import { convertNan, fromFloat, isNan, numberIn, signBit, toFloat } from './scalars';
import { anyNan, boundsOf, causeIn, isExact, unknown, within, withUncertainty } from './uncertainty';

/** A dump prints a float with this many significant digits, and drops the zeros at their end. */
const PRINTED_DIGITS = 6;

/** One rounded constant in a thousand has no more digits than this left, so such a literal is taken at its word. */
const TRUSTED_DIGITS = 3;

const digitsIn = (value: number): number => value.toExponential().replace(/e.*|\D/g, '').length;

/** Whether a literal that reads `value` looks as if printing had rounded it. */
function looksRounded(value: number): boolean {
  const digits = digitsIn(value);
  const isDyadic = Number.isInteger(value * 2 ** 20);
  return digits === PRINTED_DIGITS || (digits > TRUSTED_DIGITS && digits < PRINTED_DIGITS && !isDyadic);
}

/** A literal that was parsed from `text`, with the digits that printing may have cost it. */
export function asPrinted(literal: Scalar, text: string): Scalar {
  if (isNan(literal)) return text.endsWith(')') ? literal : anyNan(literal);
  const value = Number(text);
  if (!Number.isFinite(value)) return literal;
  if (!looksRounded(value)) {
    // `0.1 : Double` may be the float 0.1, widened.
    const mayBeWidened =
      literal.type.size === 8 && digitsIn(value) < PRINTED_DIGITS && Number.isFinite(Math.fround(value));
    return mayBeWidened ? within(literal, Math.fround(value), Math.fround(value), 'rounding') : literal;
  }
  const exponent = Number(value.toExponential().replace(/.*e/, ''));
  const halfUnit = 0.5 * 10 ** (exponent + 1 - PRINTED_DIGITS);
  return within(literal, value - halfUnit, value + halfUnit, 'rounding');
}

/**
 * What a later snapshot would take `value` for, had slangc folded it: 1.0000001 prints as 1. Where the
 * literal would look rounded, its own range covers `value`, and nothing need be added here.
 */
function asFolded(value: number): number {
  if (!Number.isFinite(value) || (Number.isInteger(value) && Math.abs(value) < 10 ** PRINTED_DIGITS)) return value;
  const printed = Number(value.toPrecision(PRINTED_DIGITS));
  return looksRounded(printed) ? value : printed;
}

/** `result`, whose value before rounding lies between `low` and `high`. */
export function rounded(result: Scalar, low: number, high: number, cause: Cause): Scalar {
  if (high === 0 && Object.is(low, -0)) {
    // Simplifying `x * 0` or `x + 0` changes the sign of a zero, and compilers may do so.
    return withUncertainty(result, {
      cause,
      mask: signBit(result.type),
      range: { type: result.type, low: 0, high: 0 },
    });
  }
  if (low === high && !Number.isFinite(toFloat(result))) return result;
  return within(result, Math.min(low, asFolded(low)), Math.max(high, asFolded(high)), cause);
}

/** Every way to take one end from the range of each operand. Undefined if one of them has no range. */
export function cornersOf(operands: readonly Scalar[]): number[][] | undefined {
  let corners: number[][] = [[]];
  for (const operand of operands) {
    const { low, high } = boundsOf(operand);
    if (high - low === Infinity) return undefined;
    const ends = low < high ? [low, high] : [low];
    corners = corners.flatMap((corner) => ends.map((end) => [...corner, end]));
  }
  return corners;
}

/**
 * `compute` on floats, which must rise or fall in each operand over that operand's range. A double holds
 * its result closely enough that rounding again to a narrower float is right. A target may be off by `error`.
 */
export function monotonic(
  type: ScalarType,
  operands: readonly Scalar[],
  compute: (...values: number[]) => number,
  error = 0,
): Scalar {
  const value = compute(...operands.map((operand) => Number(numberIn(operand))));
  const nan = Number.isNaN(value) ? operands.find(isNan) : undefined;
  const result = nan ? convertNan(nan, type) : fromFloat(type, value);
  const cause = causeIn(operands) ?? (error > 0 ? 'approximation' : 'rounding');

  const corners = operands.some(({ uncertainty }) => uncertainty) ? cornersOf(operands) : [];
  if (!corners) return unknown(result, cause);
  const values = [value, ...corners.map((corner) => compute(...corner))];
  if (values.every(Number.isNaN)) return anyNan(result);
  if (values.some(Number.isNaN)) return unknown(result, cause);
  const slack = Number.isFinite(value) ? error : 0;
  return rounded(result, Math.min(...values) - slack, Math.max(...values) + slack, cause);
}

function mayBeZero(divisor: Scalar): boolean {
  const { low, high } = boundsOf(divisor);
  return !isExact(divisor) && low <= 0 && high >= 0;
}

export function divideFloats(type: ScalarType, a: Scalar, b: Scalar): Scalar {
  const quotient = monotonic(type, [a, b], (x, y) => x / y);
  return mayBeZero(b) ? unknown(quotient, causeIn([b]) ?? 'rounding') : quotient;
}

/** The remainder jumps wherever the quotient passes a whole number. */
export function floatRemainder(type: ScalarType, a: Scalar, b: Scalar): Scalar {
  const remainder = monotonic(type, [a, b], (x, y) => x % y);
  const quotients = new Set(cornersOf([a, b])?.map(([x = 0, y = 0]) => Math.round((x - (x % y)) / y)));
  return quotients.size > 1 || mayBeZero(b) ? unknown(remainder, causeIn([a, b]) ?? 'rounding') : remainder;
}
