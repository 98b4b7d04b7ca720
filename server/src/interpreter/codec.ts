/** Values to bytes and back: little-endian, over natural layout. */
import { describe } from '../ir/describe';
import { Op } from '../ir/opcodes';
import { isRunTimeType, isTableType } from '../ir/types';
import type { Value } from '../ir/value';
import { HANDLE_SIZE, matrixOffset, WORD, type Layout, type LayoutOf, type MatrixOrder } from '../layout/layout';
import { partsOf } from '../layout/parts';
import { bytes as bytesText } from '../base/text';
import { memo } from '../base/collections';
import { aggregate, expect, stop, VOID, type Datum, type Opaque, type Scalar } from './datum';
import { convert, fromBits, UINT } from './scalars';
import type { Tables } from './tables';
import { isOpaqueType, type Types } from './types';

export class Codec {
  /** Pointers and buffers that have been turned into bytes. An address is an index here, plus 1. */
  private readonly addressed: Datum[] = [];
  private readonly holdsRunTimeType = new Map<Value, boolean>();

  constructor(
    private readonly types: Types,
    private readonly tables: Tables,
  ) {}

  layoutOf(type: Value | undefined): Layout {
    const layout = this.tables.layouts.of(type);
    return layout.kind === 'unknown' ? stop(`the size of ${describe(type)} is unknown: ${layout.reason}`) : layout;
  }

  /** `declared` is needed only for a pointer or a buffer, which does not know its own type. */
  encode(datum: Datum, order: MatrixOrder, declared?: Value): Uint8Array {
    if (datum.kind === 'opaque') {
      const { content, size } = datum;
      const held = content instanceof Uint8Array ? content : this.encode(content, 'stored');
      if (size === undefined) return held;
      const resized = this.allocate(size);
      resized.set(held.subarray(0, size));
      return resized;
    }
    const own =
      datum.kind === 'scalar' ? this.types.evaluator.intern(datum.type.op) : 'type' in datum ? datum.type : declared;
    const layout = this.layoutOf(
      datum.kind === 'void' ? this.types.evaluator.intern(Op.Void) : (own ?? this.types.evaluator.intern(Op.Ptr)),
    );
    const bytes = this.allocate(layout.size);
    this.write(bytes, 0, datum, layout, order);
    return bytes;
  }

  /** Past the end of `bytes` everything is zero. */
  decode(bytes: Uint8Array, type: Value, order: MatrixOrder): Datum {
    if (isRunTimeType(type)) return { kind: 'opaque', content: bytes };
    const layout = this.layoutOf(type);
    this.types.spend(layout.elements);
    return this.read(bytes, 0, layout, order);
  }

  /** What an any-value holds, as `type`. A type that is still open takes whatever was packed. */
  unpack(opaque: Opaque, type: Value): Datum {
    const { content } = opaque;
    if (content instanceof Uint8Array) return this.decode(this.encode(opaque, 'stored'), type, 'stored');
    const isOpen = memo(this.holdsRunTimeType, type, () =>
      partsOf(type, this.types.evaluator).some((part) => isRunTimeType(part.type)),
    );
    if (isOpen || ('type' in content && content.type === type)) return content;
    return this.decode(this.encode(opaque, 'stored'), type, 'stored');
  }

  /** Gives a value the type that an instruction declares, where the IR is loose about it. */
  conform(datum: Datum, type: Value): Datum {
    return datum.kind === 'opaque' && !isOpaqueType(type) ? this.unpack(datum, type) : datum;
  }

  addressOf(datum: Datum): bigint {
    return datum.kind === 'absent' ? 0n : BigInt(this.addressed.indexOf(datum) + 1 || this.addressed.push(datum));
  }

  atAddress(address: bigint): Datum {
    return this.addressed[Number(address) - 1] ?? { kind: 'absent', why: `nothing lies at address ${address}` };
  }

  private allocate(size: number): Uint8Array {
    this.types.spend(size / WORD);
    return new Uint8Array(size);
  }

