/** Raw memory, little-endian, which remembers the bytes that are uncertain. */
import type { ScalarType } from '../ir/types';
import type { Bytes, Cause, Scalar } from './datum';
import { fromBits, UINT } from './scalars';
import { dependingOn, either, isExact, maskOf, unknown, withMask, withUncertainty } from './uncertainty';

export const bytesOf = (data: Uint8Array): Bytes => ({ data, uncertain: new Map() });

export const bytesOfWords = (words: readonly number[]): Bytes =>
  bytesOf(new Uint8Array(Uint32Array.from(words).buffer));

export const isBytes = (content: object): content is Bytes => 'data' in content;

/** The last is padded with zeros. */
export const wordsOf = (bytes: Bytes): Scalar[] =>
  Array.from({ length: Math.ceil(bytes.data.length / UINT.size) }, (_, at) => readScalar(bytes, at * UINT.size, UINT));

export function writeScalar(bytes: Bytes, start: number, scalar: Scalar, size = scalar.type.size): void {
  const { data, uncertain } = bytes;
  const origin = isExact(scalar) ? undefined : { scalar, start };
  // Shifting a bigint allocates, so that is done once for each word.
  let word = 0;
  for (let at = 0; at < size; at++) {
    if (at % 4 === 0) word = Number(BigInt.asUintN(32, at === 0 ? scalar.bits : scalar.bits >> BigInt(8 * at)));
    data[start + at] = word >>> (8 * (at % 4));
    if (origin) uncertain.set(start + at, origin);
    else if (uncertain.size > 0) uncertain.delete(start + at);
  }
}

/** Past the end, every byte is zero. */
export function readScalar(bytes: Bytes, start: number, type: ScalarType, size = type.size): Scalar {
  let bits = 0n;
  for (let at = size - 1; at >= 0; at--) bits = (bits << 8n) | BigInt(bytes.data[start + at] ?? 0);
  const scalar = fromBits(type, bits);
  return bytes.uncertain.size > 0 ? withUncertaintyAt(bytes, start, size, scalar) : scalar;
}

function withUncertaintyAt({ uncertain }: Bytes, start: number, size: number, scalar: Scalar): Scalar {
  const origins = Array.from({ length: size }, (_, at) => uncertain.get(start + at));
  const first = origins.find((origin) => origin !== undefined);
  if (!first) return scalar;
  if (scalar.type.kind === 'bool') return dependingOn(scalar, [first.scalar]);
  const isWhole = first.start === start && first.scalar.type.size === size && origins.every((each) => each === first);
  if (isWhole) return withUncertainty(scalar, first.scalar.uncertainty);
  let mask = 0n;
  origins.forEach((origin, at) => {
    if (!origin) return;
    const ofByte = (maskOf(origin.scalar) >> BigInt(8 * (start + at - origin.start))) & 0xffn;
    mask |= ofByte << BigInt(8 * at);
  });
  return withMask(scalar, mask, first.scalar.uncertainty?.cause as Cause);
}

/** Copies `size` bytes. Past the end of `from`, they are zero. */
export function copyBytes(from: Bytes, source: number, to: Bytes, destination: number, size: number): void {
  to.data.fill(0, destination, destination + size);
  to.data.set(from.data.subarray(source, source + size), destination);
  if (from.uncertain.size === 0 && to.uncertain.size === 0) return;
  let moved: { scalar: Scalar; start: number } | undefined;
  for (let at = 0; at < size; at++) {
    const origin = from.uncertain.get(source + at);
    if (!origin) {
      to.uncertain.delete(destination + at);
      continue;
    }
    const start = origin.start + destination - source;
    if (moved?.scalar !== origin.scalar || moved.start !== start) moved = { scalar: origin.scalar, start };
    to.uncertain.set(destination + at, moved);
  }
}

export function sliceBytes(from: Bytes, start: number, size: number): Bytes {
  const slice = bytesOf(new Uint8Array(size));
  copyBytes(from, start, slice, 0, size);
  return slice;
}

function ofWords(words: readonly Scalar[], size: number): Bytes {
  const bytes = bytesOf(new Uint8Array(size));
  words.forEach((word, at) => writeScalar(bytes, at * UINT.size, word));
  return bytes;
}

/** `taken`, where the true bytes may also be `other`. */
export function joinBytes(taken: Bytes, other: Bytes, cause: Cause): Bytes {
  const words = wordsOf(taken).map((word, at) => either(word, readScalar(other, at * UINT.size, UINT), cause));
  return ofWords(words, taken.data.length);
}

export function withUnknownBytes(bytes: Bytes, cause: Cause): Bytes {
  const words = wordsOf(bytes).map((word) => unknown(word, cause));
  return ofWords(words, bytes.data.length);
}
