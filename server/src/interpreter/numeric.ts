/** Arithmetic, comparisons and casts of scalars of any type. Each carries its operands' uncertainty into its result. */
import type { ScalarType } from '../ir/types';
import { stop, type Bounds, type Scalar } from './datum';
import { divideFloats, floatRemainder, monotonic, rounded } from './floats';
import {
  addIntegers,
  and,
  divideIntegers,
  integerRemainder,
  multiplyIntegers,
  or,
  resize,
  subtractIntegers,
  xor,
  type IntegerOperation,
} from './integers';
import {
  BOOL,
  floatToInteger,
  fromBits,
  fromBoolean,
  integerToFloat,
  numberIn,
  signBit,
  toFloat,
  toInteger,
} from './scalars';
import {
  boundsOf,
  causeIn,
  dependingOn,
  either,
  isExact,
  maskOf,
  roundedBoundsOf,
  unknown,
  within,
  withMask,
  withUncertainty,
} from './uncertainty';

export { monotonic };
export { and, or, shiftLeft, shiftRight, xor } from './integers';

type Binary = (type: ScalarType, a: Scalar, b: Scalar) => Scalar;

/** The tangent of a result, from the operands and their tangents. */
type Slope = (type: ScalarType, a: Scalar, b: Scalar, da: Scalar, db: Scalar) => Scalar;

function arithmetic(onIntegers: IntegerOperation, onFloats: Binary, slope: Slope): Binary {
  return (type, first, second) => {
    const a = cast(first, type);
    const b = cast(second, type);
    if (type.kind !== 'float') return onIntegers(type, a, b);
    const result = onFloats(type, a, b);
    if (!a.tangent && !b.tangent) return result;
    const zero = fromBits(type, 0n);
    return { ...result, tangent: slope(type, primal(a), primal(b), a.tangent ?? zero, b.tangent ?? zero) };
  };
}

const primal = (scalar: Scalar): Scalar => ({ ...scalar, tangent: undefined });

export const add: Binary = arithmetic(
  addIntegers,
  (type, a, b) => monotonic(type, [a, b], (x, y) => x + y),
  (type, _a, _b, da, db) => add(type, da, db),
);

export const subtract: Binary = arithmetic(
  subtractIntegers,
  (type, a, b) => monotonic(type, [a, b], (x, y) => x - y),
  (type, _a, _b, da, db) => subtract(type, da, db),
);

export const multiply: Binary = arithmetic(
  multiplyIntegers,
  (type, a, b) => monotonic(type, [a, b], (x, y) => x * y),
  (type, a, b, da, db) => add(type, multiply(type, da, b), multiply(type, a, db)),
);

export const divide: Binary = arithmetic(divideIntegers, divideFloats, (type, a, b, da, db) => {
  const numerator = subtract(type, multiply(type, da, b), multiply(type, a, db));
  return divide(type, numerator, multiply(type, b, b));
});

export const remainder = arithmetic(integerRemainder, floatRemainder, (type, a, b, da, db) => {
  const quotient = monotonic(type, [divide(type, a, b)], Math.trunc);
  return subtract(type, da, multiply(type, quotient, db));
});

export function negate(type: ScalarType, operand: Scalar): Scalar {
  if (type.kind !== 'float') return subtractIntegers(type, fromBits(type, 0n), operand);
  if (operand.tangent) return { ...negate(type, primal(operand)), tangent: negate(type, operand.tangent) };
  const { bits, uncertainty } = cast(operand, type);
  const result = fromBits(type, bits ^ signBit(type));
  if (!uncertainty) return result;
  const { cause, mask, range } = uncertainty;
  if (range?.type !== type) return withMask(result, mask, cause);
  return withUncertainty(result, { cause, mask, range: { type, low: -range.high, high: -range.low } });
}

