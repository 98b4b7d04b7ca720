/** From an interface to its tables and types, and from a requirement or a lookup to what meets it. */
import type { Location, Position } from 'vscode-languageserver';
import { is, match, Op, operandsOf } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import { interfaceOfTable } from '../../ir/types';
import { baseOf, innermostResult, type Value } from '../../ir/value';
import { cursorAt, definitionSpan } from '../model/cursor';
import type { DocumentModel } from '../model/document-model';
import type { SnapshotModel } from '../model/snapshot-model';

/** The declaration behind any number of `specialize`s and generics. */
export const declarationOf = (value: SyntaxView): SyntaxView => innermostResult(baseOf(value)) as SyntaxView;

/** What a lookup can find: one entry if its table is known, and otherwise that of every table that may be it. */
export function entriesOfLookup(model: SnapshotModel, lookup: SyntaxView): SyntaxView[] {
  const { table, key } = match(lookup, Op.lookupWitness) ?? {};
  if (!table) return [];
  const { evaluator } = model;
  const known = [evaluator.resolve(table), declarationOf(table)].find(({ op }) => op === Op.witness_table);
  const interfaceOf = (each: Value): Value => evaluator.resolve(interfaceOfTable(each) ?? each);
  const wanted = interfaceOf(table);
  // An instance of a generic table is another value, with the same place in the text.
  const mayBe = (candidate: Value): boolean =>
    known ? candidate.origin?.start === known.origin?.start : !areOtherInstances(wanted, interfaceOf(candidate));
  return model.entriesFor(key).filter(({ parent }) => parent && mayBe(parent));
}

/** As `IGet<Int>` and `IGet<Float>` are, which share their keys. `IGet<T>` may be either. */
const areOtherInstances = (a: Value, b: Value): boolean =>
  a !== b && [a, b].every((each) => each.instance !== undefined && isConcrete(each));

function isConcrete(value: Value): boolean {
  if (value.op === Op.lookupWitness || value.op === Op.Undefined) return false;
  if (value.instance) return value.instance.args.every(isConcrete);
  return value.form === 'inline' ? value.operands.every(isConcrete) : !value.parent;
}

export const satisfiers = (entries: readonly SyntaxView[]): SyntaxView[] =>
  entries.flatMap((entry) => match(entry, Op.witness_table_entry)?.value ?? []).map(declarationOf);

/** The types whose table for `iface` is inside a generic. */
export const genericImplementations = ({ tables }: SnapshotModel, iface: Value): SyntaxView[] =>
  tables.flatMap((table) => {
    const implemented = table.parent && interfaceOfTable(table);
    const type = match(table, Op.witness_table)?.concreteType;
    return implemented && type && declarationOf(implemented) === innermostResult(baseOf(iface))
      ? declarationOf(type)
      : [];
  });

export function implementations(doc: DocumentModel, position: Position): Location[] {
  const cursor = cursorAt(doc, position);
  const found = cursor ? implementationsOf(cursor.model, declarationOf(cursor.value)) : [];
  return [...new Set(found)]
    .filter(({ op }) => op !== Op.Undefined)
    .map((value) => doc.locationOf(definitionSpan(value)));
}

function implementationsOf(model: SnapshotModel, value: SyntaxView): SyntaxView[] {
  if (value.op === Op.lookupWitness) return satisfiers(entriesOfLookup(model, value));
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
