/** The checks that run on every keystroke: syntax errors, undefined and duplicate names, near-miss opcodes. */
import { encloses, shiftDiagnostic, type Diagnostic } from '../base/diagnostic';
import { LIMITS } from '../base/limits';
import { abbreviate, didYouMean, nearest } from '../base/text';
import { infoNamed, OPCODES } from '../ir/opcodes';
import { scopeOf } from '../syntax/scopes';
import type { Definition, Item, SnapshotTree } from '../syntax/snapshot-tree';
import { nameSpan, NONE, opSpan, walk, type Reference } from '../syntax/tree';

/** Looking for a similar name reads every name, so only the first few faults get a suggestion. */
const MAX_SUGGESTIONS = 10;

export function checkNames(tree: SnapshotTree): Diagnostic[] {
  const found: Diagnostic[] = [];
  for (const item of tree.items) {
    if (found.length > LIMITS.diagnostics) break;
    for (const own of ownFaults(item)) found.push(shiftDiagnostic(own, item.offset));
    for (const reference of item.bindings.free) {
      if (tree.resolve(item, reference) || found.length > LIMITS.diagnostics) continue;
      found.push(undefinedName(tree, item, reference, found.length < MAX_SUGGESTIONS));
    }
    const first = tree.globals.get(item.root.name ?? '')?.[0];
    if (first && first.item !== item) found.push(duplicate({ item, statement: item.root }, first));
  }
  return found;
}

/** Does the work on one item ahead of `checkNames`, which is quick once that is done for them all. */
export const prepareToCheck = (item: Item): void => void ownFaults(item);

const ownFaultsByItem = new WeakMap<Item, readonly Diagnostic[]>();

/** The faults that do not depend on other items. Their spans count from the item's start. */
function ownFaults(item: Item): readonly Diagnostic[] {
  const known = ownFaultsByItem.get(item);
  if (known) return known;
  const faults = item.errors.slice(0, LIMITS.diagnostics + 1);
  for (const [again, first] of item.bindings.duplicates) {
    faults.push(shiftDiagnostic(duplicate({ item, statement: again }, { item, statement: first }), -item.offset));
  }
  let unknown = 0;
  walk(item.root, (node) => {
    if (node.kind === 'reference' || node.kind === 'literal' || infoNamed(node.mnemonic)) return;
    const candidates = ++unknown <= LIMITS.diagnostics ? similarOpcodes(node.mnemonic) : NONE;
    if (candidates.length === 0) return;
    const message = `'${node.mnemonic}' is not a known opcode, so it is left as it is.${didYouMean(candidates)}`;
    faults.push({
      span: opSpan(node),
      severity: 'hint',
      code: 'near-miss',
      message,
      remedy: { kind: 'replace', candidates },
    });
  });
  ownFaultsByItem.set(item, faults.length > 0 ? faults : NONE);
  return faults;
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
