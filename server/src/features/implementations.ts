/** From an interface to its tables and types, and from a requirement or a lookup to what meets it. */
import type { Location, Position } from 'vscode-languageserver';
import type { SyntaxView } from '../ir/syntax-view';
import { interfaceOfTable } from '../ir/types';
import { baseOf, innermostResult, UNDEFINED } from '../ir/value';
import type { Analysis } from './analysis';
import { cursorAt, definitionSpan } from './cursor';
import type { SnapshotModel } from './snapshot-model';

/** The declaration behind any number of `specialize`s and generics. */
export const declarationOf = (value: SyntaxView): SyntaxView => innermostResult(baseOf(value)) as SyntaxView;

/** What a lookup can give: one entry if its table is known, and otherwise that of every table. */
export function targetsOfLookup(model: SnapshotModel, { operands: [table, key] }: SyntaxView): SyntaxView[] {
  const known = table && declarationOf(table);
  return satisfiers(model.entriesFor(key).filter(({ parent }) => known?.op !== 'witness_table' || parent === known));
}

const satisfiers = (entries: readonly SyntaxView[]): SyntaxView[] =>
  entries.flatMap(({ operands: [, value] }) => (value ? declarationOf(value) : []));

export function implementations(analysis: Analysis, position: Position): Location[] {
  const cursor = cursorAt(analysis, position);
  const found = cursor ? implementationsOf(cursor.model, declarationOf(cursor.value)) : [];
  return [...new Set(found)]
    .filter(({ op }) => op !== UNDEFINED)
    .map((value) => analysis.locationOf(definitionSpan(value)));
}

function implementationsOf(model: SnapshotModel, value: SyntaxView): SyntaxView[] {
  if (value.op === 'lookupWitness') return targetsOfLookup(model, value);
  if (value.op === 'interface_req_entry') return satisfiers(model.entriesFor(value.operands[0]));
  if (value.op !== 'interface' && value.op !== 'struct') return satisfiers(model.entriesFor(value));
  return model.tables.flatMap((table) => {
    const [iface, type] = [interfaceOfTable(table), table.operands[0]].map((part) => part && declarationOf(part));
    if (type === value) return [table];
    return iface !== value ? [] : type && type.form !== 'folded' ? [table, type] : [table];
  });
}
