/** Find References, and the highlights of the name at the cursor. Both stay within its snapshot. */
import { DocumentHighlightKind, type DocumentHighlight, type Location, type Position } from 'vscode-languageserver';
import { cursorAt } from '../model/cursor';
import type { DocumentModel } from '../model/document-model';
import { runCommentUses } from '../model/run-comment-names';
import type { Occurrence } from '../model/snapshot-model';

/** An undefined name has them too, as in a fragment from a bug report. */
function occurrencesAt(doc: DocumentModel, position: Position): Pick<Occurrence, 'span' | 'isDefinition'>[] {
  const cursor = cursorAt(doc, position);
  if (cursor?.on !== 'name') return [];
  const { model, value } = cursor;
  const inComments = runCommentUses(doc, model, value).map(({ span }) => ({ span, isDefinition: false }));
  return [...model.occurrencesOf(value), ...inComments];
}

export const references = (doc: DocumentModel, position: Position, withDefinition: boolean): Location[] =>
  occurrencesAt(doc, position)
    .filter(({ isDefinition }) => withDefinition || !isDefinition)
    .map(({ span }) => doc.locationOf(span));

export const highlights = (doc: DocumentModel, position: Position): DocumentHighlight[] =>
  occurrencesAt(doc, position).map(({ span, isDefinition }) => ({
    range: doc.rangeOf(span),
    kind: isDefinition ? DocumentHighlightKind.Write : DocumentHighlightKind.Read,
  }));
