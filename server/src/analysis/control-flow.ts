/** The edges between a function's blocks. A block that is only named as structure is no successor. */
import { infoOf, Op, operandAt, type Opcode } from '../ir/opcodes';
import type { Value } from '../ir/value';

type Block<V> = Value & { readonly children: readonly V[]; readonly operands: readonly V[] };

export function successorsOf<V extends Block<V>>(block: V): V[] {
  const terminator = block.children.at(-1);
  if (!terminator) return [];
  const opcode = infoOf(terminator.op);
  return (terminator.operands as readonly V[]).filter(
    (operand, at) =>
      operand.form === 'block' && operand.parent === block.parent && operandAt(opcode, at)?.sort !== 'structure',
  );
}

/** The values that a terminator passes to its target's parameters, if it is of that kind. */
export function branchArguments<V extends Value>(terminator: { op: Opcode; operands: readonly V[] }): V[] | undefined {
  if (terminator.op === Op.unconditionalBranch) return terminator.operands.slice(1);
  return terminator.op === Op.loop ? terminator.operands.slice(3) : undefined;
}

/** The blocks that can run, in depth-first preorder, each with the index of the one that led to it. */
export function depthFirst<V extends Block<V>>(entry: V): { order: Map<V, number>; parents: number[] } {
  const order = new Map<V, number>();
  const parents: number[] = [];
  const pending = [entry];
  const ledFrom = [0];
  for (let block = pending.pop(); block; block = pending.pop()) {
    const parent = ledFrom.pop() ?? 0;
    if (order.has(block)) continue;
    parents.push(parent);
    order.set(block, order.size);
    for (const successor of successorsOf(block).reverse()) {
      pending.push(successor);
      ledFrom.push(order.size - 1);
    }
  }
  return { order, parents };
}
