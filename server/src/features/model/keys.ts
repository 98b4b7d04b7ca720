/** slangc gives one key to all instances of a generic struct, so a key alone does not say which field is meant. */
import type { Evaluator } from '../../ir/evaluate/evaluator';
import { is, Op } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import { fieldsOf, interfaceOfTable, pointeeOf, requirementsOf } from '../../ir/types';
import type { Value } from '../../ir/value';
import type { Cursor } from './cursor';

/** The fields of a value or a pointer, or the requirements of a table, as its own instance of the type has them. */
export function membersOf(subject: Value | undefined, evaluator: Evaluator): Value[] {
  const owner = subject && (interfaceOfTable(subject) ?? pointeeOf(subject.type) ?? subject.type);
  const resolved = owner && evaluator.resolve(owner);
  return resolved ? [...fieldsOf(resolved), ...requirementsOf(resolved)] : [];
}

function userAt({ model, item, path }: Cursor): SyntaxView | undefined {
  const node = path.at(-2);
  return node && model.views.of(item, node);
}

/** The member that the instruction at the cursor reaches through the key there. */
export const accessedMember = (cursor: Cursor): Value | undefined =>
  membersOf(userAt(cursor)?.operands[0], cursor.model.evaluator).find(({ operands }) => operands[0] === cursor.value);

/** The written fields and requirements of the key at the cursor: the one that is declared or accessed there, or else all. */
export function membersOfKey(cursor: Cursor): SyntaxView[] {
  const members = cursor.model.usersOf(cursor.value).filter((user) => is(user, Op.field, Op.interface_req_entry));
  // An instance's member is another value, with the same place in the text.
  const meant = (accessedMember(cursor) ?? userAt(cursor))?.origin?.start;
  const own = members.filter(({ origin }) => origin.start === meant);
  return own.length > 0 ? own : members;
}
