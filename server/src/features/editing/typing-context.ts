/** What is being typed at a position. The line is unfinished, so this reads its tokens and not its tree. */
import type { Position } from 'vscode-languageserver';
import type { Span } from '../../base/diagnostic';
import { infoNamed, infoOf, Op, type OpcodeInfo } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import { Lexer, Token } from '../../syntax/lexer';
import { scopeOf } from '../../syntax/scopes';
import { pathTo, type Statement } from '../../syntax/tree';
import type { DocumentModel } from '../model/document-model';
import type { SnapshotModel } from '../model/snapshot-model';

/** An operand list that is still open. */
export interface OpenList {
  /** Undefined for an unknown opcode, and for the list after a block's name. */
  readonly opcode: OpcodeInfo | undefined;
  /** The operands so far, each by its first token. A call's callee is the first. */
  readonly operands: readonly string[];
}

export interface TypingContext {
  readonly model: SnapshotModel;
  /** The word or name at the cursor, which a completion replaces. It may be empty. */
  readonly word: Span;
  readonly prefix: string;
  /** The token before that word, in its instruction. */
  readonly previous: string | undefined;
  readonly list: OpenList | undefined;
  /** The line starts with `block`. */
  readonly isBlockLine: boolean;
  /** The word starts a line within a block's list of parameters. */
  readonly startsParameter: boolean;
  readonly statement: SyntaxView | undefined;
  /** The innermost container whose braces are around the cursor. */
  readonly container: SyntaxView | undefined;
  /** Innermost first, each name once. */
  locals(): SyntaxView[];
  lookUp(name: string | undefined): SyntaxView | undefined;
}

const MAX_LINE = 20_000;

const MAX_WORD = 200;
const MAX_PARAMETER = 500;

/** `block %b(` or `param %p : T,` ends the line before. */
const OPEN_PARAMETER_LIST = /(?:\bblock\s+\S+\(|\bparam\s.*,)[ \t\r]*\n\s*$/;

/** The run of `letter`s around a position, with any `%` before it. */
export function wordAt(doc: DocumentModel, position: Position, letter = /\w/): Span {
  const { text } = doc.source;
  const offset = doc.offsetAt(position);
  let start = offset;
  let end = offset;
  while (start > offset - MAX_WORD && letter.test(text.charAt(start - 1))) start--;
  while (end < offset + MAX_WORD && letter.test(text.charAt(end))) end++;
  return { start: text.charAt(start - 1) === '%' ? start - 1 : start, end };
}

/** Undefined inside a comment or a string. */
export function typingContext(doc: DocumentModel, position: Position): TypingContext | undefined {
  const { text } = doc.source;
  const offset = doc.offsetAt(position);
  const lineStart = Math.max(doc.offsetAt({ line: position.line, character: 0 }), offset - MAX_LINE);
  const word = wordAt(doc, position);
  const line = readLine(text, startOfInstruction(text, lineStart, word.start), word.start);
  if (!line) return undefined;

  const model = doc.modelAt(offset);
  const item = model.tree.itemBefore(offset);
  const statementsAt = (at: number): Statement[] =>
    item ? pathTo(item.root, at - item.offset).filter((node) => node.kind === 'statement') : [];
  const view = (node: Statement | undefined): SyntaxView | undefined => item && node && model.views.of(item, node);
  const inItem = offset - (item?.offset ?? 0);
  // An item with an error may lack its closing brace.
  const isOpen = ({ hasBraces, headEnd, end }: Statement): boolean =>
    hasBraces && inItem > headEnd && (inItem < end || Boolean(item?.errors.length));
  const containers = statementsAt(offset).filter(isOpen);
  const locals = (): SyntaxView[] => {
    const inScope = containers.flatMap(
      (container) => item?.bindings.locals.filter((local) => scopeOf(local) === container) ?? [],
    );
    return [...new Map(inScope.map((local) => [local.name, local])).values()]
      .reverse()
      .flatMap((local) => view(local) ?? []);
  };
  return {
    model,
    word,
    prefix: text.slice(word.start, offset),
    previous: line.previous,
    isBlockLine: line.isBlockLine,
    startsParameter: OPEN_PARAMETER_LIST.test(text.slice(Math.max(0, word.start - MAX_PARAMETER), word.start)),
    list: line.lists.at(-1),
    statement: line.previous === undefined ? undefined : view(statementsAt(line.previousStart).at(-1)),
    container: view(containers.at(-1)),
    locals,
    lookUp(name) {
      const global = model.tree.globals.get(name ?? '')?.[0];
      return locals().find((local) => local.name === name) ?? (global && model.views.of(global.item, global.statement));
    },
  };
}

const STARTS_STATEMENT = /^\s*(?:let|param|block)\b/;

/** An operand list goes on after a line that ends in `(` or `,`. A block's list of parameters is read line by line. */
function startOfInstruction(text: string, lineStart: number, end: number): number {
  let start = lineStart;
  while (start > 1 && end - start < MAX_LINE && !STARTS_STATEMENT.test(text.slice(start, end))) {
    const above = Math.max(text.lastIndexOf('\n', start - 2) + 1, start - MAX_LINE);
    const line = text.slice(above, start);
    if (!/[(,]$/.test(line.trimEnd()) || /\b(?:param|block)\s|\/\//.test(line)) break;
    start = above;
  }
  return start;
}

interface Line {
  readonly lists: readonly OpenList[];
  readonly previous: string | undefined;
  readonly previousStart: number;
  readonly isBlockLine: boolean;
}

interface GrowingList extends OpenList {
  readonly operands: string[];
}

function readLine(text: string, start: number, end: number): Line | undefined {
  let isInComment = false;
  const lexer = new Lexer(text, start, end, () => (isInComment = true));
  const token = new Token();
  const lists: GrowingList[] = [];
  const seen: string[] = [];
  let previousStart = start;
  let closed: OpenList | undefined;
  for (lexer.read(token); token.kind !== 'end'; lexer.read(token)) {
    if (token.kind === 'open-string') return undefined;
    if (token.kind === ')') closed = lists.pop();
    else if (token.kind === '(') lists.push(listAfter(seen, closed));
    else if (startsOperand(seen.at(-1))) lists.at(-1)?.operands.push(token.text);
    seen.push(token.text);
    previousStart = token.start;
  }
  if (isInComment) return undefined;
  const previous = seen.at(-1);
  // An operand that has begun is still being typed.
  if (!startsOperand(previous)) lists.at(-1)?.operands.pop();
  return { lists, previous, previousStart, isBlockLine: seen[0] === 'block' };
}

const startsOperand = (previous: string | undefined): boolean => previous === '(' || previous === ',';

/** The list that a `(` opens after these tokens. `closed` is the last one that was closed. */
function listAfter(seen: readonly string[], closed: OpenList | undefined): GrowingList {
  const previous = seen.at(-1) ?? '';
  const call = infoOf(Op.call);
  // In `call specialize(%g, T)(…)` the generic stands for the callee.
  if (previous === ')' && closed?.opcode?.op === Op.specialize)
    return { opcode: call, operands: closed.operands.slice(0, 1) };
  if (seen.at(-2) === 'call' && previous !== 'specialize') return { opcode: call, operands: [previous] };
  return { opcode: infoNamed(previous), operands: [] };
}
