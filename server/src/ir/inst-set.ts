/** A set of one module's instructions, by id. Like a `Set`, it also iterates over what is added meanwhile. */
import type { Inst } from './inst';
import type { Module } from './module';

export class InstSet implements Iterable<Inst> {
  private readonly members: Inst[] = [];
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
    this.members.push(inst);
  };

  [Symbol.iterator](): Iterator<Inst> {
    return this.members.values();
  }
}
