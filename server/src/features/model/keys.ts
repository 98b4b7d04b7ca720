/** slangc gives one key to all instances of a generic struct, so a key alone does not say which field is meant. */
import type { Evaluator } from '../../ir/evaluate/evaluator';
import { is, Op } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import { fieldsOf, interfaceOfTable, pointeeOf, requirementsOf } from '../../ir/types';
import type { Value } from '../../ir/value';
import { bufferTypeOf } from '../../layout/buffer-rules';
import { userAt, type Cursor } from './cursor';

/** The fields of a value, a pointer or a buffer, or the requirements of a table, as its own instance of the type has them. */
export function membersOf(subject: Value | undefined, evaluator: Evaluator): Value[] {
  const owner = subject && (interfaceOfTable(subject) ?? pointeeOf(subject.type) ?? subject.type);
  if (!owner) return [];
  const resolved = evaluator.resolve(owner);
  const struct = evaluator.resolve(bufferTypeOf(resolved)?.element ?? resolved);
  return [...fieldsOf(struct), ...requirementsOf(resolved)];
}

/** The member that the instruction or run comment at the cursor reaches through the key there. */
export function accessedMember(cursor: Cursor): Value | undefined {
  const { struct, model, value } = cursor;
  const operands = userAt(cursor)?.operands ?? [];
  // In a path of keys, a later one is of an inner struct.
  if (operands.filter(({ op }) => op === Op.key).length > 1) return undefined;
  const members = struct ? fieldsOf(struct) : membersOf(operands[0], model.evaluator);
  return members.find((member) => member.operands[0] === value);
}

/** The written fields and requirements of the key at the cursor: the one that is declared or accessed there, or else all. */
export function membersOfKey(cursor: Cursor): SyntaxView[] {
  const members = cursor.model.usersOf(cursor.value).filter((user) => is(user, Op.field, Op.interface_req_entry));
  // An instance's member is another value, with the same place in the text.
  const meant = (accessedMember(cursor) ?? userAt(cursor))?.origin?.start;
  const own = members.filter(({ origin }) => origin.start === meant);
  return own.length > 0 ? own : members;
}
