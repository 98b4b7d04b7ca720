/** Dominance among a function's blocks, by the Semi-NCA algorithm. Blocks go by depth-first number. */
import { memo } from '../base/collections';
import type { Inst } from '../ir/inst';
import type { Value } from '../ir/value';
import type { Analyses } from './analyses';
import { ControlFlow, depthFirst, successorsOf, type DepthFirstTree } from './control-flow';

const at = (numbers: ArrayLike<number>, index: number): number => numbers[index] as number;

/** The dominator tree of each function. */
export class Dominance {
  private readonly trees = new Map<Inst, Dominators>();

  constructor(private readonly analyses: Analyses) {}

  of(code: Inst): Dominators {
    return memo(this.trees, code, () => new Dominators(this.analyses.get(ControlFlow).of(code)));
  }
}

export class Dominators {
  private readonly order: ReadonlyMap<Value, number>;
  /** In a preorder of the dominator tree, a block's subtree starts at `first` and has `sizes` blocks. */
  private readonly first: number[] = [0];
  private readonly sizes: number[];

  constructor(blocks: Value | DepthFirstTree<Value>) {
    const { order, parents } = 'order' in blocks ? blocks : depthFirst(blocks);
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

  canRun(block: Value): boolean {
    return this.order.has(block);
  }

  dominates(dominator: Value, block: Value): boolean {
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
