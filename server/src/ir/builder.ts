/** Appends new instructions, stamping each with the source span of the one being lowered. */
import type { Span } from '../base/diagnostic';
import type { Form } from '../syntax/tree';
import { UNNAMED, type Inst } from './inst';
import type { Module } from './module';
import { Op, type Opcode } from './opcodes';
import { bare } from './types';

export class Builder {
  constructor(
    readonly module: Module,
    public into: Inst,
    public origin: Span | undefined,
  ) {}

  /** A builder for new globals. */
  static atTop(module: Module, origin: Span | undefined): Builder {
    return new Builder(module, module.root, origin);
  }

  in(parent: Inst): Builder {
    return new Builder(this.module, parent, this.origin);
  }

  /** An instruction with a result. */
  value(op: Opcode, type: Inst | undefined, operands: readonly Inst[] = []): Inst {
    const inst = this.add(op, 'plain', UNNAMED, type);
    inst.setOperands(operands);
    return inst;
  }

  /** An instruction with no result. */
  effect(op: Opcode, operands: readonly Inst[] = []): Inst {
    const inst = this.add(op, 'plain', undefined, undefined);
    inst.setOperands(operands);
    return inst;
  }

  decorate(inst: Inst, op: Opcode, operands: readonly Inst[] = []): void {
    const decoration = this.module.create(op, 'plain', inst.origin);
    decoration.setOperands(operands);
    inst.decorate(decoration);
  }

  container(op: Opcode, name: string, type: Inst | undefined): Inst {
    return this.add(op, 'container', name, type);
  }

  block(name = UNNAMED): Inst {
    return this.add(Op.block, 'block', name, undefined);
  }

  param(type: Inst | undefined, name = UNNAMED): Inst {
    return this.add(Op.param, 'param', name, type);
  }

  key(name: string): Inst {
    const key = this.value(Op.key, undefined);
    key.name = name;
    return key;
  }

  struct(name: string, fields: readonly (readonly [key: Inst, type: Inst])[]): Inst {
    const struct = this.container(Op.struct, name, this.module.intern(Op.Type));
    const body = this.in(struct);
    for (const field of fields) body.effect(Op.field, field);
    return struct;
  }

  /** A function with an entry block, and a builder for that block. */
  func(name: string, result: Inst, params: readonly Parameter[]): { func: Inst; params: Inst[]; body: Builder } {
    const func = this.container(
      Op.func,
      name,
      this.module.intern(Op.Func, [result, ...params.map(({ type }) => type)]),
    );
    const body = this.in(this.in(func).block());
    return { func, params: params.map(({ type, name }) => body.param(type, name)), body };
  }

  /** A call of a `Void` function has no result, so `void_constant` is returned for it. */
  call(type: Inst | undefined, callee: Inst, args: readonly Inst[]): Inst {
    if (type && bare(type).op !== Op.Void) return this.value(Op.call, type, [callee, ...args]);
    this.effect(Op.call, [callee, ...args]);
    return this.module.literal('void_constant');
  }

  getField(type: Inst | undefined, struct: Inst, key: Inst): Inst {
    return this.value(Op.get_field, type, [struct, key]);
  }

  variable(type: Inst): Inst {
    return this.value(Op.var, this.module.intern(Op.Ptr, [type]));
  }

  private add(op: Opcode, form: Form, name: string | undefined, type: Inst | undefined): Inst {
    const inst = this.module.create(op, form, this.origin);
    inst.name = name;
    inst.setType(type);
    return this.into.append(inst);
  }
}

export interface Parameter {
  readonly type: Inst;
  readonly name?: string;
}

/** The type of an operand. `true`, `false` and `void_constant` are written without a type. */
export function typeOf(module: Module, value: Inst): Inst | undefined {
  if (value.type || value.literal === undefined) return value.type;
  if (value.literal === 'true' || value.literal === 'false') return module.intern(Op.Bool);
  return value.literal === 'void_constant' ? module.intern(Op.Void) : undefined;
}
