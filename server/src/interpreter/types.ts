/** Makes values from types, and counts the work of a run. */
import { memo } from '../base/collections';
import { LIMITS } from '../base/limits';
import { grouped } from '../base/text';
import { describe } from '../ir/describe';
import type { Evaluator } from '../ir/evaluate/evaluator';
import { is, match, Op, operandsOf, opSet, type Opcode } from '../ir/opcodes';
import {
  entriesOf,
  fieldsOf,
  interfaceOfTable,
  isKind,
  isLoweredInterface,
  isPointer,
  isRunTimeType,
  SCALAR_TYPES,
  scalarOf,
  tupleElements,
  type ScalarType,
} from '../ir/types';
import { innermostResult, numberOf, type Value } from '../ir/value';
import { bytesOf } from './bytes';
import { absent, aggregate, NULL_POINTER, stop, VOID, type Aggregate, type Cause, type Datum } from './datum';
import { BOOL, fromBits, fromBoolean, UINT } from './scalars';
import type { Tables } from './tables';
import { unknown } from './uncertainty';

const NO_BYTES: Datum = { kind: 'opaque', content: bytesOf(new Uint8Array()) };

const TUPLES = opSet(Op.tuple_type, Op.TargetTuple, Op.TypePack);
const OTHER_AGGREGATES = opSet(Op.struct, Op.Mat, Op.DiffPair, Op.DiffPairUserCode, Op.TaggedUnionType);

export const isVectorType = (type: Value): boolean => is(type, Op.Vec, Op.MetalPackedVec, Op.CoopVectorType);

export const isAggregateType = (type: Value): boolean =>
  isVectorType(type) || is(type, Op.Array) || TUPLES.has(type.op) || OTHER_AGGREGATES.has(type.op);

export const isOpaqueType = (type: Value): boolean =>
  is(type, Op.AnyValueType, Op.UntaggedUnionType, Op.rtti_handle_type) || isKind(type) || isRunTimeType(type);

/** A tag is an integer, and slangc uses it as one. */
export const scalarTypeOf = (type: Value): ScalarType | undefined =>
  SCALAR_TYPES.get(type.op) ?? (is(type, Op.SetTagType) ? UINT : scalarOf(type));

/** Several runs may share one, so that together they stay within the limit. */
export interface Budget {
  spent: number;
}

export class Types {
  private depth = 0;
  private readonly scalars: Value[] = [];
  private readonly zeros = new Map<Cause | undefined, Map<ScalarType, Datum>>();
  private readonly members = new Map<Value, readonly Value[]>();
  private readonly fieldIndices = new Map<Value, Map<Value | undefined, number>>();

  /** `resolve` works out a type that is written outside any function. */
  constructor(
    readonly evaluator: Evaluator,
    private readonly tables: Tables,
    private readonly budget: Budget,
    readonly resolve: (type: Value | undefined) => Value,
  ) {}

  /** An instruction is one step, and so is each element that one makes or copies. */
  spend(steps: number): void {
    this.budget.spent += steps;
    if (this.budget.spent > LIMITS.interpreterSteps)
      stop(`the run took over ${grouped(LIMITS.interpreterSteps)} steps, which is the limit`);
  }

  scalar(op: Opcode): Value {
    return (this.scalars[op] ??= this.evaluator.intern(op));
  }

  /** Undefined for a value that does not know its own type. */
  typeOf(datum: Datum): Value | undefined {
    if (datum.kind === 'scalar') return this.scalar(datum.type.op);
    if (datum.kind === 'void') return this.evaluator.intern(Op.Void);
    return 'type' in datum ? datum.type : undefined;
  }

  membersOf(type: Value): readonly Value[] {
    return memo(this.members, type, () => this.findMembers(type));
  }

  private findMembers(type: Value): readonly Value[] {
    const { evaluator } = this;
    if (is(type, Op.struct)) return fieldsOf(type).map((field) => this.resolve(match(field, Op.field)?.type));
    if (TUPLES.has(type.op)) return tupleElements(type);
    if (is(type, Op.Array) || is(type, Op.Vec, Op.MetalPackedVec, Op.CoopVectorType))
      return this.repeated(type, operandsOf(type).element, operandsOf(type).count);
    if (is(type, Op.Mat)) {
      const { element, rows, columns } = operandsOf(type);
      return this.repeated(type, element && columns && evaluator.intern(Op.Vec, [element, columns]), rows);
    }
    if (is(type, Op.DiffPair, Op.DiffPairUserCode)) {
      const { primal, witness } = operandsOf(type);
      return [this.resolve(primal), this.resolve((witness && differentialTypeIn(witness)) ?? primal)];
    }
    if (is(type, Op.TaggedUnionType)) {
      const { tables = type, types = type } = operandsOf(type);
      return [evaluator.intern(Op.SetTagType, [tables]), evaluator.intern(Op.UntaggedUnionType, [types])];
    }
    return this.repeated(type, undefined, undefined);
  }

