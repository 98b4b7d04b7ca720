/** One target's column: the rule, the size, and the bytes drawn to scale. */
import type { ParameterLayout, TargetLayout } from '../../../../server/src/protocol/layout';
import { element } from '../frame';
import { ROW_BYTES, rowsOf, type Cell, type Row } from './rows';

const COLOURS = 6;
const MAX_ROWS = 256;

export const colourOf = (field: number): string => `colour-${field % COLOURS}`;

/** The field table says the same in words, so a screen reader skips this. */
export function byteMap({ fields }: ParameterLayout, layout: TargetLayout & { kind: 'known' }): HTMLElement {
  function cellElement(row: Row, { start, size, bytes }: Cell): HTMLElement {
    const field = bytes && fields[bytes.field];
    const from = bytes?.offset ?? row.offset + start;
    const length = bytes?.size ?? size * row.count;
    const name = bytes ? bytes.label || field?.type : 'padding';
    const classes = bytes ? ['cell', colourOf(bytes.field), field?.moves && 'moves'] : ['cell', 'padding'];
    const attributes = {
      class: classes.filter(Boolean).join(' '),
      title: `${name}: bytes ${from} to ${from + length - 1}`,
      'data-field': bytes?.field,
    };
    // A narrow cell has space only for the end of a path.
    const text = size > 4 ? name : name?.split('.').at(-1);
    const cell = element('div', attributes, [bytes && text, row.count > 1 && ` ⋮ ${row.count * ROW_BYTES} bytes`]);
    cell.style.gridColumn = `${start + 2} / span ${size}`;
    return cell;
  }

  const rows = rowsOf(layout.bytes, layout.stride ?? layout.size);
  const drawn = rows.slice(0, MAX_ROWS).map((row) => {
    const cells = row.cells.map((cell) => cellElement(row, cell));
    const offset = element('div', { class: 'offset' }, [String(row.offset)]);
    return element('div', { class: row.count > 1 ? 'row collapsed' : 'row' }, [offset, ...cells]);
  });
  const rest = rows[MAX_ROWS];
  const note = rest && element('p', { class: 'muted' }, [`The bytes from ${rest.offset} on are not drawn.`]);
  return element('div', { class: 'bytes', 'aria-hidden': 'true' }, [...drawn, note]);
}
