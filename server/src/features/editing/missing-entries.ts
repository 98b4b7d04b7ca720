/** The quick fix that gives a witness table the entries it lacks. */
import { plural } from '../../base/text';
import { describe, displayName, identifier } from '../../ir/describe';
import { is, Op, operandsOf } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import { entriesOf, interfaceOfTable, requirementsOf, valueForKey } from '../../ir/types';
import { hasDecoration } from '../../ir/value';
import { wholeSpan } from '../model/cursor';
import type { DocumentModel } from '../model/document-model';
import { freshName, insertion, spelled, type Fix } from './fixes';

/**
 * A function is taken from the module if one has the name and the type, and written as a stub if not. Any other
 * entry gets an undefined name, whose error shows what is left to do.
 */
export function addMissingEntries(doc: DocumentModel, offset: number): Fix[] {
  const model = doc.modelAt(offset);
  const item = model.tree.itemAt(offset);
  const table = item && model.views.of(item, item.root);
  if (!item || !is(table, Op.witness_table) || item.errors.length > 0) return [];
  const iface = interfaceOfTable<SyntaxView>(table);
  const { concreteType } = operandsOf(table);
  if (!iface || !concreteType || hasDecoration(table, Op.import)) return [];
  const missing = requirementsOf(iface)
    .map(operandsOf)
    .filter(({ key }) => !valueForKey(entriesOf<SyntaxView>(table), key));
  if (missing.length === 0) return [];

  const owner = describe(concreteType);
  const functions = model.withOpcode(Op.func).filter(({ parent }) => !parent);
  const stubs: string[] = [];
  const taken = new Set<string>();
  const entries = missing.map(({ key, requirement }) => {
    const member = key ? displayName(key).replace(/^.*\./, '') : '';
    const wanted = identifier(owner, member);
    const existing = functions
      .filter((func) => func.name === wanted || displayName(func) === `${owner}.${member}`)
      .find((func) => mayMeet(func.type, requirement, concreteType));
    const name = existing?.name ?? freshName(model, wanted, taken);
    if (!existing && requirement?.op === Op.Func) {
      const types = requirement.operands.map((type) => spelled(doc, type, concreteType));
      stubs.push(stub(name, types));
    }
    return `\twitness_table_entry(${key?.name}, ${name})\n`;
  });

  const { end } = wholeSpan(table);
  const startsLine = /\n[ \t]*$/.test(doc.source.text.slice(Math.max(0, end - 80), end - 1));
  const lineBreak = startsLine ? '' : '\n';
  const lead = item.root.hasBraces ? lineBreak : '\n{\n';
  const edits = [
    { span: { start: end - 1, end }, text: `${lead}${entries.join('')}}` },
    insertion(end, stubs.join('')),
  ];
  return [{ title: `Add ${plural(missing.length, 'missing entry', 'missing entries')}`, edits }];
}

/** What the table gives for an associated type is not looked up, so anything may meet one. */
function mayMeet(type: SyntaxView | undefined, required: SyntaxView | undefined, self: SyntaxView): boolean {
  if (!type || !required || is(required, Op.associated_type, Op.lookupWitness)) return true;
  if (required.op === Op.this_type) return describe(type) === describe(self);
  if (required.form !== 'inline' || type.op !== required.op) return describe(type) === describe(required);
  const { operands } = type;
  return (
    operands.length === required.operands.length &&
    required.operands.every((each, at) => mayMeet(operands[at], each, self))
  );
}

function stub(name: string, [result = 'Void', ...params]: readonly string[]): string {
  const list = params.map((type, at) => `\n\t\tparam %arg${at} : ${type}`).join(',');
  const header = `func ${name} : Func(${[result, ...params].join(', ')})`;
  return ['', '', header, '{', list ? `block %entry(${list}):` : 'block %entry:', '\tunreachable', '}'].join('\n');
}
