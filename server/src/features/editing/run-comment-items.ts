/** Completion inside a `// run:` comment. */
import { CompletionItemKind, type CompletionItem } from 'vscode-languageserver';
import { describe, displayName } from '../../ir/describe';
import { match, Op } from '../../ir/opcodes';
import { interfaceOfTable } from '../../ir/types';
import type { Value } from '../../ir/value';
import { Call, globalsOf, isNamed, keywordsOf } from '../model/run-comment-names';
import { readWords } from '../model/run-comment-tokens';
import type { SnapshotModel } from '../model/snapshot-model';

/** `before` is the comment from after `run:` up to the word that is being typed. */
export function runCommentItems(model: SnapshotModel, before: string): CompletionItem[] {
  const { words, place } = readWords(before, 0);
  if (words.length === 0) return functionItems(model);
  if (!/(?:[([{,:]|==)\s*$/.test(before)) return [];
  const call = new Call(model, words);
  const labels = place.label === undefined && place.bracket ? call.labelsOf(place.bracket) : [];
  const given = words.filter((word) => word.role === 'label' && word.place.bracket === place.bracket);
  const fields = labels
    .filter((key) => !given.some(({ text }) => isNamed(key, text)))
    .map((key) => ({ label: displayName(key), insertText: `${displayName(key)}: `, kind: CompletionItemKind.Field }));
  const type = call.typeAt(place);
  return [...(type ? valueItems(model, type) : []), ...fields];
}

const functionItems = (model: SnapshotModel): CompletionItem[] =>
  globalsOf(model, 'function')
    .filter(({ op }) => op === Op.func)
    .map((func) => ({
      label: func.name ?? '',
      kind: CompletionItemKind.Function,
      detail: describe(func.type),
      filterText: `${func.name} ${displayName(func)}`,
    }));

function valueItems(model: SnapshotModel, type: Value): CompletionItem[] {
  const keywords = keywordsOf(type).map((label) => ({ label, kind: CompletionItemKind.Keyword }));
  if (keywords.length > 0) return keywords;
  const types = type.op === Op.interface ? implementationsOf(model, type) : [type].filter(({ op }) => op === Op.struct);
  return types.map((each) => ({ label: describe(each), kind: CompletionItemKind.Struct }));
}

const implementationsOf = ({ tables, evaluator }: SnapshotModel, iface: Value): Value[] =>
  tables.flatMap((table) => {
    const implemented = interfaceOfTable(table);
    if (table.parent || !implemented || evaluator.resolve(implemented) !== iface) return [];
    return match(table, Op.witness_table)?.concreteType ?? [];
  });
