/** A layout as a flat list of its fields, and the comparison of two such lists. */
import { describe } from '../ir/describe';
import { Op } from '../ir/opcodes';
import type { Value } from '../ir/value';
import type { Layout } from './layout';

export interface FieldPlace {
  /** Such as `light.colour` or `lights[0].range`. It is empty for a value that is not a struct. */
  readonly path: string;
  /** How many structs and arrays lie around it, the outermost not counted. */
  readonly depth: number;
  readonly type: string;
  readonly offset: number;
  readonly size: number;
  /** Of an array. */
  readonly stride?: number;
  /** Of a matrix: from one column, or row, to the next. */
  readonly matrixStride?: number;
  readonly matrixOrder?: 'column' | 'row';
  /** The bytes in each of its scalars, pointers or handles. A struct has none. */
  readonly scalarSize?: number;
}

export interface ListedField {
  readonly place: FieldPlace;
  readonly layout: Layout;
  readonly declaration: Value | undefined;
}

export const isArray = (layout: Layout): boolean =>
  layout.kind === 'sequence' && (layout.type.op === Op.Array || layout.type.op === Op.UnsizedArray);

export const hasFields = (layout: Layout): boolean =>
  layout.kind === 'nullable' ? hasFields(layout.value) : layout.kind === 'record';

/** An array's element gets an entry of its own if it has a stride of its own. */
export const isListed = (element: Layout): boolean => element.kind === 'matrix' || isArray(element);

/** Outer fields come before those in them. An array is shown by its first element. */
export function* fieldsIn(root: Layout): Iterable<ListedField> {
  function* inside(layout: Layout, path: string, offset: number, depth: number, owner?: Value): Iterable<ListedField> {
    if (layout.kind === 'nullable') {
      yield* inside(layout.value, path, offset, depth, owner);
    } else if (layout.kind === 'record') {
      for (const field of layout.fields.toSorted((a, b) => a.offset - b.offset)) {
        const fieldPath = path ? `${path}.${field.name}` : field.name;
        yield* withInside(field.layout, fieldPath, offset + field.offset, depth, field.declaration ?? owner);
      }
    } else if (layout.kind === 'sequence' && isArray(layout)) {
      const { element } = layout;
      if (hasFields(element)) yield* inside(element, `${path}[0]`, offset, depth, owner);
      else if (isListed(element)) yield* withInside(element, `${path}[0]`, offset, depth, owner);
    }
  }
  function* withInside(
    layout: Layout,
    path: string,
    offset: number,
    depth: number,
    owner?: Value,
  ): Iterable<ListedField> {
    yield { place: placeOf(layout, path, offset, depth), layout, declaration: owner };
    yield* inside(layout, path, offset, depth + 1, owner);
  }
  yield* root.kind === 'record' ? inside(root, '', 0, 0) : withInside(root, '', 0, 0);
}

export function placeOf(layout: Layout, path: string, offset: number, depth: number): FieldPlace {
  const place = {
    path,
    depth,
    type: describe(layout.type),
    offset,
    size: layout.size,
    scalarSize: scalarSizeOf(layout),
  };
  if (layout.kind === 'matrix')
    return { ...place, matrixStride: layout.stride, matrixOrder: layout.columnMajor ? 'column' : 'row' };
  return layout.kind === 'sequence' && isArray(layout) ? { ...place, stride: layout.stride } : place;
}

function scalarSizeOf(layout: Layout): number | undefined {
  if (layout.kind === 'nullable') return scalarSizeOf(layout.value);
  if (layout.kind === 'sequence' || layout.kind === 'matrix') return scalarSizeOf(layout.element);
  return layout.kind === 'record' || layout.kind === 'anyValue' ? undefined : layout.size;
}

/** A resource that has a binding of its own, or an empty struct, is not in the buffer. An array of no length is. */
export const isStored = ({ size, stride = 0 }: FieldPlace): boolean => size > 0 || stride > 0;

/** Whether bytes that are written for one are wrong for the other. Tail padding alone moves nothing. */
export function moves(a: FieldPlace, b: FieldPlace): boolean {
  if (!isStored(a) || !isStored(b)) return false;
  const keys = ['offset', 'stride', 'matrixStride', 'matrixOrder', 'scalarSize'] as const;
  return keys.some((key) => a[key] !== b[key]);
}

export interface Gap {
  readonly offset: number;
  readonly size: number;
}

/** Adds a row for the padding before each field, and at the end of each struct. That between elements shows in their stride. */
export function withGaps(places: readonly FieldPlace[], size: number): (FieldPlace | Gap)[] {
  const rows: (FieldPlace | Gap)[] = [];
  const open: FieldPlace[] = [];
  let end = 0;
  function padUpTo(offset: number): void {
    if (offset > end) rows.push({ offset: end, size: offset - end });
    end = Math.max(end, offset);
  }
  function closeDownTo(depth: number): void {
    for (const outer of open.splice(depth).reverse()) {
      const isStruct = outer.scalarSize === undefined && outer.stride === undefined && rows.at(-1) !== outer;
      if (isStruct) padUpTo(outer.offset + outer.size);
      else end = Math.max(end, outer.offset + outer.size);
    }
  }
  for (const place of places) {
    closeDownTo(place.depth);
    padUpTo(place.offset);
    rows.push(place);
    open.push(place);
  }
  closeDownTo(0);
  padUpTo(size);
  return rows;
}

/** Such as `stride 16`, or nothing. */
export function spacingOf({ stride, matrixStride, matrixOrder }: Partial<FieldPlace>): string | undefined {
  if (matrixStride !== undefined) return `${matrixOrder}s ${matrixStride} apart`;
  return stride === undefined ? undefined : `stride ${stride}`;
}

/** Shared types make it possible for a short text to have very many fields, so lists are cut short. */
export function take<T>(items: Iterable<T>, count: number): T[] {
  const taken: T[] = [];
  for (const item of items) if (taken.push(item) >= count) break;
  return taken;
}
