/**
 * Lays a large graph out from the top, setting each row as near as it can to what leads to it.
 * Between two rows of blocks lies one for the labels of edges.
 */
import type { GraphEdge } from '../../../../server/src/protocol/graph-shape';
import { lower, rowsOf, upper, type Box, type Drawing, type Point, type Route, type Size } from './drawing';

const MARGIN = 24;
const COLUMN_GAP = 24;
const ROW_GAP = 18;
/** How near to a block's corner an edge may start or end. */
const INSET = 12;

/** A block, or the place where an edge crosses a row. */
interface Cell extends Size {
  readonly row: Row;
  readonly above: Cell[];
  /** The length of the longest path down from it. */
  weight: number;
  centre: number;
}

interface Row {
  readonly cells: Cell[];
  top: number;
  height: number;
}

export function layOutInOnePass(
  sizes: readonly Size[],
  edges: readonly GraphEdge[],
  sizeOfLabel: (label: string) => Size,
): Drawing {
  const rowOf = rowsOf(edges);
  const rows: Row[] = [];
  function addCell(at: number, { width, height }: Size, above: Cell[]): Cell {
    while (rows.length <= at) rows.push({ cells: [], top: 0, height: 0 });
    const row = rows[at] as Row;
    const cell = { width, height, row, above, weight: 1, centre: 0 };
    row.cells.push(cell);
    row.height = Math.max(row.height, height);
    return cell;
  }

  const blocks = sizes.map((size, block) => addCell(2 * rowOf(block), size, []));
  const paths = edges.map((edge) => {
    const first = 2 * rowOf(upper(edge)) + 1;
    const last = Math.max(first, 2 * rowOf(lower(edge)) - 1);
    const path: Cell[] = [];
    let above = blocks[upper(edge)] as Cell;
    for (let at = first; at <= last; at++) {
      above = addCell(at, at === first ? sizeOfLabel(edge.label) : { width: 0, height: 0 }, [above]);
      path.push(above);
    }
    if (edge.from !== edge.to) blocks[lower(edge)]?.above.push(above);
    return path;
  });

  const size = placeRows(rows);
  const routes = edges.map((edge, at) => routeOf(edge, paths[at] as Cell[], blocks));
  const boxOf = ({ width, height, centre, row }: Cell): Box => ({ width, height, x: centre - width / 2, y: row.top });
  return { ...size, boxes: blocks.map(boxOf), routes };
}

function placeRows(rows: readonly Row[]): Size {
  const cells = rows.flatMap((row) => row.cells);
  for (const { above, weight } of cells.toReversed())
    for (const cell of above) cell.weight = Math.max(cell.weight, weight + 1);
  let top = MARGIN;
  for (const row of rows) {
    placeCells(row.cells);
    row.top = top;
    top += row.height + ROW_GAP;
  }
  const left = cells.reduce((least, { centre, width }) => Math.min(least, centre - width / 2), 0);
  const right = cells.reduce((most, { centre, width }) => Math.max(most, centre + width / 2), 0);
  for (const cell of cells) cell.centre += MARGIN - left;
  return { width: right - left + 2 * MARGIN, height: top - ROW_GAP + MARGIN };
}

/** Neighbours that would overlap, and so move as one. `pull / weight` is how far from the packed row they go. */
interface Group {
  readonly start: number;
  readonly weight: number;
  readonly pull: number;
}

/** The cell with the longest path below it moves least, which keeps a function's main line straight. */
function placeCells(cells: Cell[]): void {
  for (const cell of cells) for (const { centre } of cell.above) cell.centre += centre / cell.above.length;
  cells.sort((a, b) => a.centre - b.centre);
  const groups: Group[] = [];
  let packed = 0;
  cells.forEach((cell, start) => {
    const wanted = cell.centre;
    cell.centre = packed + cell.width / 2;
    packed += cell.width + COLUMN_GAP;
    let group = { start, weight: cell.weight, pull: cell.weight * (wanted - cell.centre) };
    for (let last = groups.at(-1); last && last.pull / last.weight > group.pull / group.weight; last = groups.at(-1)) {
      group = { start: last.start, weight: last.weight + group.weight, pull: last.pull + group.pull };
      groups.pop();
    }
    groups.push(group);
  });
  groups.forEach(({ start, weight, pull }, at) => {
    for (const cell of cells.slice(start, groups[at + 1]?.start)) cell.centre += pull / weight;
  });
}

/** An edge goes straight down through a row of blocks, so that it passes beside them. */
function routeOf(edge: GraphEdge, path: readonly Cell[], blocks: readonly Cell[]): Route {
  const top = blocks[upper(edge)] as Cell;
  const bottom = blocks[lower(edge)] as Cell;
  const first = path[0] as Cell;
  const label = { x: first.centre, y: first.row.top + first.row.height / 2 };
  const leaving = (x: number): Point[] => [
    { x, y: top.row.top + top.height },
    ...(top.height < top.row.height ? [{ x, y: top.row.top + top.row.height }] : []),
  ];
  const start = portOf(top, first);
  if (top === bottom) {
    const points = [...leaving(start - INSET / 2), label, ...leaving(start + INSET / 2).reverse()];
    return { edge, points, label };
  }
  const crossings = path.slice(1).flatMap(({ centre: x, row }) => [
    { x, y: row.top },
    { x, y: row.top + row.height + 1 },
  ]);
  const points = [
    ...leaving(start),
    label,
    ...crossings,
    { x: portOf(bottom, path.at(-1) as Cell), y: bottom.row.top },
  ];
  return { edge, points: edge.to < edge.from ? points.reverse() : points, label };
}

function portOf({ centre, width }: Cell, toward: Cell): number {
  const reach = Math.max(0, width / 2 - INSET);
  return Math.min(centre + reach, Math.max(centre - reach, toward.centre));
}
