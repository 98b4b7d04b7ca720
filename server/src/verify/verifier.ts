/**
 * Checks what the passes and the interpreter rely on. These are errors:
 * - code stands in blocks, and each block ends in its only terminator;
 * - a known opcode has its operands, and a jump goes to a block of the same function;
 * - a jump has an argument for each parameter of its target;
 * - a definition dominates its uses, no global is defined by itself, and no struct holds itself.
 * The compiler's own output breaks the rules of `type-check.ts`, so those are warnings.
 */
import type { Diagnostic, Severity } from '../base/diagnostic';
import { plural } from '../base/text';
import { branchArguments } from '../analysis/control-flow';
import { Flag, hasFlag, infoOf, isLabel, Op, opcodeName, operandAt, signatureOf, type OpcodeInfo } from '../ir/opcodes';
import { checkCycles } from './cycles';
import type { Dominators } from '../analysis/dominators';
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { TypeChecker } from './types';
import { dominatorsOf, UseChecker } from './uses';
import { paramsOf } from '../ir/value';

export type Report = (inst: Inst, severity: Severity, code: string, message: string) => void;

export function verify(module: Module): Diagnostic[] {
  const found: Diagnostic[] = [];
  const report: Report = (inst, severity, code, message) =>
    found.push({ span: inst.origin ?? { start: 0, end: 0 }, severity, code, message });
  const types = new TypeChecker(module, report);
  const uses = new UseChecker(module, report);

  // A generic's body keeps its types while the passes lower those around it, so only its instances are type-checked.
  const visit = (inst: Inst, inGeneric: boolean, dominators: Dominators | undefined): void => {
    const { op, children } = inst;
    const known = infoOf(op);
    const opcode = known && hasItsOperands(inst, known, report) ? known : undefined;
    if (opcode?.kind === 'terminator') checkJump(inst, opcode, report);
    uses.check(inst, opcode, dominators);
    if (opcode && !inGeneric) types.check(inst);
    if (inst.form === 'container' && hasFlag(op, Flag.HoldsCode)) checkBlocks(inst, report);
    const within = op === Op.func ? dominatorsOf(inst) : dominators;
    for (let at = 0; at < children.length; at++) visit(children[at] as Inst, inGeneric || op === Op.generic, within);
  };
  for (const global of module.globals) visit(global, false, undefined);
  checkCycles(module, report);
  return found;
}

function hasItsOperands(inst: Inst, opcode: OpcodeInfo, report: Report): boolean {
  if (inst.form !== 'plain') return true;
  const { least } = opcode;
  const isStrict = hasFlag(opcode.op, Flag.Strict);
  const most = isStrict && opcode.repeatsFrom === undefined ? opcode.operands.length : Infinity;
  const given = inst.operands.length;
  const halfACase = (inst.op === Op.switch || inst.op === Op.targetSwitch) && (given - least) % 2 !== 0;
  if (given >= least && given <= most && !halfACase) return true;
  // A later release may add operands, which is no reason to refuse its dumps.
  const severity = given > most || !isStrict ? 'warning' : 'error';
  report(inst, severity, 'operand-count', `Expected ${signatureOf(opcode)}, but it has ${plural(given, 'operand')}.`);
  return given > most;
}

function checkJump(terminator: Inst, opcode: OpcodeInfo, report: Report): void {
  const args = branchArguments(terminator);
  terminator.operands.forEach((target, at) => {
    const operand = operandAt(opcode, at);
    if (!isLabel(operand) || target.op === Op.Undefined) return;
    if (target.form !== 'block' || target.parent !== terminator.parent?.parent) {
      return report(terminator, 'error', 'branch-target', `Its '${operand.name}' must be a block of this function.`);
    }
    if (operand.sort === 'structure' || terminator.op === Op.tryCall) return;
    const wanted = paramsOf(target).length;
    const given = args?.length ?? 0;
    if (wanted === given) return;
    const message = `${target.name} has ${plural(wanted, 'parameter')}, but this passes ${plural(given, 'argument')}.`;
    report(terminator, 'error', 'branch-arguments', message);
  });
}

function checkBlocks(code: Inst, report: Report): void {
  for (const block of code.children) {
    if (block.form !== 'block') {
      return report(
        block,
        'error',
        'outside-block',
        `The body of a ${opcodeName(code.op)} starts with a block, as in 'block %entry:'.`,
      );
    }
    const { children } = block;
    const last = children.at(-1);
    const early = children.find((inst) => inst !== last && infoOf(inst.op)?.kind === 'terminator');
    if (early) report(early, 'error', 'early-terminator', 'This ends its block, but more instructions follow it.');
    // An unknown opcode may well be a terminator.
    else if (!last || (infoOf(last.op)?.kind ?? 'terminator') !== 'terminator') {
      const message = `${block.name} does not end in a terminator, such as return_val or unconditionalBranch.`;
      report(block, isAbandonedDispatcher(code, last) ? 'warning' : 'error', 'missing-terminator', message);
    }
  }
}

/** slangc 2025 stops writing a dispatch function when it finds that the interface has no tables. */
const isAbandonedDispatcher = (func: Inst, last: Inst | undefined): boolean =>
  last?.op === Op.extractExistentialWitnessTable && /^%\d+$/.test(func.name ?? '');
