/** Removes unreachable blocks, and whatever neither the roots nor an effect needs. */
import { forEachMention, forEachWithin, type Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { opcodeNamed } from '../ir/opcodes';
import { removeUnreachableBlocks } from '../ir/prune';
import { rootsOf } from './roots';

/** Only an instruction in a block can go by itself. Parameters, fields and entries go with their owner. */
const goesWhenUnused = (inst: Inst): boolean =>
  inst.parent?.form === 'block' && inst.form !== 'param' && opcodeNamed(inst.op)?.pure === true;

export function eliminateDeadCode(module: Module): void {
  const live = new Set(rootsOf(module));
  const keep = (inst: Inst): void => void live.add(inst);
  for (const inst of live) {
    if (inst.form === 'container') removeUnreachableBlocks(module, inst);
    if (inst.parent && inst.parent !== module.root) keep(inst.parent);
    forEachMention(inst, keep);
    inst.decorations.forEach(keep);
    for (const child of inst.children) if (!goesWhenUnused(child)) keep(child);
  }
  forEachWithin(module.root, (parent) => {
    if (parent.children.every((child) => live.has(child))) return;
    for (const child of parent.children) if (!live.has(child)) child.remove();
    parent.sweep();
  });
}
