/** Go to Definition, and Go to Type Definition. */
import type { Location, Position } from 'vscode-languageserver';
import { Op } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import { innermostResult } from '../../ir/value';
import type { DocumentModel } from '../model/document-model';
import { definitionSpan, symbolAt } from '../model/cursor';
import { isTypeRole, roleOf } from '../model/roles';

export function definition(doc: DocumentModel, position: Position): Location | undefined {
  const cursor = symbolAt(doc, position);
  return cursor && doc.locationOf(definitionSpan(cursor.value));
}

/** Every named type in a value's type, so that `Ptr(%Hit)` leads to `%Hit`. A key leads to its field's type. */
export function typeDefinition(doc: DocumentModel, position: Position): Location[] {
  const cursor = symbolAt(doc, position);
  if (!cursor) return [];
  const { value, model } = cursor;
  const declared =
    value.op === Op.key ? model.usersOf(value).find(({ op }) => op === Op.field)?.operands[1] : value.type;
  const named = (type: SyntaxView): SyntaxView[] => (type.form === 'inline' ? type.operands.flatMap(named) : [type]);
  const types = (isTypeRole(roleOf(value)) ? [value] : declared ? named(declared) : []).filter(
    (type) => type.op !== Op.Undefined && isTypeRole(roleOf(type)),
  );
  return [...new Set(types)].map((type) => doc.locationOf(definitionSpan(innermostResult(type) as SyntaxView)));
}
