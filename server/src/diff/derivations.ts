/** What a pass made from a function: specializations, derivatives, and inlined copies. A dump records none of it. */
import { isTerminator } from '../analysis/control-flow';
import { append, groupBy, memo } from '../base/collections';
import { forEachLeaf, forEachMention, forEachWithin, type Inst } from '../ir/inst';
import { Flag, hasFlag, is, Op, operandsOf, type Opcode } from '../ir/opcodes';
import { baseOf, innermostResult } from '../ir/value';
import type { GlobalPair } from './align';
import { hintOfGlobal, linkageOfGlobal } from './identity';

export type Relation = 'specialization' | 'derivative' | 'inlining';

export interface Derivation {
  /** In the earlier snapshot. */
  readonly from: Inst;
  /** In the later snapshot: a new function, or the caller that `from` was inlined into. */
  readonly to: Inst;
  readonly relation: Relation;
  /** False if `from` is only one of several overloads that `to` may have come from. */
  readonly isCertain: boolean;
}

type Survivor = Readonly<Record<keyof GlobalPair, Inst>>;

const isFunction = (global: Inst | undefined): global is Inst =>
  global !== undefined && innermostResult(global).op === Op.func;

/** `passName` is the label of the later snapshot. */
export function findDerivations(pairs: readonly GlobalPair[], passName: string): Derivation[] {
  const olds = pairs.map(({ before }) => before).filter(isFunction);
  const news = pairs.flatMap(({ before, after }) => (!before && isFunction(after) ? after : []));
  const survivors = pairs.filter((pair): pair is Survivor => isFunction(pair.before) && isFunction(pair.after));
  const made = newFunctions(olds, news, survivors);
  return [...made, ...inlinings(survivors, made, /inlin/i.test(passName))];
}

/** What slangc puts before the hint of a function to name its derivatives. The last three are from 2025. */
const DERIVATIVE_PREFIX = /^s_(?:fwd|apply|remat|bwdProp|primal_ctx|bwd_prop|bwd)_/;

function newFunctions(olds: readonly Inst[], news: readonly Inst[], survivors: readonly Survivor[]): Derivation[] {
  const byLinkage = new Map(olds.map((old) => [linkageOfGlobal(old), old]));
  const byHint = groupBy(olds, hintOfGlobal);
  const redirected = redirections(survivors, new Set(news));

  function sourcesOf(func: Inst): { relation: Relation; sources: readonly Inst[] } {
    // The linkage name of a specialization is the generic's, then `G` and a digest of the arguments.
    const genericLinkage = /^(.+?)(?:G[\da-f]{32,})+$/.exec(linkageOfGlobal(func) ?? '')?.[1];
    const generic = genericLinkage === undefined ? undefined : byLinkage.get(genericLinkage);
    if (generic) return { relation: 'specialization', sources: [generic] };

    let hint = hintOfGlobal(func);
    if (hint === undefined) return { relation: 'specialization', sources: [] };
    const sources = redirected.get(func) ?? byHint.get(hint)?.filter(({ op }) => op === Op.generic) ?? [];
    if (sources.length > 0) return { relation: 'specialization', sources };

    // One pass may take several derivatives in turn, and keep only the last.
    while (DERIVATIVE_PREFIX.test(hint)) {
      hint = hint.replace(DERIVATIVE_PREFIX, '');
      const originals = byHint.get(hint);
      if (originals) return { relation: 'derivative', sources: originals };
    }
    return { relation: 'derivative', sources: [] };
  }

  return news.flatMap((to) => {
    const { relation, sources } = sourcesOf(to);
    const distinct = [...new Set(sources)];
    return distinct.map((from) => ({ from, to, relation, isCertain: distinct.length === 1 }));
  });
}

function functionsUsedBy(user: Inst): Set<Inst> {
  const used = new Set<Inst>();
  forEachWithin(user, (inst) => forEachMention(inst, (leaf) => isFunction(leaf) && used.add(leaf)));
  return used;
}

/** For each new function, those with its hint that its callers used before and use no longer. */
function redirections(survivors: readonly Survivor[], news: ReadonlySet<Inst>): Map<Inst, Inst[]> {
  const found = new Map<Inst, Inst[]>();
  if (news.size === 0) return found;
  const successors = new Map(survivors.map(({ before, after }) => [before, after]));
  for (const { before, after } of survivors) {
    const used = functionsUsedBy(after);
    const dropped = [...functionsUsedBy(before)].filter((old) => !used.has(successors.get(old) ?? old));
    const droppedByHint = groupBy(dropped, hintOfGlobal);
    for (const func of used) {
      if (news.has(func)) droppedByHint.get(hintOfGlobal(func))?.forEach((old) => append(found, func, old));
    }
  }
  return found;
}

interface Census {
  readonly calls: ReadonlyMap<Inst, number>;
  /** Of the instructions that inlining would copy as they are. */
  readonly opcodes: ReadonlyMap<Opcode, number>;
}

const increment = <K>(counts: Map<K, number>, key: K, by = 1): unknown => counts.set(key, (counts.get(key) ?? 0) + by);

function censusOf(func: Inst): Census {
  const calls = new Map<Inst, number>();
  const opcodes = new Map<Opcode, number>();
  for (const inst of (innermostResult(func) as Inst).children.flatMap(({ children }) => children)) {
    if (is(inst, Op.call)) forEachLeaf(baseOf(operandsOf(inst).callee), (callee) => increment(calls, callee));
    else if (inst.form === 'plain' && !isTerminator(inst) && !hasFlag(inst.op, Flag.Debug)) {
      increment(opcodes, inst.op);
    }
  }
  return { calls, opcodes };
}

/**
 * A call that goes away was inlined if the pass is named for inlining, or if the caller gained most of the
 * callee's instructions. Otherwise it was dead, or it now goes to a function made from the callee.
 */
function inlinings(survivors: readonly Survivor[], made: readonly Derivation[], isInliningPass: boolean): Derivation[] {
  const known = new Map<Inst, Census>();
  const census = (func: Inst): Census => memo(known, func, () => censusOf(func));
  const predecessors = new Map(made.map(({ from, to }) => [to, from]));
  for (const { before, after } of survivors) predecessors.set(after, before);

  return survivors.flatMap(({ before, after }) => {
    function gainedBodyOf(callee: Inst): boolean {
      let size = 0;
      let gained = 0;
      for (const [op, count] of census(callee).opcodes) {
        const growth = (census(after).opcodes.get(op) ?? 0) - (census(before).opcodes.get(op) ?? 0);
        size += count;
        gained += Math.min(count, Math.max(0, growth));
      }
      return 2 * gained > size;
    }

    const lostCalls = new Map(census(before).calls);
    for (const [callee, count] of census(after).calls) increment(lostCalls, predecessors.get(callee) ?? callee, -count);
    const inlined = new Set<Inst>();
    const pending = [...lostCalls.keys()];
    for (const callee of pending) {
      const isLost = (lostCalls.get(callee) ?? 0) > 0 && !inlined.has(callee);
      const hasBody = isFunction(callee) && innermostResult(callee).children.length > 0;
      if (!isLost || !hasBody || !(isInliningPass || gainedBodyOf(callee))) continue;
      inlined.add(callee);
      // The callee's own calls came with it, unless they were inlined too.
      for (const [inner, count] of census(callee).calls) {
        increment(lostCalls, inner, count);
        pending.push(inner);
      }
    }
    return [...inlined].map((from): Derivation => ({ from, to: after, relation: 'inlining', isCertain: true }));
  });
}
