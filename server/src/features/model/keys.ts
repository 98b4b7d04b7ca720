/** slangc gives one key to all instances of a generic struct, so a key alone does not say which field is meant. */
import { is, Op } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import { pointeeOf } from '../../ir/types';
import type { Cursor } from './cursor';

/** The fields and requirements of the key at the cursor: the one that is declared or accessed there, or else all. */
export function membersOfKey({ model, item, path, value }: Cursor): SyntaxView[] {
  const members = model.usersOf(value).filter((user) => is(user, Op.field, Op.interface_req_entry));
  const node = path.at(-2);
  const user = node && model.views.of(item, node);
  const base = user?.operands[0]?.type;
  // An instance of a generic struct is another value, with the same place in the text.
  const accessed = base && model.evaluator.resolve(pointeeOf(base) ?? base).origin?.start;
  const meant = members.filter((each) => each === user || (each.parent && each.parent.origin.start === accessed));
  return meant.length > 0 ? meant : members;
}