  write(bytes: Uint8Array, offset: number, datum: Datum, layout: Layout, order: MatrixOrder): void {
    const writeBits = (bits: bigint, size: number): void => {
      for (let at = 0; at < size; at++) bytes[offset + at] = Number((bits >> BigInt(8 * at)) & 0xffn);
    };
    if (layout.kind === 'anyValue' || datum.kind === 'opaque') {
      const held = this.encode(datum, 'stored');
      if (held.subarray(layout.size).some(Boolean))
        stop(`a value of ${bytesText(held.length)} does not fit in ${bytesText(layout.size)}`);
      return bytes.set(held.subarray(0, layout.size), offset);
    }
    switch (layout.kind) {
      case 'empty':
        return;
      case 'scalar':
        return writeBits(asType(expect(datum, 'scalar'), layout).bits, layout.size);
      case 'pointer':
      case 'resource':
        return writeBits(this.addressOf(datum), HANDLE_SIZE);
      case 'handle':
        return writeBits(datum.kind === 'table' ? BigInt(this.tables.idOf(datum)) : 0n, HANDLE_SIZE);
      case 'sequence':
        return expect(datum, 'aggregate').elements.forEach((element, at) =>
          this.write(bytes, offset + at * layout.stride, element, layout.element, order),
        );
      case 'matrix':
        return expect(datum, 'aggregate').elements.forEach((row, r) =>
          expect(row, 'aggregate').elements.forEach((element, c) =>
            this.write(bytes, offset + matrixOffset(layout, r, c, order), element, layout.element, order),
          ),
        );
      case 'record': {
        const members = recordMembers(datum);
        return layout.fields.forEach(
          (field, at) => members[at] && this.write(bytes, offset + field.offset, members[at], field.layout, order),
        );
      }
    }
  }

  read(bytes: Uint8Array, offset: number, layout: Layout, order: MatrixOrder): Datum {
    const { type } = layout;
    const readBits = (size: number): bigint => {
      let bits = 0n;
      for (let at = size - 1; at >= 0; at--) bits = (bits << 8n) | BigInt(bytes[offset + at] ?? 0);
      return bits;
    };
    switch (layout.kind) {
      case 'empty':
        return VOID;
      case 'scalar':
        return fromBits(layout.scalar, readBits(layout.size));
      case 'pointer':
      case 'resource':
        return this.atAddress(readBits(HANDLE_SIZE));
      case 'handle':
        return isTableType(type) && type.operands[0]
          ? this.tables.withId(type.operands[0], Number(readBits(WORD)))
          : this.types.zero(type);
      case 'anyValue':
        return { kind: 'opaque', content: bytes.slice(offset, offset + layout.size), size: layout.size };
      case 'sequence':
        return this.types.build(type, (_, at) => this.read(bytes, offset + at * layout.stride, layout.element, order));
      case 'matrix':
        return this.types.build(type, (row, r) =>
          this.types.build(row, (_, c) =>
            this.read(bytes, offset + matrixOffset(layout, r, c, order), layout.element, order),
          ),
        );
      case 'record':
        return this.record(
          layout,
          layout.fields.map((field) => this.read(bytes, offset + field.offset, field.layout, order)),
        );
    }
  }

  private record({ type }: LayoutOf<'record'>, members: Datum[]): Datum {
    const [first = VOID, second = VOID, third = VOID] = members;
    if (type.op === Op.Optional)
      return { kind: 'optional', type, value: expect(second, 'scalar').bits ? first : undefined };
    if (type.op === Op.interface) return { kind: 'interface', type, table: expect(second, 'table'), value: third };
    if (type.op !== Op.Result) return aggregate(type, members);
    const isError = expect(first, 'scalar').bits !== 0n;
    return { kind: 'result', type, isError, value: this.conform(second, type.operands[Number(isError)] ?? type) };
  }
}

/** A dump may put `0 : Int` where an enum or another integer belongs. */
const asType = (scalar: Scalar, { scalar: wanted }: LayoutOf<'scalar'>): Scalar =>
  scalar.type.kind === 'float' || wanted.kind === 'float' ? scalar : convert(scalar, wanted);

/** In the order of the layout's fields. What is missing stays zero. */
function recordMembers(datum: Datum): readonly (Datum | undefined)[] {
  const flag = (holds: boolean): Datum => fromBits(UINT, BigInt(holds));
  if (datum.kind === 'optional') return [datum.value, flag(datum.value !== undefined)];
  if (datum.kind === 'result') return [flag(datum.isError), datum.value];
  if (datum.kind === 'interface') return [undefined, datum.table, datum.value];
  return expect(datum, 'aggregate').elements;
}
