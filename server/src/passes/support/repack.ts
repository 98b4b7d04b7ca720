/**
 * Emits code that reads one value's bytes as another type: little-endian, over natural layout, with
 * padding and everything past the end read as zero. Bit casts and any-values both come down to this.
 */
import { countUpTo, memo } from '../../base/collections';
import type { Builder } from '../../ir/builder';
import type { Inst } from '../../ir/inst';
import { byOpcode, is, match, Op, operandsOf, type Opcode, type WithOp } from '../../ir/opcodes';
import { bare, elementTypeOf, fieldsOf, isPointer, isResource, scalarOf, unsignedOfSize } from '../../ir/types';
import { matrixOffset, WORD, type Layout, type MatrixOrder } from '../../layout/layout';

/** A type in the IR, with its layout. */
export interface LaidOut {
  readonly type: Inst;
  readonly layout: Layout;
}

/** One member of an aggregate: where it lies, and how to read it. */
interface Member extends LaidOut {
  readonly offset: number;
  read(aggregate: Inst): Inst;
}

interface Scalar extends LaidOut {
  readonly offset: number;
  readonly value: Inst;
  bits?: Inst;
}

const offsetOf = ({ offset }: Scalar): number => offset;

/** Whether only structs, arrays, vectors and matrices lie between `written` and its leaves. It must have a layout. */
export function isPlainData(written: Inst, withResources: boolean, seen = new Map<Inst, boolean>()): boolean {
  const type = bare(written);
  return memo(seen, type, () => {
    if (type.op === Op.struct)
      return fieldsOf(type).every((field) => isPlainData(operandsOf(field).type, withResources, seen));
    if (is(type, Op.Vec, Op.Array, Op.Mat)) return isPlainData(elementTypeOf(type), withResources, seen);
    if (isResource(type)) return withResources;
    return type.op === Op.Void || scalarOf(type) !== undefined || (isPointer(type) && type.op !== Op.PseudoPtr);
  });
}

export function repack(builder: Builder, value: Inst, from: LaidOut, to: LaidOut, order: MatrixOrder): Inst {
  return new Repacker(builder, order, to.layout.size).run(value, from, to);
}

const CONSTRUCTORS = byOpcode<Opcode>({ struct: Op.makeStruct, Vec: Op.makeVector, Mat: Op.makeMatrix });

class Repacker {
  private readonly scalars: Scalar[] = [];

  constructor(
    private readonly builder: Builder,
    private readonly order: MatrixOrder,
    private readonly wantedBytes: number,
  ) {}

  run(value: Inst, from: LaidOut, to: LaidOut): Inst {
    this.takeApart(value, from, 0);
    this.scalars.sort((a, b) => a.offset - b.offset);
    return this.assemble(to, 0);
  }

  private takeApart(value: Inst, laidOut: LaidOut, offset: number): void {
    const { type, layout } = laidOut;
    if (layout.kind === 'scalar' || layout.kind === 'pointer') this.scalars.push({ type, layout, offset, value });
    else if (layout.kind === 'resource') {
      const words = this.wordsOf(layout);
      this.takeApart(this.builder.value(Op.bitCast, words.type, [value]), words, offset);
    }
    for (const member of this.membersOf(laidOut)) {
      const start = offset + member.offset;
      if (start < this.wantedBytes && member.layout.size > 0) this.takeApart(member.read(value), member, start);
    }
  }

  private assemble(laidOut: LaidOut, offset: number): Inst {
    const { type, layout } = laidOut;
    if (layout.kind === 'empty') return this.builder.module.literal('void_constant');
    if (layout.kind === 'scalar' || layout.kind === 'pointer') return this.readScalar(laidOut, offset);
    if (layout.kind === 'resource')
      return this.builder.value(Op.bitCast, type, [this.assemble(this.wordsOf(layout), offset)]);
    const parts = this.membersOf(laidOut).map((member) => this.assemble(member, offset + member.offset));
    const op = CONSTRUCTORS.get(bare(type).op) ?? Op.makeArray;
    return this.builder.value(op, type, parts);
  }

