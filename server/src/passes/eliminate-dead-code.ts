/** Removes unreachable blocks, and whatever neither the roots nor an effect needs. */
import { forEachMention, type Inst } from '../ir/inst';
import { InstSet } from '../ir/inst-set';
import type { Module } from '../ir/module';
import { opcodeNamed } from '../ir/opcodes';
import { removeUnreachableBlocks } from '../ir/prune';
import { rootsOf } from './roots';

/** Only an instruction in a block can go by itself. Parameters, fields and entries go with their owner. */
const goesWhenUnused = (inst: Inst): boolean =>
  inst.parent?.form === 'block' && inst.form !== 'param' && opcodeNamed(inst.op)?.pure === true;

export function eliminateDeadCode(module: Module): void {
  const live = new InstSet(module);
  const keep = live.add;
  rootsOf(module).forEach(keep);
  /** Those whose children may go. */
  const parents = [module.root];
  for (const inst of live) {
    if (inst.form === 'container') removeUnreachableBlocks(module, inst);
    if (inst.form === 'block') parents.push(inst);
    if (inst.parent && inst.parent !== module.root) keep(inst.parent);
    forEachMention(inst, keep);
    inst.decorations.forEach(keep);
    for (const child of inst.children) if (!goesWhenUnused(child)) keep(child);
  }
  for (const parent of parents) {
    const dead = parent.children.filter((child) => !live.has(child));
    for (const inst of dead) inst.remove();
    if (dead.length > 0) parent.sweep();
  }
}
