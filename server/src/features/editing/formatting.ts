/** Format Document. The editor itself trims a whole-text edit down to what changed. */
import type { DocumentFormattingParams, TextEdit } from 'vscode-languageserver';
import { format } from '../../syntax/formatter';
import { whyNotIr } from '../../syntax/stream-text';
import type { DocumentModel } from '../model/document-model';
import { indentUnitFor, indentUnitOf } from './indentation';

export function formatting(doc: DocumentModel, { options }: Partial<DocumentFormattingParams> = {}): TextEdit[] {
  const { text, isLog } = doc.source;
  if (isLog || whyNotIr(text)) return [];
  const newText = format(doc.source, indentUnitFor(options) ?? indentUnitOf(text));
  return newText === text ? [] : [{ range: doc.rangeOf({ start: 0, end: text.length }), newText }];
}
