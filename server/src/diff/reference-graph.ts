/** The globals of a snapshot and the references among them, with keys that do not depend on names or order. */
import { append, memo } from '../base/collections';
import { forEachLeaf, forEachMention, forEachWithin, type Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { Printer } from '../ir/text/printer';

export interface Node {
  readonly global: Inst;
  /** Its text, with locals numbered in order and globals left out, as a number. */
  readonly shape: number;
  readonly refs: Node[];
  readonly users: Node[];
  /** As `shape` and `refs`, but of its type alone. */
  readonly typeShape: number;
  readonly typeRefs: Node[];
  /** Its shape, refined by those of its neighbours. */
  colour: number;
  partner: Node | undefined;
  /** What it shares with its partner alone. */
  pairId: string | undefined;
}

/** Gives equal texts equal numbers. */
export type Numbering = (text: string) => number;

export function numbering(): Numbering {
  const numbers = new Map<string, number>();
  return (text) => memo(numbers, text, () => numbers.size);
}

export function referenceGraph(module: Module, number: Numbering): Node[] {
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
  const nodes = new Map<Inst | undefined, Node>();
  for (const global of module.globals) {
    const shape = number(printer.linesOf(global).join('\n'));
    const typeShape = number(global.type ? printer.term(global.type) : '');
    const links = { refs: [], users: [], typeRefs: [], partner: undefined, pairId: undefined };
    nodes.set(global, { global, shape, typeShape, colour: shape, ...links });
  }

  for (const node of nodes.values()) {
    const addReference = (leaf: Inst): void => {
      const used = nodes.get(owners.get(leaf));
      if (!used || (used === node && leaf !== node.global)) return;
      node.refs.push(used);
      used.users.push(node);
    };
    const { type } = node.global;
    if (type) forEachLeaf(type, (leaf) => node.typeRefs.push(nodes.get(owners.get(leaf)) ?? node));
    forEachWithin(node.global, (inst) => forEachMention(inst, addReference));
  }
  return refineColours([...nodes.values()], number);
}

/** Enough to tell real globals apart. The matcher settles what lies further away. */
const ROUNDS = 6;
const POSITIONS = 4096;

/** Colour refinement: each round mixes in the colours of what a node uses, and of what uses it and where. */
function refineColours(nodes: Node[], number: Numbering): Node[] {
  for (let round = 0; round < ROUNDS; round++) {
    const uses = new Map<Node, number[]>();
    for (const { refs, colour } of nodes) {
      refs.forEach((used, at) => append(uses, used, colour * POSITIONS + (at % POSITIONS)));
    }
    const colours = nodes.map((node) => {
      const ofRefs = node.refs.map(({ colour }) => colour);
      return number(`${node.colour} ${ofRefs.join()} ${uses.get(node)?.sort().join()}`);
    });
    nodes.forEach((node, at) => (node.colour = colours[at] ?? 0));
  }
  return nodes;
}
