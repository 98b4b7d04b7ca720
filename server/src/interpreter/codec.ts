/** Values to bytes and back. Layout rules are a parameter: natural ones, unless a buffer has its own. */
import { memo } from '../base/collections';
import { bytes as bytesText } from '../base/text';
import { describe } from '../ir/describe';
import { is, Op, operandsOf } from '../ir/opcodes';
import { isRunTimeType, NONE_TABLE_ID } from '../ir/types';
import type { Value } from '../ir/value';
import { HANDLE_SIZE, matrixOffset, WORD, type Layout, type LayoutOf, type MatrixOrder } from '../layout/layout';
import { partsOf } from '../layout/parts';
import type { LayoutRules } from '../layout/rules';
import { Addresses } from './addresses';
import { bytesOf, copyBytes, isBytes, readScalar, sliceBytes, writeScalar } from './bytes';
import {
  aggregate,
  expect,
  NULL_POINTER,
  stop,
  VOID,
  type Bytes,
  type Datum,
  type Opaque,
  type OptionalValue,
  type ResultValue,
} from './datum';
import { cast } from './numeric';
import { fromBits, fromBoolean, UINT, UINT64 } from './scalars';
import type { Tables } from './tables';
import { isOpaqueType, type Types } from './types';
import { unknown } from './uncertainty';

export class Codec {
  readonly addresses = new Addresses();
  private readonly holdsRunTimeType = new Map<Value, boolean>();

  constructor(
    readonly types: Types,
    private readonly tables: Tables,
  ) {}

  layoutOf(type: Value | undefined, rules?: LayoutRules): Layout {
    const layout = this.tables.layouts.of(type, rules);
    return layout.kind === 'unknown' ? stop(`the size of ${describe(type)} is unknown: ${layout.reason}`) : layout;
  }

  /** `declared` is needed only for a pointer or a buffer, which does not know its own type. */
  encode(datum: Datum, order: MatrixOrder = 'stored', declared?: Value): Bytes {
    if (datum.kind === 'opaque') {
      const { content, size } = datum;
      const held = isBytes(content) ? content : this.encode(content);
      if (size === undefined) return held;
      this.types.spend(size / WORD);
      return sliceBytes(held, 0, size);
    }
    const layout = this.layoutOf(this.types.typeOf(datum) ?? declared ?? this.types.evaluator.intern(Op.Ptr));
    this.types.spend(layout.size / WORD);
    const bytes = bytesOf(new Uint8Array(layout.size));
    this.write(bytes, 0, datum, layout, order);
    return bytes;
  }

  /** Past the end of `bytes` everything is zero. */
  decode(bytes: Bytes, type: Value, order: MatrixOrder = 'stored'): Datum {
    if (isRunTimeType(type)) return { kind: 'opaque', content: bytes };
    const layout = this.layoutOf(type);
    this.types.spend(layout.elements);
    return this.read(bytes, 0, layout, order);
  }

  bitCast(value: Datum, type: Value, declared?: Value): Datum {
    const source = this.encode(value, 'rows', declared);
    const { size } = this.layoutOf(type);
    if (source.data.length !== size) stop(`a bit cast from ${bytesText(source.data.length)} to ${bytesText(size)}`);
    return this.decode(source, type, 'rows');
  }

  /** What an any-value holds, as `type`. A type that is still open takes whatever was packed. */
  unpack(opaque: Opaque, type: Value): Datum {
    const { content } = opaque;
    if (isBytes(content)) return this.decode(this.encode(opaque), type);
    const isOpen = memo(this.holdsRunTimeType, type, () =>
      partsOf(type, this.types.evaluator).some((part) => isRunTimeType(part.type)),
    );
    const isWhole = (): boolean => {
      const layout = this.tables.layouts.of(type);
      return layout.kind === 'unknown' || layout.size <= (opaque.size ?? Infinity);
    };
    const isAsPacked = isOpen || (this.types.typeOf(content) === type && isWhole());
    return isAsPacked ? content : this.decode(this.encode(opaque), type);
  }

  /** Unpacks an any-value that stands where the IR declares a concrete type. */
  conform(datum: Datum, type: Value): Datum {
    return datum.kind === 'opaque' && !isOpaqueType(type) ? this.unpack(datum, type) : datum;
  }

  write(bytes: Bytes, offset: number, datum: Datum, layout: Layout, order: MatrixOrder = 'stored'): void {
    if (layout.kind === 'anyValue' || datum.kind === 'opaque') {
      const held = this.encode(datum);
      if (held.data.subarray(layout.size).some(Boolean))
        stop(`a value of ${bytesText(held.data.length)} does not fit in ${bytesText(layout.size)}`);
      return copyBytes(held, 0, bytes, offset, layout.size);
    }
    switch (layout.kind) {
      case 'empty':
        return;
      case 'scalar': {
        // A dump may put `0 : Int` where an enum or another integer belongs.
        const scalar = expect(datum, 'scalar');
        const isFloat = scalar.type.kind === 'float' || layout.scalar.kind === 'float';
        return writeScalar(bytes, offset, isFloat ? scalar : cast(scalar, layout.scalar), layout.size);
      }
      case 'pointer':
      case 'resource':
        return writeScalar(bytes, offset, this.addresses.of(datum), Math.min(layout.size, HANDLE_SIZE));
      case 'nullable': {
        const { value, stored } = expect(datum, 'optional');
        return this.write(bytes, offset, value ?? stored ?? noneOf(layout.value), layout.value, order);
      }
      case 'handle':
        return writeScalar(
          bytes,
          offset,
          fromBits(UINT64, BigInt(datum.kind === 'table' ? this.tables.idOf(datum) : 0)),
        );
      case 'sequence':
        return elementsOf(datum, layout.count).forEach((element, at) =>
          this.write(bytes, offset + at * layout.stride, element, layout.element, order),
        );
      case 'matrix':
        return elementsOf(datum, layout.rows).forEach((row, r) =>
          elementsOf(row, layout.columns).forEach((element, c) =>
            this.write(bytes, offset + matrixOffset(layout, r, c, order), element, layout.element, order),
          ),
        );
      case 'record': {
        const members = recordMembers(datum);
        return layout.fields.forEach((field, at) => {
          const member = members[at];
          if (member) this.write(bytes, offset + field.offset, member, field.layout, order);
          else copyBytes(NO_BYTES, 0, bytes, offset + field.offset, field.layout.size);
        });
      }
    }
  }

