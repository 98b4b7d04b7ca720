/** The inside of a generic, seen with its parameters replaced by arguments. Nothing is copied. */
import type { Span } from '../../base/diagnostic';
import { Op, type Opcode } from '../opcodes';
import { isInside, paramsOf, type Instance, type Value } from '../value';

export class Substitution {
  private readonly seen = new Map<Value, Value>();

  constructor(
    private readonly generic: Value,
    private readonly args: readonly Value[],
  ) {
    paramsOf(generic.children[0]).forEach((param, at) => this.seen.set(param, args[at] ?? param));
  }

  apply(value: Value): Value {
    let result = this.seen.get(value);
    if (!result) {
      result = this.affects(value) ? this.view(value) : value;
      this.seen.set(value, result);
    }
    return result;
  }

  private view(value: Value): InstanceView {
    const { generic, args } = this;
    const view = new InstanceView(value, this);
    if (value.parent?.parent === generic) view.instance = { generic, args, label: undefined };
    return view;
  }

  /** A key names the same field or requirement in every instance. */
  private affects(value: Value): boolean {
    if (value.form !== 'inline') return value.op !== Op.key && isInside(value, this.generic);
    return value.operands.length > 0 || (value.type !== undefined && this.affects(value.type));
  }
}

export class InstanceView implements Value {
  instance: Instance | undefined = undefined;
  readonly op: Opcode;
  readonly form: Value['form'];
  readonly name: string | undefined;
  readonly literal: string | undefined;
  #operands: readonly Value[] | undefined;
  #children: readonly Value[] | undefined;

  constructor(
    private readonly base: Value,
    private readonly substitution: Substitution,
  ) {
    this.op = base.op;
    this.form = base.form;
    this.name = base.name;
    this.literal = base.literal;
  }

  get type(): Value | undefined {
    return this.base.type && this.substitution.apply(this.base.type);
  }

  get operands(): readonly Value[] {
    return (this.#operands ??= this.applyAll(this.base.operands));
  }

  operand(index: number): Value | undefined {
    return this.operands[index];
  }

  get decorations(): readonly Value[] {
    return this.applyAll(this.base.decorations);
  }

  get children(): readonly Value[] {
    return (this.#children ??= this.applyAll(this.base.children));
  }

  get parent(): Value | undefined {
    return this.base.parent && this.substitution.apply(this.base.parent);
  }

  get origin(): Span | undefined {
    return this.base.origin;
  }

  private applyAll(values: readonly Value[]): Value[] {
    return values.map((value) => this.substitution.apply(value));
  }
}
