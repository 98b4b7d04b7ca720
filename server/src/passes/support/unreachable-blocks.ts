/** Removes the blocks of a function that control never reaches. */
import { depthFirst, terminatorOf } from '../../analysis/control-flow';
import { Builder } from '../../ir/builder';
import { forEachWithin, type Inst } from '../../ir/inst';
import type { Module } from '../../ir/module';
import { Op } from '../../ir/opcodes';
import { blocksOf } from '../../ir/value';

/** A block that is still named as a merge, break or continue stays, with only `unreachable` in it. */
export function removeUnreachableBlocks(module: Module, code: Inst): void {
  if (code.children.length < 2) return;
  const blocks = blocksOf(code);
  if (!blocks[0] || blocks.length === 1) return;
  const { order } = depthFirst(blocks[0]);
  if (order.size === blocks.length) return;

  const named = new Set([...order.keys()].flatMap((block) => terminatorOf(block)?.operands ?? []));
  const gone: Inst[] = [];
  for (const block of blocks) {
    if (order.has(block) || (named.has(block) && block.children[0]?.op === Op.unreachable)) continue;
    gone.push(named.has(block) ? emptied(module, block) : block);
  }
  for (const each of gone) each.remove();
  for (const each of gone) forEachWithin(each, dropDecorationsThatMention);
  code.sweep();
}

/** Moves the instructions of `block` to a new block, which it returns. */
function emptied(module: Module, block: Inst): Inst {
  const holder = module.create(Op.block, 'block');
  holder.setChildren(block.children);
  block.setChildren([]);
  new Builder(module, block, block.origin).effect(Op.unreachable);
  return holder;
}

function dropDecorationsThatMention(inst: Inst): void {
  for (const { user } of inst.uses) {
    if (user.parent?.decorations.includes(user)) user.parent.dropDecorations((decoration) => decoration === user);
  }
}
