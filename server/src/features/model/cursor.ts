/** What stands at a position. */
import type { Position } from 'vscode-languageserver';
import { touches, type Span } from '../../base/diagnostic';
import { Op } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import type { Value } from '../../ir/value';
import type { Item } from '../../syntax/snapshot-tree';
import { nameSpan, opSpan, pathTo, type Node } from '../../syntax/tree';
import type { DocumentModel } from './document-model';
import { namedInRunComment } from './run-comment-names';
import type { SnapshotModel } from './snapshot-model';

export interface Cursor {
  readonly model: SnapshotModel;
  readonly item: Item;
  /** Outermost first. */
  readonly path: readonly Node[];
  readonly on: 'name' | 'opcode' | 'literal';
  /** The token under the cursor. */
  readonly span: Span;
  /** What the name stands for, or the instruction that the opcode or literal is. */
  readonly value: SyntaxView;
  /** For a key in a run comment, the struct that it is given for. */
  readonly struct?: Value;
}

export function cursorAt(doc: DocumentModel, position: Position): Cursor | undefined {
  const offset = doc.offsetAt(position);
  return inCode(doc, offset) ?? inRunComment(doc, offset);
}

/** A name in a run comment is taken as if the cursor were on its definition. */
function inRunComment(doc: DocumentModel, offset: number): Cursor | undefined {
  const named = namedInRunComment(doc, offset);
  const definition = named && inCode(doc, definitionSpan(named.value).start);
  return definition?.on === 'name' ? { ...definition, ...named } : undefined;
}

function inCode(doc: DocumentModel, offset: number): Cursor | undefined {
  const model = doc.modelAt(offset);
  const item = model.tree.itemBefore(offset);
  const path = item ? pathTo(item.root, offset - item.offset) : [];
  const node = path.at(-1);
  if (!item || !node) return undefined;
  const found = tokensOf(node).find(([, span]) => touches(span, offset - item.offset));
  return found && { model, item, path, on: found[0], span: item.locate(found[1]), value: model.views.of(item, node) };
}

function tokensOf(node: Node): [Cursor['on'], Span][] {
  if (node.kind === 'reference') return [['name', node]];
  if (node.kind === 'literal') return [['literal', { start: node.start, end: node.start + node.text.length }]];
  const opcode: [Cursor['on'], Span][] = node.mnemonic ? [['opcode', opSpan(node)]] : [];
  return node.kind === 'statement' && node.name ? [['name', nameSpan(node)], ...opcode] : opcode;
}

/** The instruction or term that holds what is at the cursor. */
export function userAt({ model, item, path }: Cursor): SyntaxView | undefined {
  const node = path.at(-2);
  return node && model.views.of(item, node);
}

/** The cursor, if it is on a name that has a definition. */
export function symbolAt(doc: DocumentModel, position: Position): Cursor | undefined {
  const cursor = cursorAt(doc, position);
  return cursor?.on === 'name' && cursor.value.op !== Op.Undefined && cursor.value.name !== '_' ? cursor : undefined;
}

/** Where a value's name is defined, or else where the value is written. */
export const definitionSpan = (value: SyntaxView): Span =>
  value.node.kind === 'statement' && value.name ? value.item.locate(nameSpan(value.node)) : value.origin;

export const wholeSpan = ({ item, node }: SyntaxView): Span => item.locate(node);
