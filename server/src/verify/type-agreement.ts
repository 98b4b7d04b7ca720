/** When two types plainly disagree. A type that is not known yet agrees with any. */
import type { Inst } from '../ir/inst';
import { is, Op, operandsOf, opSet, slotOf } from '../ir/opcodes';
import { bare, fieldsOf, isPointer, pointeeOf, SCALAR_TYPES } from '../ir/types';
import { nameHintOf } from '../ir/value';

const DATA_TYPES = opSet(
  ...SCALAR_TYPES.keys(),
  Op.Void,
  Op.Vec,
  Op.Mat,
  Op.Array,
  Op.Enum,
  Op.Result,
  Op.Optional,
  Op.tuple_type,
  Op.AnyValueType,
  Op.struct,
  Op.interface,
);

/** A type of plain values, as opposed to a pointer, a resource, or a type that specialization has yet to settle. */
export const isDataType = (type: Inst): boolean => DATA_TYPES.has(type.op);

export const isKnownType = (type: Inst): boolean => isDataType(type) || isPointer(type);

export const isVoid = (type: Inst | undefined): boolean => bare(type)?.op === Op.Void;

/** Neither an array's stride nor a matrix's layout changes which values it has. */
const FIRST_IGNORED_OPERAND = new Map<number, number>([
  [Op.Array, slotOf(Op.Array, 'stride')],
  [Op.Mat, slotOf(Op.Mat, 'layout')],
]);

export function disagree(wanted: Inst | undefined, given: Inst | undefined): boolean {
  if (wanted === given) return false;
  const a = withoutEnum(wanted);
  const b = withoutEnum(given);
  if (!a || !b || a === b) return false;
  if (a.literal !== undefined && b.literal !== undefined) return a.literal !== b.literal;
  if (!isKnownType(a) || !isKnownType(b) || hasVoidMember(a) || hasVoidMember(b)) return false;
  if (isPointer(a) && isPointer(b)) return disagree(pointeeOf(a), pointeeOf(b));
  if (a.op !== b.op || a.form !== 'inline') return true;
  const compared = a.operands.slice(0, FIRST_IGNORED_OPERAND.get(a.op));
  return compared.some((operand, at) => disagree(operand, b.operands[at]));
}

/** slangc uses an enum and its tag in each other's place. */
function withoutEnum(type: Inst | undefined): Inst | undefined {
  const plain = bare(type);
  return is(plain, Op.Enum) ? bare(operandsOf(plain).tag) : plain;
}

/**
 * slangc is loose about a tuple with a `Void` member, and stays so as the tuple becomes a struct and as that
 * struct loses the field.
 */
function hasVoidMember(type: Inst): boolean {
  if (is(type, Op.tuple_type)) return operandsOf(type).elements.some(isVoid);
  if (type.op !== Op.struct || nameHintOf(type) !== 'Tuple') return false;
  const fields = fieldsOf(type);
  return fields.length < 2 || fields.some((field) => isVoid(operandsOf(field).type));
}
