/** A layout as a row of labelled byte ranges. */
import { describe } from '../../ir/describe';
import { Op } from '../../ir/opcodes';
import { byteRangesOf } from '../../layout/byte-map';
import { take } from '../../layout/fields';
import { matrixOffset, type Layout, type MatrixOrder } from '../../layout/layout';

export interface Segment {
  readonly offset: number;
  readonly size: number;
  /** Padding has none. */
  readonly label: string | undefined;
  readonly type?: string;
}

/** With more elements than this, a layout is shown by its top-level fields. */
const MAX_ELEMENTS = 24;

export function withPadding(segments: readonly Segment[], size: number): Segment[] {
  let end = 0;
  const gapUpTo = (offset: number): Segment[] =>
    offset > end ? [{ offset: end, size: offset - end, label: undefined }] : [];
  const padded = segments.flatMap((segment) => {
    const gap = gapUpTo(segment.offset);
    end = segment.offset + segment.size;
    return [...gap, segment];
  });
  return [...padded, ...gapUpTo(size)];
}

const whole = ({ size, type }: Layout, offset: number, label: string): Segment => ({
  offset,
  size,
  label: label || describe(type),
  type: describe(type),
});

export function fieldSegments(layout: Layout): Segment[] {
  if (layout.kind === 'nullable') return fieldSegments(layout.value);
  if (layout.kind !== 'record') return [whole(layout, 0, '')];
  return withPadding(
    layout.fields.toSorted((a, b) => a.offset - b.offset).map((field) => whole(field.layout, field.offset, field.name)),
    layout.size,
  );
}

/** Down to the scalars, if there are few enough. */
export function scalarSegments(layout: Layout, order: MatrixOrder): Segment[] {
  if (layout.elements > MAX_ELEMENTS) return fieldSegments(layout);
  const leaves = (part: Layout, offset: number, path: string): Segment[] => {
    const member = (name: string): string => (path ? `${path}.${name}` : name);
    if (part.kind === 'record')
      return part.fields.flatMap((field) => leaves(field.layout, offset + field.offset, member(field.name)));
    if (part.kind === 'sequence') {
      const nameOf = (at: number): string =>
        part.type.op === Op.Vec && part.count <= 4 ? member('xyzw'.charAt(at)) : `${path}[${at}]`;
      return Array.from({ length: part.count }, (_, at) =>
        leaves(part.element, offset + at * part.stride, nameOf(at)),
      ).flat();
    }
    if (part.kind !== 'matrix') return part.size > 0 ? [whole(part, offset, path)] : [];
    return Array.from({ length: part.rows * part.columns }, (_, at) => {
      const row = Math.floor(at / part.columns);
      const column = at % part.columns;
      return whole(part.element, offset + matrixOffset(part, row, column, order), `${path}[${row}][${column}]`);
    });
  };
  return withPadding(
    leaves(layout, 0, '').sort((a, b) => a.offset - b.offset),
    layout.size,
  );
}

/** A picture has space for about this many boxes. */
const MAX_RANGES = 60;

/** Every run of data and of padding, that inside arrays and matrices too, unless they are too many. */
export function dataSegments(layout: Layout, size: number): Segment[] {
  const ranges = take(byteRangesOf(layout), MAX_RANGES + 1);
  return withPadding(ranges.length > MAX_RANGES ? fieldSegments(layout) : ranges, size);
}
