/** C's binary operators on scalars, which both target text and SPIR-V are run with. */
import type { ScalarType } from '../../ir/types';
import type { Scalar } from '../datum';
import {
  add,
  and,
  cast,
  divide,
  equal,
  less,
  lessOrEqual,
  multiply,
  not,
  or,
  remainder,
  shiftLeft,
  shiftRight,
  subtract,
  xor,
} from '../numeric';
import { BOOL } from '../scalars';

export type Operator = (a: Scalar, b: Scalar) => Scalar;

/** Floats come before integers, then wide types before narrow ones, and unsigned before signed. */
function conversionRank({ kind, size }: ScalarType): number {
  if (kind === 'bool') return 0;
  return (kind === 'float' ? 100 : 0) + 2 * size + (kind === 'unsigned' ? 1 : 0);
}

const inCommonType =
  (operation: (type: ScalarType, a: Scalar, b: Scalar) => Scalar): Operator =>
  (a, b) => {
    const type = conversionRank(a.type) >= conversionRank(b.type) ? a.type : b.type;
    return operation(type, cast(a, type), cast(b, type));
  };

export const OPERATORS = {
  '+': inCommonType(add),
  '-': inCommonType(subtract),
  '*': inCommonType(multiply),
  '/': inCommonType(divide),
  '%': inCommonType(remainder),
  '&': inCommonType(and),
  '|': inCommonType(or),
  '^': inCommonType(xor),
  '<<': (a, b) => shiftLeft(a.type, a, b),
  '>>': (a, b) => shiftRight(a.type, a, b),
  '&&': (a, b) => and(BOOL, cast(a, BOOL), cast(b, BOOL)),
  '||': (a, b) => or(BOOL, cast(a, BOOL), cast(b, BOOL)),
  '==': inCommonType((_, a, b) => equal(a, b)),
  '!=': inCommonType((_, a, b) => not(equal(a, b))),
  '<': inCommonType((_, a, b) => less(a, b)),
  '>': inCommonType((_, a, b) => less(b, a)),
  '<=': inCommonType((_, a, b) => lessOrEqual(a, b)),
  '>=': inCommonType((_, a, b) => lessOrEqual(b, a)),
} satisfies Record<string, Operator>;

export type OperatorName = keyof typeof OPERATORS;
