/** Go to Definition, and Go to Type Definition. */
import type { Location, Position } from 'vscode-languageserver';
import { match, Op } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import { innermostResult } from '../../ir/value';
import { definitionSpan, symbolAt, type Cursor } from '../model/cursor';
import type { DocumentModel } from '../model/document-model';
import { membersOfKey } from '../model/keys';
import { isTypeRole, roleOf } from '../model/roles';

export function definition(doc: DocumentModel, position: Position): Location | undefined {
  const cursor = symbolAt(doc, position);
  return cursor && doc.locationOf(definitionSpan(cursor.value));
}

/** Every named type in a value's type, so that `Ptr(%Hit)` leads to `%Hit`. A key leads to its field's type. */
export function typeDefinition(doc: DocumentModel, position: Position): Location[] {
  const cursor = symbolAt(doc, position);
  if (!cursor) return [];
  const types = typesBehind(cursor)
    .flatMap(namesIn)
    .filter((name) => isTypeRole(roleOf(name)));
  return [...new Set(types)].map((each) => doc.locationOf(definitionSpan(innermostResult(each) as SyntaxView)));
}

function typesBehind(cursor: Cursor): SyntaxView[] {
  const { value } = cursor;
  if (isTypeRole(roleOf(value))) return [value];
  if (value.op !== Op.key) return value.type ? [value.type] : [];
  return membersOfKey(cursor).flatMap((member) => match(member, Op.field)?.type ?? []);
}

const namesIn = (type: SyntaxView): SyntaxView[] => (type.form === 'inline' ? type.operands.flatMap(namesIn) : [type]);
