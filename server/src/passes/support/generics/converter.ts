/** Converts a value between two types that differ only in what is erased: `{Circle, Bool}` and `{any-value, Bool}`. */
import { memo } from '../../../base/collections';
import { typeOf, type Builder } from '../../../ir/builder';
import type { Inst } from '../../../ir/inst';
import type { Module } from '../../../ir/module';
import { is, match, Op, operandsOf } from '../../../ir/opcodes';
import { rewrite } from '../../../ir/transform/rewrite';
import { bare, fieldsOf, heldTypes, tupleElements } from '../../../ir/types';
import { decorationOf, numberOf } from '../../../ir/value';
import type { Layouts } from '../../../layout/layouts';
import type { PassContext } from '../context';
import { anyValuesIn, repackingsIn } from '../expansion';
import { emitIsPresent, emitNull } from '../null-values';
import { emitConditional } from '../repack';
import { readField } from '../struct-replacer';

/** The types that a struct, tuple, array or `Conditional` is made of. */
export function memberTypesOf(type: Inst): readonly Inst[] {
  if (type.op === Op.tuple_type) return tupleElements(type);
  if (is(type, Op.Array, Op.Conditional)) return heldTypes(type);
  return fieldsOf(type).map((field) => operandsOf(field).type);
}

const lengthOf = (array: Inst): number | undefined => numberOf(match(array, Op.Array)?.count);

/** Two instances of one generic struct share their keys, as do lowered Optionals and Results. */
function haveOneShape(a: Inst, b: Inst): boolean {
  if (a.op !== b.op) return false;
  if (a.op === Op.Array) return lengthOf(a) === lengthOf(b);
  if (is(a, Op.tuple_type, Op.Conditional)) return memberTypesOf(a).length === memberTypesOf(b).length;
  if (a.op !== Op.struct) return false;
  const keys = fieldsOf(a).map((field) => operandsOf(field).key);
  const fields = fieldsOf(b);
  return keys.length === fields.length && fields.every((field, at) => operandsOf(field).key === keys[at]);
}

export class Converter {
  private readonly verdicts = new Map<Inst, Map<Inst, boolean>>();
  /** The conversions of aggregates, each a `reinterpret` for now, with how many elements it will take apart. */
  private readonly aggregates = new Map<Inst, number>();

  constructor(
    private readonly module: Module,
    private readonly context: PassContext,
    /** Erasing changes no size, so those from before it will do. */
    private readonly layouts: Layouts,
  ) {}

  /** Whether a value of one type must be converted to be used as the other. */
  differ(written: Inst | undefined, wanted: Inst | undefined): boolean {
    if (written === wanted) return false;
    const from = bare(written);
    const to = bare(wanted);
    if (!from || !to || from === to) return false;
    if (from.op === Op.AnyValueType || to.op === Op.AnyValueType) return true;
    if (this.isFlagAdded(from, to) || this.isFlagAdded(to, from)) return true;
    if (!haveOneShape(from, to) || this.layouts.of(from).kind === 'unknown') return false;
    if (from.op === Op.struct) return true;
    const verdicts = memo(this.verdicts, from, () => new Map<Inst, boolean>());
    return memo(verdicts, to, () => {
      const members = memberTypesOf(to);
      return memberTypesOf(from).some((member, at) => this.differ(member, members[at]));
    });
  }

  convert(builder: Builder, value: Inst, to: Inst | undefined): Inst {
    const from = typeOf(this.module, value);
    if (!from || !to || !this.differ(from, to)) return value;
    if (bare(from).op === Op.AnyValueType || bare(to).op === Op.AnyValueType)
      return this.emit(builder, value, from, to);
    const layout = this.layouts.of(to);
    if (layout.kind === 'unknown') return value;
    const conversion = builder.value(Op.reinterpret, bare(to), [value]);
    this.aggregates.set(conversion, layout.elements);
    return conversion;
  }

  /** This waits until all conversions are known, so that a module with too many is refused before any work. */
  expandAggregates(): void {
    const { module, aggregates } = this;
    if (aggregates.size === 0) return;
    const later = repackingsIn(module, this.layouts, (inst) => !aggregates.has(inst));
    this.context.expansion.expect([...aggregates.values(), ...anyValuesIn(module), ...later]);
    rewrite(module, {
      reinterpret: (inst, builder) => {
        const elements = aggregates.get(inst);
        if (elements === undefined || !this.context.expansion.allows(inst, elements)) return undefined;
        const { value } = operandsOf(inst);
        return this.emit(builder, value, value.type, inst.type);
      },
    });
  }

