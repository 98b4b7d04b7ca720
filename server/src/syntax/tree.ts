/**
 * The syntax tree of one top-level item. Spans count from the item's first character, so an edit
 * elsewhere in the file leaves the tree as it is.
 */
import { countUpTo } from '../base/collections';
import { meets, type Diagnostic, type Span } from '../base/diagnostic';

export interface Reference extends Span {
  readonly kind: 'reference';
  /** With its `%`. */
  readonly name: string;
  /** The definition inside the same item, if there is one. Filled in by `bind`. */
  local: Statement | undefined;
}

export interface Literal extends Span {
  readonly kind: 'literal';
  /** As spelled, because a dump's floats are already rounded. */
  readonly text: string;
  readonly type: Term | undefined;
}

/** An instruction written inline, at its use: a type, a `specialize`, an inline `call`. */
export interface Application extends Span {
  readonly kind: 'application';
  /** The opcode, as spelled. */
  readonly mnemonic: string;
  readonly operands: readonly Term[];
}

export type Term = Reference | Literal | Application;

/** How a statement is written: `[let %v : T =] op(…)`, `KIND %v : T {…}`, `block %b:` or `param %p : T`. */
export type Form = 'plain' | 'container' | 'block' | 'param';

/** The shared empty list. V8 takes a plain `[]` for an array of integers, which would make its readers polymorphic. */
export const NONE: readonly never[] = [null as never].slice(1);

export class Statement implements Span {
  readonly kind = 'statement';
  form: Form = 'plain';
  /** The opcode, as spelled. Empty when the text broke off before it. */
  mnemonic = '';
  /** `%name`, `_`, or nothing for an instruction without a result. */
  name: string | undefined = undefined;
  rate: Term | undefined = undefined;
  type: Term | undefined = undefined;
  operands: readonly Term[] = NONE;
  decorations: readonly Statement[] = NONE;
  /** A block's parameters come first. */
  children: readonly Statement[] = NONE;
  hasBraces = false;
  /** It is a struct with a syntax error, or one that is cut off. */
  mayLackFields = false;
  /** Its index among the locals of its item, if it is one. Filled in by `bind`. */
  place = -1;
  /** Where the statement proper starts and ends: after its decorations, before its body. */
  headStart = 0;
  headEnd = 0;
  nameStart = 0;
  opStart = 0;
  end = 0;

  constructor(
    readonly start: number,
    public parent: Statement | undefined,
  ) {}
}

export type Node = Term | Statement;

export interface ParsedItem {
  readonly root: Statement;
  readonly errors: readonly Diagnostic[];
  /** Set if parsing the root's decorations was deferred. They have no errors. */
  readonly decorate?: (root: Statement) => void;
  /** Set if parsing the root's body was deferred. It parses the body, and returns its errors. */
  readonly finish?: () => readonly Diagnostic[];
}

export const isNamed = (statement: Statement): statement is Statement & { name: string } =>
  statement.name !== undefined && statement.name !== '_';

export const nameSpan = ({ nameStart, name = '' }: Statement): Span => ({
  start: nameStart,
  end: nameStart + name.length,
});

export function opSpan(node: Statement | Application): Span {
  const start = node.kind === 'statement' ? node.opStart : node.start;
  return { start, end: start + node.mnemonic.length };
}

/** What a diagnostic underlines: the operation of an instruction, or the name of a declaration. */
export const focusSpan = (statement: Statement): Span =>
  statement.form === 'plain' || statement.name === undefined
    ? { start: statement.opStart, end: Math.max(statement.opStart, statement.headEnd) }
    : nameSpan(statement);

/** Visits `node` and everything inside it, in the order of the text. The parser bounds the depth. */
export function walk(node: Node, visit: (node: Node) => void): void {
  visit(node);
  if (node.kind === 'reference') return;
  if (node.kind === 'statement') {
    for (const decoration of node.decorations) walk(decoration, visit);
    if (node.rate) walk(node.rate, visit);
  }
  if (node.kind !== 'application' && node.type) walk(node.type, visit);
  if (node.kind !== 'literal') for (const operand of node.operands) walk(operand, visit);
  if (node.kind === 'statement') for (const child of node.children) walk(child, visit);
}

/** The last node directly inside `node` that starts at or before `offset`. */
function partAt(node: Node, offset: number): Node | undefined {
  const lastOf = (nodes: readonly Node[]): Node | undefined =>
    nodes[countUpTo(nodes, ({ start }) => start, offset) - 1];
  if (node.kind === 'reference') return undefined;
  if (node.kind === 'application') return lastOf(node.operands);
  const head = [node.kind === 'statement' ? node.rate : undefined, node.type].filter((term) => term !== undefined);
  if (node.kind === 'literal') return lastOf(head);
  return lastOf(node.children) ?? lastOf(node.operands) ?? lastOf(head) ?? lastOf(node.decorations);
}

/** The nodes around `offset`, outermost first. */
export function pathTo(root: Statement, offset: number): Node[] {
  const path: Node[] = [];
  for (let node: Node | undefined = root; node && offset <= node.end; node = partAt(node, offset)) path.push(node);
  return path;
}

/** Visits the nodes that overlap `range`, in the order of the text. */
export function walkRange(statement: Statement, range: Span, visit: (node: Node) => void): void {
  if (!meets(statement, range)) return;
  if (statement.children.length === 0) return walk(statement, visit);
  visit(statement);
  for (const part of [...statement.decorations, statement.type, ...statement.operands]) if (part) walk(part, visit);
  for (const child of statement.children) walkRange(child, range, visit);
}
