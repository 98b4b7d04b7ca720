/** A "Run" lens on each function that can run, and what running it must ask the user. */
import type { CodeLens, Position } from 'vscode-languageserver';
import { Stop } from '../../interpreter/datum';
import { inputsOf } from '../../interpreter/invocation';
import { Machine } from '../../interpreter/machine';
import { argumentsTakenBy, parametersOf } from '../../interpreter/parameters';
import { describe, displayName } from '../../ir/describe';
import { Op, opcodeFor } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import { isKind, isPointer, isResource, isTableType } from '../../ir/types';
import type { Value } from '../../ir/value';
import type { RunTarget } from '../../protocol/run';
import type { Target } from '../../target/target';
import type { DocumentModel } from '../model/document-model';
import { offsetOfFunction } from '../model/run-comment-names';
import type { SnapshotModel } from '../model/snapshot-model';

/** It needs a body of IR, and parameters whose values can be typed. */
function canRun(func: SyntaxView): boolean {
  const { node, item } = func;
  if (node.kind !== 'statement' || node.children.length === 0 || item.isBroken) return false;
  if (node.children.some((block) => opcodeFor(block.children.at(-1)?.mnemonic ?? '') === Op.GenericAsm)) return false;
  return parametersOf(func).every(({ role, type }) => type && (!['argument', 'output'].includes(role) || isData(type)));
}

const isData = (type: Value): boolean =>
  !(isResource(type) || isPointer(type) || isKind(type) || isTableType(type) || type.op === Op.Func);

export function runLenses(doc: DocumentModel): CodeLens[] {
  return doc.modelsInUse().flatMap(({ tree, views }) =>
    tree.items.flatMap((item) => {
      const func = opcodeFor(item.root.mnemonic) === Op.func ? views.of(item, item.root) : undefined;
      if (!func || !canRun(func)) return [];
      const range = doc.rangeOf(func.origin);
      return { range, command: { title: 'Run', command: 'slir.run', arguments: [doc.document.uri, range.start] } };
    }),
  );
}

export function runTargetAt(doc: DocumentModel, position: Position): RunTarget | undefined {
  const offset = offsetOfFunction(doc, doc.offsetAt(position));
  const model = doc.modelAt(offset);
  const item = model.tree.itemAt(offset);
  const func = item && opcodeFor(item.root.mnemonic) === Op.func ? model.views.of(item, item.root) : undefined;
  if (!func?.name || !canRun(func)) return undefined;
  const params = parametersOf(func);
  return {
    snapshot: model.range.index,
    function: func.name,
    label: displayName(func),
    parameters: params.filter(({ role }) => role === 'argument').map(({ name, type }) => `${name}: ${describe(type)}`),
    buffers: inputsUsedBy(model, func, doc.host.target(model.range)),
  };
}

/** The names of the buffers and uniforms that the function, or anything that it refers to, may read. */
function inputsUsedBy({ tree, views }: SnapshotModel, func: SyntaxView, target: Target): string[] {
  const used = new Set([func.item]);
  for (const item of used)
    for (const reference of item.bindings.free) used.add(tree.resolve(item, reference)?.item ?? item);
  const items = tree.items.filter(({ head }) => opcodeFor(head.mnemonic) === Op.global_param);
  const globals = items.map((item) => views.of(item, item.root));
  const ownArguments = argumentsTakenBy(func);
  const unwanted = new Set<Value>([
    ...globals.filter(({ item }) => !used.has(item)),
    ...ownArguments.map(({ declaration }) => declaration),
  ]);
  try {
    const inputs = inputsOf(new Machine(globals, { target }), func, false, (parameter) => !unwanted.has(parameter));
    return inputs.map(({ name }) => name);
  } catch (error) {
    // The run itself will say what is wrong.
    if (error instanceof Stop) return [];
    throw error;
  }
}
