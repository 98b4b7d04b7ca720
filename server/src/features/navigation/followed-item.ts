/** The function or type that "Follow Through Passes" is about: the one named at the cursor, or around it. */
import type { Position } from 'vscode-languageserver';
import type { Selector } from '../../diff/align';
import { displayName } from '../../ir/describe';
import { Op, opSet } from '../../ir/opcodes';
import { innermostResult, linkageOf, type Value } from '../../ir/value';
import type { DocumentModel } from '../model/document-model';
import { symbolAt } from '../model/cursor';

const FOLLOWED = opSet(Op.func, Op.struct, Op.class, Op.interface, Op.witness_table, Op.global_var, Op.global_param);

export function followedAt(doc: DocumentModel, position: Position): Selector | undefined {
  const offset = doc.offsetAt(position);
  const { tree, views } = doc.modelAt(offset);
  const item = tree.itemAt(offset);
  const around = item && views.of(item, item.root);
  const selectorOf = (global: Value | undefined): Selector | undefined => {
    if (!global || global.parent || !FOLLOWED.has(innermostResult(global).op)) return undefined;
    const name = displayName(global);
    const linkage = linkageOf(innermostResult(global));
    // A bare number names something else in every other snapshot.
    return linkage || !/^%\d/.test(name) ? { name, linkage } : undefined;
  };
  return selectorOf(symbolAt(doc, position)?.value) ?? selectorOf(around);
}
