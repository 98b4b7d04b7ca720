/**
 * Pairs the globals of two snapshots, whose numbered names mean nothing to each other. Linkage names go
 * first, then structure, then name hints. Each pair leads to more, through what both refer to.
 */
import { groupBy } from '../base/collections';
import { compareNames } from '../base/text';
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { Op, opSet } from '../ir/opcodes';
import { hasDecoration, innermostResult } from '../ir/value';
import { haveDifferentNames, hintOfGlobal, isNumbered, linkageOfGlobal } from './identity';
import { numbering, referenceGraph, type Node } from './reference-graph';

/** Nodes with equal keys may be paired. One with no key may not. */
type Key = (node: Node) => string | number | undefined;

const byLinkage: Key = ({ global }) => {
  const linkage = linkageOfGlobal(global);
  return linkage && `${global.op} ${linkage}`;
};

/** IR written by hand has no hints, and goes by its `%name`. */
const byHint: Key = ({ global }) => {
  const name = hintOfGlobal(global) ?? global.name;
  return name === undefined || name === '_' || isNumbered(name) ? undefined : `${global.op} ${name}`;
};

/** Two of these can be alike in all but their names. */
const VARIABLES = opSet(Op.global_param, Op.global_var, Op.key);

/** In IR written by hand, two variables that change places must not be taken for each other. */
function areNamedApart(old: Node, now: Node): boolean {
  const isWritten = (node: Node): boolean =>
    !hintOfGlobal(node.global) && !byLinkage(node) && byHint(node) !== undefined;
  return VARIABLES.has(old.global.op) && isWritten(old) && isWritten(now) && byHint(old) !== byHint(now);
}

/** Parameters that only their `%name`s tell apart go by the order of those, as in a run. Else a swap of two would not show. */
function byRankAmongTwins(...sides: (readonly Node[])[]): Key {
  const isUnbound = (node: Node): boolean =>
    node.global.op === Op.global_param && !byLinkage(node) && !hasDecoration(node.global, Op.layout);
  const byName = ({ global: a }: Node, { global: b }: Node): number => compareNames(a.name ?? '', b.name ?? '');
  const ranks = new Map<Node, string>();
  for (const nodes of sides) {
    for (const [shape, twins] of groupBy(nodes.filter(isUnbound), ({ shape }) => shape)) {
      if (twins.length > 1) twins.sort(byName).forEach((node, at) => ranks.set(node, `${shape} ${at}/${twins.length}`));
    }
  }
  return (node) => ranks.get(node);
}

/** The same on both sides for a pair. A node with no partner yet is known only by its shape. */
const identityOf = (node: Node): string => node.pairId ?? `?${node.shape}`;

const identitiesOf = (nodes: readonly Node[]): string => nodes.map(identityOf).join();

/** The same text, once the pairs so far have the same names. */
const byContent: Key = (node) => `${node.shape} ${identitiesOf(node.refs)}`;

const byColourAndContent: Key = (node) => `${node.colour} ${byContent(node)}`;

/** Tells apart the functions that share a hint, such as one `packAnyValue` for each type. */
const byHintAnd =
  (detail: (node: Node) => string): Key =>
  (node) => {
    const hint = byHint(node);
    return hint && `${hint} ${detail(node)}`;
  };

const pairedAmong = (nodes: readonly Node[]): string =>
  [...new Set(nodes.flatMap(({ pairId }) => pairId ?? []))].sort().join();

const byPairedRefs: Key = ({ global, refs }) =>
  refs.some(({ partner }) => partner) ? `${global.op} ${identitiesOf(refs)}` : undefined;

/** `unique` pairs only where each side has one candidate. `in order` pairs the first with the first, and so on. */
type Mode = 'unique' | 'in order';

class Matcher {
  /** Pairs whose neighbours have not been looked at, each by its node in the earlier snapshot. */
  private readonly pending: Node[] = [];

  constructor(
    private readonly olds: readonly Node[],
    private readonly news: readonly Node[],
  ) {}

  run(): void {
    this.pairBy(byLinkage, 'unique', this.olds, this.news);
    this.pairBy(byRankAmongTwins(this.olds, this.news), 'unique', this.olds, this.news);
    this.stage((node) => node.colour, 'unique');
    this.stage(byHint, 'unique');
    this.stage(byContent, 'unique');
    // What is left has changed, or has identical copies. Unused copies go first, and bring what they use.
    this.stage((node) => (node.users.length === 0 ? byColourAndContent(node) : undefined), 'in order');
    this.stage(byColourAndContent, 'in order');
    this.stage(byContent, 'in order');
    this.stage(byLinkage, 'in order');
    for (const key of [
      byHintAnd((node) => `${node.typeShape} ${identitiesOf(node.typeRefs)}`),
      byHintAnd((node) => pairedAmong(node.refs)),
      byHintAnd((node) => pairedAmong(node.users)),
    ]) {
      this.stage(key, 'unique');
    }
    this.stage(byHint, 'in order');
    // A changed global with no name is known by what uses it, or else by what it uses.
    for (const { refs, partner } of this.olds) {
      if (partner) this.pairBy(({ global }) => global.op, 'unique', refs, partner.refs);
    }
    this.stage((node) => node.shape, 'unique');
    this.stage(byPairedRefs, 'unique');
  }

  private stage(key: Key, mode: Mode): void {
    this.pairBy(key, mode, this.olds, this.news);
    this.propagate();
  }

  private pairBy(key: Key, mode: Mode, olds: readonly Node[], news: readonly Node[]): void {
    const groupsOf = (nodes: readonly Node[]): Map<ReturnType<Key>, Node[]> =>
      groupBy(new Set(nodes.filter(({ partner }) => !partner)), key);
    const newGroups = groupsOf(news);
    for (const [value, group] of groupsOf(olds)) {
      const candidates = newGroups.get(value)?.reverse() ?? [];
      const isAmbiguous = group.length > 1 || candidates.length > 1;
      if (value === undefined || (mode === 'unique' && isAmbiguous)) continue;
      for (const old of group) {
        while (candidates.at(-1)?.partner) candidates.pop();
        this.pair(old, candidates.at(-1));
        // An arbitrary choice settles others, which must be made before the next arbitrary one.
        if (mode === 'in order') this.propagate();
      }
    }
  }

  private pair(old: Node, now: Node | undefined): void {
    if (!now || old.partner || now.partner || areNamedApart(old, now)) return;
    // Under one name, a call that now goes to another function would look unchanged.
    if (innermostResult(old.global).op === Op.func && haveDifferentNames(old.global, now.global)) return;
    old.partner = now;
    now.partner = old;
    old.pairId = now.pairId = String(old.global.id);
    this.pending.push(old);
  }

  private propagate(): void {
    for (let old = this.pending.pop(); old?.partner; old = this.pending.pop()) {
      const now = old.partner;
      if (old.shape === now.shape) {
        old.refs.forEach((used, at) => {
          if (used.shape === now.refs[at]?.shape) this.pair(used, now.refs[at]);
        });
      }
      this.pairBy(byColourAndContent, 'unique', old.users, now.users);
    }
  }
}

/** From each global of `after` that has one to its counterpart in `before`. */
export function matchGlobals(before: Module, after: Module): Map<Inst, Inst> {
  const number = numbering();
  const olds = referenceGraph(before, number);
  const news = referenceGraph(after, number);
  new Matcher(olds, news).run();
  return new Map(news.flatMap(({ global, partner }) => (partner ? [[global, partner.global] as const] : [])));
}
