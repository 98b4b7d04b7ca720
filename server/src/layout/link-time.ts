/** Before linking, a type may depend on a constant or a type that another module will replace. */
import { Op, type Opcode } from '../ir/opcodes';
import { fieldsOf } from '../ir/types';
import { hasDecoration, resultOfGeneric, type Value } from '../ir/value';

export const MAY_BE_REPLACED = 'Linking may replace an extern constant or type, and so change these numbers.';

export const hasExterns = (module: { withOpcode(op: Opcode): readonly unknown[] }): boolean =>
  module.withOpcode(Op.UserExtern).length > 0;

/** It follows what is written, since resolving a type puts each constant's default in its place. */
export function dependsOnExtern(types: readonly (Value | undefined)[]): boolean {
  const parts = new Set(types);
  for (const part of parts) {
    if (!part || part.op === Op.key) continue;
    if (hasDecoration(part, Op.UserExtern)) return true;
    for (const inner of part.op === Op.struct ? fieldsOf(part) : part.operands) parts.add(inner);
    if (part.op === Op.witness_table) for (const entry of part.children) parts.add(entry);
    if (part.op === Op.generic) parts.add(resultOfGeneric(part));
    for (const argument of part.instance?.args ?? []) parts.add(argument);
  }
  return false;
}