  private emit(builder: Builder, value: Inst, written: Inst | undefined, wanted: Inst | undefined): Inst {
    const from = bare(written);
    const to = bare(wanted);
    if (!from || !to || !this.differ(from, to)) return value;
    if (from.op === Op.AnyValueType)
      return builder.value(to.op === Op.AnyValueType ? Op.reinterpret : Op.unpackAnyValue, to, [value]);
    if (to.op === Op.AnyValueType) return builder.value(Op.packAnyValue, to, [value]);
    if (this.isFlagAdded(from, to)) return this.addFlag(builder, value, from, to);
    if (this.isFlagAdded(to, from)) return this.dropFlag(builder, value, from, to);
    if (from.op === Op.Conditional) {
      const [held] = memberTypesOf(from);
      const read = builder.value(Op.getConditionalValue, held, [value]);
      return emitConditional(builder, to, (wanted) => this.emit(builder, read, held, wanted));
    }
    return from.op === Op.struct
      ? this.emitStruct(builder, value, from, to)
      : this.emitByIndex(builder, value, from, to);
  }

  /** An `Optional` of a pointer or an interface has no flag, but it has one where that type is erased. */
  private isFlagAdded(nullable: Inst, optional: Inst): boolean {
    if (!this.context.optionalStructs.has(optional) || nullable.op === Op.struct) return false;
    return bare(memberTypesOf(optional)[0])?.op === Op.AnyValueType;
  }

  private addFlag(builder: Builder, value: Inst, from: Inst, to: Inst): Inst {
    const [anyValue] = memberTypesOf(to);
    const fields = [this.emit(builder, value, from, anyValue), emitIsPresent(builder, value, from)];
    return builder.value(Op.makeStruct, to, fields);
  }

  private dropFlag(builder: Builder, value: Inst, from: Inst, to: Inst): Inst {
    const [packed, hasValue] = from.children.map((_, at) => readField(builder, from, value, at)) as [Inst, Inst];
    return builder.value(Op.select, to, [hasValue, this.emit(builder, packed, packed.type, to), emitNull(builder, to)]);
  }

  /** For an array or a tuple. */
  private emitByIndex(builder: Builder, value: Inst, from: Inst, to: Inst): Inst {
    const isArray = from.op === Op.Array;
    const sources = memberTypesOf(from);
    const targets = memberTypesOf(to);
    const length = isArray ? (lengthOf(from) ?? 0) : sources.length;
    const elements = Array.from({ length }, (_, at) => {
      const member = isArray ? 0 : at;
      const type = bare(sources[member]);
      const element = builder.value(isArray ? Op.getElement : Op.getTupleElement, type, [
        value,
        this.module.integer(at),
      ]);
      return this.emit(builder, element, type, targets[member]);
    });
    return builder.value(isArray ? Op.makeArray : Op.makeTuple, to, elements);
  }

  private emitStruct(builder: Builder, value: Inst, from: Inst, to: Inst): Inst {
    const fields = fieldsOf(from).map((field) =>
      builder.getField(operandsOf(field).type, value, operandsOf(field).key),
    );
    const targets = memberTypesOf(to);
    const converted =
      this.emitResult(builder, fields, from, to) ??
      fields.map((field, at) => this.emit(builder, field, field.type, targets[at]));
    return builder.value(Op.makeStruct, to, converted);
  }

  /** A lowered Result's payload is converted as both of its types, and the tag picks the one that means something. */
  private emitResult(builder: Builder, [tag, payload]: readonly Inst[], from: Inst, to: Inst): Inst[] | undefined {
    const sources = match(decorationOf(from, Op.payloadTypes), Op.payloadTypes);
    const targets = match(decorationOf(to, Op.payloadTypes), Op.payloadTypes);
    if (!tag || !payload || !sources || !targets) return undefined;
    const anyValue = bare(memberTypesOf(to).at(-1));
    const convertAs = (source: Inst, target: Inst): Inst => {
      if (bare(source).op === Op.Void) return builder.value(Op.defaultConstruct, anyValue);
      const unpacked = builder.value(Op.unpackAnyValue, bare(source), [payload]);
      return builder.value(Op.packAnyValue, anyValue, [this.emit(builder, unpacked, source, target)]);
    };
    const success = convertAs(sources.value, targets.value);
    const error = convertAs(sources.error, targets.error);
    return [tag, builder.value(Op.select, anyValue, [tag, error, success])];
  }
}
