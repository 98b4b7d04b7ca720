/**
 * The verifier: one walk over a module. A fault of structure, or a use without its definition, is an error, since
 * the passes and the interpreter rely on those rules. A fault of types is a warning.
 */
import { Analyses } from '../analysis/analyses';
import { Dominance, type Dominators } from '../analysis/dominators';
import { isError, type Diagnostic } from '../base/diagnostic';
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { Flag, hasFlag, infoOf, Op, OPCODES } from '../ir/opcodes';
import { CALL_RULES } from './calls';
import { Checker, type Rule } from './checker';
import { CONSTRUCTOR_RULES } from './constructors';
import { checkCycles } from './cycles';
import { INDEX_RULES } from './indices';
import { OPERAND_KIND_RULES } from './operand-kinds';
import { checkBlocks, checkJump, checkKeys, checkOperandCount } from './structure';
import { TYPE_RULES } from './types';
import { UseChecker } from './uses';
import { WIDTH_RULES } from './widths';

const RULES = [TYPE_RULES, CALL_RULES, CONSTRUCTOR_RULES, INDEX_RULES, WIDTH_RULES, OPERAND_KIND_RULES];

const RULES_BY_OPCODE = OPCODES.map(({ op }) => RULES.flatMap((rules) => rules.get(op) ?? []));

function applyRules(inst: Inst, checker: Checker): void {
  const rules = RULES_BY_OPCODE[inst.op] as Rule[];
  for (let at = 0; at < rules.length; at++) (rules[at] as Rule)(inst, checker);
}

export function verify(module: Module, analyses = new Analyses(module)): Diagnostic[] {
  const checker = new Checker(module);
  const uses = new UseChecker(checker);

  /** A function of one block needs none. */
  const dominatorsOf = (func: Inst): Dominators | undefined =>
    func.children.length > 1 ? analyses.get(Dominance).of(func) : undefined;

  function visit(inst: Inst, isInGeneric: boolean, dominators: Dominators | undefined): void {
    const { op, children } = inst;
    const known = infoOf(op);
    const opcode = known && checkOperandCount(inst, known, checker) ? known : undefined;
    if (opcode?.kind === 'terminator') checkJump(inst, opcode, checker);
    uses.check(inst, opcode, dominators);
    // A generic's body keeps its types while the passes lower those around it, so only its instances are checked.
    if (opcode && !isInGeneric) applyRules(inst, checker);
    if (inst.form === 'container' && hasFlag(op, Flag.HoldsCode)) checkBlocks(inst, checker);
    if (op === Op.struct || op === Op.witness_table) checkKeys(inst, checker);
    const within = op === Op.func ? dominatorsOf(inst) : dominators;
    for (let at = 0; at < children.length; at++) visit(children[at] as Inst, isInGeneric || op === Op.generic, within);
  }

  for (const global of module.globals) visit(global, false, undefined);
  checkCycles(checker);
  return checker.diagnostics;
}

const INVALID_ERRORS = new Set([
  'undefined-name',
  'duplicate-name',
  'missing-terminator',
  'early-terminator',
  'outside-block',
  'branch-target',
  'branch-arguments',
  'use-before-definition',
  'recursive-type',
]);

const INVALID_WARNINGS = new Set(['index-range', 'part-count', 'argument-count', 'operand-width', 'operand-kind']);

/**
 * Whether no correct pass could bring this fault. Wrong types prove nothing, since slangc leaves stale ones where
 * its output does not depend on them. Nor does `operand-count`, since a new release may have changed the opcode.
 */
export const provesInvalid = (diagnostic: Diagnostic): boolean =>
  (isError(diagnostic) ? INVALID_ERRORS : INVALID_WARNINGS).has(diagnostic.code);
