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
  #type: Inst | undefined = undefined;
  #operands: Inst[] | undefined = undefined;
  #children: Inst[] | undefined = undefined;
  /** Only ever appended to, which keeps rewiring constant-time. `uses` skips what no longer holds. */
  #uses: Use[] | undefined = undefined;

  constructor(
    readonly id: number,
    readonly op: string,
    readonly form: Value['form'],
  ) {}

  get type(): Inst | undefined {
    return this.#type;
  }

  set type(type: Inst | undefined) {
    if (type && type !== this.#type) type.#usedBy(this, TYPE_SLOT);
    this.#type = type;
  }

  get operands(): readonly Inst[] {
    return this.#operands ?? NONE;
  }

  set operands(operands: readonly Inst[]) {
    this.#operands = operands.length > 0 ? operands.slice() : undefined;
    operands.forEach((operand, slot) => operand.#usedBy(this, slot));
  }

  get children(): readonly Inst[] {
    return this.#children ?? NONE;
  }

  set children(children: readonly Inst[]) {
    this.#children = children.slice();
    for (const child of children) child.parent = this;
  }

  get uses(): readonly Use[] {
    this.#uses &&= this.#uses.filter(({ user, slot }) => !user.removed && user.#at(slot) === this);
    return this.#uses ?? NONE;
  }

  /** A missing operand reads as `<null>`, so that a pass can leave a malformed instruction alone. */
  operand(index: number): Inst {
    return this.#operands?.[index] ?? MISSING;
  }

  set(slot: number, value: Inst): void {
    if (slot === TYPE_SLOT) this.type = value;
    else if (this.#operands && this.#operands[slot] !== value) {
      this.#operands[slot] = value;
      value.#usedBy(this, slot);
    }
  }

  append(child: Inst): Inst {
    (this.#children ??= []).push(child);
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
    this.#children &&= this.#children.filter((child) => !child.removed);
  }

  #at(slot: number): Inst | undefined {
    return slot === TYPE_SLOT ? this.#type : this.#operands?.[slot];
  }

  #usedBy(user: Inst, slot: number): void {
    if (this.op === LITERAL) return;
    if (this.#uses) this.#uses.push({ user, slot });
    else this.#uses = [{ user, slot }];
  }
}

const MISSING = Object.assign(new Inst(-1, LITERAL, 'folded'), { literal: '<null>' });

/** Visits `root`, its decorations and its children, at any depth. */
export function forEachWithin(root: Inst, visit: (inst: Inst) => void): void {
  visit(root);
  for (const decoration of root.decorations) forEachWithin(decoration, visit);
  for (const child of root.children) forEachWithin(child, visit);
}

/** Visits the named values that `value` is made of: itself, unless it is folded. */
export function forEachLeaf(value: Inst, visit: (leaf: Inst) => void): void {
  if (value.form !== 'folded') return visit(value);
  if (value.type) forEachLeaf(value.type, visit);
  for (const operand of value.operands) forEachLeaf(operand, visit);
}

/** Visits the named values in an instruction's type and operands. */
export function forEachMention(inst: Inst, visit: (leaf: Inst) => void): void {
  if (inst.rate) forEachLeaf(inst.rate, visit);
  if (inst.type) forEachLeaf(inst.type, visit);
  for (const operand of inst.operands) forEachLeaf(operand, visit);
}
