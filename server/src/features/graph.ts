/** The control-flow graph of the function at the cursor. */
import type { Position, Range } from 'vscode-languageserver';
import { touches, type Span } from '../base/diagnostic';
import { LIMITS } from '../base/limits';
import { OverLimit } from '../base/refusal';
import { grouped } from '../base/text';
import type { Side } from '../diff/align';
import { linkageOfGlobal, select, signatureOf } from '../diff/identity';
import type { Code } from '../driver/graph/flow';
import { codeIn, graphOf } from '../driver/graph/graph';
import { displayName } from '../ir/describe';
import { Op } from '../ir/opcodes';
import { SyntaxViews, type SyntaxView } from '../ir/text/syntax-view';
import { innermostResult } from '../ir/value';
import type { Graph } from '../protocol/graph-shape';
import type { FunctionIdentity } from '../protocol/reading';
import type { SourceFile } from '../syntax/source-file';
import type { Release } from '../target/capabilities';
import { wholeSpan } from './model/cursor';
import type { DocumentModel } from './model/document-model';
import { offsetOfFunction } from './model/run-comment-names';

/** For a document that is one side of a diff. */
export interface DiffSides {
  readonly ownSide: Side;
  readonly other: SourceFile;
  readonly otherRelease: Release;
  readonly debugInfo?: boolean;
}

/** The functions of a generic other than the one that it yields. */
function helpersIn(global: SyntaxView): SyntaxView[] {
  const members = global.op === Op.generic ? (global.children[0]?.children ?? []) : [];
  return members.filter((each) => each.op === Op.func && each.children.length > 0 && each !== codeIn(global));
}

/** Its global, or a helper itself. */
function ownerOf(func: SyntaxView): SyntaxView {
  let global = func;
  while (global.parent) global = global.parent;
  return codeIn(global) === func ? global : func;
}

export function codeAt(doc: DocumentModel, position: Position): Code | undefined {
  const offset = offsetOfFunction(doc, doc.offsetAt(position));
  const { tree, views } = doc.modelAt(offset);
  const item = tree.itemAt(offset);
  const global = item && views.of(item, item.root);
  const func = global && (helpersIn(global).find((each) => touches(wholeSpan(each), offset)) ?? codeIn(global));
  return func && { func, slice: (span) => doc.source.slice(span) };
}

export function identityOf({ func }: Code): FunctionIdentity {
  const owner = ownerOf(func);
  return { name: displayName(func), linkage: linkageOfGlobal(owner), signature: signatureOf(owner) };
}

/** In the snapshot at `position`. Undefined unless just one function fits. */
export function startOfFunction(
  doc: DocumentModel,
  position: Position,
  wanted: FunctionIdentity,
): Position | undefined {
  const { tree, views } = doc.modelAt(doc.offsetAt(position));
  const functions = tree.items
    .map((item) => views.of(item, item.head))
    .filter((each) => innermostResult(each).op === Op.func);
  const [found, other] = select(functions, 'after', { ...wanted, signatures: { after: wanted.signature } });
  return found && !other ? doc.rangeOf(found.item.locate(found.item.root)).start : undefined;
}

/** The two sides of a diff give one function one name. */
function counterpartOf({ func }: Code, other: SourceFile): Code | undefined {
  const tree = other.treeOf(other.snapshotAt(0));
  const item = tree.globals.get(func.item.head.name ?? '')?.[0]?.item;
  const global = item && new SyntaxViews(tree).of(item, item.root);
  const counterpart =
    global && (ownerOf(func).parent ? helpersIn(global).find(({ name }) => name === func.name) : codeIn(global));
  return counterpart && { func: counterpart, slice: (span) => other.slice(span) };
}

export function graphAt(doc: DocumentModel, position: Position, diff?: DiffSides): Graph<Range> | undefined {
  const code = codeAt(doc, position);
  if (!code) return undefined;
  if (code.func.children.length > LIMITS.graphBlocks) {
    const limit = grouped(LIMITS.graphBlocks);
    throw new OverLimit(
      `This function has over ${limit} blocks, which is the limit. 'slir cfg' prints a graph of any size.`,
    );
  }
  const other = diff && { ownSide: diff.ownSide, code: counterpartOf(code, diff.other), release: diff.otherRelease };
  const { release } = doc.host.target(doc.source.snapshotAt(doc.offsetAt(position)));
  const graph = graphOf(code, { release, debugInfo: diff?.debugInfo }, other);
  const rangeOf = (place: Span | undefined): Range | undefined => place && doc.rangeOf(place);
  const blocks = graph.blocks.map((block) => ({
    ...block,
    place: rangeOf(block.place),
    lines: block.lines.map((line) => ({ ...line, place: rangeOf(line.place) })),
  }));
  return { ...graph, place: doc.rangeOf(graph.place), blocks };
}
