/**
 * Instantiates each `specialize`, and folds what that makes known: lookups, sizes, type tests and
 * branches. Afterwards every table that the program can use exists, so sizes and IDs can be settled.
 */
import type { Builder } from '../../ir/builder';
import { successorsOf } from '../../ir/control-flow';
import type { Inst } from '../../ir/inst';
import type { Module } from '../../ir/module';
import { removeUnreachableBlocks } from '../../ir/prune';
import { rewriteChildren } from '../../ir/rewrite';
import { integerOf } from '../../ir/value';
import type { PassContext } from '../context';
import { Folding } from './folding';
import { Instances } from './instances';
import { OpenCalls } from './open-calls';
import { TableEntries } from './table-entries';

export function specializeGenerics(module: Module, context: PassContext): void {
  /** What is left to visit, each with the number of specializations that led to it. */
  const pending = new Map(module.globals.map((global) => [global, 0]));
  // A copied `let` is evaluated only if something asks for its value.
  const instances = new Instances(
    (inst, depth) => inst.parent === module.root && inst.form === 'container' && pending.set(inst, depth),
  );
  const entries = new TableEntries((entry) => pending.set(entry, pending.get(entry.parent as Inst) ?? 0));
  const folding = new Folding(module, context.options.target, instances, (lookup) => entries.noteLookup(lookup));
  const openCalls = new OpenCalls(module, folding, (func) => pending.set(func, instances.depth + 1));

  function visit(inst: Inst, builder?: Builder): void {
    if (inst.op === 'generic') return;
    folding.site = builder;
    folding.evaluate(inst);
    if (builder && inst.op === 'call' && inst.operand(0).op === 'specialize') openCalls.close(inst, builder);
    if (inst.children[0]?.form === 'block') visitCode(inst, inst.children[0]);
    else if (inst.op === 'witness_table' && inst.generated && !builder)
      for (const entry of inst.children) entries.offer(entry);
    else for (const child of inst.children) visit(child);
    if (inst.op === 'witness_table' && !builder) openCalls.addTable(inst);
    if (instances.refusal) context.fault(inst, { code: 'limit', message: instances.refusal });
    instances.refusal = undefined;
  }

  /** Only the blocks that can run are visited, so recursion that a constant branch ends does end. */
  function visitCode(code: Inst, entry: Inst): void {
    const blocks = new Set([entry]);
    for (const block of blocks) {
      rewriteChildren(module, block, (inst, builder) => {
        visit(inst, builder);
        return foldBranch(inst, builder);
      });
      for (const successor of successorsOf(block)) blocks.add(successor);
    }
    removeUnreachableBlocks(module, code);
  }

  for (const [inst, depth] of pending) {
    instances.depth = depth;
    if (!inst.removed) visit(inst);
  }
  entries.removeUnwanted();
  for (const parent of new Set([module.root, ...module.withOpcode('witness_table', 'block')])) parent.sweep();
  context.specialized = true;
  context.invalidate('tables');
}

function foldBranch(branch: Inst, builder: Builder): Inst | undefined {
  if (branch.op !== 'ifElse' && branch.op !== 'switch') return undefined;
  const value = integerOf(branch.operands[0]);
  if (value === undefined) return undefined;
  if (branch.op === 'ifElse') return builder.effect('unconditionalBranch', [branch.operand(value === 0n ? 2 : 1)]);
  const labels = branch.operands.filter((_, at) => at >= 3 && at % 2 === 1).map(integerOf);
  if (labels.length === 0 || labels.includes(undefined)) return undefined;
  // It stays a switch, since its case may break out of it. With no match, the index lands on the default.
  const taken = branch.operand(4 + 2 * labels.indexOf(value));
  return builder.effect('switch', [branch.operand(0), branch.operand(1), taken]);
}
