/** Renames a value throughout its snapshot, unless that would change what some name means. */
import type { Position, Range, TextEdit } from 'vscode-languageserver';
import { shift, type Span } from '../../base/diagnostic';
import { Op } from '../../ir/opcodes';
import type { DocumentModel } from '../model/document-model';
import { definitionSpan, symbolAt, type Cursor } from '../model/cursor';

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
  // A local of another item is harmless, unless something reaches it or this one from outside.
  const isReachedFromOutside = cursor.value.parent !== undefined && items.size > 1;
  const clash = cursor.model
    .occurrencesOfName(newText)
    .find(({ item, value }) => items.has(item) || !value.parent || value.item !== item || isReachedFromOutside);
  if (clash) return `${newText} is already in use, on line ${doc.rangeOf(definitionSpan(clash.value)).start.line + 1}.`;
  return [...occurrences.map(({ span }) => span), ...runCommentMentions(doc, cursor)].map((span) => ({
    range: doc.rangeOf(span),
    newText,
  }));
}

function runCommentMentions(doc: DocumentModel, { model, value }: Cursor): Span[] {
  if (value.op !== Op.func || value.parent) return [];
  const { body } = model.range;
  return [...doc.source.slice(body).matchAll(/^([ \t]*\/\/[ \t]*run:[ \t]*)(%\w+)/gm)]
    .filter(([, , name]) => name === value.name)
    .map(({ 0: whole, 1: lead = '', index }) =>
      shift({ start: index + lead.length, end: index + whole.length }, body.start),
    );
}
