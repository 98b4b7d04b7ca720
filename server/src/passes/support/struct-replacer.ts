/** What the passes that turn a kind of type into structs have in common. */
import { memo } from '../../base/collections';
import { Builder } from '../../ir/builder';
import type { Inst } from '../../ir/inst';
import type { Module } from '../../ir/module';
import { type Opcode } from '../../ir/opcodes';
import { isClosed, retype } from '../../ir/transform/retype';
import { bare } from '../../ir/types';

/** Declares the struct for `type`, or declines. `user` is the instruction that first needs it. */
export type Declare = (type: Inst, top: Builder, user: Inst) => Inst | undefined;

export class StructReplacer {
  private readonly structs = new Map<Inst, Inst | undefined>();
  private readonly keys = new Map<string, Inst>();

  constructor(
    private readonly module: Module,
    private readonly op: Opcode,
    private readonly declare: Declare,
  ) {}

  get isNeeded(): boolean {
    return this.module.withOpcode(this.op).length > 0;
  }

  /** Undefined for any other kind of type, and for one that depends on a local value. */
  structFor(written: Inst | undefined, user: Inst): Inst | undefined {
    if (written?.form !== 'inline' || bare(written).op !== this.op) return undefined;
    const type = this.withoutAttributes(written);
    return memo(this.structs, type, () =>
      isClosed(type) ? this.declare(type, Builder.atTop(this.module, user.origin), user) : undefined,
    );
  }

  /** The structs share their keys, so that one can stand in for another of the same kind. */
  key(name: string, top: Builder): Inst {
    return memo(this.keys, name, () => top.key(`%${name}`));
  }

  replaceTypes(): void {
    retype(this.module, {
      seeds: () => this.module.withOpcode(this.op),
      change: (type, user) =>
        this.module.substitute(type, (part) => (part.op === this.op ? this.structFor(part, user) : undefined)),
    });
  }

  private withoutAttributes(type: Inst): Inst {
    return this.module.substitute(type, (part) =>
      bare(part) === part ? undefined : this.withoutAttributes(bare(part)),
    );
  }
}

export const keyOfField = (struct: Inst, index: number): Inst => (struct.children[index] as Inst).operand(0);

export const typeOfField = (struct: Inst, index: number): Inst => (struct.children[index] as Inst).operand(1);

export const readField = (builder: Builder, struct: Inst, value: Inst, index: number): Inst =>
  builder.getField(typeOfField(struct, index), value, keyOfField(struct, index));
