/**
 * Works out what is known at compile time, without changing anything: specializations, lookups in
 * known tables, and constants. Equal results are `===`, whichever model the values came from.
 */
import { memo } from '../../base/collections';
import { LIMITS } from '../../base/limits';
import { NONE } from '../../syntax/tree';
import { instanceLabel } from '../describe';
import { is, Op, operandsOf, type Opcode } from '../opcodes';
import { bare, entryFor } from '../types';
import { resultOfGeneric, type Interner, type Value } from '../value';
import { canonicalText, convertArguments, foldConstant, isFoldable } from './constants';
import { InstanceView, Substitution } from './instance-view';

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
  private readonly resolvedArguments = new Map<Value, Value>();
  private depth = 0;
  private specializations = 0;

  /** Drops attributes and rates. What cannot be worked out, within the limits, is returned as it is. */
  resolve(value: Value): Value {
    return value.form === 'container' ? value : (this.resolved.get(value) ?? this.resolveAnew(value, false));
  }

  /** For a generic's argument, whose attributes count: `G<Float>` and `G<no_diff Float>` are two instances. */
  resolveArgument(value: Value): Value {
    return value.form === 'container' ? value : (this.resolvedArguments.get(value) ?? this.resolveAnew(value, true));
  }

  /** `operands` must be resolved: those of a `specialize` as arguments. */
  intern(op: Opcode, operands: readonly Value[] = NONE): Value {
    const value = this.internExactly(op, operands);
    return op === Op.specialize || op === Op.lookupWitness ? this.resolve(value) : value;
  }

  /** An integer has one spelling here: `-1 : UInt8` and `0xff : UInt8` are `255 : UInt8`. */
  literal(written: string, type?: Value): Value {
    const text = canonicalText(written, type);
    const key = `:${type && this.idOf(type)} ${text}`;
    return memo(this.interned, key, () => new InlineValue(Op.Literal, NONE, text, type));
  }

  private internExactly(op: Opcode, operands: readonly Value[]): Value {
    const key = `${op} ${operands.map((operand) => this.idOf(operand)).join()}`;
    return memo(this.interned, key, () => {
      const value = new InlineValue(op, operands, undefined, undefined);
      // A generic that mentions its own specialization finds this.
      this.interned.set(key, value);
      return this.reduce(value) ?? value;
    });
  }

  private resolveAnew(value: Value, keepsAttributes: boolean): Value {
    if (this.depth >= 2 * LIMITS.nesting) return value;
    const cache = keepsAttributes ? this.resolvedArguments : this.resolved;
    // A value that is defined by itself finds this, and so stays unknown.
    cache.set(value, value);
    this.depth++;
    const result = keepsAttributes ? this.evaluate(value, true) : this.withoutAttributes(bare(value));
    this.depth--;
    cache.set(value, result);
    return result;
  }

  /** A generic or a table may give a type with attributes. */
  private withoutAttributes(value: Value): Value {
    const result = this.evaluate(value, false);
    return result.form === 'inline' ? this.resolve(result) : result;
  }

  private evaluate(value: Value, keepsAttributes: boolean): Value {
    const { op, literal } = value;
    const type = (): Value | undefined => value.type && this.resolve(value.type);
    const areArguments = keepsAttributes || op === Op.specialize;
    const operands = (): Value[] =>
      value.operands.map((operand) => (areArguments ? this.resolveArgument(operand) : this.resolve(operand)));
    if (literal !== undefined) return this.literal(literal, type());
    if (value.form === 'inline' || op === Op.specialize) return this.internExactly(op, operands());
    if (op === Op.lookupWitness || op === Op.globalConstant)
      return this.reduce(new InlineValue(op, operands(), undefined, undefined)) ?? value;
    return (isFoldable(op) && foldConstant<Value>(this, op, type(), operands())) || value;
  }

  /** The operands of `value` must be resolved. */
  private reduce(value: Value): Value | undefined {
    if (is(value, Op.globalConstant)) return operandsOf(value).value;
    if (is(value, Op.specialize)) {
      const { generic, arguments: args } = operandsOf(value);
      return generic?.op === Op.generic ? this.specialize(generic, args) : undefined;
    }
    if (!is(value, Op.lookupWitness)) return undefined;
    const { table, key } = operandsOf(value);
    const entry = table?.op === Op.witness_table ? entryFor(table, key) : undefined;
    return entry && this.resolveArgument(entry);
  }

  private specialize(generic: Value, args: readonly Value[]): Value | undefined {
    const result = resultOfGeneric<Value>(generic);
    if (!result || ++this.specializations > LIMITS.specializations) return undefined;
    const view = new Substitution(generic, convertArguments<Value>(this, generic, args)).apply(result);
    if (view instanceof InstanceView && !args.includes(view) && view.instance?.label === undefined)
      view.instance = { generic, args, label: instanceLabel(generic, args) };
    return this.resolveArgument(view);
  }

  private idOf(value: Value): number {
    return memo(this.ids, value, () => this.ids.size);
  }
}
