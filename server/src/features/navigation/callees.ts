/** The functions that a callee may be. */
import { append, memo } from '../../base/collections';
import { Flag, hasFlag, is, match, Op } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import { blocksOf, paramsOf, resultOfGeneric } from '../../ir/value';
import type { SnapshotModel } from '../model/snapshot-model';
import { declarationOf, entriesOfLookup, satisfiers } from './implementations';

export const callsIn = (model: SnapshotModel): SyntaxView[] => [
  ...model.withOpcode(Op.call),
  ...model.withOpcode(Op.tryCall),
];

export const partsOf = (call: SyntaxView): { callee?: SyntaxView; arguments?: readonly SyntaxView[] } =>
  match(call, Op.call) ?? match(call, Op.tryCall) ?? {};

/** A derivative stands for the function that it is made from. */
export function functionsBehind(
  model: SnapshotModel,
  callee: SyntaxView | undefined,
  passedFor = argumentsFor,
): SyntaxView[] {
  const reached = new Set(callee && [declarationOf(callee)]);
  for (const each of reached) {
    if (is(each, Op.lookupWitness)) for (const found of satisfiers(entriesOfLookup(model, each))) reached.add(found);
    else if (is(each, Op.specialize)) reached.add(declarationOf(match(each, Op.specialize)?.generic ?? each));
    else if (each.op === Op.param) for (const passed of passedFor(model, each)) reached.add(declarationOf(passed));
    else if (hasFlag(each.op, Flag.Derivative))
      for (const operand of each.operands) reached.add(declarationOf(operand));
  }
  return [...reached].filter(({ op }) => op === Op.func);
}

/** For each function or generic, the argument lists that it is applied to. */
type Applications = Map<SyntaxView, (readonly SyntaxView[])[]>;

const applications = new WeakMap<SnapshotModel, Applications>();

function argumentsFor(model: SnapshotModel, param: SyntaxView): SyntaxView[] {
  const owner = param.parent?.parent;
  if (!owner) return [];
  const at = paramsOf(blocksOf(owner)[0]).indexOf(param);
  const lists = memo(applications, model, () => applicationsIn(model)).get(owner) ?? [];
  return lists.flatMap((list) => list[at] ?? []);
}

function applicationsIn(model: SnapshotModel): Applications {
  const found: Applications = new Map();
  for (const call of callsIn(model)) {
    const { callee, arguments: list = [] } = partsOf(call);
    for (const func of functionsBehind(model, callee, () => [])) append(found, func, list);
  }
  for (const specialize of model.withOpcode(Op.specialize)) {
    const { generic, arguments: list = [] } = match(specialize, Op.specialize) ?? {};
    for (const applied of generic ? genericsBehind(model, generic) : []) append(found, applied, list);
  }
  return found;
}

/** In `specialize(specialize(%outer, A), B)`, it is the generic inside `%outer` that takes B. */
function genericsBehind(model: SnapshotModel, value: SyntaxView): SyntaxView[] {
  const inner = value.form === 'inline' ? match(value, Op.specialize)?.generic : undefined;
  if (inner) return genericsBehind(model, inner).flatMap((outer) => resultOfGeneric<SyntaxView>(outer) ?? []);
  if (!is(value, Op.lookupWitness)) return [value];
  return entriesOfLookup(model, value).flatMap((entry) => match(entry, Op.witness_table_entry)?.value ?? []);
}
