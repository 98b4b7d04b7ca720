/** The edges between a function's blocks. A block that is named only as a merge, break or continue is no successor. */
import { memo } from '../base/collections';
import type { Inst } from '../ir/inst';
import { infoOf, Op, operandAt, slotOf, type Opcode } from '../ir/opcodes';
import type { Value } from '../ir/value';

type Block<V> = Value & { readonly children: readonly V[]; readonly operands: readonly V[] };

export interface DepthFirstTree<V> {
  /** The reachable blocks, each with its number in preorder. */
  readonly order: ReadonlyMap<V, number>;
  /** By a block's number, that of its parent in the tree. */
  readonly parents: readonly number[];
}

/** The reachable blocks of each function. */
export class ControlFlow {
  private readonly trees = new Map<Inst, DepthFirstTree<Inst>>();

  /** `code` is a function, or anything else whose children are blocks. */
  of(code: Inst): DepthFirstTree<Inst> {
    return memo(this.trees, code, () => depthFirst(code.children.find(({ form }) => form === 'block')));
  }
}

export const isTerminator = ({ op }: Pick<Value, 'op'>): boolean => infoOf(op)?.kind === 'terminator';

/** The first, since a slip may have put more after it. Failing that, the last instruction, which may be an unknown one. */
export const terminatorOf = <V extends Value>({ children }: { readonly children: readonly V[] }): V | undefined =>
  children.find(isTerminator) ?? children.at(-1);

export function successorsOf<V extends Block<V>>(block: V): V[] {
  const terminator = terminatorOf<V>(block);
  if (!terminator) return [];
  const opcode = infoOf(terminator.op);
  return (terminator.operands as readonly V[]).filter(
    (operand, at) =>
      operand.form === 'block' && operand.parent === block.parent && operandAt(opcode, at)?.sort !== 'structure',
  );
}

const FIRST_ARGUMENT = new Map<Opcode, number>([
  [Op.unconditionalBranch, slotOf(Op.unconditionalBranch, 'arguments')],
  [Op.loop, slotOf(Op.loop, 'arguments')],
]);

/** The values that a terminator passes to its target's parameters, if it is of that kind. */
export function branchArguments<V extends Value>(terminator: { op: Opcode; operands: readonly V[] }): V[] | undefined {
  const first = FIRST_ARGUMENT.get(terminator.op);
  return first === undefined ? undefined : terminator.operands.slice(first);
}

export function depthFirst<V extends Block<V>>(entry: V | undefined): DepthFirstTree<V> {
  const order = new Map<V, number>();
  const parents: number[] = [];
  const pending = entry ? [entry] : [];
  const pendingParents = [0];
  for (let block = pending.pop(); block; block = pending.pop()) {
    const parent = pendingParents.pop() ?? 0;
    if (order.has(block)) continue;
    parents.push(parent);
    order.set(block, order.size);
    for (const successor of successorsOf(block).reverse()) {
      pending.push(successor);
      pendingParents.push(order.size - 1);
    }
  }
  return { order, parents };
}
