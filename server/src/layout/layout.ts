/** Where a type's bytes lie, or why that cannot be told. */
import { memo } from '../base/collections';
import { Op } from '../ir/opcodes';
import type { ScalarType } from '../ir/types';
import type { Value } from '../ir/value';
import { roundUp, type SizeAndAlignment } from './rules/rules';

export { roundUp };

export interface Unknown {
  readonly kind: 'unknown';
  /** A clause, to follow "unknown:". */
  readonly reason: string;
}

export interface Extent extends SizeAndAlignment {
  /** How many scalars and aggregates a value holds, which bounds the work of taking one apart. */
  readonly elements: number;
  readonly depth: number;
}

export interface Field {
  readonly name: string;
  readonly offset: number;
  readonly layout: Layout;
  /** The `field` instruction of a struct, or the parameter that is a loose uniform. */
  readonly declaration: Value | undefined;
}

/** How many bytes an any-value can hold, and where that number comes from. */
export interface Capacity {
  readonly kind: 'capacity';
  readonly bytes: number;
  readonly source: 'declared' | 'inferred' | 'default';
  /** It is inferred without an implementation that the snapshot does not show. */
  readonly mayBeTooSmall?: boolean;
}

export const MAY_BE_TOO_SMALL =
  'An inferred size leaves out an instance of a generic that this snapshot does not show, so it may be too small.';

export type Shape =
  | { readonly kind: 'scalar'; readonly scalar: ScalarType }
  /** A `handle` is a type or a table as a value. `empty` covers `Void` and pseudo-pointers. */
  | { readonly kind: 'empty' | 'pointer' | 'resource' | 'handle' }
  | { readonly kind: 'anyValue'; readonly capacity: Capacity }
  /** A struct, tuple, `Optional`, `Result` or interface value. */
  | { readonly kind: 'record'; readonly fields: readonly Field[] }
  /** An `Optional` that is just its value, with a null pointer or the "none" table for nothing. */
  | { readonly kind: 'nullable'; readonly value: Layout }
  /** An array or a vector. An array with no length has a `count` of 0. */
  | { readonly kind: 'sequence'; readonly element: Layout; readonly count: number; readonly stride: number }
  | {
      readonly kind: 'matrix';
      readonly element: Layout;
      readonly rows: number;
      readonly columns: number;
      readonly columnMajor: boolean;
      /** From one column to the next, or from one row to the next. */
      readonly stride: number;
    };

export type Layout = Shape & Extent & { readonly type: Value };

export type LayoutOf<Kind extends Shape['kind']> = Extract<Layout, { kind: Kind }>;

export const WORD = 4;
export const HANDLE_SIZE = 8;
export const POINTER_SIZE = 8;

export const unknown = (reason: string): Unknown => ({ kind: 'unknown', reason });

/** A name with no definition, as in a part of a module, is the reason before any other. */
export function undefinedName(...values: readonly (Value | undefined)[]): Unknown | undefined {
  const missing = values.find((value) => value?.op === Op.Undefined);
  return missing && unknown(`${missing.name} is not defined here`);
}

const doubts = new WeakMap<Layout, boolean>();

/** Whether any any-value in it may be, and so the whole. */
export function mayBeTooSmall(layout: Layout): boolean {
  if (layout.kind === 'anyValue') return layout.capacity.mayBeTooSmall === true;
  if (layout.kind === 'nullable') return mayBeTooSmall(layout.value);
  if (layout.kind === 'sequence') return mayBeTooSmall(layout.element);
  if (layout.kind !== 'record') return false;
  return memo(doubts, layout, () => layout.fields.some((field) => mayBeTooSmall(field.layout)));
}

/** That of an any-value for a value of any one of `types`, rounded up to a multiple of `unit`. */
export function capacityFor<T>(
  types: readonly T[],
  layoutOf: (type: T) => Layout | Unknown,
  unit = 1,
): Capacity | Unknown {
  let capacity: Capacity = { kind: 'capacity', bytes: 0, source: 'inferred' };
  for (const type of types) {
    const layout = layoutOf(type);
    if (layout.kind === 'unknown') return layout;
    const bytes = Math.max(capacity.bytes, roundUp(layout.size, unit));
    capacity = { ...capacity, bytes, ...(mayBeTooSmall(layout) && { mayBeTooSmall: true }) };
  }
  return capacity;
}

/** From one value to the next, in a structured buffer or behind a pointer. */
export const strideOf = ({ size, alignment }: SizeAndAlignment): number => roundUp(size, alignment);

/** A bit cast takes every matrix row by row, with no gaps. Everything else uses the order in which it is stored. */
export type MatrixOrder = 'rows' | 'stored';

export function matrixOffset(matrix: LayoutOf<'matrix'>, row: number, column: number, order: MatrixOrder): number {
  const { size } = matrix.element;
  if (order === 'rows') return (row * matrix.columns + column) * size;
  return matrix.columnMajor ? column * matrix.stride + row * size : row * matrix.stride + column * size;
}
