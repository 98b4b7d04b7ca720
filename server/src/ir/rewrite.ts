/** The traversal and rewiring that passes share. The bodies of generics are left alone. */
import { Builder } from './builder';
import type { Inst } from './inst';
import type { Module } from './module';

/**
 * Emits what replaces `inst`, and returns the value that its uses should have. Returning nothing
 * keeps `inst`, after whatever was emitted.
 */
export type Rule = (inst: Inst, builder: Builder) => Inst | undefined | void;

export type Rules = Readonly<Record<string, Rule>>;

/** Visits every instruction outside generics, each before what it contains. */
export function forEachInst(root: Inst, visit: (inst: Inst) => void): void {
  for (const child of root.children) {
    if (child.removed || child.op === 'generic') continue;
    visit(child);
    if (child.children.length > 0) forEachInst(child, visit);
  }
}

export function findAll(root: Inst, ...ops: string[]): Inst[] {
  const found: Inst[] = [];
  forEachInst(root, (inst) => ops.includes(inst.op) && found.push(inst));
  return found;
}

/** Applies each rule to every instruction with its opcode. What the rules emit is not visited. */
export function rewrite(module: Module, rules: Rules, root = module.root): void {
  const byOp = new Map(Object.entries(rules));
  const parents = new Set<Inst>();
  const firstNewId = module.size;
  forEachInst(root, (inst) => byOp.has(inst.op) && parents.add(inst.parent ?? root));
  for (const parent of parents) {
    rewriteChildren(module, parent, (inst, builder) =>
      inst.id < firstNewId ? byOp.get(inst.op)?.(inst, builder) : undefined,
    );
  }
}

export function rewriteChildren(module: Module, parent: Inst, rule: Rule): void {
  const { children } = parent;
  // A rule may look at the module as it was, so the new list grows apart from the old one.
  const staging = module.create(parent.op, 'block');
  staging.parent = parent;
  const builder = new Builder(module, staging, undefined);
  const count = children.length;
  for (const inst of children.slice()) {
    if (inst.removed) continue;
    builder.origin = inst.origin;
    const firstNewId = module.size;
    const replacement = rule(inst, builder);
    if (replacement) replace(module, inst, replacement, firstNewId);
    else staging.append(inst);
  }
  parent.children = [...staging.children, ...parent.children.slice(count)];
}

/** A new instruction takes over the name of the one it replaces, so that readers find it again. */
function replace(module: Module, inst: Inst, replacement: Inst, firstNewId: number): void {
  const { name, decorations } = inst;
  if (replacement.id >= firstNewId && replacement.form === 'plain' && replacement.name !== undefined && name) {
    replacement.name = name;
    replacement.generated = inst.generated;
    inst.decorations = [];
    for (const decoration of decorations) replacement.decorate(decoration);
  }
  module.replaceUses(inst, replacement);
  inst.remove();
}
