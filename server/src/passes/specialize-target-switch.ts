/** Keeps the best case of each `targetSwitch`, inside generics too. */
import { terminatorOf } from '../analysis/control-flow';
import { rootsOf } from '../analysis/roots';
import { listed } from '../base/text';
import { Builder } from '../ir/builder';
import { describe } from '../ir/describe';
import { forEachMention, forEachWithin, type Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { Op } from '../ir/opcodes';
import { numberOf } from '../ir/value';
import {
  casesOf,
  DEFAULT_CASE,
  describeMissing,
  judgeCases,
  lowestProfileFor,
  winnerOf,
  type SwitchCase,
  type Verdict,
} from '../target/switch-cases';
import { targetLabel, unknownCapability, type Target } from '../target/target';
import { noteAt, type Finding, type PassContext } from './support/context';
import type { Pass } from './support/pass';
import { removeUnreachableBlocks } from './support/unreachable-blocks';

export const specializeTargetSwitch: Pass<'specialize-target-switch'> = {
  name: 'specialize-target-switch',
  preserves: [],
  run,
};

function run(module: Module, context: PassContext): void {
  const { target } = context.options;
  const switches = module
    .withOpcode(Op.targetSwitch)
    .filter((inst) => inst.parent?.form === 'block' && terminatorOf(inst.parent) === inst);
  if (switches.length === 0) return;

  const usedBefore = globalsUsedBy(module, module.globals);
  const outcomes = switches.map((inst) => choose(module, inst, target));
  for (const code of new Set(outcomes.map(({ jump }) => jump.parent?.parent)))
    if (code) removeUnreachableBlocks(module, code);

  const stillWanted = [
    ...rootsOf(module).filter((root) => context.hasEntryPoint || !usedBefore.has(root)),
    ...module.globals.filter((global) => !usedBefore.has(global)),
  ];
  const usedAfter = globalsUsedBy(module, stillWanted, new Set(stillWanted));
  for (const global of usedBefore) if (!usedAfter.has(global)) context.silence(global);

  for (const { jump, cases, verdicts } of outcomes) if (!jump.removed) reportOutcome(jump, cases, verdicts, context);
}

function choose(
  module: Module,
  inst: Inst,
  target: Target,
): { jump: Inst; cases: SwitchCase<Inst>[]; verdicts: Verdict[] } {
  const cases = casesOf(inst, target.release);
  const verdicts = judgeCases(cases, target);
  const winner = winnerOf(cases, verdicts);
  const builder = new Builder(module, inst.parent as Inst, inst.origin);
  inst.remove();
  builder.into.sweep();
  const jump = winner ? builder.effect(Op.unconditionalBranch, [winner.block]) : builder.effect(Op.missingReturn);
  return { jump, cases, verdicts };
}

/** The globals that `users` refer to, directly or not. A global's references to itself do not count. */
function globalsUsedBy(module: Module, users: readonly Inst[], used = new Set<Inst>()): Set<Inst> {
  const visited = new Set(users);
  for (const user of visited) {
    const use = (leaf: Inst): void => {
      if (leaf.parent !== module.root || leaf === user) return;
      used.add(leaf);
      visited.add(leaf);
    };
    forEachWithin(user, (inst) => forEachMention(inst, use));
  }
  return used;
}

function reportOutcome(
  jump: Inst,
  cases: readonly SwitchCase[],
  verdicts: readonly Verdict[],
  context: PassContext,
): void {
  const { target } = context.options;
  for (const { capability, label } of cases) {
    if (capability) continue;
    const message =
      numberOf(label) === undefined
        ? unknownCapability(describe(label), target.release, [DEFAULT_CASE]).message
        : `Slang ${target.release} has no capability ${describe(label)}. Is the dump from another release?`;
    context.report(jump, 'warning', { code: 'unknown-capability', message });
  }
  if (jump.op !== Op.missingReturn) return;
  if (verdicts.some(({ kind }) => kind === 'too-new')) return context.fault(jump, tooNew(cases, verdicts, target));
  const message = `This target switch has no case for ${target.name}, so the function ends here without a value.`;
  context.report(jump, 'warning', { code: 'no-target-case', message, remedy: { kind: 'cover-target' } });
}

function tooNew(cases: readonly SwitchCase[], verdicts: readonly Verdict[], target: Target): Finding {
  const needs = cases.flatMap(({ capability = '', block }, at) => {
    const verdict = verdicts[at];
    return verdict?.kind === 'too-new'
      ? { capability, block, ...verdict, profile: lowestProfileFor(capability, target) }
      : [];
  });
  needs.sort((a, b) => a.missing.length - b.missing.length);
  const sentences = needs.slice(0, 4).map(({ capability, missing, profile }) => {
    const cure = profile
      ? `the lowest profile that will do is ${profile}`
      : 'no profile will do, so add the capability itself';
    return `Case ${capability} needs ${describeMissing(missing)}: ${cure}.`;
  });
  const provided = listed([targetLabel(target), ...target.capabilities]);
  return {
    code: 'E41011',
    message: `No case of this target switch suits ${provided}. ${sentences.join(' ')}`,
    related: needs.flatMap(({ capability, block }) => noteAt(block, `The case for ${capability}.`)),
    remedy: { kind: 'cover-target', target: target.name, profile: needs.find(({ profile }) => profile)?.profile },
  };
}
