/** Removes unreachable blocks, and whatever neither the roots nor an effect needs. */
import { Implementations } from '../analysis/implementations';
import { rootsOf } from '../analysis/roots';
import { memo } from '../base/collections';
import { forEachMention, type Inst } from '../ir/inst';
import { InstSet } from '../ir/inst-set';
import type { Module } from '../ir/module';
import { Flag, hasFlag, Op, type Opcode } from '../ir/opcodes';
import { keepAnnotations } from '../ir/transform/annotations';
import { keepUniforms } from '../ir/transform/uniforms';
import { interfaceOfTable } from '../ir/types';
import type { PassContext } from './support/context';
import type { Pass } from './support/pass';
import { removeUnreachableBlocks } from './support/unreachable-blocks';

/** Only a pure instruction in a block can be removed alone. Parameters, fields and entries stay with their parent. */
const isRemovable = (inst: Inst): boolean =>
  inst.parent?.form === 'block' && inst.form !== 'param' && hasFlag(inst.op, Flag.Pure) && !expandsEffects(inst);

/** An expansion runs its body for each element of a pack, whether or not its value is used. */
const expandsEffects = ({ op, children: blocks }: Inst): boolean =>
  op === Op.Expand &&
  blocks.some(({ children }) => children.slice(0, -1).some((inst) => inst.form !== 'param' && !isRemovable(inst)));

/** A dump spells out the operands of SPIR-V assembly and does not name them, so any instruction like one may be it. */
function opcodesInAssembly(module: Module): Map<Inst | undefined, Set<Opcode>> {
  const byFunction = new Map<Inst | undefined, Set<Opcode>>();
  for (const asm of module.withOpcode(Op.SPIRVAsm)) {
    const opcodes = memo(byFunction, asm.parent?.parent, () => new Set());
    for (const { op, form } of asm.children.flatMap(({ operands }) => operands)) if (form === 'inline') opcodes.add(op);
  }
  return byFunction;
}

/** It says where each parameter lies, which depends on those that nothing uses too. */
const isModuleLayout = ({ op, name }: Inst): boolean => op === Op.varLayout && name === undefined;

export const eliminateDeadCode: Pass<'eliminate-dead-code'> = {
  name: 'eliminate-dead-code',
  preserves: [Implementations],
  run,
};

function run(module: Module, context: PassContext): void {
  if (context.options.onlyDiagnoses) return;
  const live = new InstSet(module);
  const keep = live.add;
  rootsOf(module).forEach(keep);
  module.globals.filter(isModuleLayout).forEach(keep);
  const inAssembly = opcodesInAssembly(module);
  /** These are removed unless something live uses them. */
  const candidates = module.globals.slice();
  function visit(inst: Inst): void {
    const { form, parent, decorations } = inst;
    if (form === 'container') removeUnreachableBlocks(module, inst);
    if (parent && parent !== module.root) keep(parent);
    forEachMention(inst, keep);
    // A table that is found again from its ID may be any live one.
    const iface = inst.op === Op.bitCast ? interfaceOfTable(inst) : undefined;
    if (iface) context.analysis(Implementations).liveTablesOf(iface).forEach(keep);
    for (let at = 0; at < decorations.length; at++) keep(decorations[at] as Inst);
    const spelledOut = form === 'block' ? inAssembly.get(parent) : undefined;
    for (let at = 0; at < inst.children.length; at++) {
      const child = inst.children[at] as Inst;
      if (isRemovable(child) && !spelledOut?.has(child.op)) candidates.push(child);
      else keep(child);
    }
  }
  live.close(visit);
  keepUniforms(module, live, visit);
  keepAnnotations(module, live, visit);
  const dead = candidates.filter((inst) => !live.has(inst));
  for (const inst of dead) inst.remove();
  for (const parent of new Set(dead.map(({ parent }) => parent))) parent?.sweep();
}
