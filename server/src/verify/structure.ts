/** Each instruction has its operands, code stands in blocks that end in one terminator, and jumps suit their targets. */
import { branchArguments, isTerminator } from '../analysis/control-flow';
import { plural } from '../base/text';
import { displayName } from '../ir/describe';
import type { Inst } from '../ir/inst';
import {
  Flag,
  hasFlag,
  infoOf,
  isLabel,
  match,
  Op,
  opcodeName,
  operandAt,
  signatureOf,
  type OpcodeInfo,
} from '../ir/opcodes';
import { linkageOf, paramsOf } from '../ir/value';
import type { Checker } from './checker';

/** False if operands are missing, so that no other rule can read them. */
export function checkOperandCount(inst: Inst, opcode: OpcodeInfo, checker: Checker): boolean {
  const given = inst.operands.length;
  if (given === opcode.least || inst.form !== 'plain') return true;
  const isStrict = hasFlag(inst.op, Flag.Strict);
  const hasHalfACase = (inst.op === Op.switch || inst.op === Op.targetSwitch) && (given - opcode.least) % 2 !== 0;
  const hasTooFew = given < opcode.least || hasHalfACase;
  const hasTooMany = isStrict && opcode.repeatsFrom === undefined && given > opcode.operands.length;
  if (hasTooFew || hasTooMany) {
    // A later release may add operands, which is no reason to refuse its dumps.
    const severity = hasTooFew && isStrict ? 'error' : 'warning';
    const message = `Expected ${signatureOf(opcode)}, but it has ${plural(given, 'operand')}.`;
    checker.report(inst, severity, 'operand-count', message);
  }
  return !hasTooFew;
}

export function checkJump(terminator: Inst, opcode: OpcodeInfo, checker: Checker): void {
  terminator.operands.forEach((target, at) => {
    const operand = operandAt(opcode, at);
    if (!isLabel(operand) || target.op === Op.Undefined) return;
    if (target.form !== 'block' || target.parent !== terminator.parent?.parent) {
      checker.report(terminator, 'error', 'branch-target', `Its '${operand.name}' must be a block of this function.`);
    } else if (operand.sort === 'block' && terminator.op !== Op.tryCall) {
      checkBranchArguments(terminator, target, checker);
    }
  });
}

function checkBranchArguments(terminator: Inst, target: Inst, checker: Checker): void {
  const wanted = paramsOf(target).length;
  const given = branchArguments(terminator)?.length ?? 0;
  if (wanted === given) return;
  const message = `${target.name} has ${plural(wanted, 'parameter')}, but this passes ${plural(given, 'argument')}.`;
  checker.report(terminator, 'error', 'branch-arguments', message);
}

/** A key names one field of a struct, and one entry of a table. slangc 2025 repeats entries, but only under linked keys. */
export function checkKeys({ children }: Inst, checker: Checker): void {
  const seen = new Set<Inst>();
  for (const member of children) {
    const key = (match(member, Op.field) ?? match(member, Op.witness_table_entry))?.key;
    if (!key || key.op === Op.Undefined || (member.op !== Op.field && linkageOf(key) !== undefined)) continue;
    if (seen.has(key))
      checker.report(member, 'error', 'duplicate-key', `An earlier one has the key ${displayName(key)} too.`);
    seen.add(key);
  }
}

export function checkBlocks(code: Inst, checker: Checker): void {
  for (const child of code.children) {
    if (child.form !== 'block') {
      const message = `The body of a ${opcodeName(code.op)} starts with a block, as in 'block %entry:'.`;
      return checker.report(child, 'error', 'outside-block', message);
    }
    checkTerminator(code, child, checker);
  }
}

function checkTerminator(code: Inst, block: Inst, checker: Checker): void {
  const last = block.children.at(-1);
  const first = block.children.find(isTerminator);
  if (first && first !== last) {
    return checker.report(first, 'error', 'early-terminator', 'This ends its block, but more instructions follow it.');
  }
  // An unknown opcode may well be a terminator.
  if (first || (last && !infoOf(last.op))) return;
  const message = `${block.name} does not end in a terminator, such as return_val or unconditionalBranch.`;
  checker.report(block, isAbandonedDispatcher(code, last) ? 'warning' : 'error', 'missing-terminator', message);
}

/** slangc 2025 stops writing a dispatch function when it finds that the interface has no tables. */
const isAbandonedDispatcher = (func: Inst, last: Inst | undefined): boolean =>
  last?.op === Op.extractExistentialWitnessTable && /^%\d+$/.test(func.name ?? '');
