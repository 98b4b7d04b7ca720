/** What lower-generics makes of a type. Hover shows the same answers that the pass uses. */
import { memo } from '../collections';
import { isComInterface, isKind, isLoweredInterface, isRunTimeType } from '../ir/types';
import type { Folder, Value } from '../ir/value';
import type { Room, Unknown } from './layout';
import type { Layouts } from './natural';
import { partsOf, unpackableKind } from './parts';

type Typed<V> = Value & { readonly operands: readonly V[] };

export class TypeLowering<V extends Typed<V>> {
  private readonly lowered = new Map<V, V>();

  constructor(
    private readonly layouts: Layouts,
    private readonly folder: Folder<V>,
  ) {}

  /** Lowers a type and the types that it is built from. What has no lowering stays. */
  lower(type: V): V {
    return memo(this.lowered, type, () => this.compute(type));
  }

  private compute(type: V): V {
    const whole = this.lowerWhole(type);
    if (whole || type.form !== 'folded' || keepsItsOperands(type)) return whole ?? type;
    const operands = (type.operands as readonly V[]).map((operand) => this.lower(operand));
    return operands.every((operand, at) => operand === type.operands[at]) ? type : this.folder.fold(type.op, operands);
  }

  anyValue(room: Room | Unknown): V | undefined {
    if (room.kind === 'unknown') return undefined;
    return this.folder.fold('AnyValueType', [this.folder.literal(String(room.bytes), this.folder.fold('Int'))]);
  }

  private lowerWhole(type: V): V | undefined {
    const [first, second] = type.operands as readonly V[];
    if (isKind(type)) return this.folder.fold('rtti_handle_type');
    if (type.op === 'interface') return this.interfaceValue(type, undefined);
    if (type.op === 'BoundInterface' && first) return this.interfaceValue(first, second);
    if (type.op === 'this_type' && first && isComInterface(first)) return first;
    const standsForAType =
      type.form === 'folded' ? isRunTimeType(type) : isKind(type.type) && (isRunTimeType(type) || type.op === 'param');
    return standsForAType ? this.anyValue(this.layouts.rooms.of(this.layouts.evaluator.resolve(type))) : undefined;
  }

  private interfaceValue(iface: V, bound: V | undefined): V | undefined {
    const room = this.layouts.rooms.ofInterface(iface);
    const payload = isLoweredInterface(iface) ? this.anyValue(room) : undefined;
    if (!payload || room.kind === 'unknown') return undefined;
    const header = [this.folder.fold('rtti_handle_type'), this.folder.fold('witness_table_id_t', [iface])];
    const outOfLine = bound && !this.fits(bound, room) ? [this.folder.fold('PseudoPtr', [bound])] : [];
    return this.folder.fold('tuple_type', [...header, ...outOfLine, payload]);
  }

  private fits(type: V, room: Room): boolean {
    const { evaluator, target } = this.layouts;
    const layout = this.layouts.of(type);
    if (layout.kind === 'unknown' || layout.size > room.bytes) return false;
    return !partsOf(type, evaluator).some((part) => unpackableKind(part.type, target));
  }
}

/** In these an interface is named, and no value of it is held. */
const keepsItsOperands = ({ op }: Value): boolean =>
  op === 'witness_table_t' ||
  op === 'witness_table_id_t' ||
  op === 'this_type' ||
  op === 'associated_type' ||
  op === 'specialize';
