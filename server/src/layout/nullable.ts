import { memo } from '../base/collections';
import type { Evaluator } from '../ir/evaluate/evaluator';
import { match, Op, opSet } from '../ir/opcodes';
import type { Value } from '../ir/value';

const NULLABLE = opSet(Op.Ptr, Op.NativePtr, Op.ComPtr, Op.NativeString, Op.class, Op.interface);

/** Whether `Optional(type)` needs no flag, since a null pointer or the "none" table can stand for nothing. */
export const isNullable = (type: Value): boolean => NULLABLE.has(type.op);

/** `type` with each `Optional` that needs no flag replaced by its value, as lower-optional-type leaves it. */
export function withoutNullableOptionals(type: Value, evaluator: Evaluator, done = new Map<Value, Value>()): Value {
  if (type.form !== 'inline') return type;
  return memo(done, type, () => {
    const value = match(type, Op.Optional)?.value;
    if (value && isNullable(evaluator.resolve(value))) return withoutNullableOptionals(value, evaluator, done);
    const operands = type.operands.map((operand) => withoutNullableOptionals(operand, evaluator, done));
    return operands.every((operand, at) => operand === type.operands[at]) ? type : evaluator.intern(type.op, operands);
  });
}
