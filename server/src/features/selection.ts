/** Expand Selection: from a token out through its terms and statements to its snapshot. */
import type { Position, SelectionRange } from 'vscode-languageserver';
import { encloses, touches, type Span } from '../syntax/diagnostic';
import { pathTo } from '../syntax/tree';
import type { Analysis } from './analysis';
import { cursorAt } from './cursor';

export function selectionRange(analysis: Analysis, position: Position): SelectionRange {
  const offset = analysis.offsetAt(position);
  const model = analysis.modelAt(offset);
  const item = model.tree.itemBefore(offset);
  const nodes = item ? pathTo(item.root, offset - item.offset).map((node) => item.locate(node)) : [];
  let outer: Span = { start: 0, end: analysis.source.text.length };
  let selection: SelectionRange = { range: analysis.rangeOf(outer) };
  for (const span of [model.range, ...nodes, cursorAt(analysis, position)?.span]) {
    if (!span || !touches(span, offset) || !encloses(outer, span) || encloses(span, outer)) continue;
    [outer, selection] = [span, { range: analysis.rangeOf(span), parent: selection }];
  }
  return selection;
}
