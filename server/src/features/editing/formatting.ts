/** Format Document. An editor trims a small edit down to what changed, so each snapshot has its own. */
import type { DocumentFormattingParams, TextEdit } from 'vscode-languageserver';
import { formatSnapshot, lineEndOf } from '../../syntax/formatter';
import { whyNotIr } from '../../syntax/stream-text';
import type { DocumentModel } from '../model/document-model';
import { indentUnitFor, indentUnitOf } from './indentation';

export function formatting(doc: DocumentModel, { options }: Partial<DocumentFormattingParams> = {}): TextEdit[] {
  const { source } = doc;
  const { text } = source;
  if (source.isLog || whyNotIr(text)) return [];
  const lineEnd = lineEndOf(text);
  const indent = indentUnitFor(options) ?? indentUnitOf(text);
  return source.snapshots.flatMap((snapshot) => {
    const { body } = snapshot;
    const newText = formatSnapshot(text, body, source.treeOf(snapshot).items, lineEnd, indent);
    return newText === text.slice(body.start, body.end) ? [] : { range: doc.rangeOf(body), newText };
  });
}
