/** Checks that each value which an instruction mentions is there to be used. It must see them in the order of the text. */
import { Dominators } from '../analysis/dominators';
import { forEachLeaf, type Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { isLabel, Op, operandAt, type OpcodeInfo } from '../ir/opcodes';
import { blocksOf, isInside } from '../ir/value';
import type { Report } from './verifier';

/** Undefined for a function of one block, which needs none. */
export function dominatorsOf(func: Inst): Dominators | undefined {
  const [entry, second] = func.children.length > 1 ? blocksOf(func) : [];
  return entry && second && new Dominators(entry);
}

const isInFunction = ({ parent }: Inst): boolean => parent?.form === 'block' && parent.parent?.op === Op.func;

export class UseChecker {
  /** By id, the instructions that come before the user. */
  private readonly passed: Uint8Array;
  private user: Inst;
  private dominators: Dominators | undefined;
  private wantsValue = false;

  constructor(
    module: Module,
    private readonly report: Report,
  ) {
    this.passed = new Uint8Array(module.size);
    this.user = module.root;
  }

  /** `opcode` is given if the operands match it, and `dominators` are those of the function around `user`. */
  check(user: Inst, opcode: OpcodeInfo | undefined, dominators: Dominators | undefined): void {
    const { rate, type, operands } = user;
    const isDescribed = opcode?.operands !== undefined;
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
      this.report(user, 'warning', 'type-mismatch', `${used.name} is a block, which is not a value.`);
    // Most of what is used is global, and so is there for everyone.
    if (!used.parent?.parent) return;
    const isCode = isInFunction(user);
    if (isCode && this.dominators?.canRun(user.parent as Inst) === false) return;
    if (isCode && user.form === 'plain' && isInFunction(used)) this.checkDominance(user, used);
    else this.checkScope(user, used);
  };

  private checkDominance(user: Inst, used: Inst): void {
    const home = used.parent as Inst;
    const block = user.parent as Inst;
    if (home === block ? this.passed[used.id] === 1 : this.dominators?.dominates(home, block)) return;
    const elsewhere =
      home.parent === block.parent ? 'is not defined on every path to this use' : 'belongs to another function';
    const why = used === user ? 'is defined by itself' : elsewhere;
    this.report(user, 'error', 'use-before-definition', `${used.name} ${why}.`);
  }

  /** A function's or a generic's values go with it, whoever else mentions them. */
  private checkScope(user: Inst, used: Inst): void {
    const owner = used.form === 'block' ? used.parent : used.parent?.parent;
    if ((owner?.op !== Op.func && owner?.op !== Op.generic) || isInside(user, owner)) return;
    const message = `${used.name} is local to ${owner.name}, and has no value here.`;
    this.report(user, 'warning', 'use-before-definition', message);
  }
}
