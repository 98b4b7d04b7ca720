/** Go to Definition, and Go to Type Definition. */
import type { Location, Position } from 'vscode-languageserver';
import { is, Op, operandsOf } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import { innermostResult } from '../../ir/value';
import { namedInRunComment } from '../editing/run-comment-names';
import { definitionSpan, symbolAt } from '../model/cursor';
import type { DocumentModel } from '../model/document-model';
import { isTypeRole, roleOf } from '../model/roles';
import type { SnapshotModel } from '../model/snapshot-model';

export function definition(doc: DocumentModel, position: Position): Location | undefined {
  const cursor = symbolAt(doc, position) ?? namedInRunComment(doc, position);
  return cursor && doc.locationOf(definitionSpan(cursor.value));
}

/** Every named type in a value's type, so that `Ptr(%Hit)` leads to `%Hit`. A key leads to its field's type. */
export function typeDefinition(doc: DocumentModel, position: Position): Location[] {
  const cursor = symbolAt(doc, position);
  if (!cursor) return [];
  const type = typeBehind(cursor.model, cursor.value);
  const types = type ? namesIn(type).filter((name) => isTypeRole(roleOf(name))) : [];
  return [...new Set(types)].map((each) => doc.locationOf(definitionSpan(innermostResult(each) as SyntaxView)));
}

function typeBehind(model: SnapshotModel, value: SyntaxView): SyntaxView | undefined {
  if (isTypeRole(roleOf(value))) return value;
  if (value.op !== Op.key) return value.type;
  const field = model.usersOf(value).find((user) => is(user, Op.field));
  return field && operandsOf(field).type;
}

const namesIn = (type: SyntaxView): SyntaxView[] => (type.form === 'inline' ? type.operands.flatMap(namesIn) : [type]);
