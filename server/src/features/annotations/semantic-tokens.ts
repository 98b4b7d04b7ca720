/** Colours each `%name` by what it names, which the grammar cannot know. */
import {
  SemanticTokensBuilder,
  type Range,
  type SemanticTokens,
  type SemanticTokensLegend,
} from 'vscode-languageserver';
import { memo } from '../../base/collections';
import { shift } from '../../base/diagnostic';
import { Op } from '../../ir/opcodes';
import { type Value } from '../../ir/value';
import { isNamed, nameSpan, walkRange } from '../../syntax/tree';
import type { DocumentModel } from '../model/document-model';
import { roleOf, type Role } from '../model/roles';

const TOKEN_TYPES: Readonly<Record<Role, string>> = {
  function: 'function',
  struct: 'struct',
  interface: 'interface',
  type: 'type',
  table: 'namespace',
  key: 'property',
  block: 'label',
  parameter: 'parameter',
  variable: 'variable',
};

export const LEGEND: SemanticTokensLegend = { tokenTypes: Object.values(TOKEN_TYPES), tokenModifiers: ['declaration'] };

/** Past this size only ranges are answered, so that typing stays quick. */
const MAX_WHOLE = 512 * 1024;

export function semanticTokens(doc: DocumentModel, range?: Range): SemanticTokens | undefined {
  const { length } = doc.source.text;
  if (!range && length > MAX_WHOLE) return undefined;
  const wanted = range ? doc.spanOf(range) : { start: 0, end: length };
  const types = new Map<Value, number>();
  const builder = new SemanticTokensBuilder();
  for (const { tree, views } of doc.modelsIn(wanted)) {
    for (const item of tree.itemsIn(wanted)) {
      walkRange(item.root, shift(wanted, -item.offset), (node) => {
        const isDefinition = node.kind === 'statement' && isNamed(node);
        const value = isDefinition || node.kind === 'reference' ? views.of(item, node) : undefined;
        if (!value || value.op === Op.Undefined) return;
        const type = memo(types, value, () => LEGEND.tokenTypes.indexOf(TOKEN_TYPES[roleOf(value)]));
        const { start, end } = item.locate(isDefinition ? nameSpan(node) : node);
        const { line, character } = doc.document.positionAt(start);
        builder.push(line, character, end - start, type, Number(isDefinition));
      });
    }
  }
  return { data: builder.build().data };
}
