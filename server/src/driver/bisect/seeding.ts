/** Makes inputs for a shader that was given none. The same seed gives the same words. */
import { LIMITS } from '../../base/limits';
import type { Input } from '../../interpreter/host';
import { fromFloat, signBit } from '../../interpreter/scalars';
import type { ScalarType } from '../../ir/types';
import { matrixOffset, WORD, type Layout } from '../../layout/layout';

/** One scalar of a buffer's element. */
export interface Slot {
  readonly offset: number;
  readonly type: ScalarType;
}

/** A buffer or a uniform, as plain data. */
export interface InputShape extends Pick<Input, 'name' | 'alias' | 'kind' | 'stride'> {
  readonly slots: readonly Slot[];
}

export interface Seeding {
  readonly seed: number;
  /** Of each buffer. */
  readonly elements: number;
  /** Whether some integers in buffers may use all their bits, or all must be small enough to be indices. */
  readonly usesAllBits: boolean;
}

/** The least length of a seeded buffer, and so above every small integer. */
export const LEAST_ELEMENTS = 16;

export function slotsOf(layout: Layout, offset = 0): Slot[] {
  const repeat = (count: number, slots: (at: number) => Slot[]): Slot[] =>
    Array.from({ length: count }, (_, at) => slots(at)).flat();
  switch (layout.kind) {
    case 'scalar':
      return [{ offset, type: { ...layout.scalar, size: layout.size } }];
    case 'record':
      return layout.fields.flatMap((field) => slotsOf(field.layout, offset + field.offset));
    case 'sequence':
      return repeat(layout.count, (at) => slotsOf(layout.element, offset + at * layout.stride));
    case 'matrix':
      return repeat(layout.rows, (row) =>
        repeat(layout.columns, (column) =>
          slotsOf(layout.element, offset + matrixOffset(layout, row, column, 'stored')),
        ),
      );
    default:
      return [];
  }
}

/** A linear congruential generator. Its low bits repeat soon, so each number is made of two high halves. */
function randomWords(seed: number, name: string): () => number {
  let state = seed;
  const step = (extra = 0): number => (state = (Math.imul(state + extra, 1664525) + 1013904223) >>> 0);
  for (const character of name) step(character.codePointAt(0));
  return () => ((step() & 0xffff0000) | (step() >>> 16)) >>> 0;
}

/** Integers take these in turn, so that even a few elements hold each. */
const MAGNITUDES = ['any', 'negative-odd', 'small', 'positive'] as const;

function randomBits(type: ScalarType, random: () => number, magnitude: (typeof MAGNITUDES)[number] = 'small'): bigint {
  if (type.kind === 'bool') return BigInt(random() % 2);
  // Eighths keep sums and products exact, so that few words come out inexact.
  if (type.kind === 'float') return fromFloat(type, (1 + (random() % 32)) / 8).bits;
  if (magnitude === 'small') return BigInt(1 + (random() % (LEAST_ELEMENTS - 1)));
  const bits = (BigInt(random()) << 32n) | BigInt(random());
  if (magnitude === 'any') return bits;
  return magnitude === 'negative-odd' ? bits | signBit(type) | 1n : bits & ~signBit(type);
}

/** 0 if even one element is past the limit. */
export const mostElements = ({ stride }: InputShape): number =>
  Math.floor((LIMITS.seededWords * WORD) / Math.max(stride, 1));

export function seededWords(shape: InputShape, seeding: Seeding): number[] {
  const { name, kind, stride, slots } = shape;
  const random = randomWords(seeding.seed, name);
  const isUniform = kind === 'uniform';
  const elements = isUniform ? 1 : Math.min(seeding.elements, mostElements(shape));
  const bytes = new Uint8Array(WORD * Math.ceil((elements * stride) / WORD));
  for (let element = 0; element < elements; element++) {
    for (const [slot, { offset, type }] of slots.entries()) {
      const turn = (seeding.seed + element + slot) % MAGNITUDES.length;
      const bits = randomBits(type, random, seeding.usesAllBits && !isUniform ? MAGNITUDES[turn] : 'small');
      for (let at = 0; at < type.size; at++)
        bytes[element * stride + offset + at] = Number((bits >> BigInt(8 * at)) & 0xffn);
    }
  }
  return [...new Uint32Array(bytes.buffer)];
}
