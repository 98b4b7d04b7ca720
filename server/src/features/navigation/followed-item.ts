/** The function or type that "Follow Through Passes" is about: the one named at the cursor, or around it. */
import type { Position } from 'vscode-languageserver';
import { isDeclaration, linkageOfGlobal, type Selector } from '../../diff/identity';
import { displayName } from '../../ir/describe';
import type { Value } from '../../ir/value';
import { symbolAt } from '../model/cursor';
import type { DocumentModel } from '../model/document-model';

export function declarationAt(doc: DocumentModel, position: Position): Value | undefined {
  const offset = doc.offsetAt(position);
  const { tree, views } = doc.modelAt(offset);
  const item = tree.itemAt(offset);
  const candidates = [symbolAt(doc, position)?.value, item && views.of(item, item.root)];
  return candidates.find((value) => value && !value.parent && isDeclaration(value));
}

/** Its names, which outlast the snapshot but may be shared. */
export function followedAt(doc: DocumentModel, position: Position): Selector | undefined {
  const global = declarationAt(doc, position);
  return global && { name: displayName(global), linkage: linkageOfGlobal(global) };
}
