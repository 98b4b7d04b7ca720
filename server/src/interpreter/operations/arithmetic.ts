/** Arithmetic, comparisons, bit fields and numeric casts, element by element. */
import { operandsOf } from '../../ir/opcodes';
import { SCALAR_TYPES, type ScalarType } from '../../ir/types';
import { stop, type Datum, type Scalar } from '../datum';
import { elementwise, type ScalarOperation } from '../elementwise';
import {
  add,
  and,
  cast,
  choose,
  complement,
  divide,
  equal,
  less,
  lessOrEqual,
  logicalAnd,
  logicalNot,
  logicalOr,
  multiply,
  negate,
  not,
  or,
  remainder,
  shiftLeft,
  shiftRight,
  subtract,
  xor,
} from '../numeric';
import type { Operation, Operations } from '../operation';
import { floatToInteger, fromBits, fromBoolean, toFloat, UINT, widthOf } from '../scalars';
import { dependingOn, isExact, unknown } from '../uncertainty';

/** `check` stops the run at operands for which the operation is undefined. */
function lifted(operation: ScalarOperation, check?: (type: ScalarType, a: Scalar, b: Scalar) => void): Operation {
  const checked: ScalarOperation = (type, a, b, c, d) => {
    check?.(type, a, b);
    return operation(type, a, b, c, d);
  };
  return ({ type, operands }, step) => {
    const apply = step.stopsAtUndefined ? checked : operation;
    // Most of what a long run does is on two scalars.
    const scalar = type && operands.length === 2 ? SCALAR_TYPES.get(type.op) : undefined;
    if (scalar) {
      const a = step.valueOf(operands[0]);
      const b = step.valueOf(operands[1]);
      if (a.kind === 'scalar' && b.kind === 'scalar') return apply(scalar, a, b, a, a);
    }
    return elementwise(step, step.typeOf(type), step.valuesOf(operands), apply);
  };
}

function checkDivisor(type: ScalarType, _: Scalar, divisor: Scalar): void {
  if (type.kind !== 'float' && cast(divisor, type).bits === 0n) stop('division by zero');
}

function checkFits(type: ScalarType, value: Scalar): void {
  if (value.type.kind !== 'float' || type.kind === 'float' || type.kind === 'bool') return;
  if (!floatToInteger(toFloat(value), type))
    stop(`${toFloat(value)} does not fit in ${type.name}, and what the cast gives depends on the target`);
}

const bitwise = (operation: ScalarOperation): Operation =>
  lifted((type, a, b, c, d) =>
    type.kind === 'float' ? stop(`this operation is not defined on ${type.name}`) : operation(type, a, b, c, d),
  );

/** `compute` gets the field's place as numbers. A field that does not lie within its integer is undefined. */
function bitField(
  type: ScalarType,
  offset: Scalar,
  count: Scalar,
  compute: (at: bigint, width: bigint) => Scalar,
): Scalar {
  if (offset.bits + count.bits > widthOf(type)) return unknown(fromBits(type, 0n), 'shift');
  return dependingOn(compute(offset.bits, count.bits), [offset, count]);
}

const extractBits: ScalarOperation = (type, value, offset, count) =>
  bitField(type, offset, count, (at, width) => {
    if (width === 0n) return fromBits(type, 0n);
    const unused = BigInt(widthOf(type)) - width;
    // Shifting up and back down extends the sign of a signed field.
    return shiftRight(type, shiftLeft(type, value, fromBits(UINT, unused - at)), fromBits(UINT, unused));
  });

const insertBits: ScalarOperation = (type, base, insert, offset, count) =>
  bitField(type, offset, count, (at, width) => {
    const field = ((1n << width) - 1n) << at;
    const inserted = and(type, shiftLeft(type, insert, offset), fromBits(type, field));
    return or(type, and(type, base, fromBits(type, ~field)), inserted);
  });

const select: Operations['select'] & Operations['constexprSelect'] = (inst, step): Datum => {
  const operands = operandsOf(inst);
  const condition = step.valueOf(operands.condition);
  const ifTrue = step.valueOf(operands.ifTrue);
  const ifFalse = step.valueOf(operands.ifFalse);
  if (condition.kind === 'scalar' && (isExact(condition) || ifTrue.kind !== 'scalar'))
    return step.decide(condition) ? ifTrue : ifFalse;
  return elementwise(step, step.typeOf(inst.type), [condition, ifTrue, ifFalse], (_, each, a, b) => choose(each, a, b));
};

