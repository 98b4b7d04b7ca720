/** Lifts an operation on scalars to vectors and matrices. */
import { describe } from '../ir/describe';
import { is, Op } from '../ir/opcodes';
import type { ScalarType } from '../ir/types';
import type { Value } from '../ir/value';
import { expect, stop, type Datum, type Scalar } from './datum';
import { isVectorType, scalarTypeOf, type Types } from './types';

/** An operand that is missing repeats the first. */
export type ScalarOperation = (type: ScalarType, a: Scalar, b: Scalar, c: Scalar, d: Scalar) => Scalar;

/** A scalar operand stands for every element. */
export function elementwise(
  context: { readonly types: Types },
  type: Value,
  args: readonly Datum[],
  operation: ScalarOperation,
): Datum {
  const scalar = scalarTypeOf(type);
  if (scalar) {
    const a = onlyScalar(args[0] ?? stop('an operand is missing'));
    return operation(scalar, a, onlyScalar(args[1] ?? a), onlyScalar(args[2] ?? a), onlyScalar(args[3] ?? a));
  }
  // Targets with no integer matrices get arrays of vectors.
  if (!isVectorType(type) && !is(type, Op.Mat, Op.Array)) stop(`${describe(type)} is not a scalar, vector or matrix`);
  return context.types.build(type, (element, at) => {
    const parts = args.map((arg) => (arg.kind === 'aggregate' ? arg.elements[at] : arg));
    const present = parts.map((part) => part ?? stop('the operands differ in length'));
    return elementwise(context, element, present, operation);
  });
}

/** A vector of one element counts as a scalar. */
function onlyScalar(datum: Datum): Scalar {
  if (datum.kind === 'scalar') return datum;
  return expect(datum.kind === 'aggregate' && datum.elements.length === 1 ? datum.elements[0] : datum, 'scalar');
}
