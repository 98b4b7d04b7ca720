/** Places the blocks and routes the edges, with dagre. */
import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel } from '@dagrejs/dagre';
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

const upper = ({ from, to }: GraphEdge): number => Math.min(from, to);
const lower = ({ from, to }: GraphEdge): number => Math.max(from, to);

/** Each block is one row below the lowest of its predecessors. */
export function rowsOf(edges: readonly GraphEdge[]): (block: number) => number {
  const rows = new Map<number, number>();
  const rowOf = (block: number): number => rows.get(block) ?? 0;
  for (const edge of edges.toSorted((a, b) => upper(a) - upper(b))) {
    if (edge.from !== edge.to) rows.set(lower(edge), Math.max(rowOf(lower(edge)), rowOf(upper(edge)) + 1));
  }
  return rowOf;
}

/** An edge over this many rows is always drawn. */
const SHORT = 8;
/** The rows that all longer edges may cross together. */
const LONG_EDGE_ROWS = 300;

/**
 * The edges to draw as lines. dagre makes a node for every row that an edge crosses,
 * so many long edges, as to one exit, cost quadratic time and cannot be followed by eye. Those are left out.
 */
export function edgesToRoute(edges: readonly GraphEdge[]): Set<GraphEdge> {
  const rowOf = rowsOf(edges);
  const lengthOf = (edge: GraphEdge): number => rowOf(lower(edge)) - rowOf(upper(edge));
  const total = edges.map(lengthOf).reduce((sum, rows) => (rows > SHORT ? sum + rows : sum), 0);
  return new Set(total <= LONG_EDGE_ROWS ? edges : edges.filter((edge) => lengthOf(edge) <= SHORT));
}

export function layOut(
  sizes: readonly Size[],
  edges: readonly GraphEdge[],
  sizeOfLabel: (label: string) => Size,
): Drawing {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  const rowOf = rowsOf(edges);
  // dagre's own rankers take quadratic time. It keeps every second rank for the labels of edges.
  const ranker = (ranked: typeof graph): void => {
    for (const block of ranked.nodes()) ranked.node(block).rank = 2 * rowOf(Number(block));
  };
  graph.setGraph({ ranker, nodesep: 28, ranksep: 36, edgesep: 14, marginx: 24, marginy: 24 });
  sizes.forEach((size, block) => graph.setNode(String(block), { ...size }));
  // Every edge is given pointing down, so that dagre need not guess which ones close loops.
  const labels = edges.map((edge, at) => {
    const label: EdgeLabel = { ...sizeOfLabel(edge.label), labelpos: 'c' };
    graph.setEdge(String(upper(edge)), String(lower(edge)), label, String(at));
    return { edge, label };
  });
  layout(graph);

  const boxes = sizes.map((size, block): Box => {
    const { x = 0, y = 0 } = graph.node(String(block));
    return { ...size, x: x - size.width / 2, y: y - size.height / 2 };
  });
  const routes = labels.map(({ edge, label: { points = [], x = 0, y = 0 } }) => ({
    edge,
    points: edge.to < edge.from ? points.toReversed() : points,
    label: { x, y },
  }));
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, boxes, routes };
}
