/** Dominance among a function's blocks, by the Semi-NCA algorithm. Blocks go by depth-first number. */
import { depthFirst, successorsOf } from './control-flow';
import type { Inst } from '../ir/inst';

const at = (numbers: ArrayLike<number>, index: number): number => numbers[index] as number;

export class Dominators {
  private readonly order: ReadonlyMap<Inst, number>;
  /** Each block's subtree is the interval from `first` of `sizes` places. */
  private readonly first: number[] = [0];
  private readonly sizes: number[];

  constructor(entry: Inst) {
    const { order, parents } = depthFirst(entry);
    this.order = order;
    const predecessors = parents.map((): number[] => []);
    for (const [block, from] of order) {
      for (const successor of successorsOf(block)) predecessors[order.get(successor) ?? 0]?.push(from);
    }
    const immediate = immediateDominators(parents, predecessors);

    const sizes = (this.sizes = parents.map(() => 1));
    for (let block = sizes.length - 1; block > 0; block--) {
      sizes[at(immediate, block)] = at(sizes, at(immediate, block)) + at(sizes, block);
    }
    const free = [1];
    for (let block = 1; block < sizes.length; block++) {
      const place = (this.first[block] = at(free, at(immediate, block)));
      free[at(immediate, block)] = place + at(sizes, block);
      free[block] = place + 1;
    }
  }

  canRun(block: Inst): boolean {
    return this.order.has(block);
  }

  dominates(dominator: Inst, block: Inst): boolean {
    const outer = this.order.get(dominator);
    const inner = this.order.get(block);
    if (outer === undefined || inner === undefined) return false;
    const distance = at(this.first, inner) - at(this.first, outer);
    return distance >= 0 && distance < at(this.sizes, outer);
  }
}

function immediateDominators(parents: readonly number[], predecessors: readonly number[][]): number[] {
  const semi = parents.map((_, block) => block);
  const lowest = semi.slice();
  const ancestor = parents.slice();

  /** The least semidominator on the path from `block` up to `linkedAbove`, compressing that path. */
  function evaluate(block: number, linkedAbove: number): number {
    const path: number[] = [];
    for (let step = block; at(ancestor, step) > linkedAbove; step = at(ancestor, step)) path.push(step);
    for (const step of path.reverse()) {
      lowest[step] = Math.min(at(lowest, step), at(lowest, at(ancestor, step)));
      ancestor[step] = at(ancestor, at(ancestor, step));
    }
    return at(lowest, block);
  }

  for (let block = parents.length - 1; block > 0; block--) {
    for (const from of predecessors[block] ?? []) {
      semi[block] = Math.min(at(semi, block), from <= block ? from : evaluate(from, block));
    }
    lowest[block] = at(semi, block);
  }
  const immediate = parents.slice();
  for (let block = 1; block < parents.length; block++) {
    while (at(immediate, block) > at(semi, block)) immediate[block] = at(immediate, at(immediate, block));
  }
  return immediate;
}
