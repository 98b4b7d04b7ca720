/** Changes the types of a module wholesale. The bodies of generics keep theirs. */
import { forEachLeaf, TYPE_SLOT, type Inst, type Use } from '../inst';
import { builtOn, type Module } from '../module';
import { Op, opSet } from '../opcodes';
import { isConcrete } from './rewrite';

/** Where a named type can stand as an operand. Elsewhere only inline operands are types. */
const HAS_TYPE_OPERANDS = opSet(Op.field, Op.payloadTypes);

export interface Retyping {
  /** The types that change. Those built on them are found from here. */
  seeds(): Iterable<Inst>;
  /** `user` is the first instruction that has the type. */
  change(type: Inst, user: Inst): Inst;
  skips?(user: Inst): boolean;
}

export function retype(module: Module, { seeds, change, skips }: Retyping): void {
  const isTypeUse = (type: Inst, { user, slot }: Use): boolean =>
    (slot === TYPE_SLOT || type.form === 'inline' || HAS_TYPE_OPERANDS.has(user.op)) &&
    isConcrete(module, user) &&
    !skips?.(user);
  // A global that `change` adds may have old types of its own.
  for (let known = -1; known < module.globals.length;) {
    known = module.globals.length;
    for (const type of builtOn(seeds())) {
      const uses = type.uses.filter((use) => isTypeUse(type, use));
      const changed = uses[0] ? change(type, uses[0].user) : type;
      for (const { user, slot } of uses) user.set(slot, changed);
    }
  }
}

/** Whether a value means the same everywhere in the module, because it mentions only globals. */
export function isClosed(value: Inst): boolean {
  let closed = true;
  forEachLeaf(value, (leaf) => (closed &&= leaf.parent?.parent === undefined));
  return closed;
}
