/** The control-flow graph of one function, or of the two sides of a diff of it, whose blocks share their names. */
import { diffArrays } from 'diff';
import type { Span } from '../../base/diagnostic';
import { Refusal } from '../../base/refusal';
import { didYouMean, listed, nearest } from '../../base/text';
import type { Side } from '../../diff/align';
import { select } from '../../diff/identity';
import { MAX_EDITS } from '../../diff/match-locals';
import { displayName } from '../../ir/describe';
import { Op } from '../../ir/opcodes';
import { SyntaxViews, type SyntaxView } from '../../ir/text/syntax-view';
import { innermostResult } from '../../ir/value';
import type { Graph, GraphBlock, GraphEdge, GraphLine } from '../../protocol/graph-shape';
import type { Release } from '../../target/capabilities';
import type { ParsedExcerpt } from '../excerpt';
import { flowOf, reversePostorder, type Code, type FlowBlock, type FlowOptions } from './flow';

/** The function that a global is or, as a generic, yields. */
export function codeIn(global: SyntaxView): SyntaxView | undefined {
  const inner = innermostResult(global) as SyntaxView;
  return inner.children.some(({ form }) => form === 'block') ? inner : undefined;
}

/** The function with this source name, `%name` or linkage name. With no name, the only entry point or function. */
export function findCode(snapshot: ParsedExcerpt, name: string | undefined): Code {
  const views = new SyntaxViews(snapshot.tree);
  const globals = snapshot.tree.items.map((item) => views.of(item, item.root)).filter(codeIn);
  const entryPoints = globals.filter(({ decorations }) => decorations.some(({ op }) => op === Op.entryPoint));
  const unnamedChoice = entryPoints.length > 0 ? entryPoints : globals;
  const found = name === undefined ? unnamedChoice : select(globals, 'after', { name });
  const func = found[0] && codeIn(found[0]);
  if (!func) {
    const hint = didYouMean(nearest(name ?? '', new Set(globals.map(displayName)), 3));
    throw new Refusal(`The snapshot has no function ${name === undefined ? '' : `'${name}' `}with a body.${hint}`);
  }
  if (found.length > 1) {
    const names = found.slice(0, 10).map((global) => global.name ?? '_');
    throw new Refusal(`${found.length} functions fit. Name one, such as ${listed(names, 'or')}.`);
  }
  return { func, slice: ({ start, end }) => snapshot.text.slice(start - snapshot.offset, end - snapshot.offset) };
}

/** The other side of a diff. `code` is undefined if that side lacks the function. */
export interface OtherSide {
  /** Which side the function at hand is. */
  readonly ownSide: Side;
  readonly code: Code | undefined;
  /** Each release numbers its capabilities in its own way. */
  readonly release: Release;
}

/** Places are those of `code`. What only the other side has, has none. */
export function graphOf(code: Code, options: FlowOptions, other?: OtherSide): Graph<Span> {
  const own = flowOf(code, options);
  const ownSide = other?.ownSide ?? 'after';
  let others = own;
  if (other)
    others = other.code ? flowOf(other.code, { ...options, release: other.release }) : new Map<string, FlowBlock>();
  const before = ownSide === 'before' ? own : others;
  const after = ownSide === 'after' ? own : others;

  const successorsOf = (name: string): Set<string> =>
    new Set([...(after.get(name)?.edges.keys() ?? []), ...(before.get(name)?.edges.keys() ?? [])]);
  const names = reversePostorder([...after.keys(), ...before.keys()], successorsOf);
  const indices = new Map(names.map((name, at) => [name, at]));

  const edges = names.flatMap((name, from) =>
    [...successorsOf(name)].map((target): GraphEdge => {
      const old = before.get(name);
      const now = after.get(name);
      const latest = now?.edges.has(target) ? now : old;
      return {
        from,
        to: indices.get(target) ?? 0,
        label: latest?.edges.get(target) ?? '',
        isBack: latest?.loopsTo.has(target) ?? false,
        change: changeOf(old?.edges.has(target), now?.edges.has(target)),
      };
    }),
  );
  return {
    name: displayName(code.func),
    place: code.func.item.locate(code.func.node),
    blocks: names.map((name) => mergeBlock(name, { before: before.get(name), after: after.get(name) }, ownSide)),
    edges,
    isDiff: other !== undefined,
  };
}

function changeOf(wasThere = false, isThere = false): 'added' | 'removed' | undefined {
  if (wasThere === isThere) return undefined;
  return isThere ? 'added' : 'removed';
}

type Versions = Readonly<Record<Side, FlowBlock | undefined>>;

function mergeBlock(name: string, versions: Versions, ownSide: Side): GraphBlock<Span> {
  const { before, after } = versions;
  const { roles, isLoopHeader, isMerge, isReachable, shaderLine } = (after ?? before) as FlowBlock;
  const lines = mergeLines(versions, ownSide);
  const isChanged = lines.some(({ change }) => change);
  const change = changeOf(before !== undefined, after !== undefined) ?? (isChanged ? 'changed' : undefined);
  return {
    name,
    place: versions[ownSide]?.place,
    roles,
    isLoopHeader,
    isMerge,
    isReachable,
    shaderLine,
    lines,
    change,
  };
}

function mergeLines(versions: Versions, ownSide: Side): GraphLine<Span>[] {
  const lines = { before: versions.before?.lines ?? [], after: versions.after?.lines ?? [] };
  const textsOf = (side: Side): string[] => lines[side].map(({ fullText }) => fullText);
  const runs = diffArrays(textsOf('before'), textsOf('after'), { maxEditLength: MAX_EDITS }) ?? [
    { removed: true, added: false, count: lines.before.length },
    { removed: false, added: true, count: lines.after.length },
  ];
  const at = { before: 0, after: 0 };
  return runs.flatMap(({ added, removed, count }) => {
    const change = changeOf(!added, !removed);
    let side = ownSide;
    if (change) side = added ? 'after' : 'before';
    const run = lines[side].slice(at[side], at[side] + count);
    if (!added) at.before += count;
    if (!removed) at.after += count;
    return run.map(({ text, place }) => ({ text, place: side === ownSide ? place : undefined, change }));
  });
}
