/** Go to Definition, and Go to Type Definition. */
import type { Location, Position } from 'vscode-languageserver';
import type { SyntaxView } from '../ir/syntax-view';
import { innermostResult, UNDEFINED } from '../ir/value';
import type { Analysis } from './analysis';
import { definitionSpan, symbolAt } from './cursor';
import { isTypeRole, roleOf } from './roles';

export function definition(analysis: Analysis, position: Position): Location | undefined {
  const cursor = symbolAt(analysis, position);
  return cursor && analysis.locationOf(definitionSpan(cursor.value));
}

/** Every named type in a value's type, so that `Ptr(%Hit)` leads to `%Hit`. A key leads to its field's type. */
export function typeDefinition(analysis: Analysis, position: Position): Location[] {
  const cursor = symbolAt(analysis, position);
  if (!cursor) return [];
  const { value, model } = cursor;
  const declared = value.op === 'key' ? model.usersOf(value).find(({ op }) => op === 'field')?.operands[1] : value.type;
  const named = (type: SyntaxView): SyntaxView[] => (type.form === 'folded' ? type.operands.flatMap(named) : [type]);
  const types = (isTypeRole(roleOf(value)) ? [value] : declared ? named(declared) : []).filter(
    (type) => type.op !== UNDEFINED && isTypeRole(roleOf(type)),
  );
  return [...new Set(types)].map((type) => analysis.locationOf(definitionSpan(innermostResult(type) as SyntaxView)));
}
