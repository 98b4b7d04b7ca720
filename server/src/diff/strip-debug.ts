/** Takes out what `slangc -g` adds, so that what is left reads as the dump of a build without it. */
import { forEachMention, forEachWithin, type Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { Flag, hasFlag, is, Op, OPCODES, operandsOf } from '../ir/opcodes';

const DEBUG_OPCODES = OPCODES.map(({ op }) => op).filter((op) => hasFlag(op, Flag.Debug));

export function stripDebugInfo(module: Module): void {
  if (module.withOpcode(...DEBUG_OPCODES).length === 0) return;
  const debug = new Set<Inst>();
  const others: Inst[] = [];
  forEachWithin(module.root, (inst) => {
    // A store to one member of a variable is reported through a pointer into its `DebugVar`.
    const isDebugPointer = is(inst, Op.get_field_addr, Op.getElementPtr) && debug.has(operandsOf(inst).pointer);
    const isPart = inst.parent !== undefined && debug.has(inst.parent);
    if (hasFlag(inst.op, Flag.Debug) || isDebugPointer || isPart) debug.add(inst);
    else others.push(inst);
  });

  // What the program itself uses must stay, or a change of that operand would be hidden.
  for (const inst of others) {
    forEachMention(inst, (leaf) => {
      if (debug.delete(leaf)) others.push(leaf);
    });
  }

  const parents = new Set([...debug].flatMap(({ parent }) => parent ?? []));
  for (const inst of debug) inst.remove();
  for (const parent of parents) {
    parent.dropDecorations((decoration) => debug.has(decoration));
    parent.sweep();
  }
}
