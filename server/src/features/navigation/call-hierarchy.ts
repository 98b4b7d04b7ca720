/** Who calls whom, through generics and dynamic dispatch too. */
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
import { enclosing } from '../../ir/value';
import type { DocumentModel } from '../model/document-model';
import { definitionSpan, symbolAt, wholeSpan } from '../model/cursor';
import { declarationOf, targetsOfLookup } from './implementations';
import type { SnapshotModel } from '../model/snapshot-model';

function functionsBehind(model: SnapshotModel, callee: SyntaxView | undefined): SyntaxView[] {
  const declared = callee && declarationOf(callee);
  const candidates = declared?.op === Op.lookupWitness ? targetsOfLookup(model, declared) : declared ? [declared] : [];
  return [...new Set(candidates)].filter(({ op }) => op === Op.func);
}

const itemFor = (doc: DocumentModel, func: SyntaxView): CallHierarchyItem => ({
  name: displayName(func),
  kind: SymbolKind.Function,
  detail: describe(func.type),
  uri: doc.document.uri,
  range: doc.rangeOf(wholeSpan(func)),
  selectionRange: doc.rangeOf(definitionSpan(func)),
});

export function prepareCallHierarchy(doc: DocumentModel, position: Position): CallHierarchyItem[] {
  const cursor = symbolAt(doc, position);
  return cursor ? functionsBehind(cursor.model, cursor.value).map((func) => itemFor(doc, func)) : [];
}

/** Groups the snapshot's calls under the functions that `partnersOf` names for each. */
function gather(
  doc: DocumentModel,
  item: CallHierarchyItem,
  partnersOf: (func: SyntaxView, caller: SyntaxView, callees: () => SyntaxView[]) => SyntaxView[],
): [CallHierarchyItem, Range[]][] {
  const cursor = symbolAt(doc, item.selectionRange.start);
  const ranges = new Map<SyntaxView, Range[]>();
  for (const call of cursor?.model.withOpcode(Op.call) ?? []) {
    const caller = enclosing(call, Op.func);
    if (!cursor || !caller) continue;
    for (const partner of partnersOf(cursor.value, caller, () => functionsBehind(cursor.model, call.operands[0]))) {
      append(ranges, partner, doc.rangeOf(call.origin));
    }
  }
  return [...ranges].map(([func, places]) => [itemFor(doc, func), places]);
}

export const incomingCalls = (doc: DocumentModel, item: CallHierarchyItem): CallHierarchyIncomingCall[] =>
  gather(doc, item, (func, caller, callees) => (callees().includes(func) ? [caller] : [])).map(
    ([from, fromRanges]) => ({ from, fromRanges }),
  );

export const outgoingCalls = (doc: DocumentModel, item: CallHierarchyItem): CallHierarchyOutgoingCall[] =>
  gather(doc, item, (func, caller, callees) => (caller === func ? callees() : [])).map(([to, fromRanges]) => ({
    to,
    fromRanges,
  }));
