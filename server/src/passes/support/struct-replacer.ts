/** Replaces each type of one kind, such as `Optional`, by a struct that is declared on first need. */
import { memo } from '../../base/collections';
import { Builder } from '../../ir/builder';
import type { Inst } from '../../ir/inst';
import type { Module } from '../../ir/module';
import { is, operandsOf, type Opcode, type OpName, type WithOp } from '../../ir/opcodes';
import { isClosed, retype } from '../../ir/transform/retype';
import { bare } from '../../ir/types';

/** Declares the struct for `type`, or declines. `user` is the instruction that first needs it. */
export type Declare<Name extends OpName> = (type: WithOp<Inst, Name>, top: Builder, user: Inst) => Inst | undefined;

export class StructReplacer<Name extends OpName> {
  private readonly structs = new Map<Inst, Inst | undefined>();
  private readonly keys = new Map<string, Inst>();

  constructor(
    private readonly module: Module,
    private readonly op: Opcode<Name>,
    private readonly declare: Declare<Name>,
  ) {}

  get isNeeded(): boolean {
    return this.module.withOpcode(this.op).length > 0;
  }

  /** Undefined for any other kind of type, and for one that depends on a local value. */
  structFor(written: Inst | undefined, user: Inst): Inst | undefined {
    if (written?.form !== 'inline' || bare(written).op !== this.op) return undefined;
    return this.structs.get(written) ?? this.declareOnce(written, user);
  }

  /** The structs share their keys, so that a value of one can be read as another of the same kind. */
  key(name: string, top: Builder): Inst {
    return memo(this.keys, name, () => top.key(`%${name}`));
  }

  replaceTypes(): void {
    retype(this.module, {
      seeds: () => this.module.withOpcode(this.op),
      change: (type, user) => this.replaceIn(type, user),
    });
  }

  replaceIn(type: Inst, user: Inst): Inst {
    return this.module.substitute(type, (part) => (part.op === this.op ? this.structFor(part, user) : undefined));
  }

  private declareOnce(written: Inst, user: Inst): Inst | undefined {
    const type = this.withoutAttributes(written);
    return memo(this.structs, type, () => {
      if (!is(type, this.op) || !isClosed(type)) return undefined;
      return this.declare(type, Builder.atTop(this.module, user.origin), user);
    });
  }

  private withoutAttributes(type: Inst): Inst {
    return this.module.substitute(type, (part) =>
      bare(part) === part ? undefined : this.withoutAttributes(bare(part)),
    );
  }
}

/** `struct` was made by a pass, so all its children are fields. */
const fieldAt = (struct: Inst, index: number): WithOp<Inst, 'field'> => struct.children[index] as WithOp<Inst, 'field'>;

export const keyOfField = (struct: Inst, index: number): Inst => operandsOf(fieldAt(struct, index)).key;

export const typeOfField = (struct: Inst, index: number): Inst => operandsOf(fieldAt(struct, index)).type;

export function readField(builder: Builder, struct: Inst, value: Inst, index: number): Inst {
  const { key, type } = operandsOf(fieldAt(struct, index));
  return builder.getField(type, value, key);
}
