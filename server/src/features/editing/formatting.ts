/** Format Document. An editor trims a small edit down to what changed, so each snapshot has its own. */
import type { DocumentFormattingParams, TextEdit } from 'vscode-languageserver';
import { formatSnapshots } from '../../syntax/formatter';
import { whyNotIr } from '../../syntax/stream-text';
import type { DocumentModel } from '../model/document-model';
import { indentUnitFor, indentUnitOf } from './indentation';

export function formatting(doc: DocumentModel, { options }: Partial<DocumentFormattingParams> = {}): TextEdit[] {
  const { text } = doc.source;
  if (whyNotIr(text)) return [];
  const changes = formatSnapshots(doc.source, indentUnitFor(options) ?? indentUnitOf(text));
  return changes.map(({ body, newText }) => ({ range: doc.rangeOf(body), newText }));
}