/** `isSettled` says whether the answer is the same wherever in their bounds the operands lie. */
function comparison(
  holds: (a: bigint | number, b: bigint | number) => boolean,
  isSettled: (a: Bounds, b: Bounds) => boolean,
): (a: Scalar, b: Scalar) => Scalar {
  return (a, second) => {
    const b = cast(second, a.type);
    const result = fromBoolean(holds(numberIn(a), numberIn(b)));
    if (isExact(a) && isExact(b)) return result;
    const left = roundedBoundsOf(a);
    const right = roundedBoundsOf(b);
    if (Number.isNaN(left.low) || Number.isNaN(right.low)) return result;
    const isPrecise = a.type.kind === 'float' || [left, right].every(areSafeIntegers);
    return isPrecise && isSettled(left, right) ? result : dependingOn(result, [a, b]);
  };
}

const areSafeIntegers = ({ low, high }: Bounds): boolean => Number.isSafeInteger(low) && Number.isSafeInteger(high);

export const less = comparison(
  (a, b) => a < b,
  (a, b) => a.high < b.low || a.low >= b.high,
);

export const lessOrEqual = comparison(
  (a, b) => a <= b,
  (a, b) => a.high <= b.low || a.low > b.high,
);

const equalByBounds = comparison(
  (a, b) => a === b,
  (a, b) => a.high < b.low || a.low > b.high || (a.low === a.high && b.low === b.high),
);

export function equal(a: Scalar, b: Scalar): Scalar {
  const certainDifference = (a.bits ^ cast(b, a.type).bits) & ~(maskOf(a) | maskOf(cast(b, a.type)));
  return a.type.kind !== 'float' && certainDifference ? fromBoolean(false) : equalByBounds(a, b);
}

export function choose(condition: Scalar, ifTrue: Scalar, ifFalse: Scalar): Scalar {
  const taken = condition.bits ? ifTrue : ifFalse;
  const cause = causeIn([condition]);
  return cause ? either(taken, condition.bits ? ifFalse : ifTrue, cause) : taken;
}

export const not = (scalar: Scalar): Scalar => equal(scalar, fromBits(scalar.type, 0n));

export const complement = (type: ScalarType, a: Scalar): Scalar => xor(type, a, fromBits(type, -1n));

// Any number but zero is true.
export const logicalNot = (type: ScalarType, a: Scalar): Scalar => cast(not(a), type);
export const logicalAnd: Binary = (type, a, b) => cast(and(BOOL, cast(a, BOOL), cast(b, BOOL)), type);
export const logicalOr: Binary = (type, a, b) => cast(or(BOOL, cast(a, BOOL), cast(b, BOOL)), type);

/** The same bits as another type of the same size. */
export function sameBits(scalar: Scalar, to: ScalarType): Scalar {
  if (scalar.type.size !== to.size) stop(`${scalar.type.name} and ${to.name} differ in size`);
  const result = fromBits(to, scalar.bits);
  return to.kind === 'bool' ? dependingOn(result, [scalar]) : withUncertainty(result, scalar.uncertainty);
}

/** Any numeric conversion. */
export function cast(scalar: Scalar, to: ScalarType): Scalar {
  const from = scalar.type;
  if (from === to) return scalar;
  if (to.kind === 'storage') stop(`nothing here converts to ${to.name}`);
  if (from.kind !== 'float') return to.kind === 'float' ? castIntegerToFloat(scalar, to) : resize(scalar, to);
  if (to.kind === 'float') {
    const result = monotonic(to, [scalar], (value) => value);
    return scalar.tangent ? { ...result, tangent: cast(scalar.tangent, to) } : result;
  }
  return to.kind === 'bool' ? not(not(scalar)) : castFloatToInteger(scalar, to);
}

function castIntegerToFloat(scalar: Scalar, to: ScalarType): Scalar {
  const { low, high } = boundsOf(scalar);
  return rounded(integerToFloat(toInteger(scalar), to), low, high, causeIn([scalar]) ?? 'rounding');
}

function castFloatToInteger(scalar: Scalar, to: ScalarType): Scalar {
  const result = floatToInteger(toFloat(scalar), to);
  if (!result) return unknown(fromBits(to, 0n), 'cast');
  const cause = causeIn([scalar]);
  if (!cause) return result;
  const { low, high } = boundsOf(scalar);
  const fits = floatToInteger(low, to) && floatToInteger(high, to);
  return fits ? within(result, Math.trunc(low), Math.trunc(high), cause) : unknown(result, cause);
}
