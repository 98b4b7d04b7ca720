/** What is being typed at a position. The line is unfinished, so this reads its tokens and not its tree. */
import type { Position } from 'vscode-languageserver';
import type { SyntaxView } from '../../ir/text/syntax-view';
import type { Span } from '../../base/diagnostic';
import { Lexer, Token } from '../../syntax/lexer';
import { scopeOf } from '../../syntax/scopes';
import { pathTo, type Statement } from '../../syntax/tree';
import type { DocumentModel } from '../model/document-model';
import type { SnapshotModel } from '../model/snapshot-model';

/** An operand list that is still open. */
export interface OpenList {
  readonly op: string;
  /** The operands so far, each by its first token. A call's callee is the first. */
  readonly operands: readonly string[];
}

export interface TypingContext {
  readonly model: SnapshotModel;
  /** The word or name at the cursor, which a completion replaces. It may be empty. */
  readonly word: Span;
  readonly prefix: string;
  /** The token before that word, on its line. */
  readonly previous: string | undefined;
  readonly list: OpenList | undefined;
  readonly statement: SyntaxView | undefined;
  /** The innermost container whose braces are around the cursor. */
  readonly container: SyntaxView | undefined;
  /** Innermost first, each name once. */
  locals(): SyntaxView[];
  lookUp(name: string | undefined): SyntaxView | undefined;
}

const MAX_LINE = 20_000;

/** Undefined inside a comment or a string. */
export function typingContext(doc: DocumentModel, position: Position): TypingContext | undefined {
  const { text } = doc.source;
  const offset = doc.offsetAt(position);
  const lineStart = Math.max(doc.offsetAt({ line: position.line, character: 0 }), offset - MAX_LINE);
  let start = offset;
  while (start > lineStart && /\w/.test(text.charAt(start - 1))) start--;
  if (start > lineStart && text.charAt(start - 1) === '%') start--;
  const word = { start, end: offset + (/^\w*/.exec(text.slice(offset, offset + 200))?.[0].length ?? 0) };
  const line = readLine(text, lineStart, start);
  if (!line) return undefined;

  const model = doc.modelAt(offset);
  const item = model.tree.itemBefore(offset);
  const statementsAt = (at: number): Statement[] =>
    item ? pathTo(item.root, at - item.offset).filter((node) => node.kind === 'statement') : [];
  const view = (node: Statement | undefined): SyntaxView | undefined => item && node && model.views.of(item, node);
  const containers = statementsAt(offset).filter(
    ({ hasBraces, headEnd, end }) =>
      item && hasBraces && offset - item.offset > headEnd && (offset - item.offset < end || item.errors.length > 0),
  );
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
    prefix: text.slice(start, offset),
    previous: line.previous,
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

function readLine(
  text: string,
  start: number,
  end: number,
): { lists: OpenList[]; previous: string | undefined; previousStart: number } | undefined {
  let inComment = false;
  const lexer = new Lexer(text, start, end, () => (inComment = true));
  const token = new Token();
  const lists: { op: string; operands: string[] }[] = [];
  const seen: string[] = [];
  let previousStart = start;
  let closed = undefined as OpenList | undefined;
  for (lexer.read(token); token.kind !== 'end'; lexer.read(token)) {
    if (token.kind === 'open-string') return undefined;
    const [previous = '', list] = [seen.at(-1), lists.at(-1)];
    if (token.kind === ')') closed = lists.pop();
    else if (token.kind === '(') {
      // In `call specialize(%g, T)(…)` the generic stands for the callee.
      const callee =
        previous === ')' && closed?.op === 'specialize'
          ? closed.operands[0]
          : seen.at(-2) === 'call' && previous !== 'specialize'
            ? previous
            : undefined;
      lists.push(callee ? { op: 'call', operands: [callee] } : { op: previous, operands: [] });
    } else if (previous === '(' || previous === ',') list?.operands.push(token.text);
    seen.push(token.text);
    previousStart = token.start;
  }
  // An operand that has begun is the one at hand, and not one that is done.
  if (seen.at(-1) !== '(' && seen.at(-1) !== ',') lists.at(-1)?.operands.pop();
  return inComment ? undefined : { lists, previous: seen.at(-1), previousStart };
}
