/**
 * Emits code that reads one value's bytes as another type: little-endian, over natural layout, with
 * padding and everything past the end read as zero. Bit casts and any-values both come down to this.
 */
import { countUpTo, memo } from '../../base/collections';
import type { Builder } from '../../ir/builder';
import type { Inst } from '../../ir/inst';
import { byOpcode, is, match, Op, operandsOf, type Opcode, type WithOp } from '../../ir/opcodes';
import {
  bare,
  elementTypeOf,
  fieldsOf,
  heldTypes,
  isPointer,
  isResource,
  scalarOf,
  unsignedOfSize,
} from '../../ir/types';
import { matrixOffset, WORD, type Field, type Layout, type LayoutOf, type MatrixOrder } from '../../layout/layout';

/** A type in the IR, with its layout. */
export interface LaidOut {
  readonly type: Inst;
  readonly layout: Layout;
}

interface Scalar extends LaidOut {
  readonly offset: number;
  readonly value: Inst;
  bits: Inst | undefined;
}

const declarationOf = ({ declaration }: Field): { key: Inst; type: Inst } =>
  operandsOf(declaration as WithOp<Inst, 'field'>);

const offsetOf = ({ offset }: Scalar): number => offset;

/** Whether only structs, arrays, vectors, matrices and `Conditional`s lie between `written` and its leaves. It must have a layout. */
export function isPlainData(written: Inst, withResources: boolean, seen = new Map<Inst, boolean>()): boolean {
  const type = bare(written);
  return memo(seen, type, () => {
    if (type.op === Op.struct)
      return fieldsOf(type).every((field) => isPlainData(operandsOf(field).type, withResources, seen));
    if (is(type, Op.Vec, Op.Array, Op.Mat)) return isPlainData(elementTypeOf(type), withResources, seen);
    if (type.op === Op.Conditional) return heldTypes(type).every((held) => isPlainData(held, withResources, seen));
    if (isResource(type)) return withResources;
    return type.op === Op.Void || scalarOf(type) !== undefined || (isPointer(type) && type.op !== Op.PseudoPtr);
  });
}

export function repack(builder: Builder, value: Inst, from: LaidOut, to: LaidOut, order: MatrixOrder): Inst {
  return new Repacker(builder, order, to.layout.size).run(value, from, to);
}