const sum = lifted(add);
const difference = lifted(subtract);
const product = lifted(multiply);
const quotient = lifted(divide, checkDivisor);
const rest = lifted(remainder, checkDivisor);
const negation = lifted(negate);
const leftShift = bitwise(shiftLeft);
const rightShift = bitwise(shiftRight);
const conjunction = bitwise(and);
const disjunction = bitwise(or);
const exclusiveOr = bitwise(xor);
const inverse = bitwise(complement);
const isLess = lifted((_, a, b) => less(a, b));
const isAtMost = lifted((_, a, b) => lessOrEqual(a, b));
const isGreater = lifted((_, a, b) => less(cast(b, a.type), a));
const isAtLeast = lifted((_, a, b) => lessOrEqual(cast(b, a.type), a));
const conversion = lifted((type, a) => cast(a, type), checkFits);
const numbersEqual = lifted((_, a, b) => equal(a, b));
const numbersDiffer = lifted((_, a, b) => not(equal(a, b)));

const addressOf = (datum: Datum): string | undefined =>
  datum.kind === 'pointer' ? `${datum.place?.key} ${datum.castOffset ?? datum.place?.offset}` : undefined;

/** Pointers can be compared too. */
function equality(onNumbers: Operation, wantsEqual: boolean): Operation {
  return (inst, step) => {
    const [a, b] = step.valuesOf(inst.operands).map(addressOf);
    return a === undefined || b === undefined ? onNumbers(inst, step) : fromBoolean((a === b) === wantsEqual);
  };
}

/** Slang 2026 has a `constexpr` twin of most opcodes. */
export const ARITHMETIC: Operations = {
  add: sum,
  constexprAdd: sum,
  sub: difference,
  constexprSub: difference,
  mul: product,
  constexprMul: product,
  div: quotient,
  constexprDiv: quotient,
  irem: rest,
  frem: rest,
  constexprIRem: rest,
  neg: negation,
  constexprNeg: negation,

  shl: leftShift,
  constexprShl: leftShift,
  shr: rightShift,
  constexprShr: rightShift,
  and: conjunction,
  logicalAnd: lifted(logicalAnd),
  constexprBitAnd: conjunction,
  constexprAnd: lifted(logicalAnd),
  or: disjunction,
  logicalOr: lifted(logicalOr),
  constexprBitOr: disjunction,
  constexprOr: lifted(logicalOr),
  xor: exclusiveOr,
  constexprBitXor: exclusiveOr,
  bitnot: inverse,
  constexprBitNot: inverse,
  not: lifted(logicalNot),
  constexprNot: lifted(logicalNot),
  bitfieldExtract: bitwise(extractBits),
  bitfieldInsert: bitwise(insertBits),
  makeUInt64: bitwise((type, low, high) => or(type, cast(low, UINT), shiftLeft(type, high, fromBits(UINT, 32n)))),

  cmpEQ: equality(numbersEqual, true),
  constexprEql: numbersEqual,
  cmpNE: equality(numbersDiffer, false),
  constexprNeq: numbersDiffer,
  cmpLT: isLess,
  constexprLess: isLess,
  cmpLE: isAtMost,
  constexprLeq: isAtMost,
  cmpGT: isGreater,
  constexprGreater: isGreater,
  cmpGE: isAtLeast,
  constexprGeq: isAtLeast,
  select,
  constexprSelect: select,

  intCast: conversion,
  floatCast: conversion,
  castIntToFloat: conversion,
  castFloatToInt: conversion,
  CastEnumToInt: conversion,
  CastIntToEnum: conversion,
  EnumCast: conversion,
  BuiltinCast: conversion,
  constexprIntCast: conversion,
  constexprFloatCast: conversion,
  constexprCastIntToFloat: conversion,
  constexprCastFloatToInt: conversion,
  constexprCastEnumToInt: conversion,
  constexprCastIntToEnum: conversion,
  constexprEnumCast: conversion,
  MakeVectorFromScalar: conversion,
  makeMatrixFromScalar: conversion,
};
