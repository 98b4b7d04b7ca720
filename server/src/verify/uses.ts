/** Each value is defined before it is used, and is in scope. Instructions must be checked in the order of the text. */
import type { Dominators } from '../analysis/dominators';
import { forEachLeaf, type Inst } from '../ir/inst';
import { isLabel, Op, operandAt, type OpcodeInfo } from '../ir/opcodes';
import { isInside } from '../ir/value';
import type { Checker } from './checker';

const isInFunction = ({ parent }: Inst): boolean => parent?.form === 'block' && parent.parent?.op === Op.func;

export class UseChecker {
  /** By id, 1 for each instruction that has been checked, and so comes before the one at hand. */
  private readonly passed: Uint8Array;
  private user: Inst;
  private dominators: Dominators | undefined;
  private wantsValue = false;

  constructor(private readonly checker: Checker) {
    this.passed = new Uint8Array(checker.module.size);
    this.user = checker.module.root;
  }

  /** `opcode` is given if the operands match it, and `dominators` are those of the function around `user`. */
  check(user: Inst, opcode: OpcodeInfo | undefined, dominators: Dominators | undefined): void {
    const { rate, type, operands } = user;
    const isDescribed = opcode !== undefined;
    this.user = user;
    this.dominators = dominators;
    this.wantsValue = isDescribed;
    if (rate) forEachLeaf(rate, this.checkUse);
    if (type) forEachLeaf(type, this.checkUse);
    for (let at = 0; at < operands.length; at++) {
      if (opcode?.kind === 'terminator') this.wantsValue = isDescribed && !isLabel(operandAt(opcode, at));
      forEachLeaf(operands[at] as Inst, this.checkUse);
    }
    this.passed[user.id] = 1;
  }

  private readonly checkUse = (used: Inst): void => {
    const { user } = this;
    if (used.form === 'block' && this.wantsValue)
      this.checker.report(user, 'warning', 'type-mismatch', `${used.name} is a block, which is not a value.`);
    // A global is in scope everywhere.
    if (!used.parent?.parent) return;
    const isCode = isInFunction(user);
    if (isCode && this.dominators?.canRun(user.parent as Inst) === false) return;
    if (isCode && user.form === 'plain' && isInFunction(used)) this.checkDominance(user, used);
    else this.checkScope(user, used);
  };

  private checkDominance(user: Inst, used: Inst): void {
    const home = used.parent as Inst;
    const block = user.parent as Inst;
    const isDefined = home === block ? this.passed[used.id] === 1 : this.dominators?.dominates(home, block);
    if (isDefined) return;
    const elsewhere =
      home.parent === block.parent ? 'is not defined on every path to this use' : 'belongs to another function';
    const why = used === user ? 'is defined by itself' : elsewhere;
    this.checker.report(user, 'error', 'use-before-definition', `${used.name} ${why}.`);
  }

  /** A value that is local to a function or generic has no meaning outside it. */
  private checkScope(user: Inst, used: Inst): void {
    const owner = used.form === 'block' ? used.parent : used.parent?.parent;
    if ((owner?.op !== Op.func && owner?.op !== Op.generic) || isInside(user, owner)) return;
    const message = `${used.name} is local to ${owner.name}, and has no value here.`;
    this.checker.report(user, 'warning', 'use-before-definition', message);
  }
}
