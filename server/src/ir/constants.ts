/** Folds integer and Boolean operations on literals: enough for array lengths and constant branches. */
import { isInteger, scalarOf, type ScalarType } from './types';
import { integerOf, type Folder, type Value } from './value';

type Operation = (a: bigint, b: bigint, c: bigint) => bigint | boolean | undefined;

const shift = (count: bigint, shifted: () => bigint): bigint | undefined =>
  count >= 0n && count < 64n ? shifted() : undefined;

/** Each with its operand count and its spellings; 2026 has a `constexpr` twin of most. */
const OPERATIONS: readonly (readonly [number, string, Operation])[] = [
  [2, 'add constexprAdd', (a, b) => a + b],
  [2, 'sub constexprSub', (a, b) => a - b],
  [2, 'mul constexprMul', (a, b) => a * b],
  [2, 'div constexprDiv', (a, b) => (b === 0n ? undefined : a / b)],
  [2, 'irem constexprIRem', (a, b) => (b === 0n ? undefined : a % b)],
  [2, 'shl constexprShl', (a, b) => shift(b, () => a << b)],
  [2, 'shr constexprShr', (a, b) => shift(b, () => a >> b)],
  [2, 'and logicalAnd constexprBitAnd constexprAnd', (a, b) => a & b],
  [2, 'or logicalOr constexprBitOr constexprOr', (a, b) => a | b],
  [2, 'xor constexprBitXor', (a, b) => a ^ b],
  [2, 'cmpEQ constexprEql', (a, b) => a === b],
  [2, 'cmpNE constexprNeq', (a, b) => a !== b],
  [2, 'cmpLT constexprLess', (a, b) => a < b],
  [2, 'cmpLE constexprLeq', (a, b) => a <= b],
  [2, 'cmpGT constexprGreater', (a, b) => a > b],
  [2, 'cmpGE constexprGeq', (a, b) => a >= b],
  [1, 'neg constexprNeg', (a) => -a],
  [1, 'bitnot constexprBitNot', (a) => ~a],
  [1, 'not constexprNot', (a) => a === 0n],
  [1, 'intCast CastEnumToInt CastIntToEnum EnumCast', (a) => a],
  [1, 'constexprIntCast constexprCastEnumToInt constexprCastIntToEnum constexprEnumCast', (a) => a],
  [3, 'select constexprSelect', (condition, a, b) => (condition === 0n ? b : a)],
];

const BY_OPCODE = new Map(
  OPERATIONS.flatMap(([count, names, apply]) => names.split(' ').map((name) => [name, { count, apply }] as const)),
);

export const isFoldable = (op: string): boolean => BY_OPCODE.has(op);

const wrap = (value: bigint, { kind, size }: ScalarType): bigint =>
  kind === 'signed' ? BigInt.asIntN(size * 8, value) : BigInt.asUintN(size * 8, value);

function operandValue(operand: Value): bigint | undefined {
  const [value, scalar] = [integerOf(operand), scalarOf(operand.type)];
  if (value === undefined || !operand.type || scalar?.kind === 'bool') return value;
  return scalar && isInteger(scalar) ? wrap(value, scalar) : undefined;
}

export function foldConstant<V extends Value>(
  folder: Folder<V>,
  op: string,
  type: V | undefined,
  operands: readonly Value[],
): V | undefined {
  if (operands.some(({ literal }) => literal === undefined)) return undefined;
  const [operation, scalar] = [BY_OPCODE.get(op), scalarOf(type)];
  if (operation?.count !== operands.length || !scalar) return undefined;
  const values = operands.map(operandValue);
  if (values.includes(undefined)) return undefined;
  const [a = 0n, b = 0n, c = 0n] = values;
  // What a shift by the whole width gives is up to the target.
  if (/sh[lr]$/i.test(op) && b >= scalar.size * 8) return undefined;
  const result = operation.apply(a, b, c);
  if (result === undefined) return undefined;
  if (scalar.kind === 'bool') return folder.literal(String(BigInt(result) !== 0n));
  return isInteger(scalar) ? folder.literal(String(wrap(BigInt(result), scalar)), type) : undefined;
}
