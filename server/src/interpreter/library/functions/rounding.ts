/**
 * Arithmetic inside a library function. A target may fuse or reorder its steps, so the result is exact
 * only if no step has to round.
 */
import type { ScalarType } from '../../../ir/types';
import { stop, type Scalar } from '../../datum';
import { add, cast, divide, multiply, negate } from '../../numeric';
import { DOUBLE, fromFloat, toFloat } from '../../scalars';
import { boundsOf, within } from '../../uncertainty';

interface Format {
  /** Of the significand, with its hidden bit. */
  readonly digits: number;
  readonly leastExponent: number;
}

const FORMATS: Readonly<Record<number, Format>> = {
  2: { digits: 11, leastExponent: -14 },
  4: { digits: 24, leastExponent: -126 },
  8: { digits: 53, leastExponent: -1022 },
};

export const formatOf = (type: ScalarType): Format => FORMATS[type.size] ?? stop(`${type.name} is no float`);

/** The `e` for which 2^e ≤ |x| < 2^(e+1). */
export function exponentOf(x: number): number {
  const estimate = Math.floor(Math.log2(Math.abs(x)));
  return 2 ** estimate > Math.abs(x) ? estimate - 1 : estimate;
}

/** The distance between neighbouring floats around `x`. */
export function ulp(type: ScalarType, x: number): number {
  const { digits, leastExponent } = formatOf(type);
  return 2 ** (Math.max(exponentOf(x), leastExponent) - digits + 1);
}

export const constant = (type: ScalarType, value: number): Scalar => cast(fromFloat(DOUBLE, value), type);

export function widened(value: Scalar, error: number): Scalar {
  if (!Number.isFinite(toFloat(value))) return value;
  const { low, high } = boundsOf(value);
  return within(value, low - error, high + error, 'approximation');
}

/** From the highest set bit of `x` to its lowest. */
function significantDigits(x: number): number {
  if (x === 0 || !Number.isFinite(x)) return 0;
  let digits = 1;
  for (let scaled = x / 2 ** exponentOf(x); !Number.isInteger(scaled); scaled *= 2) digits++;
  return digits;
}

function isExactProduct(a: number, b: number, product: Scalar): boolean {
  const digits = [a, b].map(significantDigits);
  const fitsDouble = digits.includes(1) || digits.reduce((total, each) => total + each) <= formatOf(DOUBLE).digits;
  return fitsDouble && a * b === toFloat(product);
}

export function times(a: Scalar, b: Scalar): Scalar {
  const product = multiply(a.type, a, b);
  if (a.type.kind !== 'float' || isExactProduct(toFloat(a), toFloat(b), product)) return product;
  return widened(product, ulp(a.type, toFloat(product)));
}

export function over(a: Scalar, b: Scalar): Scalar {
  const quotient = divide(a.type, a, b);
  if (isExactProduct(toFloat(quotient), toFloat(b), a)) return quotient;
  return widened(quotient, 3 * ulp(a.type, toFloat(quotient)));
}

export function sum(terms: readonly Scalar[]): Scalar {
  if (terms.length === 0) stop('there is nothing to sum');
  const total = terms.reduce((partial, term) => add(partial.type, partial, term));
  if (total.type.kind !== 'float') return total;
  // No partial sum, in any order, is larger than this, so none rounds if every term is a multiple of its ulp.
  const values = terms.map(toFloat);
  const largest = values.reduce((partial, value) => partial + Math.abs(value), 0);
  const step = ulp(total.type, largest);
  return values.every((value) => value % step === 0) ? total : widened(total, (terms.length - 1) * step);
}

export const minus = (a: Scalar, b: Scalar): Scalar => sum([a, negate(b.type, b)]);
