/**
 * Lays out a file afresh. Only the white space between tokens changes, so comments and meaning
 * survive by construction. An item with a syntax error, and text outside snapshots, stay as they are.
 */
import type { Span } from '../base/diagnostic';
import { Lexer, Token } from './lexer';
import type { Item } from './snapshot-tree';
import type { SourceFile } from './source-file';
import type { Statement } from './tree';

export const INDENT = '    ';

/** How a line that starts with some token is set. */
interface LineStart {
  readonly depth: number;
  readonly blankBefore: boolean;
}

export function format(source: SourceFile): string {
  const lineEnd = /\r?\n/.exec(source.text)?.[0] ?? '\n';
  let output = '';
  let at = 0;
  for (const snapshot of source.snapshots) {
    const { items } = source.treeOf(snapshot);
    if (items.length === 0) continue;
    output += source.text.slice(at, snapshot.body.start);
    output += formatItems(source.text, snapshot.body, items, lineEnd);
    at = snapshot.body.end;
  }
  return output + source.text.slice(at);
}

function formatItems(text: string, body: Span, items: readonly Item[], lineEnd: string): string {
  const lineStarts = new Map<number, LineStart>();
  const colonsAfterBlocks = new Set<number>();
  const verbatimEnds = new Map<number, number>();
  for (const item of items) {
    if (item.errors.length > 0) verbatimEnds.set(item.offset, item.offset + item.root.end);
    plan(item.root, item.offset, 0);
  }

  function plan(statement: Statement, base: number, depth: number, blankBefore = false): void {
    for (const { start } of statement.decorations) {
      lineStarts.set(text.lastIndexOf('[', base + start), { depth, blankBefore: false });
    }
    lineStarts.set(base + statement.headStart, { depth, blankBefore: false });
    lineStarts.set(base + statement.start, { depth, blankBefore });
    if (statement.form === 'block') colonsAfterBlocks.add(base + statement.headEnd - 1);
    statement.children.forEach((child, at) => {
      if (child.form === 'block') plan(child, base, depth, at > 0);
      else plan(child, base, depth + (child.end < statement.headEnd ? 2 : 1));
    });
  }

  const output: string[] = [];
  const comments: Span[] = [];
  const lexer = new Lexer(text, body.start, body.end, (start, end) => comments.push({ start, end }));
  const token = new Token();
  let end = body.start;
  let previous = '';
  let braces = 0;
  let depth = 0;

  const lineBreaksBefore = (offset: number): number => text.slice(end, offset).split('\n', 3).length - 1;
  const startLine = (offset: number, indent: number, blank: boolean): void => {
    if (output.length > 0) output.push(lineEnd, blank || lineBreaksBefore(offset) > 1 ? lineEnd : '');
    output.push(INDENT.repeat(indent));
  };

  for (lexer.read(token); ; lexer.read(token)) {
    if (token.kind !== 'end' && token.start < end) continue;
    if (token.kind === '}') braces = Math.max(0, braces - 1);
    const isBrace = token.kind === '{' || token.kind === '}' || token.kind === 'end';
    let line = isBrace ? { depth: braces, blankBefore: false } : lineStarts.get(token.start);
    // At the start of a line, a stray `#` or backtick would begin a comment or a snapshot.
    if (token.text === '#' || token.text === '`') line = undefined;
    depth = line?.depth ?? depth;
    for (const comment of comments.splice(0).filter(({ start }) => start >= end)) {
      line ??= { depth: depth + 2, blankBefore: false };
      if (output.length > 0 && !/[\r\n]/.test(text.slice(end, comment.start))) output.push(' ');
      else {
        // A comment of carets points at a column of the line above, so it is not indented.
        const pinned = /^(?:[#`]|\/\/\s*\^)/.test(text.slice(comment.start, comment.end));
        startLine(comment.start, pinned ? 0 : line.depth + Number(token.kind === '}'), line.blankBefore);
        line = { ...line, blankBefore: false };
      }
      output.push(text.slice(comment.start, comment.end).trimEnd());
      end = comment.end;
    }
    if (token.kind === 'end') return output.join('') + lineEnd;

    if (line) startLine(token.start, line.depth, line.blankBefore);
    else if (!colonsAfterBlocks.has(token.start) && spaced(previous, token.kind)) output.push(' ');
    const verbatimEnd = verbatimEnds.get(token.start);
    end = Math.max(verbatimEnd ?? 0, token.end);
    output.push(text.slice(token.start, end));
    if (token.kind === '{' && verbatimEnd === undefined) braces++;
    previous = token.kind;
  }
}

const HUGS_NEXT = new Set(['(', '[', '@']);
const HUGS_PREVIOUS = new Set(['(', ')', ']', ',', ';']);
const spaced = (previous: string, next: string): boolean => !HUGS_NEXT.has(previous) && !HUGS_PREVIOUS.has(next);
