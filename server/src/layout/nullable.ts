import { Op, opSet } from '../ir/opcodes';
import type { Value } from '../ir/value';

const NULLABLE = opSet(Op.Ptr, Op.NativePtr, Op.ComPtr, Op.NativeString, Op.class, Op.interface);

/** Whether `Optional(type)` needs no flag, since a null pointer or the "none" table can stand for nothing. */
export const isNullable = (type: Value): boolean => NULLABLE.has(type.op);
