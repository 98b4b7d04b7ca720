/** Expand Selection: from a token out through its terms and statements to its snapshot. */
import type { Position, SelectionRange } from 'vscode-languageserver';
import { encloses, touches, type Span } from '../../base/diagnostic';
import { pathTo } from '../../syntax/tree';
import { cursorAt } from '../model/cursor';
import type { DocumentModel } from '../model/document-model';

export function selectionRange(doc: DocumentModel, position: Position): SelectionRange {
  const offset = doc.offsetAt(position);
  const model = doc.modelAt(offset);
  const item = model.tree.itemBefore(offset);
  const nodes = item ? pathTo(item.root, offset - item.offset).map((node) => item.locate(node)) : [];
  let outer: Span = { start: 0, end: doc.source.text.length };
  let selection: SelectionRange = { range: doc.rangeOf(outer) };
  for (const span of [model.range, ...nodes, cursorAt(doc, position)?.span]) {
    if (!span || !touches(span, offset) || !encloses(outer, span) || encloses(span, outer)) continue;
    outer = span;
    selection = { range: doc.rangeOf(span), parent: selection };
  }
  return selection;
}
