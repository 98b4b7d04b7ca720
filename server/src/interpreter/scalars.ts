/** Scalars to and from numbers, bit for bit. */
import { getFloat16, setFloat16 } from '@petamoriken/float16';
import { Op } from '../ir/opcodes';
import { isInteger, SCALAR_TYPES, type ScalarType } from '../ir/types';
import { stop, type Scalar } from './datum';

export const [BOOL, UINT, HALF, FLOAT] = [Op.Bool, Op.UInt, Op.Half, Op.Float].map((op) => SCALAR_TYPES.get(op)) as [
  ScalarType,
  ScalarType,
  ScalarType,
  ScalarType,
];

const scratch = new DataView(new ArrayBuffer(8));

export const fromBits = (type: ScalarType, bits: bigint): Scalar => ({
  kind: 'scalar',
  type,
  bits: type.kind === 'bool' ? BigInt(bits !== 0n) : BigInt.asUintN(type.size * 8, bits),
});

export const fromBoolean = (holds: boolean): Scalar => fromBits(BOOL, BigInt(holds));

export function toInteger({ type, bits }: Scalar): bigint {
  if (type.kind === 'float' || type.kind === 'storage') stop(`expected an integer, but got a ${type.name}`);
  return type.kind === 'signed' ? BigInt.asIntN(type.size * 8, bits) : bits;
}

export function toFloat({ type, bits }: Scalar): number {
  if (type.kind !== 'float') stop(`expected a floating-point number, but got ${type.name}`);
  scratch.setBigUint64(0, bits, true);
  return type.size === 2
    ? getFloat16(scratch, 0, true)
    : type.size === 4
      ? scratch.getFloat32(0, true)
      : scratch.getFloat64(0, true);
}

const fractionBits = ({ size }: ScalarType): bigint => (size === 2 ? 10n : size === 4 ? 23n : 52n);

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

/** Any numeric conversion. */
export function convert(scalar: Scalar, to: ScalarType): Scalar {
  const from = scalar.type;
  if (from === to) return scalar;
  if (to.kind === 'storage') stop(`nothing here converts to ${to.name}`);
  if (from.kind !== 'float')
    return to.kind === 'float' ? integerToFloat(toInteger(scalar), to) : fromBits(to, toInteger(scalar));
  const value = toFloat(scalar);
  if (to.kind === 'float') return Number.isNaN(value) ? convertNan(scalar, to) : fromFloat(to, value);
  if (to.kind === 'bool') return fromBoolean(value !== 0);
  const whole = Number.isFinite(value) ? BigInt(Math.trunc(value)) : undefined;
  if (whole !== undefined && toInteger(fromBits(to, whole)) === whole) return fromBits(to, whole);
  return stop(`${value} does not fit in ${to.name}, and what the cast gives depends on the target`);
}

function integerToFloat(value: bigint, to: ScalarType): Scalar {
  const magnitude = value < 0n ? -value : value;
  // Going through a double would round twice. Folding the bits it has no room for into one prevents that.
  const sticky =
    to.size < 8 && magnitude >> 53n ? (magnitude & ~0x7ffn) | (magnitude & 0x7ffn ? 0x800n : 0n) : magnitude;
  return fromFloat(to, value < 0n ? -Number(sticky) : Number(sticky));
}

/** Undefined if `text` is not a value of the type. An integer wraps, as a dump's `UInt64`s need. */
export function parseScalar(text: string, type: ScalarType): Scalar | undefined {
  const negative = text.startsWith('-');
  const digits = text.replace(/^-/, '');
  if (text === 'true' || text === 'false') return type.kind === 'bool' ? fromBoolean(text === 'true') : undefined;
  if (type.kind === 'float') {
    const magnitude = digits === 'inf' ? Infinity : /^\d/.test(digits) ? Number(digits) : NaN;
    if (Number.isNaN(magnitude) && !digits.startsWith('nan')) return undefined;
    const payload = /^nan\((0x[\da-f]{1,16})\)$/i.exec(digits)?.[1];
    return fromBits(
      type,
      (payload ? BigInt(payload) : fromFloat(type, magnitude).bits) | (negative ? signBit(type) : 0n),
    );
  }
  if (!/^(?:\d{1,40}|0x[\da-f]{1,32})$/i.test(digits) || type.kind === 'storage') return undefined;
  return fromBits(type, negative ? -BigInt(digits) : BigInt(digits));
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