  private membersOf({ type: written, layout }: LaidOut): Member[] {
    const { builder } = this;
    const { module } = builder;
    const type = bare(written);
    const element = elementTypeOf(type);
    const get = (of: Inst, from: Inst, index: number): Inst =>
      builder.value(Op.getElement, of, [from, module.integer(index)]);
    if (layout.kind === 'record') {
      return layout.fields.map(({ offset, layout, declaration }) => {
        const { key, type } = operandsOf(declaration as WithOp<Inst, 'field'>);
        return { type, layout, offset, read: (struct) => builder.getField(type, struct, key) };
      });
    }
    if (layout.kind === 'sequence') {
      return Array.from({ length: layout.count }, (_, at) => ({
        type: element,
        layout: layout.element,
        offset: at * layout.stride,
        read: (sequence) => get(element, sequence, at),
      }));
    }
    if (layout.kind !== 'matrix' || !is(type, Op.Mat)) return [];
    const rows = new Map<number, Inst>();
    const rowType = module.intern(Op.Vec, [element, operandsOf(type).columns]);
    const rowOf = (matrix: Inst, row: number): Inst => memo(rows, row, () => get(rowType, matrix, row));
    return Array.from({ length: layout.rows * layout.columns }, (_, at) => {
      const row = Math.floor(at / layout.columns);
      const column = at % layout.columns;
      return {
        type: element,
        layout: layout.element,
        offset: matrixOffset(layout, row, column, this.order),
        read: (matrix) => get(element, rowOf(matrix, row), column),
      };
    });
  }

  /** A resource is opaque, so it goes through a vector of words. */
  private wordsOf({ size }: Layout): LaidOut {
    const { module } = this.builder;
    const word = module.intern(Op.UInt);
    const count = size / WORD;
    const type = module.intern(Op.Vec, [word, module.integer(count)]);
    const extent = { alignment: WORD, elements: 1, depth: 1 };
    const scalar = { op: Op.UInt, name: 'UInt', kind: 'unsigned', size: WORD } as const;
    const element: Layout = { ...extent, kind: 'scalar', scalar, type: word, size: WORD };
    return { type, layout: { ...extent, kind: 'sequence', element, count, stride: WORD, type, size } };
  }

  private readScalar(wanted: LaidOut, offset: number): Inst {
    const { builder, scalars } = this;
    const { module } = builder;
    const { size } = wanted.layout;
    const unsigned = module.intern(unsignedOfSize(size));
    const shifted = (op: Opcode, value: Inst, bytes: number): Inst =>
      bytes > 0 ? builder.value(op, value.type, [value, module.integer(bytes * 8, Op.UInt)]) : value;

    const first = Math.max(0, countUpTo(scalars, offsetOf, offset) - 1);
    const end = countUpTo(scalars, offsetOf, offset + size - 1);
    let bits: Inst | undefined;
    for (const source of scalars.slice(first, end)) {
      if (source.offset + source.layout.size <= offset) continue;
      if (source.offset === offset && bare(source.type) === bare(wanted.type)) return source.value;
      let piece = shifted(Op.shr, (source.bits ??= this.bitsOf(source)), offset - source.offset);
      if (source.layout.size !== size) piece = builder.value(Op.intCast, unsigned, [piece]);
      piece = shifted(Op.shl, piece, source.offset - offset);
      bits = bits ? builder.value(Op.or, unsigned, [bits, piece]) : piece;
    }
    return this.fromBits(wanted.type, bits ?? module.literal('0', unsigned), unsigned);
  }

  /** A scalar as the unsigned integer of its size. */
  private bitsOf({ value, type: written, layout }: Scalar): Inst {
    const { builder } = this;
    const unsigned = builder.module.intern(unsignedOfSize(layout.size));
    const tagType = match(bare(written), Op.Enum)?.tag;
    const type = bare(tagType ?? written);
    const tag = tagType ? builder.value(Op.CastEnumToInt, type, [value]) : value;
    if (type === unsigned && tag.type) return tag;
    if (isPointer(type)) return builder.value(Op.CastPtrToInt, unsigned, [tag]);
    return builder.value(type.op === Op.Bool ? Op.intCast : Op.bitCast, unsigned, [tag]);
  }

  private fromBits(written: Inst, bits: Inst, unsigned: Inst): Inst {
    const { builder } = this;
    const type = bare(written);
    if (type === unsigned) return bits;
    if (is(type, Op.Enum))
      return builder.value(Op.CastIntToEnum, type, [this.fromBits(operandsOf(type).tag, bits, unsigned)]);
    if (type.op === Op.Bool) return builder.value(Op.cmpNE, type, [bits, builder.module.literal('0', unsigned)]);
    return builder.value(isPointer(type) ? Op.CastIntToPtr : Op.bitCast, type, [bits]);
  }
}
