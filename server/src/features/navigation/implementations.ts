/** From an interface to its tables and types, and from a requirement or a lookup to what meets it. */
import type { Location, Position } from 'vscode-languageserver';
import { is, match, Op, operandsOf } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import { interfaceOfTable } from '../../ir/types';
import { baseOf, innermostResult } from '../../ir/value';
import { cursorAt, definitionSpan } from '../model/cursor';
import type { DocumentModel } from '../model/document-model';
import type { SnapshotModel } from '../model/snapshot-model';

/** The declaration behind any number of `specialize`s and generics. */
export const declarationOf = (value: SyntaxView): SyntaxView => innermostResult(baseOf(value)) as SyntaxView;

/** What a lookup can give: one entry if its table is known, and otherwise that of every table. */
export function targetsOfLookup(model: SnapshotModel, lookup: SyntaxView): SyntaxView[] {
  const { table, key } = match(lookup, Op.lookupWitness) ?? {};
  const known = table && declarationOf(table);
  return satisfiers(model.entriesFor(key).filter(({ parent }) => known?.op !== Op.witness_table || parent === known));
}

const satisfiers = (entries: readonly SyntaxView[]): SyntaxView[] =>
  entries.flatMap((entry) => match(entry, Op.witness_table_entry)?.value ?? []).map(declarationOf);

export function implementations(doc: DocumentModel, position: Position): Location[] {
  const cursor = cursorAt(doc, position);
  const found = cursor ? implementationsOf(cursor.model, declarationOf(cursor.value)) : [];
  return [...new Set(found)]
    .filter(({ op }) => op !== Op.Undefined)
    .map((value) => doc.locationOf(definitionSpan(value)));
}

function implementationsOf(model: SnapshotModel, value: SyntaxView): SyntaxView[] {
  if (value.op === Op.lookupWitness) return targetsOfLookup(model, value);
  if (is(value, Op.interface_req_entry)) return satisfiers(model.entriesFor(operandsOf(value).key));
  if (value.op !== Op.interface && value.op !== Op.struct) return satisfiers(model.entriesFor(value));
  return model.tables.flatMap((table) => {
    const iface = interfaceOfTable(table);
    const written = match(table, Op.witness_table)?.concreteType;
    const type = written && declarationOf(written);
    if (type === value) return [table];
    if (!iface || declarationOf(iface) !== value) return [];
    return type && type.form !== 'inline' ? [table, type] : [table];
  });
}
