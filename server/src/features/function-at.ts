/** The function that is named at the cursor, or else the one around it. For a generic function, that is its generic. */
import type { Position } from 'vscode-languageserver';
import { Op } from '../ir/opcodes';
import { innermostResult, type Value } from '../ir/value';
import { symbolAt } from './model/cursor';
import type { DocumentModel } from './model/document-model';

export function functionAt(doc: DocumentModel, position: Position): Value | undefined {
  const offset = doc.offsetAt(position);
  const { tree, views } = doc.modelAt(offset);
  const item = tree.itemAt(offset);
  const candidates = [symbolAt(doc, position)?.value, item && views.of(item, item.root)];
  return candidates.find((value) => value && !value.parent && innermostResult(value).op === Op.func);
}
