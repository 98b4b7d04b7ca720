/** A set of one module's instructions, indexed by id, with a worklist for computing a closure. */
import type { Inst } from './inst';
import type { Module } from './module';

export class InstSet {
  private readonly unvisited: Inst[] = [];
  private marks: Uint8Array;

  constructor(module: Module) {
    this.marks = new Uint8Array(module.size);
  }

  has(inst: Inst): boolean {
    return this.marks[inst.id] === 1;
  }

  readonly add = (inst: Inst): void => {
    if (this.marks[inst.id] === 1 || inst.id < 0) return;
    if (inst.id >= this.marks.length) {
      const grown = new Uint8Array(2 * inst.id + 1);
      grown.set(this.marks);
      this.marks = grown;
    }
    this.marks[inst.id] = 1;
    this.unvisited.push(inst);
  };

  /** Visits each member once, including those that `visit` adds. Newest first, which is kinder to the cache. */
  close(visit: (member: Inst) => void): void {
    for (let inst = this.unvisited.pop(); inst; inst = this.unvisited.pop()) visit(inst);
  }
}
