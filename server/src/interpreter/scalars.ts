/** Scalars to and from numbers and text, bit for bit. Nothing here looks at a scalar's uncertainty. */
import { getFloat16, setFloat16 } from '@petamoriken/float16';
import { Op, type Opcode } from '../ir/opcodes';
import { isInteger, SCALAR_TYPES, type ScalarType } from '../ir/types';
import { stop, type Scalar } from './datum';

const scalarType = (op: Opcode): ScalarType => SCALAR_TYPES.get(op) as ScalarType;

export const BOOL = scalarType(Op.Bool);
export const INT = scalarType(Op.Int);
export const UINT = scalarType(Op.UInt);
export const UINT64 = scalarType(Op.UInt64);
export const HALF = scalarType(Op.Half);
export const FLOAT = scalarType(Op.Float);
export const DOUBLE = scalarType(Op.Double);

const scratch = new DataView(new ArrayBuffer(8));

export const widthOf = (type: ScalarType): number => (type.kind === 'bool' ? 1 : type.size * 8);

export const allBits = (type: ScalarType): bigint => (1n << BigInt(widthOf(type))) - 1n;

export const fromBits = (type: ScalarType, bits: bigint): Scalar => ({
  kind: 'scalar',
  type,
  bits: type.kind === 'bool' ? BigInt(bits !== 0n) : BigInt.asUintN(type.size * 8, bits),
  uncertainty: undefined,
});

const FALSE = fromBits(BOOL, 0n);
const TRUE = fromBits(BOOL, 1n);

export const fromBoolean = (holds: boolean): Scalar => (holds ? TRUE : FALSE);

export function toInteger({ type, bits }: Scalar): bigint {
  if (type.kind === 'float' || type.kind === 'storage') stop(`expected an integer, but got a ${type.name}`);
  // Most integers are small, and converting one would allocate.
  const isSmall = type.size >= 4 && bits < 0x80000000n;
  return type.kind === 'signed' && !isSmall ? BigInt.asIntN(type.size * 8, bits) : bits;
}

export function toFloat({ type, bits }: Scalar): number {
  if (type.kind !== 'float') stop(`expected a floating-point number, but got ${type.name}`);
  scratch.setBigUint64(0, bits, true);
  if (type.size === 2) return getFloat16(scratch, 0, true);
  return type.size === 4 ? scratch.getFloat32(0, true) : scratch.getFloat64(0, true);
}

export const numberIn = (scalar: Scalar): bigint | number =>
  scalar.type.kind === 'float' ? toFloat(scalar) : toInteger(scalar);

export function fractionBits({ size }: ScalarType): bigint {
  if (size === 2) return 10n;
  return size === 4 ? 23n : 52n;
}

export const signBit = ({ size }: ScalarType): bigint => 1n << BigInt(size * 8 - 1);

/** Rounds to the nearest, ties to even. A NaN becomes the positive quiet one with no payload. */
export function fromFloat(type: ScalarType, value: number): Scalar {
  if (type.kind !== 'float') stop(`${type.name} is not a floating-point type`);
  if (Number.isNaN(value)) return fromBits(type, signBit(type) - (1n << (fractionBits(type) - 1n)));
  if (type.size === 2) setFloat16(scratch, 0, value, true);
  else if (type.size === 4) scratch.setFloat32(0, value, true);
  else scratch.setFloat64(0, value, true);
  return fromBits(type, scratch.getBigUint64(0, true));
}

export const isNan = (scalar: Scalar): boolean => scalar.type.kind === 'float' && Number.isNaN(toFloat(scalar));

/** The NaN of another size, quiet, with the same sign and the same leading bits of payload. */
export function convertNan({ type: from, bits }: Scalar, to: ScalarType): Scalar {
  const fraction = BigInt.asUintN(Number(fractionBits(from)), bits);
  const payload = (fraction << fractionBits(to)) >> fractionBits(from);
  return fromBits(to, fromFloat(to, NaN).bits | payload | (bits & signBit(from) ? signBit(to) : 0n));
}

/** Undefined if the whole part of `value` does not fit in the type. */
export function floatToInteger(value: number, to: ScalarType): Scalar | undefined {
  if (!Number.isFinite(value)) return undefined;
  const whole = BigInt(Math.trunc(value));
  const result = fromBits(to, whole);
  return toInteger(result) === whole ? result : undefined;
}

export function integerToFloat(value: bigint, to: ScalarType): Scalar {
  let magnitude = value < 0n ? -value : value;
  // Going through a double would round twice. A sticky bit for those that it drops prevents that.
  if (to.size < 8 && magnitude >> 53n) magnitude = (magnitude & ~0x7ffn) | (magnitude & 0x7ffn ? 0x800n : 0n);
  return fromFloat(to, value < 0n ? -Number(magnitude) : Number(magnitude));
}

/** Undefined if `text` is not a value of the type. An integer wraps, as a dump's `UInt64`s need. */
export function parseScalar(text: string, type: ScalarType): Scalar | undefined {
  if (text === 'true' || text === 'false') return type.kind === 'bool' ? fromBoolean(text === 'true') : undefined;
  const isNegative = text.startsWith('-');
  const digits = text.replace(/^-/, '');
  if (type.kind === 'float') {
    const magnitude = parseMagnitude(digits, type);
    return magnitude === undefined ? undefined : fromBits(type, magnitude | (isNegative ? signBit(type) : 0n));
  }
  if (!/^(?:\d{1,40}|0x[\da-f]{1,32})$/i.test(digits) || type.kind === 'storage') return undefined;
  return fromBits(type, isNegative ? -BigInt(digits) : BigInt(digits));
}

/** The bits of a float that is written without a sign. */
function parseMagnitude(text: string, type: ScalarType): bigint | undefined {
  if (text === 'inf') return fromFloat(type, Infinity).bits;
  if (text.startsWith('nan')) {
    const payload = /^nan\((0x[\da-f]{1,16})\)$/i.exec(text)?.[1];
    return payload ? BigInt(payload) : fromFloat(type, NaN).bits;
  }
  return /^\d/.test(text) && !Number.isNaN(Number(text)) ? fromFloat(type, Number(text)).bits : undefined;
}

/** The shortest text that `parseScalar` reads back as the same bits. */
export function formatScalar(scalar: Scalar): string {
  const { type, bits } = scalar;
  if (type.kind === 'bool') return String(bits !== 0n);
  if (isInteger(type)) return String(toInteger(scalar));
  if (type.kind === 'storage') return `0x${bits.toString(16)}`;
  const sign = bits & signBit(type) ? '-' : '';
  const positive = fromBits(type, bits & ~signBit(type));
  const value = toFloat(positive);
  if (Number.isNaN(value))
    return positive.bits === fromFloat(type, NaN).bits ? `${sign}nan` : `${sign}nan(0x${positive.bits.toString(16)})`;
  if (value === Infinity) return `${sign}inf`;
  let digits = 1;
  while (fromFloat(type, Number(value.toPrecision(digits))).bits !== positive.bits) digits++;
  // A whole number reads better in full than as its shortest spelling padded with zeros.
  return sign + String(Number.isSafeInteger(value) ? value : Number(value.toPrecision(digits)));
}
