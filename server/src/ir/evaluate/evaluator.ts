/**
 * Works out what is known at compile time, without changing anything: specializations, lookups in
 * known tables, and constants. Equal results are `===`, whichever model the values came from.
 */
import { LIMITS } from '../../base/limits';
import { NONE } from '../../syntax/tree';
import { Op, type Opcode } from '../opcodes';
import { foldConstant, isFoldable } from './constants';
import { instanceName } from '../describe';
import { InstanceView, Substitution } from './instance-view';
import { bare, entriesOf, valueForKey } from '../types';
import { resultOfGeneric, type Interner, type Value } from '../value';

class InlineValue implements Value {
  readonly form = 'inline';
  readonly name = undefined;
  readonly decorations = NONE;
  readonly children = NONE;
  readonly parent = undefined;
  readonly origin = undefined;
  readonly instance = undefined;

  constructor(
    readonly op: Opcode,
    readonly operands: readonly Value[],
    readonly literal: string | undefined,
    readonly type: Value | undefined,
  ) {}

  operand(index: number): Value | undefined {
    return this.operands[index];
  }
}

export class Evaluator implements Interner<Value> {
  private readonly ids = new Map<Value, number>();
  private readonly interned = new Map<string, Value>();
  private readonly resolved = new Map<Value, Value>();
  private depth = 0;
  private specializations = 0;

  /** What cannot be worked out, within the limits, is returned as it is. */
  resolve(value: Value): Value {
    if (value.form === 'container') return value;
    let result = this.resolved.get(value);
    if (result) return result;
    if (this.depth >= 2 * LIMITS.nesting) return value;
    // A value that is defined by itself finds this, and so stays unknown.
    this.resolved.set(value, value);
    this.depth++;
    result = this.evaluate(bare(value));
    this.depth--;
    this.resolved.set(value, result);
    return result;
  }

  /** `operands` must be resolved. */
  intern(op: Opcode, operands: readonly Value[] = NONE): Value {
    const key = `${op} ${operands.map((operand) => this.idOf(operand)).join()}`;
    let value = this.interned.get(key);
    if (!value) {
      value = this.remember(key, new InlineValue(op, operands, undefined, undefined));
      value = this.remember(key, this.reduce(op, operands) ?? value);
    }
    return value;
  }

  literal(text: string, type?: Value): Value {
    const key = `:${type && this.idOf(type)} ${text}`;
    return this.interned.get(key) ?? this.remember(key, new InlineValue(Op.Literal, NONE, text, type));
  }

  private evaluate(value: Value): Value {
    const { op, literal } = value;
    const type = (): Value | undefined => value.type && this.resolve(value.type);
    const operands = (): Value[] => value.operands.map((operand) => this.resolve(operand));
    if (literal !== undefined) return this.literal(literal, type());
    if (value.form === 'inline' || op === Op.specialize) return this.intern(op, operands());
    if (op === Op.lookupWitness || op === Op.globalConstant) return this.reduce(op, operands()) ?? value;
    return (isFoldable(op) && foldConstant<Value>(this, op, type(), operands())) || value;
  }

  private reduce(op: Opcode, [subject, ...rest]: readonly Value[]): Value | undefined {
    if (op === Op.globalConstant) return subject;
    if (op === Op.specialize && subject?.op === Op.generic) return this.specialize(subject, rest);
    if (op !== Op.lookupWitness || subject?.op !== Op.witness_table) return undefined;
    const entry = valueForKey(entriesOf(subject), rest[0]);
    return entry && this.resolve(entry);
  }

  private specialize(generic: Value, args: readonly Value[]): Value | undefined {
    const result = resultOfGeneric<Value>(generic);
    if (!result || ++this.specializations > LIMITS.specializations) return undefined;
    const instance = new Substitution(generic, args).apply(result);
    if (instance instanceof InstanceView && !args.includes(instance)) instance.instance ??= instanceName(generic, args);
    return this.resolve(instance);
  }

  private remember(key: string, value: Value): Value {
    this.interned.set(key, value);
    this.resolved.set(value, value);
    return value;
  }

  private idOf(value: Value): number {
    let id = this.ids.get(value);
    if (id === undefined) this.ids.set(value, (id = this.ids.size));
    return id;
  }
}
