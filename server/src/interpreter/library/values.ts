/**
 * The values that library functions work on. Target text and SPIR-V compute values of types that the
 * module never names, so here a vector is a plain list of scalars, and a matrix is a list of rows.
 */
import { is, Op, operandsOf } from '../../ir/opcodes';
import { bare, scalarOf, type ScalarType } from '../../ir/types';
import { numberOf, type Value } from '../../ir/value';
import { expect, stop, VOID, type Datum, type Scalar } from '../datum';
import type { LibraryCall } from '../library-call';
import { cast } from '../numeric';
import { toInteger } from '../scalars';
import { isExact } from '../uncertainty';

export type Numeric = Scalar | Numeric[];
export type Argument = Datum | Argument[];
export type Arguments = readonly (Argument | undefined)[];

/** The type of its result follows from those of its arguments. */
export type LibraryFunction = (call: LibraryCall, args: readonly Argument[]) => Argument;
export type Functions = Readonly<Record<string, LibraryFunction>>;

/** A scalar or vector type. A scalar has no `length`. */
export interface Shape {
  readonly element: ScalarType;
  readonly length?: number;
}

export function datumIn(value: Argument | undefined): Datum {
  if (value === undefined) return stop('an argument is missing');
  return Array.isArray(value) ? stop('a vector stands where none can') : value;
}

export function numeric(value: Argument | undefined): Numeric {
  if (Array.isArray(value)) return value.map(numeric);
  const datum = datumIn(value);
  return datum.kind === 'aggregate' ? datum.elements.map(numeric) : expect(datum, 'scalar');
}

export const scalar = (value: Argument | undefined): Scalar => expect(datumIn(numeric(value)), 'scalar');

/** A scalar counts as a vector of one. */
export const vector = (value: Argument | undefined): Scalar[] => [numeric(value)].flat().map(scalar);

export const matrix = (value: Argument | undefined): Scalar[][] => [numeric(value)].flat().map(vector);

/** An index or an offset, which cannot be left in doubt. */
export function smallInteger(value: Argument | undefined): number {
  const integer = scalar(value);
  return isExact(integer) ? Number(toInteger(integer)) : stop('an index or an offset is inexact');
}

export function flatten(value: Argument | undefined): Scalar[] {
  const plain = numeric(value);
  return Array.isArray(plain) ? plain.flatMap(flatten) : [plain];
}

/** 0 for a scalar, 1 for a vector and 2 for a matrix. */
export const rankOf = (value: Numeric | undefined): number => (Array.isArray(value) ? 1 + rankOf(value[0]) : 0);

export const elementAt = <T>(elements: readonly T[], index: number): T =>
  elements[index] ?? stop(`a value of ${elements.length} elements has no element ${index}`);

export const elementTypeOf = (value: Argument | undefined): ScalarType => elementAt(flatten(value), 0).type;

/** Applies `operation` element by element. A scalar operand stands for every element. */
export function each(operands: Arguments, operation: (...scalars: Scalar[]) => Numeric): Numeric {
  const values = operands.map(numeric);
  const lists = values.filter((value) => Array.isArray(value));
  const [first] = lists;
  if (!first) return operation(...values.map(scalar));
  if (lists.some(({ length }) => length !== first.length)) stop('the operands differ in length');
  return first.map((_, at) =>
    each(
      values.map((value) => (Array.isArray(value) ? value[at] : value)),
      operation,
    ),
  );
}

export const unary =
  (operation: (x: Scalar, call: LibraryCall) => Numeric): LibraryFunction =>
  (call, [x]) =>
    each([x], (a) => operation(a, call));

/** The second operand is converted to the type of the first. */
export const binary =
  (operation: (x: Scalar, y: Scalar, call: LibraryCall) => Scalar): LibraryFunction =>
  (call, [x, y]) =>
    each([x, y], (a, b) => operation(a, cast(b, a.type), call));

export const ternary =
  (operation: (x: Scalar, y: Scalar, z: Scalar, call: LibraryCall) => Scalar): LibraryFunction =>
  (call, [x, y, z]) =>
    each([x, y, z], (a, b, c) => operation(a, cast(b, a.type), cast(c, a.type), call));

export function shapeOfType(type: Value | undefined): Shape | undefined {
  const plain = bare(type);
  if (!is(plain, Op.Vec)) {
    const element = scalarOf(plain);
    return element && { element };
  }
  const element = scalarOf(operandsOf(plain).element);
  const length = numberOf(operandsOf(plain).count);
  return element && length !== undefined ? { element, length } : undefined;
}

export function shapeOf(value: Argument | undefined): Shape {
  const plain = numeric(value);
  return { element: elementTypeOf(plain), length: Array.isArray(plain) ? plain.length : undefined };
}

export const withShape = (scalars: Scalar[], { length }: Shape): Numeric =>
  length === undefined ? elementAt(scalars, 0) : scalars;

/** Converts as an assignment in the target's language would. */
export function toDatum(call: LibraryCall, value: Argument, type: Value): Datum {
  if (type.op === Op.Void) return VOID;
  if (!Array.isArray(value) && value.kind !== 'scalar') return value;
  const element = scalarOf(type);
  if (element) return cast(scalar(Array.isArray(value) && value.length === 1 ? value[0] : value), element);
  if (Array.isArray(value) && value.length !== call.types.membersOf(type).length) stop('the result has another length');
  return call.types.build(type, (member, at) =>
    toDatum(call, Array.isArray(value) ? elementAt(value, at) : value, member),
  );
}

/** Stores `value` in an `out` parameter, as the type of what is there. */
export function assign(call: LibraryCall, place: Argument | undefined, value: Argument): Datum {
  const pointer = datumIn(place);
  const old = call.load(pointer);
  let converted = value;
  if (old.kind === 'scalar') converted = cast(scalar(value), old.type);
  else if (old.kind === 'aggregate') converted = toDatum(call, value, old.type);
  call.store(pointer, datumIn(converted));
  return VOID;
}
