/** Turns an offset in a dump into a line and a column, by counting from the nearest known line before it. */
import type { Span } from '../../base/diagnostic';
import { detached, withLineFeeds } from '../../base/text';
import { snapshotAt, type Outline } from './outline';

export interface Place {
  /** Counted from 1, as is the column. */
  readonly line: number;
  readonly column: number;
  /** The line on each side of the offset, cut short if it is long. */
  readonly before: string;
  readonly after: string;
}

const BEFORE = 80;
const AFTER = 120;
const STEP = 1024 * 1024;

/** The place of `offset` in `text`, given its line and its column. */
export function placeIn(text: string, offset: number, line: number, column: number): Place {
  const rest = text.slice(offset, offset + AFTER);
  const before = text.slice(offset - Math.min(column - 1, BEFORE), offset);
  const after = rest.slice(0, rest.search(/[\r\n]|$/));
  return { line, column, before: detached(before), after: detached(after) };
}

interface Cursor {
  readonly offset: number;
  readonly line: number;
  readonly lineStart: number;
}

export class PlaceFinder {
  private recent: Cursor = { offset: 0, line: 1, lineStart: 0 };

  constructor(
    private readonly outline: Outline,
    private readonly slice: (span: Span) => Promise<string>,
  ) {}

  async find(offset: number): Promise<Place> {
    const from = this.nearestBefore(offset);
    let { line, lineStart } = from;
    for (let start = from.offset; start < offset; start += STEP) {
      const end = Math.min(offset, start + STEP);
      // The next character tells whether a last carriage return is alone.
      const text = withLineFeeds(await this.slice({ start, end: end + 1 })).slice(0, end - start);
      for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
        line++;
        lineStart = start + at + 1;
      }
    }
    this.recent = { offset, line, lineStart };
    const start = Math.max(0, offset - BEFORE);
    const around = await this.slice({ start, end: offset + AFTER });
    return placeIn(around, offset - start, line, offset - lineStart + 1);
  }

  private nearestBefore(offset: number): Cursor {
    const { recent } = this;
    const { start, line } = snapshotAt(this.outline, offset);
    const header = start <= offset ? { offset: start, line, lineStart: start } : { offset: 0, line: 1, lineStart: 0 };
    return recent.offset <= offset && recent.offset > header.offset ? recent : header;
  }
}
