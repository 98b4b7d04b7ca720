/** Makes the elements of a graph: a box for each block, over one picture of the edges. */
import type { Range } from 'vscode-languageclient';
import type { Graph, GraphBlock, GraphEdge, GraphLine } from '../../../../server/src/protocol/graph-shape';
import { element, svgElement } from '../frame';
import { edgesToRoute, layOut, type Box, type Drawing, type Point, type Route, type Size } from './layout';

/** As in the style sheet. */
const ROW_HEIGHT = 18;
const PADDING = 8;

const MAX_COLUMNS = 64;
const MAX_ROWS = 24;
const MAX_LINKS = 4;

export interface Row {
  readonly text: string;
  readonly className: string;
  readonly place?: Range;
  /** The block that it is a link to. */
  readonly target?: number;
}

export interface DrawnBlock {
  readonly block: GraphBlock<Range>;
  readonly box: Box;
  readonly element: HTMLElement;
  readonly rows: readonly (Row & { readonly element: HTMLElement })[];
  readonly edges: readonly Element[];
}

export interface Picture extends Size {
  readonly canvas: HTMLElement;
  readonly blocks: readonly DrawnBlock[];
}

const SIGNS = { added: '+', removed: '−', changed: '~' };

const classes = (...names: (string | false | undefined)[]): string => names.filter(Boolean).join(' ');

/** A long block keeps its changed lines first, and then its two ends. */
function codeRows(lines: readonly GraphLine<Range>[], isDiff: boolean): Row[] {
  const distanceToEnd = (at: number): number => Math.min(at, lines.length - 1 - at);
  const priority = (at: number): number =>
    distanceToEnd(at) + (lines[at]?.change || at === lines.length - 1 ? 0 : lines.length);
  const shown = new Set([...lines.keys()].sort((a, b) => priority(a) - priority(b)).slice(0, MAX_ROWS));
  const rows: Row[] = [];
  let hidden = 0;
  lines.forEach(({ text, place, change }, at) => {
    if (!shown.has(at)) return void hidden++;
    if (hidden > 0) rows.push({ text: `… ${hidden} more`, className: 'gap', place: lines[at - hidden]?.place });
    hidden = 0;
    const sign = isDiff ? `${change ? SIGNS[change] : ' '} ` : '';
    rows.push({ text: sign + text, className: classes('line', change), place });
  });
  return rows;
}

/** An edge that is not drawn is a link at each of its ends. */
function linkRows(edges: readonly GraphEdge[], end: 'from' | 'to', graph: Graph<Range>): Row[] {
  const rows = edges.map((edge): Row => {
    const text = `${end === 'to' ? '→' : '←'} ${graph.blocks[edge[end]]?.name} ${edge.label}`;
    return { text, className: classes('link', edge.change), target: edge[end] };
  });
  if (rows.length <= MAX_LINKS) return rows;
  return [...rows.slice(0, MAX_LINKS), { text: `… ${rows.length - MAX_LINKS} more edges`, className: 'gap' }];
}

function headingOf({ name, roles, shaderLine, change, place }: GraphBlock<Range>): Row {
  const remarks = [change, ...roles, shaderLine].filter(Boolean);
  return { text: [name, ...remarks].join(' · '), className: 'heading', place };
}

function characterWidth(): number {
  const sample = element('span', { class: 'sample' }, ['0'.repeat(100)]);
  document.body.append(sample);
  const { width } = sample.getBoundingClientRect();
  sample.remove();
  return width / 100 || 7.2;
}

function byBlock(edges: readonly GraphEdge[], end: 'from' | 'to', count: number): GraphEdge[][] {
  const lists = Array.from({ length: count }, (): GraphEdge[] => []);
  for (const edge of edges) lists[edge[end]]?.push(edge);
  return lists;
}

