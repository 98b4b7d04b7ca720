/**
 * Pairs the globals of two snapshots, whose numbered names mean nothing to each other. Linkage names go
 * first, then structure, then name hints. Each pair leads to more, through what both refer to.
 */
import { append, groupBy, memo } from '../base/collections';
import { forEachMention, forEachWithin, type Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { opcodeName } from '../ir/opcodes';
import { Printer } from '../ir/text/printer';
import { innermostResult, linkageOf, nameHintOf } from '../ir/value';

interface Node {
  readonly global: Inst;
  /** Its text, with locals numbered in order and globals left out, as a number. */
  readonly shape: number;
  readonly refs: Node[];
  readonly users: Node[];
  /** Its shape, refined by those of its neighbours. */
  colour: number;
  partner: Node | undefined;
}

/** Enough to tell real globals apart. Propagation settles what lies further away. */
const ROUNDS = 6;

export type Numbering = (text: string) => number;

export function numbering(): Numbering {
  const numbers = new Map<string, number>();
  return (text) => memo(numbers, text, () => numbers.size);
}

function graphOf(module: Module, number: Numbering): Node[] {
  const owners = new Map<Inst, Inst>();
  const localNames = new Map<Inst, string>();
  for (const global of module.globals) {
    let count = 0;
    forEachWithin(global, (inst) => {
      owners.set(inst, global);
      if (inst !== global && inst.name !== undefined) localNames.set(inst, `%${count++}`);
    });
  }
  const printer = new Printer((inst) => localNames.get(inst) ?? '%');
  const nodes = new Map(
    module.globals.map((global): [Inst, Node] => {
      const shape = number(printer.linesOf(global).join('\n'));
      return [global, { global, shape, colour: shape, refs: [], users: [], partner: undefined }];
    }),
  );
  for (const node of nodes.values()) {
    forEachWithin(node.global, (inst) =>
      forEachMention(inst, (leaf) => {
        const used = nodes.get(owners.get(leaf) ?? leaf);
        if (!used || (used === node && leaf !== node.global)) return;
        node.refs.push(used);
        used.users.push(node);
      }),
    );
  }
  return [...nodes.values()];
}

function refine(nodes: readonly Node[], number: Numbering): void {
  for (let round = 0; round < ROUNDS; round++) {
    const uses = new Map<Node, number[]>();
    for (const node of nodes) node.refs.forEach((used, at) => append(uses, used, node.colour * 4096 + (at % 4096)));
    const colours = nodes.map((node) =>
      number(`${node.colour} ${node.refs.map(({ colour }) => colour).join()} ${uses.get(node)?.sort().join()}`),
    );
    nodes.forEach((node, at) => (node.colour = colours[at] ?? 0));
  }
}

type Key = (node: Node) => string | number | undefined;

const linkage: Key = ({ global }) =>
  linkageOf(innermostResult(global)) &&
  `${opcodeName(innermostResult(global).op)} ${linkageOf(innermostResult(global))}`;

/** What is written by hand has no hint, and goes by its `%name`. */
const hint: Key = ({ global }) => {
  const name = nameHintOf(innermostResult(global)) ?? (/^%\D/.test(global.name ?? '') ? global.name : undefined);
  return name && `${opcodeName(global.op)} ${name}`;
};

/** From each global of `after` to its counterpart in `before`. */
export function matchGlobals(before: Module, after: Module): Map<Inst, Inst> {
  const number = numbering();
  const olds = graphOf(before, number);
  const news = graphOf(after, number);
  refine(olds, number);
  refine(news, number);
  const oldNodes = new Set(olds);
  const identity = (node: Node): string =>
    node.partner ? String((oldNodes.has(node) ? node : node.partner).global.id) : `?${node.shape}`;
  /** The same text, once the pairs so far have the same names. */
  const content: Key = (node) => `${node.shape} ${node.refs.map(identity).join()}`;
  const pending: Node[] = [];

  function pair(old: Node | undefined, now: Node | undefined): void {
    if (!old || !now || old.partner || now.partner) return;
    [old.partner, now.partner] = [now, old];
    pending.push(old);
  }

  /** With `mode` unique, only where each side has one candidate. Otherwise in order. */
  function pairBy(key: Key, mode: 'unique' | 'all', from = olds, to = news, afterEach?: () => void): void {
    const groupsOf = (nodes: Node[]): Map<ReturnType<Key>, Node[]> =>
      groupBy(new Set(nodes.filter(({ partner }) => !partner)), key);
    const counterparts = groupsOf(to);
    for (const [value, group] of groupsOf(from)) {
      const candidates = counterparts.get(value)?.reverse() ?? [];
      if (value === undefined || (mode === 'unique' && (group.length > 1 || candidates.length > 1))) continue;
      for (const old of group) {
        while (candidates.at(-1)?.partner) candidates.pop();
        pair(old, candidates.at(-1));
        afterEach?.();
      }
    }
  }

  function propagate(): void {
    for (let old = pending.pop(); old?.partner; old = pending.pop()) {
      const now = old.partner;
      if (old.shape === now.shape)
        old.refs.forEach((used, at) => used.shape === now.refs[at]?.shape && pair(used, now.refs[at]));
      pairBy((node) => `${node.colour} ${content(node)}`, 'unique', old.users, now.users);
    }
  }

  const stage = (key: Key, mode: 'unique' | 'all'): void => {
    pairBy(key, mode, olds, news, mode === 'all' ? propagate : undefined);
    propagate();
  };
  pairBy(linkage, 'unique');
  stage((node) => node.colour, 'unique');
  stage(hint, 'unique');
  stage(content, 'unique');
  // What is left is changed, or has twins. Twins that nothing uses go first, and bring what they use.
  stage((node) => (node.users.length === 0 ? `${node.colour} ${content(node)}` : undefined), 'all');
  stage((node) => `${node.colour} ${content(node)}`, 'all');
  stage(content, 'all');
  stage(linkage, 'all');
  stage(hint, 'all');
  // A changed global with no name is known by who uses it, or else by what it uses.
  for (const old of olds) if (old.partner) pairBy(({ global }) => global.op, 'unique', old.refs, old.partner.refs);
  stage((node) => node.shape, 'unique');
  stage(
    (node) =>
      node.refs.some(({ partner }) => partner)
        ? `${opcodeName(node.global.op)} ${node.refs.map(identity).join()}`
        : undefined,
    'unique',
  );
  return new Map(news.flatMap(({ global, partner }) => (partner ? [[global, partner.global] as const] : [])));
}
