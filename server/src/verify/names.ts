/** The checks that run on every keystroke: syntax errors, undefined and duplicate names, near-miss opcodes. */
import { memo } from '../base/collections';
import { encloses, shiftDiagnostic, type Diagnostic } from '../base/diagnostic';
import { LIMITS } from '../base/limits';
import { abbreviate, didYouMean, nearest } from '../base/text';
import { infoNamed, OPCODES } from '../ir/opcodes';
import { scopeOf } from '../syntax/scopes';
import type { Definition, Item, SnapshotTree } from '../syntax/snapshot-tree';
import { nameSpan, NONE, opSpan, walk, type Application, type Reference, type Statement } from '../syntax/tree';

/** Looking for a similar name reads every name, so only the first few faults get a suggestion. */
const MAX_SUGGESTIONS = 10;
/** The names that those suggestions may read together. */
const MAX_COMPARISONS = 200_000;

/** It stops once it has more errors than are ever shown. */
export function checkNames(tree: SnapshotTree): Diagnostic[] {
  const found: Diagnostic[] = [];
  const nearMisses = new NearMisses();
  let comparisons = 0;
  const isFull = (): boolean => found.length - nearMisses.count > LIMITS.diagnostics;
  for (const item of tree.items) {
    if (isFull()) break;
    const { errors, unknownOpcodes } = ownFaults(item);
    for (const error of errors) found.push(shiftDiagnostic(error, item.offset));
    for (const node of unknownOpcodes) found.push(...nearMisses.hintsFor(item, node));
    for (const reference of item.bindings.free) {
      if (isFull()) break;
      if (tree.resolve(item, reference)) continue;
      const suggest = found.length < MAX_SUGGESTIONS && comparisons < MAX_COMPARISONS;
      comparisons += tree.globals.size + item.bindings.locals.length;
      found.push(undefinedName(tree, item, reference, suggest));
    }
    const first = tree.globals.get(item.root.name ?? '')?.[0];
    if (first && first.item !== item) found.push(duplicate({ item, statement: item.root }, first));
  }
  return found;
}

/** Does the work on one item ahead of `checkNames`, which is quick once that is done for them all. */
export const prepareToCheck = (item: Item): void => void ownFaults(item);

type Operation = Statement | Application;

/** The faults that do not depend on other items. Their spans count from the item's start. */
interface OwnFaults {
  readonly errors: readonly Diagnostic[];
  readonly unknownOpcodes: readonly Operation[];
}

const NO_FAULTS: OwnFaults = { errors: NONE, unknownOpcodes: NONE };

const ownFaultsByItem = new WeakMap<Item, OwnFaults>();

function ownFaults(item: Item): OwnFaults {
  return memo(ownFaultsByItem, item, () => {
    const errors = item.errors.slice(0, LIMITS.diagnostics + 1);
    for (const [again, first] of item.bindings.duplicates.slice(0, LIMITS.diagnostics + 1)) {
      errors.push(shiftDiagnostic(duplicate({ item, statement: again }, { item, statement: first }), -item.offset));
    }
    const unknownOpcodes: Operation[] = [];
    walk(item.root, (node) => {
      if (node.kind === 'reference' || node.kind === 'literal' || infoNamed(node.mnemonic)) return;
      if (unknownOpcodes.length <= LIMITS.diagnostics) unknownOpcodes.push(node);
    });
    return errors.length + unknownOpcodes.length > 0 ? { errors, unknownOpcodes } : NO_FAULTS;
  });
}

/** Hints for unknown opcodes that are close to known ones. Each spelling is looked up once, and only so many are. */
class NearMisses {
  count = 0;
  private readonly similar = new Map<string, string[]>();

  hintsFor(item: Item, node: Operation): readonly Diagnostic[] {
    const { similar } = this;
    const { mnemonic } = node;
    if (this.count > LIMITS.diagnostics || (similar.size > LIMITS.diagnostics && !similar.has(mnemonic))) return NONE;
    const candidates = memo(similar, mnemonic, () => similarOpcodes(mnemonic));
    if (candidates.length === 0) return NONE;
    this.count++;
    const span = item.locate(opSpan(node));
    const message = `'${mnemonic}' is not a known opcode, so it is left as it is.${didYouMean(candidates)}`;
    return [{ span, severity: 'hint', code: 'near-miss', message, remedy: { kind: 'replace', candidates } }];
  }
}

const OPCODE_NAMES = OPCODES.map(({ name }) => name);

function similarOpcodes(mnemonic: string): string[] {
  if (mnemonic.length < 3) return [];
  if (mnemonic.length === 3) return nearest(mnemonic, OPCODE_NAMES, 0);
  return nearest(mnemonic, OPCODE_NAMES, mnemonic.length > 8 ? 2 : 1);
}

function undefinedName(tree: SnapshotTree, item: Item, reference: Reference, suggest: boolean): Diagnostic {
  const name = abbreviate(reference.name, 80);
  const fault = { span: item.locate(reference), severity: 'error', code: 'undefined-name' } as const;
  const elsewhere = tree.locals.get(reference.name)?.length;
  if (elsewhere)
    return { ...fault, message: `${name} is not defined here, and ${elsewhere} other scopes each have one.` };
  const worthGuessing = suggest && /^%\D.{0,80}$/.test(name);
  const inScope = (): string[] => [
    ...item.bindings.locals.flatMap((local) => {
      const scope = scopeOf(local);
      return scope && encloses(scope, reference) ? (local.name ?? []) : [];
    }),
    ...tree.globals.keys(),
  ];
  const candidates = worthGuessing ? nearest(name, new Set(inScope()), name.length > 5 ? 2 : 1) : [];
  return {
    ...fault,
    message: `${name} is not defined.${didYouMean(candidates)}`,
    remedy: { kind: 'replace', candidates },
  };
}

const duplicate = (again: Definition, first: Definition): Diagnostic => ({
  span: again.item.locate(nameSpan(again.statement)),
  severity: 'error',
  code: 'duplicate-name',
  message: `${abbreviate(again.statement.name ?? '', 80)} is already defined in this scope.`,
  related: [{ span: first.item.locate(nameSpan(first.statement)), message: 'The first definition.' }],
});
