/**
 * Checks what the passes and the interpreter rely on. These are errors:
 * - code stands in blocks, and each block ends in its only terminator;
 * - a known opcode has its operands, and a jump goes to a block of the same function;
 * - a jump has an argument for each parameter of its target;
 * - a definition dominates its uses, no global is defined by itself, and no struct holds itself.
 * The compiler's own output breaks the rules of `type-check.ts`, so those are warnings.
 */
import type { Diagnostic, Severity } from '../syntax/diagnostic';
import { plural } from '../syntax/text';
import { branchArguments } from './control-flow';
import { checkCycles } from './cycles';
import { Dominators } from './dominators';
import { forEachLeaf, forEachMention, type Inst } from './inst';
import type { Module } from './module';
import { opcodeNamed, operandAt, signatureOf, type Opcode, type Operand } from './opcodes';
import { TypeChecker } from './type-check';
import { blocksOf, isInside, paramsOf, UNDEFINED } from './value';

export type Report = (inst: Inst, severity: Severity, code: string, message: string) => void;

const HOLDS_CODE = new Set(['func', 'generic', 'global_var', 'Expand']);

export function verify(module: Module): Diagnostic[] {
  const found: Diagnostic[] = [];
  const report: Report = (inst, severity, code, message) =>
    found.push({ span: inst.origin ?? { start: 0, end: 0 }, severity, code, message });
  const types = new TypeChecker(module, report);
  const positions = new Int32Array(module.size);

  // A generic's body keeps its types while the passes lower those around it, so only its instances are type-checked.
  const visit = (inst: Inst, inGeneric: boolean): void => {
    const opcode = opcodeNamed(inst.op);
    if (opcode && hasItsOperands(inst, opcode, report)) {
      if (opcode.kind === 'terminator') checkJump(inst, opcode, report);
      if (opcode.operands) checkBlocksAsValues(inst, opcode, report);
      if (!inGeneric) types.check(inst);
    }
    if (inst.form === 'container' && HOLDS_CODE.has(inst.op)) checkBlocks(inst, report);
    if (inst.parent?.parent?.op !== 'func') forEachMention(inst, (used) => checkScope(inst, used, report));
    if (inst.op === 'func') checkDominance(inst, positions, report);
    for (const child of inst.children) visit(child, inGeneric || inst.op === 'generic');
  };
  for (const global of module.globals) visit(global, false);
  checkCycles(module, report);
  return found;
}

function hasItsOperands(inst: Inst, opcode: Opcode, report: Report): boolean {
  if (!opcode.operands || inst.form !== 'plain') return true;
  const { least } = opcode;
  const most = opcode.repeatsFrom === undefined ? opcode.operands.length : Infinity;
  const given = inst.operands.length;
  const halfACase = (inst.op === 'switch' || inst.op === 'targetSwitch') && (given - least) % 2 !== 0;
  if (given >= least && given <= most && !halfACase) return true;
  // A later release may add operands, which is no reason to refuse its dumps.
  const severity = given > most ? 'warning' : 'error';
  report(inst, severity, 'operand-count', `Expected ${signatureOf(opcode)}, but it has ${plural(given, 'operand')}.`);
  return given > most;
}

const isLabel = (operand: Operand | undefined): operand is Operand =>
  operand?.sort === 'block' || operand?.sort === 'structure';

function checkJump(terminator: Inst, opcode: Opcode, report: Report): void {
  const args = branchArguments(terminator);
  terminator.operands.forEach((target, at) => {
    const operand = operandAt(opcode, at);
    if (!isLabel(operand) || target.op === UNDEFINED) return;
    if (target.form !== 'block' || target.parent !== terminator.parent?.parent) {
      return report(terminator, 'error', 'branch-target', `Its '${operand.name}' must be a block of this function.`);
    }
    if (operand.sort === 'structure' || terminator.op === 'tryCall') return;
    const [wanted, given] = [paramsOf(target).length, args?.length ?? 0];
    if (wanted === given) return;
    const message = `${target.name} has ${plural(wanted, 'parameter')}, but this passes ${plural(given, 'argument')}.`;
    report(terminator, 'error', 'branch-arguments', message);
  });
}

function checkBlocksAsValues(inst: Inst, opcode: Opcode, report: Report): void {
  const complain = (used: Inst): void => {
    if (used.form === 'block')
      report(inst, 'warning', 'type-mismatch', `${used.name} is a block, which is not a value.`);
  };
  if (inst.type) forEachLeaf(inst.type, complain);
  inst.operands.forEach((operand, at) => {
    if (opcode.kind !== 'terminator' || !isLabel(operandAt(opcode, at))) forEachLeaf(operand, complain);
  });
}

function checkBlocks(code: Inst, report: Report): void {
  for (const block of code.children) {
    if (block.form !== 'block') {
      return report(
        block,
        'error',
        'outside-block',
        `The body of a ${code.op} starts with a block, as in 'block %entry:'.`,
      );
    }
    const { children } = block;
    const last = children.at(-1);
    const early = children.find((inst) => inst !== last && opcodeNamed(inst.op)?.kind === 'terminator');
    if (early) report(early, 'error', 'early-terminator', 'This ends its block, but more instructions follow it.');
    // An unknown opcode may well be a terminator.
    else if (!last || (opcodeNamed(last.op)?.kind ?? 'terminator') !== 'terminator') {
      const message = `${block.name} does not end in a terminator, such as return_val or unconditionalBranch.`;
      report(block, isAbandonedDispatcher(code, last) ? 'warning' : 'error', 'missing-terminator', message);
    }
  }
}

/** slangc 2025 stops writing a dispatch function when it finds that the interface has no tables. */
const isAbandonedDispatcher = (func: Inst, last: Inst | undefined): boolean =>
  last?.op === 'extractExistentialWitnessTable' && /^%\d+$/.test(func.name ?? '');

function checkDominance(func: Inst, positions: Int32Array, report: Report): void {
  const blocks = blocksOf(func);
  if (!blocks[0]) return;
  const dominators = blocks.length > 1 ? new Dominators(blocks[0]) : undefined;
  for (const block of blocks) block.children.forEach((inst, at) => (positions[inst.id] = at));
  let user: Inst;
  const checkUse = (used: Inst): void => {
    const [home, block] = [used.parent, user.parent as Inst];
    if (user.form !== 'plain' || home?.form !== 'block' || home.parent?.op !== 'func')
      return checkScope(user, used, report);
    const available =
      home === block ? Number(positions[used.id]) < Number(positions[user.id]) : dominators?.dominates(home, block);
    if (available) return;
    const why =
      used === user
        ? 'is defined by itself'
        : home.parent === func
          ? 'is not defined on every path to this use'
          : 'belongs to another function';
    report(user, 'error', 'use-before-definition', `${used.name} ${why}.`);
  };
  for (const block of blocks) {
    if (dominators?.canRun(block) === false) continue;
    for (user of block.children) forEachMention(user, checkUse);
  }
}

/** A function's or a generic's values go with it, whoever else mentions them. */
function checkScope(user: Inst, used: Inst, report: Report): void {
  const owner = used.form === 'block' ? used.parent : used.parent?.parent;
  if ((owner?.op !== 'func' && owner?.op !== 'generic') || isInside(user, owner)) return;
  report(user, 'warning', 'use-before-definition', `${used.name} is local to ${owner.name}, and has no value here.`);
}