  read(bytes: Bytes, offset: number, layout: Layout, order: MatrixOrder = 'stored'): Datum {
    const { type } = layout;
    switch (layout.kind) {
      case 'empty':
        return VOID;
      case 'scalar':
        return readScalar(bytes, offset, layout.scalar, layout.size);
      case 'pointer':
      case 'resource':
        return this.addresses.at(readScalar(bytes, offset, UINT64, Math.min(layout.size, HANDLE_SIZE)));
      case 'nullable': {
        const value = this.read(bytes, offset, layout.value, order);
        const isNone = value.kind === 'interface' ? value.table.id === NONE_TABLE_ID : value === NULL_POINTER;
        return { kind: 'optional', type, value: isNone ? undefined : value, stored: value };
      }
      case 'handle': {
        const iface = is(type, Op.witness_table_t, Op.witness_table_id_t) ? operandsOf(type).interface : undefined;
        return iface ? this.tables.withId(iface, Number(readScalar(bytes, offset, UINT).bits)) : this.types.zero(type);
      }
      case 'anyValue':
        return { kind: 'opaque', content: sliceBytes(bytes, offset, layout.size), size: layout.size };
      case 'sequence':
        return this.types.build(type, (_, at) => this.read(bytes, offset + at * layout.stride, layout.element, order));
      case 'matrix':
        return this.types.build(type, (row, r) =>
          this.types.build(row, (_, c) =>
            this.read(bytes, offset + matrixOffset(layout, r, c, order), layout.element, order),
          ),
        );
      case 'record': {
        const members = layout.fields.map((field) => this.read(bytes, offset + field.offset, field.layout, order));
        const record = this.record(layout, members);
        return record.kind === 'interface' ? { ...record, header: headerAt(bytes, offset) } : record;
      }
    }
  }

  private record({ type }: LayoutOf<'record'>, members: Datum[]): Datum {
    const [first = VOID, second = VOID, third = VOID] = members;
    if (is(type, Op.Optional))
      return {
        kind: 'optional',
        type,
        value: expect(second, 'scalar').bits ? first : undefined,
        stored: first,
        flag: second,
      };
    if (is(type, Op.interface)) return { kind: 'interface', type, table: expect(second, 'table'), value: third };
    if (!is(type, Op.Result)) return aggregate(type, members);
    const isError = expect(first, 'scalar').bits !== 0n;
    const { value, error } = operandsOf(type);
    return {
      kind: 'result',
      type,
      isError,
      value: this.conform(second, (isError ? error : value) ?? type),
      stored: second,
      flag: first,
    };
  }
}

const NO_BYTES = bytesOf(new Uint8Array());

/** The offsets of the two words of RTTI, and of the upper half of the table's handle. */
const UNUSED_IN_HEADER = [0, WORD, HANDLE_SIZE + WORD];

/** A tuple keeps the unused words, and a tagged union does not. */
function headerAt(bytes: Bytes, offset: number): Datum[] | undefined {
  const set = UNUSED_IN_HEADER.filter((at) => readScalar(bytes, offset + at, UINT).bits !== 0n);
  if (set.length === 0) return undefined;
  const header = sliceBytes(bytes, offset, 2 * HANDLE_SIZE);
  for (const at of set) writeScalar(header, at, unknown(readScalar(header, at, UINT), 'header'));
  return [0, HANDLE_SIZE].map((at) => ({ kind: 'opaque', content: sliceBytes(header, at, HANDLE_SIZE) }));
}

function elementsOf(datum: Datum, count: number): readonly Datum[] {
  const { elements, type } = expect(datum, 'aggregate');
  return elements.length === count ? elements : stop(`a ${describe(type)} is stored where ${count} elements belong`);
}

/** Whether an `Optional` has a value, or a `Result` an error. */
export const flagOf = (datum: OptionalValue | ResultValue): Datum =>
  datum.flag ?? fromBoolean(datum.kind === 'result' ? datum.isError : datum.value !== undefined);

/** In the order of the layout's fields. What is missing is zero. */
function recordMembers(datum: Datum): readonly (Datum | undefined)[] {
  if (datum.kind === 'optional') return [datum.value ?? datum.stored, flagOf(datum)];
  if (datum.kind === 'result') return [flagOf(datum), datum.stored ?? datum.value];
  if (datum.kind === 'interface') return [...(datum.header ?? [undefined, datum.table]), datum.value];
  return expect(datum, 'aggregate').elements;
}

/** What stands for an empty `Optional` of a pointer or of an interface value. */
function noneOf({ type }: Layout): Datum {
  if (!is(type, Op.interface)) return NULL_POINTER;
  return { kind: 'interface', type, table: { kind: 'table', table: undefined, id: NONE_TABLE_ID }, value: VOID };
}
