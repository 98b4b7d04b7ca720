/** A "Run" lens on each function that can run, and what running it must ask the user. */
import type { CodeLens, Position } from 'vscode-languageserver';
import { describe, displayName } from '../../ir/describe';
import { Op } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import { bare, isKind, isPointer, isResource, isTableType } from '../../ir/types';
import { isBufferType } from '../../interpreter/buffer-types';
import { parametersOf } from '../../interpreter/parameters';
import type { RunTarget } from '../../protocol';
import type { DocumentModel } from '../model/document-model';
import type { SnapshotModel } from '../model/snapshot-model';

/** It needs a body of IR, and parameters whose values can be typed. */
function canRun(func: SyntaxView): boolean {
  const { node, item } = func;
  if (node.kind !== 'statement' || node.children.length === 0 || item.errors.length > 0) return false;
  if (node.children.some((block) => block.children.at(-1)?.mnemonic === 'GenericAsm')) return false;
  return parametersOf(func).every(
    ({ role, type }) =>
      type &&
      (role === 'buffer' ||
        !(isResource(type) || isPointer(type) || isKind(type) || isTableType(type) || type.op === Op.Func)),
  );
}

export function runLenses(doc: DocumentModel): CodeLens[] {
  return doc.modelsInUse().flatMap(({ tree, views }) =>
    tree.items.flatMap((item) => {
      const func = item.root.mnemonic === 'func' ? views.of(item, item.root) : undefined;
      if (!func || !canRun(func)) return [];
      const range = doc.rangeOf(func.origin);
      return { range, command: { title: 'Run', command: 'slir.run', arguments: [doc.document.uri, range.start] } };
    }),
  );
}

export function runTargetAt(doc: DocumentModel, position: Position): RunTarget | undefined {
  const offset = doc.offsetAt(position);
  const model = doc.modelAt(offset);
  const item = model.tree.itemAt(offset);
  const func = item?.root.mnemonic === 'func' ? model.views.of(item, item.root) : undefined;
  if (!func?.name || !canRun(func)) return undefined;
  const params = parametersOf(func);
  return {
    snapshot: model.range.index,
    function: func.name,
    label: displayName(func),
    parameters: params.filter(({ role }) => role === 'argument').map(({ name, type }) => `${name}: ${describe(type)}`),
    buffers: [
      ...params.filter(({ role }) => role === 'buffer').map(({ name }) => name),
      ...buffersUsedBy(model, func).map(displayName),
    ],
  };
}

function buffersUsedBy({ tree, views }: SnapshotModel, func: SyntaxView): SyntaxView[] {
  const items = new Set([func.item]);
  for (const item of items)
    for (const reference of item.bindings.free) items.add(tree.resolve(item, reference)?.item ?? item);
  const globals = [...items]
    .filter(({ root }) => root.mnemonic === 'global_param')
    .map((item) => views.of(item, item.root));
  return globals.filter(({ type }) => type && isBufferType(bare(type)));
}
