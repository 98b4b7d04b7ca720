/** Arithmetic, comparisons and numeric casts, element by element. */
import { describe } from '../../ir/describe';
import { Op } from '../../ir/opcodes';
import { scalarOf, type ScalarType } from '../../ir/types';
import { numberOf, type Value } from '../../ir/value';
import { expect, stop, type Datum, type Scalar } from '../datum';
import type { Operation, Step } from '../operation';
import { convert, convertNan, fromBits, fromBoolean, fromFloat, isNan, signBit, toFloat, toInteger } from '../scalars';

export type ScalarOperation = (type: ScalarType, a: Scalar, b: Scalar, c: Scalar) => Scalar;

/** Applies `operation` across vectors and matrices. A scalar operand stands for every element. */
export function elementwise(step: Step, type: Value, args: readonly Datum[], operation: ScalarOperation): Datum {
  const scalar = scalarOf(type);
  if (scalar) {
    const [a, b = a, c = a] = args.map((arg) => expect(arg, 'scalar')) as [Scalar, ...Scalar[]];
    return operation(scalar, a, b, c);
  }
  if ((type.op !== Op.Vec && type.op !== Op.Mat) || numberOf(type.operands[1]) === undefined) {
    stop(`${describe(type)} is not a scalar, vector or matrix`);
  }
  return step.types.build(type, (element, at) => {
    const parts = args.map((arg) =>
      arg.kind === 'aggregate' ? (arg.elements[at] ?? stop('the operands differ in length')) : arg,
    );
    return elementwise(step, element, parts, operation);
  });
}

/** A double holds the exact result closely enough that rounding it again to a narrower float is right. */
export const numeric =
  (
    onIntegers: ((a: bigint, b: bigint) => bigint) | undefined,
    onFloats?: (a: number, b: number) => number,
  ): ScalarOperation =>
  (type, a, b) => {
    if (type.kind !== 'float' && onIntegers)
      return fromBits(type, onIntegers(toInteger(convert(a, type)), toInteger(convert(b, type))));
    if (type.kind !== 'float' || !onFloats) return stop(`this operation is not defined on ${type.name}`);
    const nan = [a, b].find(isNan);
    return nan
      ? convertNan(nan, type)
      : fromFloat(type, onFloats(toFloat(convert(a, type)), toFloat(convert(b, type))));
  };

const divisor = (value: bigint): bigint => (value === 0n ? stop('division by zero') : value);

/** As on GPUs, the count wraps at the width of the operation, which is at least 32 bits. */
const shift =
  (apply: (value: bigint, count: bigint) => bigint): ScalarOperation =>
  (type, a, b) =>
    fromBits(type, apply(toInteger(convert(a, type)), toInteger(b) & (type.size === 8 ? 63n : 31n)));

export const numberIn = (scalar: Scalar): bigint | number =>
  scalar.type.kind === 'float' ? toFloat(scalar) : toInteger(scalar);

const comparison =
  (holds: (a: bigint | number, b: bigint | number) => boolean): ScalarOperation =>
  (_, a, b) =>
    fromBoolean(holds(numberIn(a), numberIn(convert(b, a.type))));

export const add = numeric(
  (a, b) => a + b,
  (a, b) => a + b,
);
export const subtract = numeric(
  (a, b) => a - b,
  (a, b) => a - b,
);
export const multiply = numeric(
  (a, b) => a * b,
  (a, b) => a * b,
);
const cast: ScalarOperation = (type, a) => convert(a, type);
const and = numeric((a, b) => a & b);
const or = numeric((a, b) => a | b);

/** Each with the name of its `constexpr` twin in Slang 2026, if it has one. */
const SCALAR_OPERATIONS: Readonly<Record<string, ScalarOperation>> = {
  'add constexprAdd': add,
  'sub constexprSub': subtract,
  'mul constexprMul': multiply,
  'div constexprDiv': numeric(
    (a, b) => a / divisor(b),
    (a, b) => a / b,
  ),
  'irem frem constexprIRem': numeric(
    (a, b) => a % divisor(b),
    (a, b) => a % b,
  ),
  'shl constexprShl': shift((value, count) => value << count),
  'shr constexprShr': shift((value, count) => value >> count),
  'and logicalAnd constexprBitAnd constexprAnd': and,
  'or logicalOr constexprBitOr constexprOr': or,
  'xor constexprBitXor': numeric((a, b) => a ^ b),
  'bitnot constexprBitNot': numeric((a) => ~a),
  'not constexprNot': (type, a) => convert(fromBoolean(a.bits === 0n), type),
  'neg constexprNeg': (type, a) => fromBits(type, type.kind === 'float' ? a.bits ^ signBit(type) : -toInteger(a)),
  'cmpEQ constexprEql': comparison((a, b) => a === b),
  'cmpNE constexprNeq': comparison((a, b) => a !== b),
  'cmpLT constexprLess': comparison((a, b) => a < b),
  'cmpLE constexprLeq': comparison((a, b) => a <= b),
  'cmpGT constexprGreater': comparison((a, b) => a > b),
  'cmpGE constexprGeq': comparison((a, b) => a >= b),
  'intCast floatCast castIntToFloat castFloatToInt CastEnumToInt CastIntToEnum EnumCast BuiltinCast': cast,
  'constexprIntCast constexprFloatCast constexprCastIntToFloat constexprCastFloatToInt': cast,
  'constexprCastEnumToInt constexprCastIntToEnum constexprEnumCast': cast,
  'MakeVectorFromScalar makeMatrixFromScalar': cast,
};

const select: Operation = (step) => {
  const condition = step.arg(0);
  const ifTrue = step.arg(1);
  const ifFalse = step.arg(2);
  if (condition.kind === 'scalar') return condition.bits ? ifTrue : ifFalse;
  return elementwise(step, step.type(), [condition, ifTrue, ifFalse], (_, each, a, b) => (each.bits ? a : b));
};

export const ARITHMETIC: Readonly<Record<string, Operation>> = {
  ...Object.fromEntries(
    Object.entries(SCALAR_OPERATIONS).flatMap(([names, operation]) =>
      names
        .split(' ')
        .map((name): [string, Operation] => [
          name,
          (step) => elementwise(step, step.type(), [step.arg(0), ...step.args(1)], operation),
        ]),
    ),
  ),
  select,
  constexprSelect: select,
};
