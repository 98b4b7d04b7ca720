/** The values that a run computes. Each knows its own type, so generic code needs no specializing. */
import type { Note } from '../base/diagnostic';
import type { ScalarType } from '../ir/types';
import type { Value } from '../ir/value';
import type { Layout } from '../layout/layout';

/** Why real hardware may compute another value. */
export type Cause =
  | 'rounding'
  | 'approximation'
  | 'nan'
  | 'shift'
  | 'uninitialized'
  | 'cast'
  | 'undefined'
  | 'address'
  | 'id'
  | 'derivative'
  | 'union'
  | 'header'
  | 'operand'
  | 'branch';

export interface Bounds {
  readonly low: number;
  readonly high: number;
}

/** How far the true value of a scalar may be from the one that the run computed. */
export interface Uncertainty {
  readonly cause: Cause;
  /** The bits that may differ. None do while a rounding error is too small to reach another float. */
  readonly mask: bigint;
  /** Tighter than the mask, but only when the bits are read as `type`. It survives a bit cast and back. */
  readonly range?: Bounds & { readonly type: ScalarType };
}

export interface Scalar {
  readonly kind: 'scalar';
  readonly type: ScalarType;
  /** The raw bits, never negative. Floats too, so that no NaN loses its payload. */
  readonly bits: bigint;
  readonly uncertainty?: Uncertainty | undefined;
  /** A float's derivative, while a function is being differentiated. Absent, it is zero. */
  readonly tangent?: Scalar | undefined;
}

/** A struct, tuple, pack, array or vector, or a matrix as its rows. Only those inside a variable ever change. */
export interface Aggregate {
  readonly kind: 'aggregate';
  readonly type: Value;
  readonly elements: Datum[];
}

/** Raw memory. */
export interface Bytes {
  readonly data: Uint8Array;
  /** For each byte that is uncertain, the scalar that it is part of, and where that starts. */
  readonly uncertain: Map<number, { readonly scalar: Scalar; readonly start: number }>;
}

/** What a pointer points at: a variable, some bytes of a buffer, or a part of either. */
export interface Place {
  /** Names the buffer, or the part of a variable. Two pointers are equal if their keys and offsets are. */
  readonly key: string;
  /** In bytes, from the start of the buffer. */
  readonly offset: number;
  /** The call whose local variable this is. */
  readonly owner: object | undefined;
  /** Undefined while it holds something that does not know its own type, such as an any-value. */
  readonly type: Value | undefined;
  load(): Datum;
  store(value: Datum): void;
  /** A field, an element or a matrix's row. */
  member(index: number): Place;
  /** The place that lies `count` elements further on. */
  advance(count: number): Place;
  /** The same memory, read as `type`, from a byte offset. */
  viewAs(type: Value, offset: number): Place;
}

/** A null pointer has no place. A constant buffer is a pointer to its contents. */
export interface Pointer {
  readonly kind: 'pointer';
  readonly place: Place | undefined;
  /** Set after a cast, until the type of an instruction says what lies at this offset. */
  readonly castOffset?: number;
}

export interface Buffer {
  readonly kind: 'buffer';
  readonly name: string;
  readonly bytes: Bytes;
  /** Undefined for a byte-address buffer. */
  readonly element: Layout | undefined;
  /** Told of each access outside the buffer, which then goes as on a GPU: a write is dropped. Without it, the run stops. */
  readonly onOverrun?: ((reason: string) => void) | undefined;
}

/** A table as a value. An ID from a host may name no table, and there may be none to fall back on. */
export interface Table {
  readonly kind: 'table';
  readonly table: Value | undefined;
  readonly id?: number;
  /** Why there is no table, if it is not that the interface has none. */
  readonly whyMissing?: string;
}

/** An any-value, or a value whose type is not known yet. It holds raw bytes, or what was packed. */
export interface Opaque {
  readonly kind: 'opaque';
  readonly content: Bytes | Datum;
  readonly size?: number;
}

export interface InterfaceValue {
  readonly kind: 'interface';
  readonly type: Value;
  readonly table: Table;
  readonly value: Datum;
  /** The RTTI and the table's handle as they were read, if more than the ID is set. */
  readonly header?: readonly Datum[] | undefined;
}

export interface OptionalValue {
  readonly kind: 'optional';
  readonly type: Value;
  readonly value: Datum | undefined;
  /** What lay in the value's place when it was read. Lowered code copies that even from an empty one. */
  readonly stored?: Datum | undefined;
  /** Whether it has a value, as read from memory, where that may be uncertain. */
  readonly flag?: Datum | undefined;
}

export interface ResultValue {
  readonly kind: 'result';
  readonly type: Value;
  readonly isError: boolean;
  readonly value: Datum;
  /** The any-value that it was read from, which may have more bytes than `value`. */
  readonly stored?: Datum;
  /** `isError` as read from memory, where that may be uncertain. */
  readonly flag?: Datum;
}

export type Datum =
  | Scalar
  | Aggregate
  | Pointer
  | Buffer
  | Table
  | Opaque
  | InterfaceValue
  | OptionalValue
  | ResultValue
  | { readonly kind: 'void' }
  /** A type, function, generic or key. */
  | { readonly kind: 'static'; readonly value: Value }
  /** A value that the run does not have, such as a texture. Only using it stops the run. */
  | { readonly kind: 'absent'; readonly why: string };

export const VOID: Datum = { kind: 'void' };
export const NULL_POINTER: Pointer = { kind: 'pointer', place: undefined };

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
  if (datum?.kind === 'absent') return stop(datum.why);
  return stop(`expected ${NOUNS[kind]}, but got ${NOUNS[datum?.kind ?? 'absent']}`);
}

export const aggregate = (type: Value, elements: Datum[]): Aggregate => ({ kind: 'aggregate', type, elements });
export const absent = (why: string): Datum => ({ kind: 'absent', why });
export const pointerTo = (place: Place): Pointer => ({ kind: 'pointer', place });

export const placeOf = (pointer: Datum): Place => expect(pointer, 'pointer').place ?? stop('the pointer is null');

/** The scalars of a vector or matrix, row by row. */
export const scalarsIn = (datum: Datum): Scalar[] =>
  datum.kind === 'aggregate' ? datum.elements.flatMap(scalarsIn) : [expect(datum, 'scalar')];
