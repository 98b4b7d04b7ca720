/** Changes the types of a module wholesale. The bodies of generics keep theirs. */
import { TYPE_SLOT, forEachLeaf, type Inst } from './inst';
import type { Module } from './module';

/** Where a named type can stand as an operand. Elsewhere only folded operands are types. */
const HAS_TYPE_OPERANDS = new Set(['field', 'payloadTypes']);

/** Globals that `change` adds are retyped too. `user` is the first instruction seen to have the type. */
export function retype(
  module: Module,
  change: (type: Inst, user: Inst) => Inst,
  skips: (inst: Inst) => boolean = () => false,
): void {
  const changed = new Map<Inst, Inst>();
  const update = (user: Inst, slot: number, type: Inst): void => {
    let result = changed.get(type);
    if (!result) changed.set(type, (result = change(type, user)));
    if (result !== type) user.set(slot, result);
  };
  const visit = (inst: Inst): void => {
    if (inst.op === 'generic' || skips(inst)) return;
    if (inst.type) update(inst, TYPE_SLOT, inst.type);
    inst.operands.forEach((operand, slot) => {
      const isType = operand.form === 'folded' ? operand.literal === undefined : HAS_TYPE_OPERANDS.has(inst.op);
      if (isType) update(inst, slot, operand);
    });
    inst.decorations.forEach(visit);
    inst.children.forEach(visit);
  };
  for (let at = 0; at < module.globals.length; at++) visit(module.globals[at] as Inst);
}

/** Whether a value means the same everywhere in the module, because it mentions only globals. */
export function isClosed(value: Inst): boolean {
  let closed = true;
  forEachLeaf(value, (leaf) => (closed &&= leaf.parent?.parent === undefined));
  return closed;
}
