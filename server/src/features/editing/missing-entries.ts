/** The quick fix that gives a witness table the entries it lacks. */
import { describe, displayName, identifier } from '../../ir/describe';
import { Op, opcodeName } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import { entriesOf, interfaceOfTable, requirementsOf, valueForKey } from '../../ir/types';
import { hasDecoration } from '../../ir/value';
import { INDENT } from '../../syntax/formatter';
import { plural } from '../../base/text';
import type { DocumentModel } from '../model/document-model';
import { wholeSpan } from '../model/cursor';
import { freshName, insertion, type Fix } from './fixes';

/**
 * A function is taken from the module if one has the name, and written as a stub if not. Any other
 * entry gets an undefined name, whose error shows what is left to do.
 */
export function addMissingEntries(doc: DocumentModel, offset: number): Fix[] {
  const model = doc.modelAt(offset);
  const item = model.tree.itemAt(offset);
  if (item?.root.mnemonic !== 'witness_table' || item.errors.length > 0) return [];
  const table = model.views.of(item, item.root);
  const iface = interfaceOfTable(table);
  const concrete = table.operands[0];
  const missing = iface
    ? requirementsOf(iface).filter(({ operands: [key] }) => !valueForKey(entriesOf(table), key))
    : [];
  if (!concrete || missing.length === 0 || hasDecoration(table, Op.import)) return [];

  const spell = (type: SyntaxView): string => {
    if (type.op === Op.this_type && type !== concrete) return spell(concrete);
    if (type.literal !== undefined) return doc.source.slice(type.origin);
    return (
      type.name ??
      (type.operands.length > 0
        ? `${opcodeName(type.op)}(${type.operands.map(spell).join(', ')})`
        : opcodeName(type.op))
    );
  };
  const functions = model.tree.items
    .filter(({ root }) => root.mnemonic === 'func')
    .map((each) => model.views.of(each, each.root));
  const stubs = [] as string[];
  const taken = new Set<string>();
  const entries = missing.map(({ operands: [key, type] }) => {
    const member = key ? displayName(key).replace(/^.*\./, '') : '';
    const wish = identifier(describe(concrete), member);
    const existing = functions.find(
      (func) => func.name === wish || displayName(func) === `${describe(concrete)}.${member}`,
    );
    const name = existing?.name ?? freshName(model, wish, taken);
    if (!existing && type?.op === Op.Func) stubs.push(stub(name, type.operands.map(spell)));
    return `${INDENT}witness_table_entry(${key?.name}, ${name})\n`;
  });

  const { end } = wholeSpan(table);
  const startsLine = /\n[ \t]*$/.test(doc.source.text.slice(Math.max(0, end - 80), end - 1));
  const lead = item.root.hasBraces ? (startsLine ? '' : '\n') : '\n{\n';
  const edits = [
    { span: { start: end - 1, end }, text: `${lead}${entries.join('')}}` },
    insertion(end, stubs.join('')),
  ];
  return [{ title: `Add ${plural(missing.length, 'missing entry', 'missing entries')}`, edits }];
}

function stub(name: string, [result = 'Void', ...params]: readonly string[]): string {
  const list = params.map((type, at) => `\n${INDENT}${INDENT}param %arg${at} : ${type}`).join(',');
  return `\n\nfunc ${name} : Func(${[result, ...params].join(', ')})\n{\nblock %entry${list && `(${list})`}:\n${INDENT}unreachable\n}`;
}
