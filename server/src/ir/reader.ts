/** Builds the mutable IR of a snapshot. Only folded values are interned: no `let` moves, merges or goes. */
import type { Item, SnapshotTree } from '../syntax/snapshot-tree';
import { focusSpan, isNamed, type Statement, type Term } from '../syntax/tree';
import type { Inst } from './inst';
import { Module } from './module';
import { UNDEFINED } from './value';

export function readModule(tree: SnapshotTree): Module {
  const module = new Module();
  const named = new Map<Statement, Inst>();
  const undefinedNames = new Map<string, Inst>();

  function declare(item: Item, statement: Statement): Inst {
    const inst = module.create(statement.op || 'Unrecognized', statement.form, item.locate(focusSpan(statement)));
    inst.name = statement.name ?? (statement.form === 'plain' ? undefined : '_');
    inst.hasBraces = statement.hasBraces;
    inst.generated = false;
    if (isNamed(statement)) named.set(statement, inst);
    if (statement.decorations.length > 0) {
      inst.decorations = statement.decorations.map((decoration) => declare(item, decoration));
      for (const decoration of inst.decorations) decoration.parent = inst;
    }
    if (statement.children.length > 0) inst.children = statement.children.map((child) => declare(item, child));
    return inst;
  }

  function link(item: Item, statement: Statement, inst: Inst): void {
    inst.rate = statement.rate && read(item, statement.rate);
    inst.type = statement.type && read(item, statement.type);
    if (statement.operands.length > 0) inst.operands = statement.operands.map((term) => read(item, term));
    const { decorations, children } = statement;
    for (let at = 0; at < decorations.length; at++)
      link(item, decorations[at] as Statement, inst.decorations[at] as Inst);
    for (let at = 0; at < children.length; at++) link(item, children[at] as Statement, inst.children[at] as Inst);
  }

  function read(item: Item, term: Term): Inst {
    if (term.kind === 'literal') return module.literal(term.text, term.type && read(item, term.type));
    if (term.kind === 'application') {
      if (term.operands.length === 0) return module.fold(term.op);
      return module.fold(
        term.op,
        term.operands.map((operand) => read(item, operand)),
      );
    }
    const definition = term.local ?? tree.resolve(item, term)?.statement;
    return (definition && named.get(definition)) ?? undefinedName(term.name);
  }

  function undefinedName(name: string): Inst {
    let inst = undefinedNames.get(name);
    if (!inst) {
      inst = Object.assign(module.create(UNDEFINED, 'plain'), { name, generated: false });
      undefinedNames.set(name, inst);
    }
    return inst;
  }

  const globals = tree.items.map((item) => declare(item, item.root));
  tree.items.forEach((item, at) => link(item, item.root, globals[at] as Inst));
  module.root.children = globals;
  return module;
}
