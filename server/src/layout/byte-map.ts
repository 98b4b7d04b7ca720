/** The bytes of a layout that hold data, in address order. What lies between them is padding. */
import { hasFields, isArray, isListed } from './fields';
import type { Layout } from './layout';

export interface ByteRange {
  readonly offset: number;
  readonly size: number;
  /** Such as `lights[1].range`, or `lights[2…63]` for elements that are not taken apart. */
  readonly label: string;
  /** The path that `fieldsIn` gives to its field. */
  readonly path: string;
}

/** Of a longer array, only the first few elements are taken apart. */
const WHOLE_ARRAY = 4;
const FIRST_ELEMENTS = 2;

export function* byteRangesOf(layout: Layout, offset = 0, label = '', path = ''): Iterable<ByteRange> {
  if (layout.size === 0) return;
  if (layout.kind === 'nullable') {
    yield* byteRangesOf(layout.value, offset, label, path);
  } else if (layout.kind === 'record') {
    const member = (outer: string, name: string): string => (outer ? `${outer}.${name}` : name);
    for (const field of layout.fields.toSorted((a, b) => a.offset - b.offset))
      yield* byteRangesOf(field.layout, offset + field.offset, member(label, field.name), member(path, field.name));
  } else if (layout.kind === 'matrix') {
    const { rows, columns, columnMajor, stride, element } = layout;
    const size = (columnMajor ? rows : columns) * element.size;
    for (let at = 0; at < (columnMajor ? columns : rows); at++)
      yield { offset: offset + at * stride, size, label: `${label} ${columnMajor ? 'col' : 'row'} ${at}`.trim(), path };
  } else if (layout.kind === 'sequence' && isArray(layout)) {
    const { element, count, stride } = layout;
    const shown = count <= WHOLE_ARRAY ? count : FIRST_ELEMENTS;
    const hasOwnPath = hasFields(element) || isListed(element);
    for (let at = 0; at < shown; at++)
      yield* byteRangesOf(element, offset + at * stride, `${label}[${at}]`, hasOwnPath ? `${path}[0]` : path);
    if (shown < count) {
      const size = stride * (count - shown - 1) + element.size;
      yield { offset: offset + shown * stride, size, label: `${label}[${shown}…${count - 1}]`, path };
    }
  } else {
    yield { offset, size: layout.kind === 'sequence' ? layout.count * layout.stride : layout.size, label, path };
  }
}
