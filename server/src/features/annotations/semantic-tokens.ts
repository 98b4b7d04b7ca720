/** Colours each `%name` by what it names, which the grammar cannot know. */
import type { Range, SemanticTokens, SemanticTokensLegend } from 'vscode-languageserver';
import { memo } from '../../base/collections';
import { Op } from '../../ir/opcodes';
import { type Value } from '../../ir/value';
import { shift, type Span } from '../../base/diagnostic';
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

/** Past this size an editor is left to ask for the part that it shows, and typing stays quick. */
const MAX_WHOLE = 512 * 1024;

export function semanticTokens(doc: DocumentModel, range?: Range): SemanticTokens | undefined {
  const { length } = doc.source.text;
  if (!range && length > MAX_WHOLE) return undefined;
  const wanted = range ? doc.spanOf(range) : { start: 0, end: length };
  const types = new Map<Value, number>();
  const tokens: (Span & { type: number; modifiers: number })[] = [];
  for (const { tree, views } of doc.modelsIn(wanted)) {
    for (const item of tree.itemsIn(wanted)) {
      walkRange(item.root, shift(wanted, -item.offset), (node) => {
        const isDefinition = node.kind === 'statement' && isNamed(node);
        const value = isDefinition || node.kind === 'reference' ? views.of(item, node) : undefined;
        if (!value || value.op === Op.Undefined) return;
        const type = memo(types, value, () => LEGEND.tokenTypes.indexOf(TOKEN_TYPES[roleOf(value)]));
        tokens.push({ ...item.locate(isDefinition ? nameSpan(node) : node), type, modifiers: Number(isDefinition) });
      });
    }
  }

  let previous = { line: 0, character: 0 };
  const data = tokens
    .sort((a, b) => a.start - b.start)
    .flatMap(({ start, end, type, modifiers }) => {
      const from = previous;
      const { line, character } = (previous = doc.document.positionAt(start));
      return [
        line - from.line,
        line === from.line ? character - from.character : character,
        end - start,
        type,
        modifiers,
      ];
    });
  return { data };
}