  private repeated(type: Value, element: Value | undefined, length: Value | undefined): Value[] {
    const count = numberOf(length);
    if (!element || count === undefined || count < 0) return stop(`the elements of ${describe(type)} are not known`);
    this.spend(count);
    return Array<Value>(count).fill(element);
  }

  fieldIndex(struct: Value, key: Value): number {
    const indices = memo(
      this.fieldIndices,
      struct,
      () => new Map(fieldsOf(struct).map((field, at) => [match(field, Op.field)?.key, at])),
    );
    return indices.get(key) ?? stop(`${describe(struct)} has no field ${describe(key)}`);
  }

  build(type: Value, make: (member: Value, at: number) => Datum): Aggregate {
    const members = this.membersOf(type);
    this.spend(members.length);
    if (this.depth >= LIMITS.nesting) stop(`${describe(type)} contains itself, or nests over ${LIMITS.nesting} deep`);
    this.depth++;
    try {
      return aggregate(type, members.map(make));
    } finally {
      this.depth--;
    }
  }

  /** With a `cause`, its scalars are zero here but may be anything on real hardware. */
  zero(type: Value, cause?: Cause): Datum {
    const scalar = scalarTypeOf(type);
    if (scalar) return this.zeroScalar(scalar, cause);
    if (isAggregateType(type)) return this.build(type, (member) => this.zero(member, cause));
    if (isOpaqueType(type)) return NO_BYTES;
    if (isPointer(type) || is(type, Op.RawPointerType)) return NULL_POINTER;
    if (is(type, Op.Void)) return VOID;
    if (is(type, Op.Atomic)) return this.zero(this.resolve(operandsOf(type).element), cause);
    if (is(type, Op.Conditional)) {
      const { value, hasValue } = operandsOf(type);
      return numberOf(hasValue) ? this.zero(this.resolve(value), cause) : VOID;
    }
    if (is(type, Op.Optional)) {
      // A default one is empty. But in memory that is all zero, that of an interface has the table with ID 0.
      const held = cause && this.resolve(operandsOf(type).value);
      const value = held && isLoweredInterface(held) ? this.zero(held, cause) : undefined;
      const flag = cause && unknown(fromBoolean(value !== undefined), cause);
      return { kind: 'optional', type, value, stored: held && this.zero(held, cause), flag };
    }
    if (is(type, Op.Result))
      return { kind: 'result', type, isError: false, value: NO_BYTES, flag: this.zeroScalar(BOOL, cause) };
    if (is(type, Op.interface)) return { kind: 'interface', type, table: this.tables.zero(type), value: NO_BYTES };
    const iface = is(type, Op.witness_table_t, Op.witness_table_id_t) ? operandsOf(type).interface : undefined;
    return iface ? this.tables.zero(iface) : absent(`this ${describe(type)} was never given a value`);
  }

  /** One object serves every element of a large value. */
  private zeroScalar(type: ScalarType, cause: Cause | undefined): Datum {
    const byType = memo(this.zeros, cause, () => new Map<ScalarType, Datum>());
    return memo(byType, type, () => (cause ? unknown(fromBits(type, 0n), cause) : fromBits(type, 0n)));
  }

  /** A variable has aggregates of its own, so that a store changes no value that was loaded earlier. */
  copy(datum: Datum, depth = 0): Datum {
    if (datum.kind !== 'aggregate') return datum;
    if (depth > LIMITS.nesting) stop(`a value nests over ${LIMITS.nesting} deep`);
    this.spend(datum.elements.length);
    return aggregate(
      datum.type,
      datum.elements.map((element) => this.copy(element, depth + 1)),
    );
  }
}

/** `Differential` is the only type among the entries of a table for `IDifferentiable`. */
function differentialTypeIn(witness: Value): Value | undefined {
  const values = entriesOf(witness).flatMap((entry) => match(entry, Op.witness_table_entry)?.value ?? []);
  return values.find((value) => {
    const made = innermostResult(match(value, Op.specialize)?.generic ?? value);
    return !interfaceOfTable(made) && (isAggregateType(made) || scalarOf(made) !== undefined);
  });
}
