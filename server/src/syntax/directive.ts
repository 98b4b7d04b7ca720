/** The `// slir: key=value …` comments among a file's first lines. */
import type { Span } from '../base/diagnostic';

export interface DirectiveEntry {
  readonly key: string;
  readonly value: string;
  readonly keySpan: Span;
  readonly valueSpan: Span;
}

export interface Directive {
  /** The first directive's line, without its line end. */
  readonly span: Span;
  readonly entries: readonly DirectiveEntry[];
}

const MAX_LINES = 50;

/** All that is kept of the start of a dump on disk. An open file must read the same. */
export const HEAD_LENGTH = 64 * 1024;

/** The comments, headers and fences that a file starts with. */
export function* leadingLines(text: string): Generator<Span> {
  const head = text.slice(0, HEAD_LENGTH);
  const pattern = /\s*((?:\/\/|#|```).*)/y;
  for (let count = 0; count < MAX_LINES; count++) {
    const line = pattern.exec(head)?.[1];
    if (line === undefined) return;
    yield { start: pattern.lastIndex - line.length, end: pattern.lastIndex };
  }
}

/** Each line that starts as a directive does, wherever it stands. `text` starts at `offset` in its file. */
export function locateDirectives(text: string, offset: number): Span[] {
  const lines = text.includes('slir:') ? [...text.matchAll(/^([ \t\f]*)\/\/[ \t]*slir:.*/gm)] : [];
  return lines.map(({ index, 0: line, 1: indent = '' }) => ({
    start: offset + index + indent.length,
    end: offset + index + line.length,
  }));
}

export function readDirective(text: string): Directive | undefined {
  const entries: DirectiveEntry[] = [];
  let span: Span | undefined;
  for (const place of leadingLines(text)) {
    const line = text.slice(place.start, place.end);
    const prefix = /^\/\/\s*slir:/.exec(line)?.[0];
    if (prefix === undefined) continue;
    span ??= place;
    for (const match of line.slice(prefix.length, 2000).matchAll(/([^\s=]+)(?:=(\S*))?/g)) {
      const [whole, key = '', value = ''] = match;
      const start = place.start + prefix.length + match.index;
      const end = start + whole.length;
      const keySpan = { start, end: start + key.length };
      entries.push({ key, value, keySpan, valueSpan: { start: end - value.length, end } });
    }
  }
  return span && { span, entries };
}
