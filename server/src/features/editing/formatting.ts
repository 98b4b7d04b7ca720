/** Format Document. The editor itself trims a whole-text edit down to what changed. */
import type { TextEdit } from 'vscode-languageserver';
import { format } from '../../syntax/formatter';
import { whyNotIr } from '../../syntax/stream-text';
import type { DocumentModel } from '../model/document-model';

export function formatting(doc: DocumentModel): TextEdit[] {
  const { text } = doc.source;
  const newText = whyNotIr(text) ? text : format(doc.source);
  return newText === text ? [] : [{ range: doc.rangeOf({ start: 0, end: text.length }), newText }];
}
