/** Who calls whom, through generics, dynamic dispatch and parameters too. */
import {
  SymbolKind,
  type CallHierarchyIncomingCall,
  type CallHierarchyItem,
  type CallHierarchyOutgoingCall,
  type Position,
  type Range,
} from 'vscode-languageserver';
import { append } from '../../base/collections';
import { describe, displayName } from '../../ir/describe';
import { Op } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import { enclosing, linkageOf } from '../../ir/value';
import { definitionSpan, symbolAt, wholeSpan } from '../model/cursor';
import type { DocumentModel } from '../model/document-model';
import type { SnapshotModel } from '../model/snapshot-model';
import { callsIn, functionsBehind, partsOf } from './callees';

/** A call in no function initializes a global. */
const callerOf = (call: SyntaxView): SyntaxView => (call.op === Op.func || !call.parent ? call : callerOf(call.parent));

const marksOf = (func: SyntaxView): string =>
  [func.name, linkageOf(enclosing(func, Op.generic) ?? func), describe(func.type)].join(' ');

const itemFor = (doc: DocumentModel, func: SyntaxView): CallHierarchyItem => ({
  name: displayName(func),
  kind: func.op === Op.func ? SymbolKind.Function : SymbolKind.Variable,
  detail: describe(func.type),
  uri: doc.document.uri,
  range: doc.rangeOf(wholeSpan(func)),
  selectionRange: doc.rangeOf(definitionSpan(func)),
  data: { marks: marksOf(func) },
});

/** An editor keeps an item while the text changes. This is the item as `model` now has it, if it does. */
export function findItemAgain(
  doc: DocumentModel,
  model: SnapshotModel,
  { name, selectionRange, data }: CallHierarchyItem,
): CallHierarchyItem | undefined {
  const marks = (data as { marks?: string } | undefined)?.marks;
  const isSame = (func: SyntaxView): boolean => displayName(func) === name && (!marks || marksOf(func) === marks);
  const same = [...new Set([...model.withOpcode(Op.func), ...callsIn(model).map(callerOf)])].filter(isSame);
  const start = doc.offsetAt(selectionRange.start);
  const func = same.length === 1 ? same[0] : same.find((each) => definitionSpan(each).start === start);
  return func && itemFor(doc, func);
}

export function prepareCallHierarchy(doc: DocumentModel, position: Position): CallHierarchyItem[] {
  const cursor = symbolAt(doc, position);
  return cursor ? functionsBehind(cursor.model, cursor.value).map((func) => itemFor(doc, func)) : [];
}

interface CallSite {
  readonly caller: SyntaxView;
  readonly callees: () => SyntaxView[];
}

/** Groups the snapshot's calls by the functions that `otherEnds` gives for each, seen from the item's function. */
function groupCalls(
  doc: DocumentModel,
  item: CallHierarchyItem,
  otherEnds: (site: CallSite, func: SyntaxView) => SyntaxView[],
): [CallHierarchyItem, Range[]][] {
  const cursor = symbolAt(doc, item.selectionRange.start);
  if (!cursor) return [];
  const ranges = new Map<SyntaxView, Range[]>();
  for (const call of callsIn(cursor.model)) {
    const { callee } = partsOf(call);
    const site = { caller: callerOf(call), callees: () => functionsBehind(cursor.model, callee) };
    for (const end of otherEnds(site, cursor.value)) append(ranges, end, doc.rangeOf(call.origin));
  }
  return [...ranges].map(([func, places]) => [itemFor(doc, func), places]);
}

export function incomingCalls(doc: DocumentModel, item: CallHierarchyItem): CallHierarchyIncomingCall[] {
  const groups = groupCalls(doc, item, ({ caller, callees }, func) => (callees().includes(func) ? [caller] : []));
  return groups.map(([from, fromRanges]) => ({ from, fromRanges }));
}

export function outgoingCalls(doc: DocumentModel, item: CallHierarchyItem): CallHierarchyOutgoingCall[] {
  const groups = groupCalls(doc, item, ({ caller, callees }, func) => (caller === func ? callees() : []));
  return groups.map(([to, fromRanges]) => ({ to, fromRanges }));
}
