/** The traversal and rewiring that passes share. The bodies of generics are left alone. */
import { Builder } from '../builder';
import { Inst } from '../inst';
import type { Module } from '../module';
import { Op, opTable, type Opcode, type Handlers } from '../opcodes';

/**
 * Emits what replaces `inst`, and returns the value that its uses should have. Returning nothing
 * keeps `inst`, after whatever was emitted.
 */
export type Rule = (inst: Inst, builder: Builder) => Inst | undefined | void;

export type Rules = Handlers<Inst, [builder: Builder], ReturnType<Rule>>;

/** Whether `inst` stands in the module, in no generic. */
export function isConcrete(module: Module, inst: Inst): boolean {
  let outer: Inst | undefined = inst;
  while (outer && outer !== module.root && outer.op !== Op.generic) outer = outer.parent;
  return outer === module.root;
}

export const findAll = (module: Module, ...ops: Opcode[]): Inst[] =>
  module.withOpcode(...ops).filter((inst) => isConcrete(module, inst));

/** Applies each rule to every instruction with its opcode. What the rules emit is not visited. */
export function rewrite(module: Module, rules: Rules): void {
  const byOp = opTable(rules);
  const firstNewId = module.size;
  const rule: Rule = (inst, builder) => (inst.id < firstNewId ? byOp.get(inst.op)?.(inst, builder) : undefined);
  const parents = new Set<Inst>();
  for (const { parent } of module.withOpcode(...byOp.keys())) if (parent) parents.add(parent);
  for (const parent of [...parents].sort((a, b) => a.id - b.id)) {
    if (isConcrete(module, parent)) rewriteChildren(module, parent, rule);
  }
}

export function rewriteChildren(module: Module, parent: Inst, rule: Rule): void {
  // A rule may look at the module as it was, so the new list grows apart from the old one.
  const staging = new Inst(-1, Op.block, 'block');
  staging.parent = parent;
  const builder = new Builder(module, staging, undefined);
  const { children } = parent;
  const count = children.length;
  let rewritten: Inst[] | undefined;
  let taken = 0;
  for (let at = 0; at < count; at++) {
    const inst = children[at] as Inst;
    builder.origin = inst.origin;
    const firstNewId = module.size;
    const replacement = inst.removed ? undefined : rule(inst, builder);
    if (replacement) replace(module, inst, replacement, firstNewId);
    if (inst.removed || taken < staging.children.length) rewritten ??= children.slice(0, at);
    while (taken < staging.children.length) rewritten?.push(staging.children[taken++] as Inst);
    if (!inst.removed) rewritten?.push(inst);
  }
  // Rules may have added globals meanwhile.
  if (rewritten) parent.adoptChildren(rewritten.concat(parent.children.slice(count)));
}

/** A new instruction takes over the name of the one it replaces, so that readers find it again. */
function replace(module: Module, inst: Inst, replacement: Inst, firstNewId: number): void {
  const { name, decorations } = inst;
  if (replacement.id >= firstNewId && replacement.form === 'plain' && replacement.name !== undefined && name) {
    replacement.name = name;
    replacement.generated = inst.generated;
    inst.setDecorations([]);
    replacement.setDecorations([...replacement.decorations, ...decorations]);
  }
  module.replaceUses(inst, replacement);
  inst.remove();
}
