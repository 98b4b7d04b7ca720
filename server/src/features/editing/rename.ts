/** Renames a value throughout its snapshot, unless that would change what some name means. */
import type { Position, Range, TextEdit } from 'vscode-languageserver';
import { definitionSpan, symbolAt } from '../model/cursor';
import type { DocumentModel } from '../model/document-model';
import { namesakeInRunComments, runCommentEdits } from './run-comment-names';

export function prepareRename(doc: DocumentModel, position: Position): Range | undefined {
  const cursor = symbolAt(doc, position);
  return cursor && doc.rangeOf(cursor.span);
}

/** The edits, or the reason for refusing. */
export function rename(doc: DocumentModel, position: Position, wanted: string): TextEdit[] | string {
  const cursor = symbolAt(doc, position);
  if (!cursor) return 'There is nothing to rename here.';
  const newText = `%${wanted.trim().replace(/^%/, '')}`;
  if (!/^%\w+$/.test(newText)) return 'A name is made of letters, digits and underscores.';
  if (newText === cursor.value.name) return [];

  const occurrences = cursor.model.occurrencesOf(cursor.value);
  const items = new Set(occurrences.map(({ item }) => item));
  // Another item may have a local of the new name, unless either of the two is used outside its own item.
  const isReachedFromOutside = cursor.value.parent !== undefined && items.size > 1;
  const clash = cursor.model
    .occurrencesOfName(newText)
    .find(({ item, value }) => items.has(item) || !value.parent || value.item !== item || isReachedFromOutside);
  if (clash) return `${newText} is already in use, on line ${doc.rangeOf(definitionSpan(clash.value)).start.line + 1}.`;
  const namesake = namesakeInRunComments(doc, cursor.model, cursor.value, newText);
  if (namesake)
    return `A run comment could not tell ${newText} from ${namesake.name}, which has that name as its hint.`;
  const edits = [
    ...occurrences.map(({ span }) => ({ span, newText })),
    ...runCommentEdits(doc, cursor.model, cursor.value, newText),
  ];
  return edits.map((edit) => ({ range: doc.rangeOf(edit.span), newText: edit.newText }));
}
