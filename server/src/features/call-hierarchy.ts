/** Who calls whom, through generics and dynamic dispatch too. */
import {
  SymbolKind,
  type CallHierarchyIncomingCall,
  type CallHierarchyItem,
  type CallHierarchyOutgoingCall,
  type Position,
  type Range,
} from 'vscode-languageserver';
import { append } from '../collections';
import { describe, displayName } from '../ir/describe';
import type { SyntaxView } from '../ir/syntax-view';
import { enclosing } from '../ir/value';
import type { Analysis } from './analysis';
import { definitionSpan, symbolAt, wholeSpan } from './cursor';
import { declarationOf, targetsOfLookup } from './implementations';
import type { SnapshotModel } from './snapshot-model';

function functionsBehind(model: SnapshotModel, callee: SyntaxView | undefined): SyntaxView[] {
  const declared = callee && declarationOf(callee);
  const candidates = declared?.op === 'lookupWitness' ? targetsOfLookup(model, declared) : declared ? [declared] : [];
  return [...new Set(candidates)].filter(({ op }) => op === 'func');
}

const itemFor = (analysis: Analysis, func: SyntaxView): CallHierarchyItem => ({
  name: displayName(func),
  kind: SymbolKind.Function,
  detail: describe(func.type),
  uri: analysis.document.uri,
  range: analysis.rangeOf(wholeSpan(func)),
  selectionRange: analysis.rangeOf(definitionSpan(func)),
});

export function prepareCallHierarchy(analysis: Analysis, position: Position): CallHierarchyItem[] {
  const cursor = symbolAt(analysis, position);
  return cursor ? functionsBehind(cursor.model, cursor.value).map((func) => itemFor(analysis, func)) : [];
}

/** Groups the snapshot's calls under the functions that `partnersOf` names for each. */
function gather(
  analysis: Analysis,
  item: CallHierarchyItem,
  partnersOf: (func: SyntaxView, caller: SyntaxView, callees: () => SyntaxView[]) => SyntaxView[],
): [CallHierarchyItem, Range[]][] {
  const cursor = symbolAt(analysis, item.selectionRange.start);
  const ranges = new Map<SyntaxView, Range[]>();
  for (const call of cursor?.model.withOpcode('call') ?? []) {
    const caller = enclosing(call, 'func');
    if (!cursor || !caller) continue;
    for (const partner of partnersOf(cursor.value, caller, () => functionsBehind(cursor.model, call.operands[0]))) {
      append(ranges, partner, analysis.rangeOf(call.origin));
    }
  }
  return [...ranges].map(([func, places]) => [itemFor(analysis, func), places]);
}

export const incomingCalls = (analysis: Analysis, item: CallHierarchyItem): CallHierarchyIncomingCall[] =>
  gather(analysis, item, (func, caller, callees) => (callees().includes(func) ? [caller] : [])).map(
    ([from, fromRanges]) => ({ from, fromRanges }),
  );

export const outgoingCalls = (analysis: Analysis, item: CallHierarchyItem): CallHierarchyOutgoingCall[] =>
  gather(analysis, item, (func, caller, callees) => (caller === func ? callees() : [])).map(([to, fromRanges]) => ({
    to,
    fromRanges,
  }));
