/** Makes values from types, and counts the work of a run. */
import { memo } from '../base/collections';
import { describe } from '../ir/describe';
import type { Evaluator } from '../ir/evaluate/evaluator';
import { Op, opSet } from '../ir/opcodes';
import { fieldsOf, isKind, isRunTimeType, isTableType, scalarOf, tupleElements } from '../ir/types';
import { numberOf, type Value } from '../ir/value';
import { LIMITS } from '../base/limits';
import { grouped } from '../base/text';
import { aggregate, stop, VOID, type Aggregate, type Datum } from './datum';
import { fromBits } from './scalars';
import type { Tables } from './tables';

const NO_BYTES: Datum = { kind: 'opaque', content: new Uint8Array() };

export const isOpaqueType = (type: Value): boolean =>
  type.op === Op.AnyValueType || type.op === Op.rtti_handle_type || isKind(type) || isRunTimeType(type);

const AGGREGATE_TYPES = opSet(Op.struct, Op.tuple_type, Op.TypePack, Op.Array, Op.Vec, Op.Mat);

export const isAggregateType = ({ op }: Value): boolean => AGGREGATE_TYPES.has(op);

/** Several runs may share one, so that together they stay within the limit. */
export interface Budget {
  spent: number;
}

export class Types {
  private depth = 0;
  private readonly members = new Map<Value, readonly Value[]>();
  private readonly fieldIndices = new Map<Value, Map<Value | undefined, number>>();

  constructor(
    readonly evaluator: Evaluator,
    private readonly tables: Tables,
    private readonly budget: Budget,
  ) {}

  /** An instruction is one step, and so is each element that one makes or copies. */
  spend(steps: number): void {
    if ((this.budget.spent += steps) > LIMITS.interpreterSteps)
      stop(`the run took over ${grouped(LIMITS.interpreterSteps)} steps, which is the limit`);
  }

  membersOf(type: Value): readonly Value[] {
    return memo(this.members, type, () => {
      const { evaluator } = this;
      if (type.op === Op.struct) return fieldsOf(type).map((field) => evaluator.resolve(field.operands[1] as Value));
      if (type.op === Op.tuple_type || type.op === Op.TypePack) return tupleElements(type);
      const [element, length, columns] = type.operands;
      const count = isAggregateType(type) ? numberOf(length) : undefined;
      if (!element || count === undefined || count < 0) return stop(`the elements of ${describe(type)} are not known`);
      this.spend(count);
      return Array<Value>(count).fill(
        type.op === Op.Mat && columns ? evaluator.intern(Op.Vec, [element, columns]) : element,
      );
    });
  }

  fieldIndex(struct: Value, key: Value): number {
    const indices = memo(
      this.fieldIndices,
      struct,
      () => new Map(fieldsOf(struct).map((field, at) => [field.operands[0], at])),
    );
    return indices.get(key) ?? stop(`${describe(struct)} has no field ${describe(key)}`);
  }

  build(type: Value, make: (member: Value, at: number) => Datum): Aggregate {
    const members = this.membersOf(type);
    this.spend(members.length);
    if (++this.depth > LIMITS.nesting) stop(`${describe(type)} contains itself, or nests over ${LIMITS.nesting} deep`);
    const elements = members.map(make);
    this.depth--;
    return aggregate(type, elements);
  }

  zero(type: Value): Datum {
    const scalar = scalarOf(type);
    const [first] = type.operands;
    if (scalar) return fromBits(scalar, 0n);
    if (isAggregateType(type)) return this.build(type, (member) => this.zero(member));
    if (isOpaqueType(type)) return NO_BYTES;
    if (type.op === Op.Void) return VOID;
    if (type.op === Op.Optional) return { kind: 'optional', type, value: undefined };
    if (type.op === Op.Result) return { kind: 'result', type, isError: false, value: NO_BYTES };
    if (type.op === Op.interface)
      return { kind: 'interface', type, table: this.tables.withId(type, 0), value: NO_BYTES };
    if (isTableType(type) && first) return this.tables.withId(first, 0);
    return { kind: 'absent', why: `this ${describe(type)} was never given a value` };
  }

  /** Memory has aggregates of its own, so that a store changes no value that was loaded earlier. */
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
