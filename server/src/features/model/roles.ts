/** What part a named value plays, for colouring it and for listing it. */
import { byOpcode, Op } from '../../ir/opcodes';
import { isKind, isTableType } from '../../ir/types';
import { innermostResult, type Value } from '../../ir/value';

export type Role = 'function' | 'struct' | 'interface' | 'type' | 'table' | 'key' | 'block' | 'parameter' | 'variable';

const BY_OPCODE = byOpcode<Role>({
  func: 'function',
  struct: 'struct',
  class: 'struct',
  interface: 'interface',
  witness_table: 'table',
  key: 'key',
  builtinRequirementKey: 'key',
  block: 'block',
  // One that yields none of the above yields a type.
  generic: 'type',
});

/** A generic plays the part of what it yields. */
export function roleOf(value: Value): Role {
  const role = BY_OPCODE.get(innermostResult(value).op);
  if (role) return role;
  if (isKind(value.type)) return 'type';
  if (value.op === Op.param) return 'parameter';
  if (value.op === Op.lookupWitness && value.type?.op === Op.Func) return 'function';
  return isTableType(value.type) ? 'table' : 'variable';
}

export const isTypeRole = (role: Role): boolean => role === 'struct' || role === 'interface' || role === 'type';
