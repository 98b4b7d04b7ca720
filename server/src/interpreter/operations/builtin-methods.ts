/**
 * The methods of numbers that generic code calls through a witness table. Each is declared with `[intrinsicOp(n)]`
 * and no body. Every release numbers its opcodes anew, so they go by the requirement that they meet.
 */
import { Op } from '../../ir/opcodes';
import { hasDecoration, nameHintOf, type Value } from '../../ir/value';
import { expect, type Datum } from '../datum';
import { elementwise, type ScalarOperation } from '../elementwise';
import type { LibraryCall } from '../library-call';
import * as numeric from '../numeric';
import { fromBits, INT } from '../scalars';

const convert: ScalarOperation = (type, value) => numeric.cast(value, type);

const METHODS = new Map<string, ScalarOperation>(
  Object.entries({
    add: numeric.add,
    sub: numeric.subtract,
    mul: numeric.multiply,
    div: numeric.divide,
    mod: numeric.remainder,
    neg: numeric.negate,
    shl: numeric.shiftLeft,
    shr: numeric.shiftRight,
    bitAnd: numeric.and,
    bitOr: numeric.or,
    bitXor: numeric.xor,
    bitNot: numeric.complement,
    and: numeric.logicalAnd,
    or: numeric.logicalOr,
    not: numeric.logicalNot,
    equals: (_, a, b) => numeric.equal(a, b),
    lessThan: (_, a, b) => numeric.less(a, b),
    lessThanOrEquals: (_, a, b) => numeric.lessOrEqual(a, b),
    toInt: convert,
    toInt64: convert,
    toUInt: convert,
    toUInt64: convert,
    toFloat: convert,
  } satisfies Record<string, ScalarOperation>),
);

/** `uint.add` is `add`. slangc puts `$__syn_` before the methods that it writes for an enum. */
const requirementOf = (func: Value): string | undefined => nameHintOf(func)?.replace(/^(?:.*\.)?(?:\$__syn_)?/, '');

/** Undefined if the function is no such method. */
export function runBuiltinMethod(call: LibraryCall): Datum | undefined {
  const { func, args, resultType } = call;
  const name = hasDecoration(func, Op.intrinsicOp) ? requirementOf(func) : undefined;
  if (name === 'getCount') return fromBits(INT, BigInt(expect(args[0], 'aggregate').elements.length));
  const method = name === '$init' && args.length === 1 ? convert : METHODS.get(name ?? '');
  return method && elementwise(call, resultType, args, method);
}
