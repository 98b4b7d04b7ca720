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
    statement.decorations.forEach((decoration, at) => link(item, decoration, inst.decorations[at] as Inst));
    statement.children.forEach((child, at) => link(item, child, inst.children[at] as Inst));
  }

  function read(item: Item, term: Term): Inst {
    if (term.kind === 'literal') return module.literal(term.text, term.type && read(item, term.type));
    if (term.kind === 'application') {
      return module.fold(
        term.op,
        term.operands.map((operand) => read(item, operand)),
      );
    }
    const definition = tree.resolve(item, term);
    return (definition && named.get(definition.statement)) ?? undefinedName(term.name);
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
