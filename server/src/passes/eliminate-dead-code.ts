/** Removes unreachable blocks, and whatever neither the roots nor an effect needs. */
import { Implementations } from '../analysis/implementations';
import { rootsOf } from '../analysis/roots';
import { forEachMention, type Inst } from '../ir/inst';
import { InstSet } from '../ir/inst-set';
import type { Module } from '../ir/module';
import { Flag, hasFlag } from '../ir/opcodes';
import type { PassContext } from './support/context';
import type { Pass } from './support/pass';
import { removeUnreachableBlocks } from './support/unreachable-blocks';

/** Only a pure instruction in a block can be removed alone. Parameters, fields and entries stay with their parent. */
const isRemovable = (inst: Inst): boolean =>
  inst.parent?.form === 'block' && inst.form !== 'param' && hasFlag(inst.op, Flag.Pure);

export const eliminateDeadCode: Pass<'eliminate-dead-code'> = {
  name: 'eliminate-dead-code',
  preserves: [Implementations],
  run,
};

function run(module: Module, context: PassContext): void {
  if (context.options.onlyDiagnoses) return;
  const live = new InstSet(module);
  const keep = live.add;
  rootsOf(module).forEach(keep);
  /** These are removed unless something live uses them. */
  const candidates = module.globals.slice();
  live.close((inst) => {
    const { form, parent, decorations } = inst;
    if (form === 'container') removeUnreachableBlocks(module, inst);
    if (parent && parent !== module.root) keep(parent);
    forEachMention(inst, keep);
    for (let at = 0; at < decorations.length; at++) keep(decorations[at] as Inst);
    for (let at = 0; at < inst.children.length; at++) {
      const child = inst.children[at] as Inst;
      if (isRemovable(child)) candidates.push(child);
      else keep(child);
    }
  });
  const dead = candidates.filter((inst) => !live.has(inst));
  for (const inst of dead) inst.remove();
  for (const parent of new Set(dead.map(({ parent }) => parent))) parent?.sweep();
}