/** `make` is called only if `type` has a value. */
export function emitConditional(builder: Builder, type: Inst, make: (held: Inst) => Inst): Inst {
  const [held] = heldTypes(bare(type));
  return held ? builder.value(Op.makeConditionalValue, type, [make(held)]) : builder.value(Op.defaultConstruct, type);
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
    this.takeApart(value, from.type, from.layout, 0);
    return this.assemble(to.type, to.layout, 0);
  }

  /** Leaves `scalars` in the order of their offsets. */
  private takeApart(value: Inst, type: Inst, layout: Layout, offset: number): void {
    const { builder } = this;
    if (bare(type).op === Op.Conditional) {
      for (const held of heldTypes(bare(type)))
        this.takeApart(builder.value(Op.getConditionalValue, held, [value]), held, layout, offset);
    } else if (layout.kind === 'scalar' || layout.kind === 'pointer') {
      this.scalars.push({ type, layout, offset, value, bits: undefined });
    } else if (layout.kind === 'resource') {
      const words = this.wordsOf(layout);
      this.takeApart(builder.value(Op.bitCast, words.type, [value]), words.type, words.layout, offset);
    } else if (layout.kind === 'record') {
      for (const field of layout.fields) {
        if (!this.isWanted(field.layout, offset + field.offset)) continue;
        const { key, type } = declarationOf(field);
        this.takeApart(builder.getField(type, value, key), type, field.layout, offset + field.offset);
      }
    } else if (layout.kind === 'sequence') {
      const element = elementTypeOf(bare(type));
      for (let at = 0; at < layout.count && this.isWanted(layout.element, offset + at * layout.stride); at++)
        this.takeApart(this.elementAt(element, value, at), element, layout.element, offset + at * layout.stride);
    } else if (layout.kind === 'matrix') this.takeMatrixApart(value, bare(type), layout, offset);
  }

  private takeMatrixApart(matrix: Inst, type: Inst, layout: LayoutOf<'matrix'>, offset: number): void {
    if (!is(type, Op.Mat)) return;
    const { element, columns } = operandsOf(type);
    const rowType = this.builder.module.intern(Op.Vec, [element, columns]);
    const first = this.scalars.length;
    for (let row = 0; row < layout.rows; row++) {
      let vector: Inst | undefined;
      for (let column = 0; column < layout.columns; column++) {
        const start = offset + matrixOffset(layout, row, column, this.order);
        if (!this.isWanted(layout.element, start)) continue;
        vector ??= this.elementAt(rowType, matrix, row);
        this.takeApart(this.elementAt(element, vector, column), element, layout.element, start);
      }
    }
    // It is read row by row, but may be stored by columns.
    for (const scalar of this.scalars.splice(first).sort((a, b) => a.offset - b.offset)) this.scalars.push(scalar);
  }

  private isWanted({ size }: Layout, offset: number): boolean {
    return size > 0 && offset < this.wantedBytes;
  }

  private elementAt(type: Inst, aggregate: Inst, index: number): Inst {
    return this.builder.value(Op.getElement, type, [aggregate, this.builder.module.integer(index)]);
  }

  private assemble(type: Inst, layout: Layout, offset: number): Inst {
    const { builder } = this;
    if (bare(type).op === Op.Conditional)
      return emitConditional(builder, type, (held) => this.assemble(held, layout, offset));
    if (layout.kind === 'empty') return builder.module.literal('void_constant');
    if (layout.kind === 'scalar' || layout.kind === 'pointer') return this.readScalar(type, layout.size, offset);
    if (layout.kind === 'resource') {
      const words = this.wordsOf(layout);
      return builder.value(Op.bitCast, type, [this.assemble(words.type, words.layout, offset)]);
    }
    return builder.value(
      CONSTRUCTORS.get(bare(type).op) ?? Op.makeArray,
      type,
      this.assembleParts(type, layout, offset),
    );
  }

  private assembleParts(type: Inst, layout: Layout, offset: number): Inst[] {
    if (layout.kind === 'record')
      return layout.fields.map((field) =>
        this.assemble(declarationOf(field).type, field.layout, offset + field.offset),
      );
    if (layout.kind !== 'sequence' && layout.kind !== 'matrix') return [];
    const element = elementTypeOf(bare(type));
    const length = layout.kind === 'matrix' ? layout.rows * layout.columns : layout.count;
    const offsetAt = (at: number): number =>
      layout.kind === 'matrix'
        ? matrixOffset(layout, Math.floor(at / layout.columns), at % layout.columns, this.order)
        : at * layout.stride;
    return Array.from({ length }, (_, at) => this.assemble(element, layout.element, offset + offsetAt(at)));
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

  private readScalar(type: Inst, size: number, offset: number): Inst {
    const { builder, scalars } = this;
    const unsigned = builder.module.intern(unsignedOfSize(size));
    const first = Math.max(0, countUpTo(scalars, offsetOf, offset) - 1);
    const end = countUpTo(scalars, offsetOf, offset + size - 1);
    let bits: Inst | undefined;
    for (let at = first; at < end; at++) {
      const source = scalars[at] as Scalar;
      if (source.offset + source.layout.size <= offset) continue;
      if (source.offset === offset && bare(source.type) === bare(type)) return source.value;
      let piece = this.shifted(Op.shr, (source.bits ??= this.bitsOf(source)), offset - source.offset);
      if (source.layout.size !== size) piece = builder.value(Op.intCast, unsigned, [piece]);
      piece = this.shifted(Op.shl, piece, source.offset - offset);
      bits = bits ? builder.value(Op.or, unsigned, [bits, piece]) : piece;
    }
    return this.fromBits(type, bits ?? builder.module.literal('0', unsigned), unsigned);
  }

  private shifted(op: Opcode, value: Inst, bytes: number): Inst {
    const { builder } = this;
    return bytes > 0 ? builder.value(op, value.type, [value, builder.module.integer(bytes * 8, Op.UInt)]) : value;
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
