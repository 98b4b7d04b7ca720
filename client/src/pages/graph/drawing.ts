/** What a layout makes, and the rows that every layout puts the blocks in. */
import type { GraphEdge } from '../../../../server/src/protocol/graph-shape';

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Box extends Size, Point {}

export interface Route {
  readonly edge: GraphEdge;
  readonly points: readonly Point[];
  /** The centre of its label. */
  readonly label: Point;
}

export interface Drawing extends Size {
  /** The top left corner and the size of each block. */
  readonly boxes: readonly Box[];
  readonly routes: readonly Route[];
}

export const upper = ({ from, to }: GraphEdge): number => Math.min(from, to);
export const lower = ({ from, to }: GraphEdge): number => Math.max(from, to);

/** Each block is one row below the lowest of its predecessors. */
export function rowsOf(edges: readonly GraphEdge[]): (block: number) => number {
  const rows = new Map<number, number>();
  const rowOf = (block: number): number => rows.get(block) ?? 0;
  for (const edge of edges.toSorted((a, b) => upper(a) - upper(b))) {
    if (edge.from !== edge.to) rows.set(lower(edge), Math.max(rowOf(lower(edge)), rowOf(upper(edge)) + 1));
  }
  return rowOf;
}
