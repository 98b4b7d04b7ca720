/** The mutable IR. Types, constants, blocks, functions and decorations are all instructions. */
import type { Span } from '../base/diagnostic';
import { NONE } from '../syntax/tree';
import { Op, type Opcode } from './opcodes';
import { type InstanceName, type Value } from './value';

/** The slot of a use that is the user's type. Operands count from 0. */
export const TYPE_SLOT = -1;

export interface Use {
  readonly user: Inst;
  readonly slot: number;
}

interface RecordedUse extends Use {
  earlier: RecordedUse | undefined;
}

/** What is known of a value from how it is written out. */
export interface TermInfo {
  /** The nodes and the levels of its text. */
  readonly weight: number;
  readonly height: number;
  /** Whether it is, or is made of, a named value. Most types are not, and no search need enter them. */
  readonly hasLeaves: boolean;
  /** Nothing ever replaces it, so its uses, which are most of all uses, go unrecorded. */
  readonly isFinal: boolean;
}

const NAMED: TermInfo = { weight: 1, height: 1, hasLeaves: true, isFinal: false };
export const CONSTANT: TermInfo = { weight: 1, height: 1, hasLeaves: false, isFinal: true };

/** The name of a generated value that the printer should number. */
export const UNNAMED = '';

/** An instruction as its own methods see it. Elsewhere, a change that has to be recorded goes through them. */
type Unlocked = { -readonly [Field in keyof Inst]: Inst[Field] };

export class Inst implements Value {
  readonly type: Inst | undefined = undefined;
  readonly operands: readonly Inst[] = NONE;
  readonly children: readonly Inst[] = NONE;
  readonly decorations: readonly Inst[] = NONE;
  parent: Inst | undefined = undefined;
  removed = false;
  /** Undefined for an instruction that has no result. */
  name: string | undefined = undefined;
  literal: string | undefined = undefined;
  rate: Inst | undefined = undefined;
  origin: Span | undefined = undefined;
  instance: InstanceName | undefined = undefined;
  hasBraces = false;
  /** Made by a pass, so its name is only a wish and nothing keeps it but a use. */
  generated = true;
  termInfo: TermInfo = NAMED;
  /** Only ever added to, which keeps rewiring constant-time. `uses` skips what no longer holds. */
  private lastUse: RecordedUse | undefined = undefined;

  constructor(
    readonly id: number,
    readonly op: Opcode,
    readonly form: Value['form'],
  ) {}

  /** Fills in a placeholder, whose uses thereby become this instruction's. */
  define(op: Opcode, form: Value['form']): void {
    (this as Unlocked).op = op;
    (this as Unlocked).form = form;
  }

  setType(type: Inst | undefined): void {
    if (type && type !== this.type) type.usedBy(this, TYPE_SLOT);
    (this as Unlocked).type = type;
  }

  setOperands(operands: readonly Inst[]): void {
    (this as Unlocked).operands = ownCopy(operands);
    for (let slot = 0; slot < operands.length; slot++) operands[slot]?.usedBy(this, slot);
  }

  setChildren(children: readonly Inst[]): void {
    (this as Unlocked).children = this.adopt(children);
  }

  setDecorations(decorations: readonly Inst[]): void {
    (this as Unlocked).decorations = this.adopt(decorations);
  }

  /** Oldest first. */
  get uses(): readonly Use[] {
    const uses: RecordedUse[] = [];
    // What no longer holds is unlinked on the way.
    let later: RecordedUse | undefined;
    for (let use = this.lastUse; use; use = use.earlier) {
      if (!use.user.removed && use.user.valueAt(use.slot) === this) uses.push((later = use));
      else if (later) later.earlier = use.earlier;
      else this.lastUse = use.earlier;
    }
    return uses.reverse();
  }

  /** A missing operand reads as `<null>`, so that a pass can leave a malformed instruction alone. */
  operand(index: number): Inst {
    return index >= 0 && index < this.operands.length ? (this.operands[index] as Inst) : MISSING;
  }

  set(slot: number, value: Inst): void {
    if (slot === TYPE_SLOT) this.setType(value);
    else if (slot < this.operands.length && this.operands[slot] !== value) {
      (this.operands as Inst[])[slot] = value;
      value.usedBy(this, slot);
    }
  }

  append(child: Inst): Inst {
    if (this.children === NONE) (this as Unlocked).children = [child];
    else (this.children as Inst[]).push(child);
    child.parent = this;
    return child;
  }

  decorate(decoration: Inst): void {
    this.setDecorations([...this.decorations, decoration]);
  }

  dropDecorations(isUnwanted: (decoration: Inst) => boolean): void {
    for (const decoration of this.decorations) if (isUnwanted(decoration)) decoration.remove();
    this.setDecorations(this.decorations.filter(({ removed }) => !removed));
  }

  /** Ends this instruction's uses, and those of everything in it. Its parent drops it in `sweep`. */
  remove(): void {
    forEachWithin(this, (inst) => (inst.removed = true));
  }

  sweep(): void {
    if (this.children.length > 0) (this as Unlocked).children = this.children.filter(({ removed }) => !removed);
  }

  private adopt(insts: readonly Inst[]): readonly Inst[] {
    for (let at = 0; at < insts.length; at++) (insts[at] as Inst).parent = this;
    return ownCopy(insts);
  }

  private valueAt(slot: number): Inst | undefined {
    return slot === TYPE_SLOT ? this.type : this.operand(slot);
  }

  private usedBy(user: Inst, slot: number): void {
    if (!this.termInfo.isFinal) this.lastUse = { user, slot, earlier: this.lastUse };
  }
}

const MISSING = Object.assign(new Inst(-1, Op.Literal, 'inline'), { literal: '<null>', termInfo: CONSTANT });

/** A copy also has none of the spare room that `push` reserves. */
const ownCopy = (insts: readonly Inst[]): readonly Inst[] => (insts.length > 0 ? insts.slice() : NONE);

/** Visits `root`, its decorations and its children, at any depth. */
export function forEachWithin(root: Inst, visit: (inst: Inst) => void): void {
  visit(root);
  const { decorations, children } = root;
  for (let at = 0; at < decorations.length; at++) forEachWithin(decorations[at] as Inst, visit);
  for (let at = 0; at < children.length; at++) forEachWithin(children[at] as Inst, visit);
}

/** Visits the named values that `value` is made of: itself, unless it is folded. */
export function forEachLeaf(value: Inst, visit: (leaf: Inst) => void): void {
  if (value.form !== 'inline') visit(value);
  else if (value.termInfo.hasLeaves) forEachMention(value, visit);
}

/** Visits the named values in an instruction's type and operands. */
export function forEachMention({ rate, type, operands }: Inst, visit: (leaf: Inst) => void): void {
  if (rate) forEachLeaf(rate, visit);
  if (type) forEachLeaf(type, visit);
  for (let at = 0; at < operands.length; at++) forEachLeaf(operands[at] as Inst, visit);
}
