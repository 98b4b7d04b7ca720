/**
 * Lays out a file afresh. Only the white space between tokens changes, so comments and meaning
 * survive by construction. An item with a syntax error, and text outside snapshots, stay as they are.
 */
import type { Span } from '../base/diagnostic';
import { Lexer, Token, type TriviaKind } from './lexer';
import { endsErrorRecord } from './log';
import type { Item } from './snapshot-tree';
import type { SourceFile } from './source-file';
import type { Statement } from './tree';

export const INDENT = '    ';

const NO_SPACE_AFTER = new Set(['(', '[', '@']);
const NO_SPACE_BEFORE = new Set(['(', ')', ']', ',', ';']);

/** How a line that starts with some token is set. */
interface LineStart {
  readonly depth: number;
  readonly blankBefore: boolean;
}

export const lineEndOf = (text: string): string => /\r?\n/.exec(text)?.[0] ?? '\n';

/** A log stays as it is, since lines that were laid out afresh would lose their prefixes. */
export function format(source: SourceFile, indent = INDENT): string {
  if (source.isLog) return source.original;
  const { text } = source;
  const lineEnd = lineEndOf(text);
  let output = '';
  let done = 0;
  for (const snapshot of source.snapshots) {
    output += text.slice(done, snapshot.body.start);
    output += formatSnapshot(text, snapshot.body, source.treeOf(snapshot).items, lineEnd, indent);
    done = snapshot.body.end;
  }
  return output + text.slice(done);
}

/** Holds one of `items` at a time. */
export function formatSnapshot(
  text: string,
  body: Span,
  items: Iterable<Item>,
  lineEnd: string,
  indent = INDENT,
): string {
  const writer = new Writer(text, body, lineEnd, indent);
  const parts: string[] = [];
  let previous: Item | undefined;
  let isBroken = false;
  for (const item of items) {
    if (previous) parts.push(writer.write(previous, item.offset));
    previous = item;
    isBroken ||= item.errors.length > 0;
  }
  const original = text.slice(body.start, body.end);
  // With new line breaks, part of PowerShell's error record could pass for all of one, and hide the lines before it.
  if (!previous || (isBroken && endsErrorRecord(original))) return original;
  return parts.join('') + writer.write(previous, Infinity);
}

/** For one item, by the offset of a token. */
interface Plan {
  readonly lineStarts: Map<number, LineStart>;
  readonly colonsAfterBlocks: Set<number>;
}

function planLines(text: string, { root, offset: base }: Item): Plan {
  const plan: Plan = { lineStarts: new Map(), colonsAfterBlocks: new Set() };

  function add(statement: Statement, depth: number, blankBefore = false): void {
    const line = { depth, blankBefore: false };
    for (const { start } of statement.decorations) plan.lineStarts.set(text.lastIndexOf('[', base + start), line);
    plan.lineStarts.set(base + statement.headStart, line);
    plan.lineStarts.set(base + statement.start, { depth, blankBefore });
    if (statement.form === 'block') plan.colonsAfterBlocks.add(base + statement.headEnd - 1);
    statement.children.forEach((child, at) => {
      const isParameter = child.end < statement.headEnd;
      if (child.form === 'block') add(child, depth, at > 0);
      else add(child, depth + (isParameter ? 2 : 1));
    });
  }

  add(root, 0);
  return plan;
}

class Writer {
  private readonly lexer: Lexer;
  private readonly token = new Token();
  /** What stands before `token`. */
  private readonly trivia: (Span & { readonly kind: TriviaKind })[] = [];
  private output: string[] = [];
  /** Where the text that has been written ends. */
  private done: number;
  private isEmpty = true;
  private previousKind = '';
  private openBraces = 0;
  private depth = 0;

  constructor(
    private readonly text: string,
    body: Span,
    private readonly lineEnd: string,
    private readonly indent: string,
  ) {
    this.done = body.start;
    this.lexer = new Lexer(text, body.start, body.end, (kind, start, end) => this.trivia.push({ kind, start, end }));
    this.lexer.read(this.token);
  }

  /** Writes the tokens before `end`, which are those of `item`. */
  write(item: Item, end: number): string {
    const { lexer, token } = this;
    const plan = planLines(this.text, item);
    this.output = [];
    for (; token.start < end; lexer.read(token)) {
      if (token.kind === '}') this.openBraces = Math.max(0, this.openBraces - 1);
      const line = this.writeTrivia(token, this.lineStartOf(token, plan));
      if (token.kind === 'end') return this.output.join('') + this.lineEnd;

      const isSpaced = !NO_SPACE_BEFORE.has(token.kind) && !plan.colonsAfterBlocks.has(token.start);
      if (token.start === item.offset && item.errors.length > 0) {
        this.writeText({ start: token.start, end: Math.max(token.end, item.offset + item.root.end) }, line, isSpaced);
        lexer.seek(this.done);
      } else {
        this.writeText(token, line, isSpaced);
        if (token.kind === '{') this.openBraces++;
      }
      this.previousKind = token.kind;
    }
    return this.output.join('');
  }

  private lineStartOf({ kind, text, start }: Token, plan: Plan): LineStart | undefined {
    // At the start of a line, a stray `#` or backtick would begin a comment or a snapshot.
    if (text === '#' || text === '`') return undefined;
    const isBrace = kind === '{' || kind === '}' || kind === 'end';
    const line = isBrace ? { depth: this.openBraces, blankBefore: false } : plan.lineStarts.get(start);
    this.depth = line?.depth ?? this.depth;
    return line;
  }

  /** Writes what stands before `token`, and returns the line that the token must then start. */
  private writeTrivia(token: Token, planned: LineStart | undefined): LineStart | undefined {
    if (this.trivia.length === 0) return planned;
    let line = planned;
    const trivia = this.trivia.splice(0);
    for (const { kind, start, end } of trivia) {
      const spelling = this.text.slice(start, end).trimEnd();
      const span = { start, end: start + spelling.length };
      if (kind === 'debug-id') {
        this.writeText(span, line, true);
        this.previousKind = kind;
        // The token shares the id's line, unless a comment stands between them.
        line = start === trivia.at(-1)?.start ? undefined : line && { ...line, blankBefore: false };
        continue;
      }
      line ??= { depth: this.depth + 2, blankBefore: false };
      this.previousKind = kind;
      if (!this.isEmpty && !/[\r\n\f]/.test(this.text.slice(this.done, start))) {
        this.writeText(span, undefined, true);
      } else {
        // A comment of carets points at a column of the line above, so it is not indented.
        const isPinned = /^(?:[#`]|\/\/\s*\^)/.test(spelling);
        const depth = isPinned ? 0 : line.depth + Number(token.kind === '}');
        this.writeText(span, { depth, blankBefore: line.blankBefore }, true);
        line = { ...line, blankBefore: false };
      }
    }
    return line;
  }

  private writeText({ start, end }: Span, line: LineStart | undefined, isSpaced: boolean): void {
    const { output, lineEnd } = this;
    if (line) {
      const hadBlankLine = this.text.slice(this.done, start).split('\n', 3).length > 2;
      if (!this.isEmpty) output.push(lineEnd, line.blankBefore || hadBlankLine ? lineEnd : '');
      output.push(this.indent.repeat(line.depth));
    } else if (isSpaced && !NO_SPACE_AFTER.has(this.previousKind)) output.push(' ');
    output.push(this.text.slice(start, end));
    this.done = end;
    this.isEmpty = false;
  }
}
