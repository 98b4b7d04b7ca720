/** The one layout algorithm: how vectors, arrays, matrices and records are built from their parts under any rule. */
import type { Value } from '../ir/value';
import { POINTER_SIZE, roundUp, strideOf, type Field, type Layout, type Shape, type Unknown } from './layout';
import type { LayoutRules, SizeAndAlignment } from './rules';

export interface Member {
  readonly name: string;
  readonly layout: Layout | Unknown;
  readonly declaration?: Value;
  /** Where the source asks for it to be. */
  readonly offset?: number;
}

export interface MatrixShape {
  readonly rows: number;
  readonly columns: number;
  readonly columnMajor: boolean;
}

export const NOTHING: SizeAndAlignment = { size: 0, alignment: 1 };

export const leaf = (type: Value, shape: Shape, { size, alignment }: SizeAndAlignment): Layout =>
  Object.assign(shape, { type, size, alignment, elements: 1, depth: 1 });

export const empty = (type: Value): Layout => leaf(type, { kind: 'empty' }, NOTHING);

export const pointer = (type: Value): Layout =>
  leaf(type, { kind: 'pointer' }, { size: POINTER_SIZE, alignment: POINTER_SIZE });

function repeated(
  type: Value,
  shape: Shape,
  { size, alignment }: SizeAndAlignment,
  part: Layout,
  count: number,
): Layout {
  return Object.assign(shape, { type, size, alignment, elements: 1 + count * part.elements, depth: part.depth + 1 });
}

/** The size and alignment of an aggregate whose last member ends at `end`. One with no bytes moves nothing. */
export function closeAggregate(end: number, strictest: number, rules: LayoutRules): SizeAndAlignment {
  if (end === 0) return { size: 0, alignment: strictest };
  const alignment = rules.aggregateAlignment(strictest);
  return { size: rules.padsTail ? roundUp(end, alignment) : end, alignment };
}

const elementStride = ({ size, alignment }: SizeAndAlignment, rules: LayoutRules): number =>
  roundUp(size, rules.aggregateAlignment(alignment));

function arrayExtent(element: SizeAndAlignment, count: number, stride: number, rules: LayoutRules): SizeAndAlignment {
  return count === 0 ? NOTHING : closeAggregate(stride * (count - 1) + element.size, element.alignment, rules);
}

function vectorExtent(element: Layout, count: number, rules: LayoutRules): SizeAndAlignment {
  if (count === 0) return NOTHING;
  return rules.vector({ op: element.type.op, size: strideOf(element), alignment: element.alignment }, count);
}

export function vector(type: Value, element: Layout, count: number, rules: LayoutRules): Layout {
  const shape = { kind: 'sequence', element, count, stride: strideOf(element) } as const;
  return repeated(type, shape, vectorExtent(element, count, rules), element, count);
}

export function array(
  type: Value,
  element: Layout,
  count: number,
  rules: LayoutRules,
  stride = elementStride(element, rules),
): Layout {
  const shape = { kind: 'sequence', element, count, stride } as const;
  return repeated(type, shape, arrayExtent(element, count, stride, rules), element, count);
}

/** It starts where an array of any length would, and takes the rest of its buffer. */
export function unsizedArray(
  type: Value,
  element: Layout,
  rules: LayoutRules,
  stride = elementStride(element, rules),
): Layout {
  const { alignment } = arrayExtent(element, 1, stride, rules);
  return repeated(type, { kind: 'sequence', element, count: 0, stride }, { size: 0, alignment }, element, 0);
}

/** A matrix is an array of its columns, or of its rows. */
export function matrix(type: Value, element: Layout, shape: MatrixShape, rules: LayoutRules): Layout {
  const { rows, columns, columnMajor } = shape;
  const line = vectorExtent(element, columnMajor ? rows : columns, rules);
  const stride = elementStride(line, rules);
  const extent = arrayExtent(line, columnMajor ? columns : rows, stride, rules);
  const parts = Math.max(rows, rows * columns);
  return repeated(type, { kind: 'matrix', element, rows, columns, columnMajor, stride }, extent, element, parts);
}

/** It stops at the first member of unknown size, so `members` may be lazy. */
export function record(type: Value, members: Iterable<Member>, rules: LayoutRules): Layout | Unknown {
  const fields: Field[] = [];
  let next = 0;
  let end = 0;
  let strictest = 1;
  let elements = 1;
  let depth = 0;
  for (const { name, layout, declaration, offset: requested } of members) {
    if (layout.kind === 'unknown') return layout;
    const offset = requested ?? rules.fieldOffset(roundUp(next, layout.alignment), layout.size);
    fields.push({ name, offset, layout, declaration });
    next = offset + layout.size;
    end = Math.max(end, next);
    strictest = Math.max(strictest, layout.alignment);
    elements += layout.elements;
    depth = Math.max(depth, layout.depth);
  }
  const { size, alignment } = closeAggregate(end, strictest, rules);
  return { kind: 'record', fields, type, size, alignment, elements, depth: depth + 1 };
}
