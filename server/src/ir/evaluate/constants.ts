/** Folds integer and Boolean operations on literals: enough for array lengths and constant branches. */
import { Op, opSet, type Opcode } from '../opcodes';
import { bare, isInteger, SCALAR_TYPES, scalarOf, type ScalarType } from '../types';
import { integerOf, paramsOf, type Interner, type Value } from '../value';

type Operation = (a: bigint, b: bigint, c: bigint) => bigint | boolean | undefined;

const shift = (count: bigint, shifted: () => bigint): bigint | undefined =>
  count >= 0n && count < 64n ? shifted() : undefined;

/** Each with its operand count and its spellings; 2026 has a `constexpr` twin of most. */
const OPERATIONS: readonly (readonly [number, readonly Opcode[], Operation])[] = [
  [2, [Op.add, Op.constexprAdd], (a, b) => a + b],
  [2, [Op.sub, Op.constexprSub], (a, b) => a - b],
  [2, [Op.mul, Op.constexprMul], (a, b) => a * b],
  [2, [Op.div, Op.constexprDiv], (a, b) => (b === 0n ? undefined : a / b)],
  [2, [Op.irem, Op.constexprIRem], (a, b) => (b === 0n ? undefined : a % b)],
  [2, [Op.shl, Op.constexprShl], (a, b) => shift(b, () => a << b)],
  [2, [Op.shr, Op.constexprShr], (a, b) => shift(b, () => a >> b)],
  [2, [Op.and, Op.constexprBitAnd], (a, b) => a & b],
  [2, [Op.or, Op.constexprBitOr], (a, b) => a | b],
  [2, [Op.logicalAnd, Op.constexprAnd], (a, b) => a !== 0n && b !== 0n],
  [2, [Op.logicalOr, Op.constexprOr], (a, b) => a !== 0n || b !== 0n],
  [2, [Op.xor, Op.constexprBitXor], (a, b) => a ^ b],
  [2, [Op.cmpEQ, Op.constexprEql], (a, b) => a === b],
  [2, [Op.cmpNE, Op.constexprNeq], (a, b) => a !== b],
  [2, [Op.cmpLT, Op.constexprLess], (a, b) => a < b],
  [2, [Op.cmpLE, Op.constexprLeq], (a, b) => a <= b],
  [2, [Op.cmpGT, Op.constexprGreater], (a, b) => a > b],
  [2, [Op.cmpGE, Op.constexprGeq], (a, b) => a >= b],
  [1, [Op.neg, Op.constexprNeg], (a) => -a],
  [1, [Op.bitnot, Op.constexprBitNot], (a) => ~a],
  [1, [Op.not, Op.constexprNot], (a) => a === 0n],
  [1, [Op.intCast, Op.CastEnumToInt, Op.CastIntToEnum, Op.EnumCast], (a) => a],
  [1, [Op.constexprIntCast, Op.constexprCastEnumToInt, Op.constexprCastIntToEnum, Op.constexprEnumCast], (a) => a],
  [3, [Op.select, Op.constexprSelect], (condition, a, b) => (condition === 0n ? b : a)],
];

const BY_OPCODE = new Map(
  OPERATIONS.flatMap(([count, ops, apply]) => ops.map((op) => [op, { count, apply }] as const)),
);

const SHIFTS = opSet(Op.shl, Op.shr, Op.constexprShl, Op.constexprShr);

const COMPLEMENTS = opSet(Op.bitnot, Op.constexprBitNot);

export const isFoldable = (op: Opcode): boolean => BY_OPCODE.has(op);

function convert(value: bigint, { kind, size }: ScalarType): bigint {
  if (kind === 'bool') return BigInt(value !== 0n);
  return kind === 'signed' ? BigInt.asIntN(size * 8, value) : BigInt.asUintN(size * 8, value);
}

const isIntegral = (scalar: ScalarType): boolean => scalar.kind === 'bool' || isInteger(scalar);

/** The integer or Boolean that `text` means as a `type`. A dump prints a large unsigned value as a negative one. */
function valueAs(text: string | undefined, type: Value | undefined): bigint | undefined {
  const value = integerOf({ literal: text });
  const scalar = scalarOf(type);
  if (value === undefined || !type) return value;
  return scalar && isIntegral(scalar) ? convert(value, scalar) : undefined;
}

/** The value of an integer or Boolean literal, in the range of its type: `-1 : UInt8` is 255. */
export const constantOf = (value: Value | undefined): bigint | undefined => valueAs(value?.literal, value?.type);

const scalarOfLiteral = ({ literal, type }: Value): ScalarType | undefined =>
  type ? scalarOf(type) : SCALAR_TYPES.get(literal === 'true' || literal === 'false' ? Op.Bool : Op.Int);

/** Whether a case's label equals the constant that a `switch` tests, in that constant's type. Undefined if unknown. */
export function matchesLabel(tested: Value, label: Value): boolean | undefined {
  const value = constantOf(tested);
  const labelValue = valueAs(constantOf(label)?.toString(), tested.type ?? label.type);
  return value === undefined || labelValue === undefined ? undefined : value === labelValue;
}

/** One spelling for each value of an integer type. Any other literal keeps its own. */
export function canonicalText(text: string, type: Value | undefined): string {
  const scalar = scalarOf(type);
  return (scalar && isInteger(scalar) && valueAs(text, type)?.toString()) || text;
}

/** What `generic`'s body sees of `args`: an integer has the type of its parameter, as in a call. */
export function convertArguments<V extends Value>(interner: Interner<V>, generic: V, args: readonly V[]): V[] {
  const params = paramsOf(generic.children[0]);
  return args.map((arg, at) => {
    const { type } = params[at] ?? arg;
    const scalar = scalarOf(type);
    const value = constantOf(arg);
    if (!type || !scalar || !isInteger(scalar) || value === undefined || scalarOfLiteral(arg) === scalar) return arg;
    return interner.literal(String(convert(value, scalar)), interner.intern(bare(type).op));
  });
}

export function foldConstant<V extends Value>(
  interner: Interner<V>,
  op: Opcode,
  type: V | undefined,
  operands: readonly Value[],
): V | undefined {
  if (operands.some(({ literal }) => literal === undefined)) return undefined;
  const scalar = scalarOf(type);
  // A Bool has one bit.
  const operation = BY_OPCODE.get(scalar?.kind === 'bool' && COMPLEMENTS.has(op) ? Op.not : op);
  if (operation?.count !== operands.length || !scalar || !isIntegral(scalar)) return undefined;
  const values = operands.map(constantOf);
  if (values.includes(undefined)) return undefined;
  const [a = 0n, b = 0n, c = 0n] = values;
  // What a shift by the whole width gives is up to the target.
  if (SHIFTS.has(op) && b >= (scalar.kind === 'bool' ? 1 : scalar.size * 8)) return undefined;
  const exact = operation.apply(a, b, c);
  if (exact === undefined) return undefined;
  const result = convert(BigInt(exact), scalar);
  // Operands of mixed types fold only if it makes no difference whether they are converted to one type first.
  const common = (typeof exact === 'boolean' && operands[0] && scalarOfLiteral(operands[0])) || scalar;
  const converted = operation.apply(convert(a, common), convert(b, common), convert(c, common));
  if (converted === undefined || convert(BigInt(converted), scalar) !== result) return undefined;
  return scalar.kind === 'bool' ? interner.literal(String(result !== 0n)) : interner.literal(String(result), type);
}
