/** Places the blocks and routes the edges. */
import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel } from '@dagrejs/dagre';
import type { GraphEdge } from '../../../../server/src/protocol/graph-shape';
import { lower, rowsOf, upper, type Box, type Drawing, type Point, type Route, type Size } from './drawing';
import { layOutInOnePass } from './one-pass-layout';

export type { Box, Drawing, Point, Route, Size };

/** An edge over this many rows is always drawn. */
const SHORT = 8;
/** The rows that all longer edges may cross together. */
const LONG_EDGE_ROWS = 300;

/**
 * The edges to draw as lines. A layout makes a node for every row that an edge crosses,
 * so many long edges, as to one exit, cost quadratic time and cannot be followed by eye. Those are left out.
 */
export function edgesToRoute(edges: readonly GraphEdge[]): Set<GraphEdge> {
  const rowOf = rowsOf(edges);
  const lengthOf = (edge: GraphEdge): number => rowOf(lower(edge)) - rowOf(upper(edge));
  const total = edges.map(lengthOf).reduce((sum, rows) => (rows > SHORT ? sum + rows : sum), 0);
  return new Set(total <= LONG_EDGE_ROWS ? edges : edges.filter((edge) => lengthOf(edge) <= SHORT));
}

/** dagre untangles edges best, but its time grows faster than the graph, and it recurses once for each row. */
const DAGRE_BLOCKS = 150;

export const layOut: typeof layOutWithDagre = (sizes, edges, sizeOfLabel) =>
  (sizes.length <= DAGRE_BLOCKS ? layOutWithDagre : layOutInOnePass)(sizes, edges, sizeOfLabel);

function layOutWithDagre(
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
