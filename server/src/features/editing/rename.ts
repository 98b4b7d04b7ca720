/** Renames a value throughout its snapshot, unless that would change what some name means. */
import type { Position, Range, TextEdit } from 'vscode-languageserver';
import type { Span } from '../../base/diagnostic';
import { hintOfGlobal } from '../../diff/identity';
import { bareName, displayName } from '../../ir/describe';
import type { SyntaxView } from '../../ir/text/syntax-view';
import type { Value } from '../../ir/value';
import { definitionSpan, symbolAt, type Cursor } from '../model/cursor';
import type { DocumentModel } from '../model/document-model';
import { runCommentUses, wordsThatMayName } from '../model/run-comment-names';
import type { SnapshotModel } from '../model/snapshot-model';

/** A run comment may call a value by its hint, which a rename would leave as it is. */
function whyNotFrom(doc: DocumentModel, { span, value }: Cursor): string | undefined {
  if (doc.source.slice(span) !== hintOfGlobal(value)) return undefined;
  return `This is the name hint of ${value.name}. Rename changes only names that start with %.`;
}

/** What would be renamed, or the reason for refusing. */
export function prepareRename(doc: DocumentModel, position: Position): Range | string | undefined {
  const cursor = symbolAt(doc, position);
  return cursor && (whyNotFrom(doc, cursor) ?? doc.rangeOf(cursor.span));
}

/** The edits, or the reason for refusing. */
export function rename(doc: DocumentModel, position: Position, wanted: string): TextEdit[] | string {
  const cursor = symbolAt(doc, position);
  if (!cursor) return 'There is nothing to rename here.';
  const refusal = whyNotFrom(doc, cursor);
  if (refusal) return refusal;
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

/** The changes to run comments that renaming `value` to `newName` needs. A name hint stays as it is. */
function runCommentEdits(
  doc: DocumentModel,
  model: SnapshotModel,
  value: SyntaxView,
  newName: string,
): { span: Span; newText: string }[] {
  const hint = hintOfGlobal(value);
  return runCommentUses(doc, model, value)
    .filter(({ text }) => text !== hint)
    .map(({ text, span }) => ({ span, newText: text === value.name || hint ? newName : bareName(newName) }));
}

/** Another value that a run comment calls by its hint, and that `value` would be taken for under `newName`. */
function namesakeInRunComments(
  doc: DocumentModel,
  model: SnapshotModel,
  value: SyntaxView,
  newName: string,
): Value | undefined {
  if (hintOfGlobal(value)) return undefined;
  const hint = newName.slice(1);
  const words = wordsThatMayName(doc, model, value, [hint, displayName(value)]);
  return [...new Set(words.map(({ candidates }) => candidates))].flat().find((each) => hintOfGlobal(each) === hint);
}
