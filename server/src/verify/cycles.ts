/** Finds the globals that are defined by themselves, and the structs that hold themselves by value. */
import { describe } from '../ir/describe';
import { forEachMention, type Inst } from '../ir/inst';
import { Op, operandsOf } from '../ir/opcodes';
import { bare, fieldsOf, heldTypes } from '../ir/types';
import type { Checker } from './checker';

/** Calls `follow` with each node that `node` leads to, and the instruction that makes the link. */
type Edges = (node: Inst, follow: (next: Inst, link: Inst) => void) => void;

export function checkCycles(checker: Checker): void {
  checkDefinitions(checker);
  checkStructs(checker);
}

function checkDefinitions(checker: Checker): void {
  const { root, globals } = checker.module;
  // An interface may mention itself through its requirements. No other `let` may.
  const isLet = (inst: Inst): boolean => inst.form === 'plain' && inst.parent === root && inst.op !== Op.interface;
  const mentions: Edges = (inst, follow) =>
    forEachMention(inst, (used) => {
      if (isLet(used)) follow(used, used);
    });
  findBackEdges(globals.filter(isLet), mentions, (inst) =>
    checker.report(inst, 'error', 'use-before-definition', `${inst.name} is defined by itself.`),
  );
}

function checkStructs(checker: Checker): void {
  const structs = checker.module.globals.filter(({ op }) => op === Op.struct);
  const heldStructs: Edges = (struct, follow) => {
    for (const field of fieldsOf(struct)) {
      for (const held of structsIn(operandsOf(field).type)) follow(held, field);
    }
  };
  findBackEdges(structs, heldStructs, (field) => {
    const message = `${describe(field.parent)} contains itself by value, so it has no size.`;
    checker.report(field, 'error', 'recursive-type', message);
  });
}

function structsIn(written: Inst): Inst[] {
  const type = bare(written);
  if (type.op === Op.struct) return [type];
  return type.form === 'inline' ? heldTypes(type).flatMap(structsIn) : [];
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
