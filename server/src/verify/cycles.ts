/** Finds the globals that are defined by themselves, and the structs that hold themselves by value. */
import { describe } from '../ir/describe';
import { forEachMention, type Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { Op } from '../ir/opcodes';
import { bare, fieldsOf, heldTypes } from '../ir/types';
import type { Report } from './verifier';

/** Calls `follow` with each node that `node` leads to, and the instruction that makes the link. */
type Edges = (node: Inst, follow: (next: Inst, link: Inst) => void) => void;

export function checkCycles(module: Module, report: Report): void {
  // An interface may mention itself through its requirements. No other `let` may.
  const isLet = (inst: Inst): boolean =>
    inst.form === 'plain' && inst.parent === module.root && inst.op !== Op.interface;
  findBackEdges(
    module.globals.filter(isLet),
    (inst, follow) => forEachMention(inst, (used) => isLet(used) && follow(used, used)),
    (inst) => report(inst, 'error', 'use-before-definition', `${inst.name} is defined by itself.`),
  );

  const structsIn = (type: Inst): Inst[] =>
    type.op === Op.struct
      ? [type]
      : type.form === 'inline'
        ? heldTypes(type).flatMap((held) => structsIn(bare(held)))
        : [];
  findBackEdges(
    module.globals.filter(({ op }) => op === Op.struct),
    (struct, follow) =>
      fieldsOf(struct).forEach((field) => structsIn(bare(field.operand(1))).forEach((held) => follow(held, field))),
    (field) =>
      report(
        field,
        'error',
        'recursive-type',
        `${describe(field.parent)} contains itself by value, so it has no size.`,
      ),
  );
}

/** A depth-first search with a stack of its own, since a chain may be as long as the file. */
function findBackEdges(nodes: readonly Inst[], edges: Edges, onBackEdge: (link: Inst) => void): void {
  const onPath = new Map<Inst, boolean>();
  const pending = nodes.toReversed();
  for (let node = pending.at(-1); node; node = pending.at(-1)) {
    if (onPath.has(node)) {
      onPath.set(node, false);
      pending.pop();
      continue;
    }
    onPath.set(node, true);
    edges(node, (next, link) => {
      if (onPath.get(next)) onBackEdge(link);
      else if (!onPath.has(next)) pending.push(next);
    });
  }
}
