/** What kind of thing a name stands for, which picks its colour and its icon. */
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
  // A generic that yields none of the above yields a type.
  generic: 'type',
});

/** A generic has the role of what it yields. */
export function roleOf(value: Value): Role {
  const role = BY_OPCODE.get(innermostResult(value).op);
  if (role) return role;
  if (isKind(value.type)) return 'type';
  if (value.op === Op.param) return 'parameter';
  if (value.op === Op.lookupWitness && value.type?.op === Op.Func) return 'function';
  return isTableType(value.type) ? 'table' : 'variable';
}

export const isTypeRole = (role: Role): boolean => role === 'struct' || role === 'interface' || role === 'type';
