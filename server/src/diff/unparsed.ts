/**
 * The parser skips text to recover from a syntax error, and a change in that text must still show. So each
 * broken statement is quoted whole in a decoration, `[unparsed("mul(", %a, "; 41 : Int)")]`, of its global.
 */
import { countUpTo } from '../base/collections';
import type { Span } from '../base/diagnostic';
import { forEachWithin, type Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { opcodeFor } from '../ir/opcodes';
import { UNPARSED, type Item } from '../syntax/snapshot-tree';
import { nameSpan, opSpan, type Node, type Statement } from '../syntax/tree';

const PIECE = /"(?:[^"\\\n]|\\.)*"|\/\/.*|%?\w+|\s+|[^]/g;
const isTrivia = (piece: string): boolean => /^(?:\s|\/\/)/.test(piece);
/** What the printer puts back by itself. */
const isPunctuation = (piece: string): boolean => /^(?:let|_|[()[\]{},:;=@])$/.test(piece);

/** The printer shows no body of a statement that should have none. */
const printedChildren = ({ form, children }: Statement): readonly Statement[] =>
  form === 'container' || form === 'block' ? children : [];

/** Sets `kept` to 1 at each character of the names, opcodes and literals that will be printed. */
function markKept(node: Node | undefined, kept: Uint8Array): void {
  if (!node) return;
  const keep = ({ start, end }: Span): unknown => kept.fill(1, start, end);
  if (node.kind === 'reference') keep(node);
  else if (node.kind === 'literal') {
    keep({ start: node.start, end: node.start + node.text.length });
    markKept(node.type, kept);
  } else {
    keep(opSpan(node));
    for (const operand of node.operands) markKept(operand, kept);
  }
  if (node.kind !== 'statement') return;
  keep(nameSpan(node));
  for (const part of [node.rate, node.type, ...node.decorations, ...printedChildren(node)]) markKept(part, kept);
}

/** The text of each statement of `item` that has an error or lost a word. `text` runs from the item to the next. */
export function brokenStatements(item: Item, text: string): string[] {
  if (item.errors.length === 0) return [];
  const faults = item.errors.map(({ span }) => span.start);
  const kept = new Uint8Array(text.length);
  markKept(item.root, kept);
  for (const { 0: piece, index } of text.matchAll(PIECE)) {
    if (!kept[index] && !isTrivia(piece) && !isPunctuation(piece)) faults.push(index);
  }

  const starts: number[] = [];
  const collect = (statement: Statement): void => {
    starts.push(statement.start, statement.headStart);
    printedChildren(statement).forEach(collect);
  };
  collect(item.root);
  starts.sort((a, b) => a - b);
  const ends = new Set(faults.sort((a, b) => a - b).map((fault) => countUpTo(starts, (start) => start, fault)));
  return [...ends].map((end) => text.slice(starts[end - 1], starts[end]));
}

/** The reader's mark on a broken struct, which a quote makes needless. */
const isBareMark = ({ op, operands }: Inst): boolean => op === opcodeFor(UNPARSED) && operands.length === 0;

/** `statements` has the result of `brokenStatements` for each global. */
export function quoteBrokenStatements(module: Module, statements: readonly (readonly string[])[]): void {
  if (statements.every((texts) => texts.length === 0)) return;
  const globals = new Map(module.globals.toReversed().map((global) => [global.name, global]));
  module.globals.forEach((global, at) => {
    const texts = statements[at] ?? [];
    if (texts.length === 0) return;
    const locals = new Map<string | undefined, Inst>();
    forEachWithin(global, (inst) => locals.set(inst.name, inst));
    const quotes = texts.map((text) => quote(module, text, (name) => locals.get(name) ?? globals.get(name)));
    global.setDecorations([...global.decorations.filter((each) => !isBareMark(each)), ...quotes]);
  });
}

/** Names stay references, so that they are renamed with the values that they stand for. */
function quote(module: Module, text: string, resolve: (name: string) => Inst | undefined): Inst {
  const operands: Inst[] = [];
  let run = '';
  const endRun = (): void => {
    if (run.trim()) operands.push(module.string(run.trim()));
    run = '';
  };
  for (const [piece] of text.matchAll(PIECE)) {
    const value = piece.startsWith('%') ? resolve(piece) : undefined;
    if (value) {
      endRun();
      operands.push(value);
    } else run += isTrivia(piece) ? ' ' : piece;
  }
  endRun();
  const decoration = module.create(opcodeFor(UNPARSED), 'plain');
  decoration.setOperands(operands);
  return decoration;
}
