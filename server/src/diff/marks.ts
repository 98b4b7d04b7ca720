/** Finds the operands that differ between a removed line of a unified diff and the added line that replaces it. */
import { diffArrays } from 'diff';
import { append } from '../base/collections';
import type { Span } from '../base/diagnostic';

export interface MarkedLine {
  /** With its sign. */
  readonly text: string;
  /** The parts of `text` that differ from its counterpart. None if it has no counterpart. */
  readonly marks: readonly Span[];
  /** The index of the counterpart, among the lines of the diff. */
  readonly counterpart?: number;
}

const TOKEN = /"(?:[^"\\]|\\.)*"|%?[\w.+-]+|\s+|./g;
/** Past this many differences, marks would cover the line. */
const MAX_EDITS = 100;

/** What a line defines, or else its opcode. */
const keyOf = (line: string): string | undefined =>
  /^.\s*(?:@\w+ )?\w+ (%\w+)(?: :|[:(]$)/.exec(line)?.[1] ?? /^.\s*(\[?\w+)/.exec(line)?.[1];

export function markChanges(lines: readonly string[]): MarkedLine[] {
  const marked = lines.map((text): MarkedLine => ({ text, marks: [] }));
  // In the current run of changed lines, by key, the removed lines and how many of them have been replaced.
  let removed = new Map<string | undefined, number[]>();
  let replaced = new Map<string | undefined, number>();
  lines.forEach((text, at) => {
    const key = keyOf(text);
    if (text.startsWith('-')) return append(removed, key, at);
    if (!text.startsWith('+')) {
      removed = new Map();
      replaced = new Map();
      return;
    }
    const count = replaced.get(key) ?? 0;
    const oldAt = key === undefined ? undefined : removed.get(key)?.[count];
    if (oldAt === undefined) return;
    replaced.set(key, count + 1);
    const oldText = lines[oldAt] as string;
    const { before, after } = differingTokens(oldText, text);
    marked[oldAt] = { text: oldText, marks: before, counterpart: at };
    marked[at] = { text, marks: after, counterpart: oldAt };
  });
  return marked;
}

function differingTokens(oldLine: string, newLine: string): { before: Span[]; after: Span[] } {
  const tokensOf = (line: string): string[] => line.slice(1).match(TOKEN) ?? [];
  const spans = { before: [] as Span[], after: [] as Span[] };
  const at = { before: 1, after: 1 };
  const changes = diffArrays(tokensOf(oldLine), tokensOf(newLine), { maxEditLength: MAX_EDITS }) ?? [];
  for (const { added, removed, value } of changes) {
    const { length } = value.join('');
    if (removed) spans.before.push({ start: at.before, end: at.before + length });
    if (added) spans.after.push({ start: at.after, end: at.after + length });
    if (!added) at.before += length;
    if (!removed) at.after += length;
  }
  return spans;
}

/** The diff as plain text, with a `?` line that points at the changed operands of each replaced line. */
export function withCarets(lines: readonly MarkedLine[]): string[] {
  return lines.flatMap(({ text, marks, counterpart = -1 }) => {
    // The added line shows the change, unless the change only takes something away.
    const isShownByAddedLine = text.startsWith('-') && (lines[counterpart]?.marks.length ?? 0) > 0;
    if (marks.length === 0 || isShownByAddedLine) return text;
    return [text, marks.reduce((carets, { start, end }) => carets.padEnd(start).padEnd(end, '^'), '?')];
  });
}
