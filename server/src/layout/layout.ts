/** Where a type's bytes lie, or why that cannot be told. */
import type { ScalarType } from '../ir/types';
import type { Value } from '../ir/value';

export interface Unknown {
  readonly kind: 'unknown';
  /** A clause, to follow "unknown:". */
  readonly reason: string;
}

export interface Extent {
  readonly size: number;
  readonly alignment: number;
  /** The scalars and aggregates in a value, which bounds the work of taking one apart. */
  readonly elements: number;
  readonly depth: number;
}

export interface Field {
  readonly name: string;
  readonly offset: number;
  readonly layout: Layout;
  /** The `field` instruction, if a struct declares it. */
  readonly declaration: Value | undefined;
}

/** How many bytes an any-value can hold, and who decided so. */
export interface Capacity {
  readonly kind: 'capacity';
  readonly bytes: number;
  readonly source: 'declared' | 'inferred' | 'default';
}

export type Shape =
  | { readonly kind: 'scalar'; readonly scalar: ScalarType }
  /** A `handle` is a type or a table as a value. `empty` covers `Void` and pseudo-pointers. */
  | { readonly kind: 'empty' | 'pointer' | 'resource' | 'handle' }
  | { readonly kind: 'anyValue'; readonly capacity: Capacity }
  /** A struct, tuple, `Optional`, `Result` or interface value. */
  | { readonly kind: 'record'; readonly fields: readonly Field[] }
  /** An array or a vector. */
  | { readonly kind: 'sequence'; readonly element: Layout; readonly count: number; readonly stride: number }
  | {
      readonly kind: 'matrix';
      readonly element: Layout;
      readonly rows: number;
      readonly columns: number;
      readonly columnMajor: boolean;
    };

export type Layout = Shape & Extent & { readonly type: Value };

export type LayoutOf<Kind extends Shape['kind']> = Extract<Layout, { kind: Kind }>;

export const WORD = 4;
export const HANDLE_SIZE = 8;

export const unknown = (reason: string): Unknown => ({ kind: 'unknown', reason });

export const roundUp = (size: number, alignment: number): number => Math.ceil(size / alignment) * alignment;

/** A bit cast takes every matrix row by row. An any-value stores one as its type asks. */
export type MatrixOrder = 'rows' | 'stored';

export function matrixOffset(matrix: LayoutOf<'matrix'>, row: number, column: number, order: MatrixOrder): number {
  const byColumns = order === 'stored' && matrix.columnMajor;
  return matrix.element.size * (byColumns ? column * matrix.rows + row : row * matrix.columns + column);
}
