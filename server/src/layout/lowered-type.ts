/** What lower-generics makes of a type. Hover shows the same answers that the pass uses. */
import { memo } from '../base/collections';
import { match, Op } from '../ir/opcodes';
import { isComInterface, isKind, isLoweredInterface, isRunTimeType } from '../ir/types';
import type { Interner, Value } from '../ir/value';
import type { Capacity, Unknown } from './layout';
import type { Layouts } from './layouts';
import { partsOf, unpackableKind } from './parts';

type Typed<V> = Value & { readonly operands: readonly V[] };

export class TypeLowering<V extends Typed<V>> {
  private readonly lowered = new Map<V, V>();

  constructor(
    private readonly layouts: Layouts,
    private readonly interner: Interner<V>,
  ) {}

  /** Lowers a type and the types that it is built from. What has no lowering stays. */
  lower(type: V): V {
    return memo(this.lowered, type, () => this.compute(type));
  }

  private compute(type: V): V {
    const whole = this.lowerWhole(type);
    if (whole || type.form !== 'inline' || keepsItsOperands(type)) return whole ?? type;
    const operands = (type.operands as readonly V[]).map((operand) => this.lower(operand));
    return operands.every((operand, at) => operand === type.operands[at])
      ? type
      : this.interner.intern(type.op, operands);
  }

  anyValue(capacity: Capacity | Unknown): V | undefined {
    if (capacity.kind === 'unknown') return undefined;
    return this.interner.intern(Op.AnyValueType, [
      this.interner.literal(String(capacity.bytes), this.interner.intern(Op.Int)),
    ]);
  }

  private lowerWhole(type: V): V | undefined {
    if (isKind(type)) return this.interner.intern(Op.rtti_handle_type);
    if (type.op === Op.interface) return this.interfaceValue(type, undefined);
    const bound = match<Value, 'BoundInterface'>(type, Op.BoundInterface);
    if (bound?.interface) return this.interfaceValue(bound.interface as V, bound.concreteType as V | undefined);
    const owner = match<Value, 'this_type'>(type, Op.this_type)?.interface;
    if (owner && isComInterface(owner)) return owner as V;
    if (!isKnownAtRunTime(type)) return undefined;
    return this.anyValue(this.layouts.capacities.of(this.layouts.evaluator.resolve(type)));
  }

  private interfaceValue(iface: V, bound: V | undefined): V | undefined {
    const capacity = this.layouts.capacities.ofInterface(iface);
    const payload = isLoweredInterface(iface) ? this.anyValue(capacity) : undefined;
    if (!payload || capacity.kind === 'unknown') return undefined;
    const header = [this.interner.intern(Op.rtti_handle_type), this.interner.intern(Op.witness_table_id_t, [iface])];
    const outOfLine = bound && !this.fits(bound, capacity) ? [this.interner.intern(Op.PseudoPtr, [bound])] : [];
    return this.interner.intern(Op.tuple_type, [...header, ...outOfLine, payload]);
  }

  private fits(type: V, capacity: Capacity): boolean {
    const { evaluator, target } = this.layouts;
    const layout = this.layouts.of(type);
    if (layout.kind === 'unknown' || layout.size > capacity.bytes) return false;
    return !partsOf(type, evaluator).some((part) => unpackableKind(part.type, target));
  }
}

/** A generic parameter, `This`, an associated type, or the type of an interface value. */
function isKnownAtRunTime(type: Value): boolean {
  if (type.form === 'inline') return isRunTimeType(type);
  return isKind(type.type) && (isRunTimeType(type) || type.op === Op.param);
}

/** These types name an interface without holding a value of it, so their operands are not lowered. */
const keepsItsOperands = ({ op }: Value): boolean =>
  op === Op.witness_table_t ||
  op === Op.witness_table_id_t ||
  op === Op.this_type ||
  op === Op.associated_type ||
  op === Op.specialize;
