/** The values that a run computes. Each knows its own type, so generic code needs no specializing. */
import type { ScalarType } from '../ir/types';
import type { Value } from '../ir/value';
import type { Note } from '../base/diagnostic';

export interface Scalar {
  readonly kind: 'scalar';
  readonly type: ScalarType;
  /** The raw bits, never negative. Floats too, so that no NaN loses its payload. */
  readonly bits: bigint;
}

/** A struct, tuple, array or vector, or a matrix as its rows. Only those in a `Cell` ever change. */
export interface Aggregate {
  readonly kind: 'aggregate';
  readonly type: Value;
  readonly elements: Datum[];
}

export interface Cell {
  datum: Datum;
}

export interface Pointer {
  readonly kind: 'pointer';
  readonly cell: Cell;
  readonly path: readonly number[];
}

/** A table as a value. An ID from a host may name no table, and there may be none to fall back on. */
export interface Table {
  readonly kind: 'table';
  readonly table: Value | undefined;
  readonly id?: number;
}

/** An any-value, or a value whose type is not known yet. It holds raw bytes, or what was packed. */
export interface Opaque {
  readonly kind: 'opaque';
  readonly content: Uint8Array | Datum;
  readonly size?: number;
}

export type Datum =
  | Scalar
  | Aggregate
  | Pointer
  | Table
  | Opaque
  | { readonly kind: 'void' }
  | { readonly kind: 'optional'; readonly type: Value; readonly value: Datum | undefined }
  | { readonly kind: 'result'; readonly type: Value; readonly isError: boolean; readonly value: Datum }
  | { readonly kind: 'interface'; readonly type: Value; readonly table: Table; readonly value: Datum }
  | { readonly kind: 'buffer'; readonly cell: Cell }
  /** A type, function, generic or key. */
  | { readonly kind: 'static'; readonly value: Value }
  /** What a failed lookup gives. Only using it stops the run. */
  | { readonly kind: 'absent'; readonly why: string };

export const VOID: Datum = { kind: 'void' };

/** Why a run cannot go on. */
export class Stop extends Error {
  /** The instruction at hand in each function that was running, innermost first. */
  readonly frames: Note[] = [];
}

export function stop(reason: string): never {
  throw new Stop(reason);
}

const NOUNS: Readonly<Record<Datum['kind'], string>> = {
  scalar: 'a scalar',
  aggregate: 'an aggregate',
  pointer: 'a pointer',
  table: 'a witness table',
  opaque: 'an any-value',
  void: 'no value',
  optional: 'an Optional',
  result: 'a Result',
  interface: 'an interface value',
  buffer: 'a buffer',
  static: 'a type or function',
  absent: 'nothing',
};

export function expect<Kind extends Datum['kind']>(
  datum: Datum | undefined,
  kind: Kind,
): Extract<Datum, { kind: Kind }> {
  if (datum?.kind === kind) return datum as Extract<Datum, { kind: Kind }>;
  return stop(
    datum?.kind === 'absent' ? datum.why : `expected ${NOUNS[kind]}, but got ${NOUNS[datum?.kind ?? 'absent']}`,
  );
}

export const aggregate = (type: Value, elements: Datum[]): Aggregate => ({ kind: 'aggregate', type, elements });

/** The scalars of a vector or matrix, row by row. */
export const scalarsIn = (datum: Datum): Scalar[] =>
  datum.kind === 'aggregate' ? datum.elements.flatMap(scalarsIn) : [expect(datum, 'scalar')];