export function drawGraph(graph: Graph<Range>): Picture {
  const routed = edgesToRoute(graph.edges);
  const linked = graph.edges.filter((edge) => !routed.has(edge));
  const outgoing = byBlock(linked, 'from', graph.blocks.length);
  const incoming = byBlock(linked, 'to', graph.blocks.length);
  const rowsOfBlocks = graph.blocks.map((block, at) => [
    headingOf(block),
    ...linkRows(incoming[at] ?? [], 'from', graph),
    ...codeRows(block.lines, graph.isDiff),
    ...linkRows(outgoing[at] ?? [], 'to', graph),
  ]);

  const unit = characterWidth();
  const sizeOfRows = (rows: readonly Row[]): Size => {
    const columns = Math.min(MAX_COLUMNS, Math.max(...rows.map(({ text }) => text.length)));
    return { width: Math.ceil(columns * unit) + 2 * PADDING + 2, height: rows.length * ROW_HEIGHT + PADDING / 2 };
  };
  const sizeOfLabel = (label: string): Size => ({ width: label.length * unit + 1, height: ROW_HEIGHT });
  const drawing = layOut(rowsOfBlocks.map(sizeOfRows), [...routed], sizeOfLabel);

  const edgesOfBlocks = graph.blocks.map((): Element[] => []);
  const edges = drawing.routes.map((route) => {
    const drawn = drawEdge(route);
    for (const block of [route.edge.from, route.edge.to]) edgesOfBlocks[block]?.push(drawn);
    return drawn;
  });
  const blocks = graph.blocks.map((block, at): DrawnBlock => {
    const box = drawing.boxes[at] as Box;
    return { ...drawBlock(block, at, box, rowsOfBlocks[at] ?? []), block, box, edges: edgesOfBlocks[at] ?? [] };
  });
  return { width: drawing.width, height: drawing.height, blocks, canvas: drawCanvas(drawing, edges, blocks) };
}

function drawCanvas({ width, height }: Drawing, edges: readonly Element[], blocks: readonly DrawnBlock[]): HTMLElement {
  const picture = svgElement('svg', { width, height, 'aria-hidden': 'true' }, edges);
  return element('div', { class: 'canvas' }, [picture, ...blocks.map((block) => block.element)]);
}

function drawBlock(
  block: GraphBlock<Range>,
  index: number,
  box: Box,
  rows: readonly Row[],
): Pick<DrawnBlock, 'element' | 'rows'> {
  const drawnRows = rows.map((row) => {
    const title = row.text.length > MAX_COLUMNS ? row.text : undefined;
    return { ...row, element: element('div', { class: row.className, title }, [row.text]) };
  });
  const { change, isLoopHeader, isMerge, isReachable } = block;
  const className = classes('block', change, isLoopHeader && 'loop', isMerge && 'merge', !isReachable && 'unreachable');
  const attributes = { id: `block-${index}`, class: className, role: 'option', 'data-index': index };
  const drawn = element(
    'div',
    attributes,
    drawnRows.map((row) => row.element),
  );
  const { x, y, width, height } = box;
  Object.assign(drawn.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  return { element: drawn, rows: drawnRows };
}

/** A curve that rounds the corners of a line through `points`. */
function curveThrough(points: readonly Point[]): string {
  const steps = points.map(({ x, y }, at) => {
    const next = points[at + 1];
    if (at === 0) return `M${x},${y}`;
    return next ? `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}` : `L${x},${y}`;
  });
  return steps.join('');
}

function drawEdge({ edge, points, label }: Route): Element {
  const { x = 0, y = 0 } = points.at(-1) ?? {};
  const previous = points.at(-2) ?? { x, y };
  const angle = (Math.atan2(y - previous.y, x - previous.x) * 180) / Math.PI;
  return svgElement('g', { class: classes('edge', edge.isBack && 'back', edge.change) }, [
    svgElement('path', { d: curveThrough(points) }),
    svgElement('polygon', { points: '0,0 -9,-4 -9,4', transform: `translate(${x},${y}) rotate(${angle})` }),
    edge.label && svgElement('text', { ...label }, [edge.label]),
  ]);
}
