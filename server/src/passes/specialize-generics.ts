/**
 * Instantiates each `specialize`, and folds what that makes known: lookups, sizes, type tests and
 * branches. Afterwards every table that the program can use exists, so sizes and IDs can be settled.
 */
import { successorsOf } from '../analysis/control-flow';
import type { Builder } from '../ir/builder';
import { constantOf, matchesLabel } from '../ir/evaluate/constants';
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { is, Op, operandsOf, type WithOp } from '../ir/opcodes';
import { rewriteChildren } from '../ir/transform/rewrite';
import type { Value } from '../ir/value';
import type { PassContext } from './support/context';
import { AddedRequirements } from './support/generics/added-requirements';
import { Folding } from './support/generics/folding';
import { Instances } from './support/generics/instances';
import { OpenCalls } from './support/generics/open-calls';
import { OpenTables } from './support/generics/open-tables';
import { TableEntries } from './support/generics/table-entries';
import type { Pass } from './support/pass';
import { removeUnreachableBlocks } from './support/unreachable-blocks';

export const specializeGenerics: Pass<'specialize-generics'> = {
  name: 'specialize-generics',
  specializes: true,
  preserves: [],
  run,
};

function run(module: Module, context: PassContext): void {
  /** What is left to visit, each with the number of specializations that led to it. */
  const pending = new Map(module.globals.map((global) => [global, 0]));
  // A copied `let` is evaluated only if something asks for its value.
  const instances = new Instances((inst, depth) => {
    if (inst.parent === module.root && (inst.form === 'container' || inst.op === Op.Annotation))
      pending.set(inst, depth);
  });
  const entries = new TableEntries((entry) => pending.set(entry, pending.get(entry.parent as Inst) ?? 0));
  const folding = new Folding(module, context.options.target, instances, (lookup) => entries.noteLookup(lookup));
  const requirements = new AddedRequirements(module);
  const visitLater = (global: Inst): unknown => pending.set(global, instances.depth + 1);
  const openCalls = new OpenCalls(module, folding, requirements, visitLater);
  const openTables = new OpenTables(module, folding, requirements, visitLater);

  function visit(inst: Inst, builder?: Builder): void {
    if (inst.op === Op.generic) return;
    folding.site = builder;
    folding.evaluate(inst);
    if (builder && is(inst, Op.call) && operandsOf(inst).callee.op === Op.specialize) openCalls.close(inst, builder);
    if (builder && !inst.removed && is(inst, Op.lookupWitness)) openTables.redirect(inst);
    if (inst.children[0]?.form === 'block') visitCode(inst, inst.children[0]);
    else if (inst.op === Op.witness_table && inst.generated && !builder)
      for (const entry of inst.children) entries.offer(entry);
    else for (const child of inst.children) visit(child);
    if (inst.op === Op.witness_table && !builder) requirements.addTable(inst);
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
  if (instances.refusedGenerics.size > 0) discardRunaways(pending, instances.refusedGenerics);
  entries.removeUnwanted();
  for (const parent of new Set([module.root, ...module.withOpcode(Op.witness_table, Op.block)])) parent.sweep();
}

/** The copies that endless recursion made would only slow the later passes. Those still called stay, as declarations. */
function discardRunaways(depths: ReadonlyMap<Inst, number>, refused: ReadonlySet<Value>): void {
  const isRunaway = ({ op, instance }: Inst): boolean => op === Op.func && !!instance && refused.has(instance.generic);
  const funcs = [...depths].flatMap(([inst, depth]) => (depth > 1 && isRunaway(inst) ? inst : []));
  for (const func of funcs) {
    for (const block of func.children) block.remove();
    func.sweep();
    func.hasBraces = false;
  }
  for (const func of funcs) if (func.uses.length === 0) func.remove();
}

function foldBranch(branch: Inst, builder: Builder): Inst | undefined {
  if (is(branch, Op.switch)) return foldSwitch(branch, builder);
  if (!is(branch, Op.ifElse)) return undefined;
  const { condition, then, else: otherwise } = operandsOf(branch);
  const value = constantOf(condition);
  return value === undefined ? undefined : builder.effect(Op.unconditionalBranch, [value === 0n ? otherwise : then]);
}

function foldSwitch(branch: WithOp<Inst, 'switch'>, builder: Builder): Inst | undefined {
  const { value, break: end, default: otherwise, case: labels, target: targets } = operandsOf(branch);
  const matches = labels.map((label) => matchesLabel(value, label));
  if (labels.length === 0 || targets.length < labels.length || matches.includes(undefined)) return undefined;
  // It stays a switch, since its case may break out of it.
  return builder.effect(Op.switch, [value, end, targets[matches.indexOf(true)] ?? otherwise]);
}
