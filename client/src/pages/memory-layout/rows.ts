/** Cuts a buffer's bytes into the rows of 16 in which they are drawn. */
import type { Bytes } from '../../../../server/src/protocol/layout';

export const ROW_BYTES = 16;

/** A longer run of rows with the same content is drawn as one. */
const MAX_REPEATS = 4;

export interface Cell {
  /** From the start of its row. */
  readonly start: number;
  readonly size: number;
  /** Padding has none. */
  readonly bytes: Bytes | undefined;
}

export interface Row {
  readonly offset: number;
  /** How many rows of 16 bytes it stands for. */
  readonly count: number;
  readonly cells: Cell[];
}

export function rowsOf(ranges: readonly Bytes[], size: number): Row[] {
  const rows: Row[] = [];
  let end = 0;

  function fillUpTo(limit: number, bytes?: Bytes): void {
    while (end < limit) {
      const start = end % ROW_BYTES;
      const wholeRows = start === 0 ? Math.floor((limit - end) / ROW_BYTES) : 0;
      const count = wholeRows > MAX_REPEATS ? wholeRows : 1;
      const cell = { start, size: Math.min(ROW_BYTES - start, limit - end), bytes };
      if (start === 0) rows.push({ offset: end, count, cells: [] });
      rows.at(-1)?.cells.push(cell);
      end += count * cell.size;
    }
  }

  for (const bytes of ranges) {
    fillUpTo(bytes.offset);
    fillUpTo(bytes.offset + bytes.size, bytes);
  }
  fillUpTo(size);
  return rows;
}
