/** Find References, and the highlights of the name at the cursor. Both stay within its snapshot. */
import { DocumentHighlightKind, type DocumentHighlight, type Location, type Position } from 'vscode-languageserver';
import type { Analysis } from './analysis';
import { symbolAt } from './cursor';
import type { Occurrence } from './snapshot-model';

function occurrencesAt(analysis: Analysis, position: Position): Occurrence[] {
  const cursor = symbolAt(analysis, position);
  return cursor?.model.occurrencesOf(cursor.value) ?? [];
}

export const references = (analysis: Analysis, position: Position, withDefinition: boolean): Location[] =>
  occurrencesAt(analysis, position)
    .filter(({ isDefinition }) => withDefinition || !isDefinition)
    .map(({ span }) => analysis.locationOf(span));

export const highlights = (analysis: Analysis, position: Position): DocumentHighlight[] =>
  occurrencesAt(analysis, position).map(({ span, isDefinition }) => ({
    range: analysis.rangeOf(span),
    kind: isDefinition ? DocumentHighlightKind.Write : DocumentHighlightKind.Read,
  }));
