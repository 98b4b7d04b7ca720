/** The mutable IR. Types, constants, blocks, functions and decorations are all instructions. */
import type { Span } from '../syntax/diagnostic';
import { NONE } from '../syntax/tree';
import { LITERAL, type InstanceName, type Value } from './value';

/** The slot of a use that is the user's type. Operands count from 0. */
export const TYPE_SLOT = -1;

export interface Use {
  readonly user: Inst;
  readonly slot: number;
}

interface RecordedUse extends Use {
  earlier: RecordedUse | undefined;
}

/** The name of a generated value that the printer should number. */
export const UNNAMED = '';

export class Inst implements Value {
  /** Undefined for an instruction that has no result. */
  name: string | undefined = undefined;
  literal: string | undefined = undefined;
  rate: Inst | undefined = undefined;
  decorations: readonly Inst[] = NONE;
  parent: Inst | undefined = undefined;
  origin: Span | undefined = undefined;
  instance: InstanceName | undefined = undefined;
  hasBraces = false;
  /** Made by a pass, so its name is only a wish and nothing keeps it but a use. */
  generated = true;
  removed = false;
  /** For a folded value, the nodes and the levels of its text. */
  weight = 1;
  height = 1;
  /** Whether it is, or is made of, a named value. Most types are not, and no search need enter them. */
  hasLeaves: boolean;
  /** Nothing ever replaces it, so its uses, which are most of all uses, go unrecorded. */
  isFinal = false;
  private ownType: Inst | undefined = undefined;
  private ownOperands: Inst[] | undefined = undefined;
  private ownChildren: Inst[] | undefined = undefined;
  /** Only ever added to, which keeps rewiring constant-time. `uses` skips what no longer holds. */
  private lastUse: RecordedUse | undefined = undefined;

  constructor(
    readonly id: number,
    readonly op: string,
    readonly form: Value['form'],
  ) {
    this.hasLeaves = form !== 'folded';
  }

  get type(): Inst | undefined {
    return this.ownType;
  }

  set type(type: Inst | undefined) {
    if (type && type !== this.ownType) type.usedBy(this, TYPE_SLOT);
    this.ownType = type;
  }

  get operands(): readonly Inst[] {
    return this.ownOperands ?? NONE;
  }

  set operands(operands: readonly Inst[]) {
    this.ownOperands = operands.length > 0 ? operands.slice() : undefined;
    for (let slot = 0; slot < operands.length; slot++) operands[slot]?.usedBy(this, slot);
  }

  get children(): readonly Inst[] {
    return this.ownChildren ?? NONE;
  }

  set children(children: readonly Inst[]) {
    this.ownChildren = children.slice();
    for (const child of children) child.parent = this;
  }

  /** Oldest first. */
  get uses(): readonly Use[] {
    const uses: RecordedUse[] = [];
    for (let use = this.lastUse; use; use = use.earlier) {
      if (!use.user.removed && use.user.valueAt(use.slot) === this) uses.push(use);
    }
    uses.forEach((use, at) => (use.earlier = uses[at + 1]));
    this.lastUse = uses[0];
    return uses.reverse();
  }

  /** A missing operand reads as `<null>`, so that a pass can leave a malformed instruction alone. */
  operand(index: number): Inst {
    return this.ownOperands?.[index] ?? MISSING;
  }

  set(slot: number, value: Inst): void {
    if (slot === TYPE_SLOT) this.type = value;
    else if (this.ownOperands && this.ownOperands[slot] !== value) {
      this.ownOperands[slot] = value;
      value.usedBy(this, slot);
    }
  }

  append(child: Inst): Inst {
    (this.ownChildren ??= []).push(child);
    child.parent = this;
    return child;
  }

  decorate(decoration: Inst): void {
    this.decorations = [...this.decorations, decoration];
    decoration.parent = this;
  }

  /** Ends this instruction's uses, and those of everything in it. Its parent drops it in `sweep`. */
  remove(): void {
    forEachWithin(this, (inst) => (inst.removed = true));
  }

  sweep(): void {
    this.ownChildren &&= this.ownChildren.filter((child) => !child.removed);
  }

  private valueAt(slot: number): Inst | undefined {
    return slot === TYPE_SLOT ? this.ownType : this.ownOperands?.[slot];
  }

  private usedBy(user: Inst, slot: number): void {
    if (!this.isFinal) this.lastUse = { user, slot, earlier: this.lastUse };
  }
}

const MISSING = Object.assign(new Inst(-1, LITERAL, 'folded'), { literal: '<null>', isFinal: true });

/** Visits `root`, its decorations and its children, at any depth. */
export function forEachWithin(root: Inst, visit: (inst: Inst) => void): void {
  visit(root);
  const { decorations, children } = root;
  for (let at = 0; at < decorations.length; at++) forEachWithin(decorations[at] as Inst, visit);
  for (let at = 0; at < children.length; at++) forEachWithin(children[at] as Inst, visit);
}

/** Visits the named values that `value` is made of: itself, unless it is folded. */
export function forEachLeaf(value: Inst, visit: (leaf: Inst) => void): void {
  if (value.form !== 'folded') visit(value);
  else if (value.hasLeaves) forEachMention(value, visit);
}

/** Visits the named values in an instruction's type and operands. */
export function forEachMention({ rate, type, operands }: Inst, visit: (leaf: Inst) => void): void {
  if (rate) forEachLeaf(rate, visit);
  if (type) forEachLeaf(type, visit);
  for (let at = 0; at < operands.length; at++) forEachLeaf(operands[at] as Inst, visit);
}
