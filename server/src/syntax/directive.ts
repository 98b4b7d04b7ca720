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

export function readDirective(text: string): Directive | undefined {
  const leadingLine = /\s*((?:\/\/|#|```).*)/y;
  const entries: DirectiveEntry[] = [];
  let span: Span | undefined;
  for (let count = 0; count < MAX_LINES; count++) {
    const line = leadingLine.exec(text)?.[1];
    if (line === undefined) break;
    const prefix = /^\/\/\s*slir:/.exec(line)?.[0];
    if (prefix === undefined) continue;
    const lineStart = leadingLine.lastIndex - line.length;
    span ??= { start: lineStart, end: leadingLine.lastIndex };
    for (const match of line.slice(prefix.length, 2000).matchAll(/([^\s=]+)(?:=(\S*))?/g)) {
      const [whole, key = '', value = ''] = match;
      const start = lineStart + prefix.length + match.index;
      const end = start + whole.length;
      const keySpan = { start, end: start + key.length };
      entries.push({ key, value, keySpan, valueSpan: { start: end - value.length, end } });
    }
  }
  return span && { span, entries };
}
