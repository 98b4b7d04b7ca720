/** The mutable IR. Types, constants, blocks, functions and decorations are all instructions. */
import type { Span } from '../base/diagnostic';
import { NONE } from '../syntax/tree';
import { Op, type Opcode } from './opcodes';
import type { Instance, Value } from './value';

/** The slot of a use that is the user's type. Operands count from 0. */
export const TYPE_SLOT = -1;

export interface Use {
  readonly user: Inst;
  readonly slot: number;
}

interface UseLink extends Use {
  earlier: UseLink | undefined;
}

/** Facts about a value's printed form, cached so that limits are cheap to check and walks can stop early. */
export interface TermInfo {
  /** How many nodes its printed form has. */
  readonly weight: number;
  /** How deeply they nest. */
  readonly height: number;
  /** Whether it is, or contains, a named value. Most types do not, so walks can skip them. */
  readonly hasLeaves: boolean;
  /** No pass ever replaces it, so its uses are not tracked. Most uses are of such types and constants. */
  readonly isFinal: boolean;
}

const NAMED: TermInfo = { weight: 1, height: 1, hasLeaves: true, isFinal: false };
export const CONSTANT: TermInfo = { weight: 1, height: 1, hasLeaves: false, isFinal: true };

/** The name of a generated value that the printer should number. */
export const UNNAMED = '';

/** Only `Inst`'s own methods may write its read-only fields, since they must keep the use lists in step. */
type Writable = { -readonly [Field in keyof Inst]: Inst[Field] };

/**
 * Every kind of instruction has this one shape, with plain fields, so that all code which reads the IR
 * stays monomorphic. Empty lists are shared, and the others have no spare capacity.
 */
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
  instance: Instance | undefined = undefined;
  hasBraces = false;
  /** Made by a pass: the printer may rename it, and it is dead unless something uses it. */
  generated = true;
  termInfo: TermInfo = NAMED;
  /** Rewiring only adds to this list, and so takes constant time. `uses` drops the stale entries. */
  private lastUse: UseLink | undefined = undefined;

  constructor(
    readonly id: number,
    readonly op: Opcode,
    readonly form: Value['form'],
  ) {}

  /** Turns a placeholder into its definition, which so inherits the placeholder's uses. */
  define(id: number, op: Opcode, form: Value['form']): void {
    (this as Writable).id = id;
    (this as Writable).op = op;
    (this as Writable).form = form;
  }

  setType(type: Inst | undefined): void {
    if (type && type !== this.type) type.usedBy(this, TYPE_SLOT);
    (this as Writable).type = type;
  }

  setOperands(operands: readonly Inst[]): void {
    this.adoptOperands(copyOf(operands));
  }

  setChildren(children: readonly Inst[]): void {
    this.adoptChildren(copyOf(children));
  }

  setDecorations(decorations: readonly Inst[]): void {
    this.adoptDecorations(copyOf(decorations));
  }

  /** The `adopt` methods keep the list itself, which the caller must not use again. */
  adoptOperands(operands: readonly Inst[]): void {
    (this as Writable).operands = operands;
    for (let slot = 0; slot < operands.length; slot++) (operands[slot] as Inst).usedBy(this, slot);
  }

  adoptChildren(children: readonly Inst[]): void {
    (this as Writable).children = children;
    for (let at = 0; at < children.length; at++) (children[at] as Inst).parent = this;
  }

  adoptDecorations(decorations: readonly Inst[]): void {
    (this as Writable).decorations = decorations;
    for (let at = 0; at < decorations.length; at++) (decorations[at] as Inst).parent = this;
  }

  /** Oldest first. */
  get uses(): readonly Use[] {
    const uses: UseLink[] = [];
    let later: UseLink | undefined;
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
    if (this.children === NONE) (this as Writable).children = [child];
    else (this.children as Inst[]).push(child);
    child.parent = this;
    return child;
  }

  decorate(decoration: Inst): void {
    this.adoptDecorations(this.decorations.concat(decoration));
  }

  dropDecorations(isUnwanted: (decoration: Inst) => boolean): void {
    for (const decoration of this.decorations) if (isUnwanted(decoration)) decoration.remove();
    this.setDecorations(this.decorations.filter(isPresent));
  }

  /** Marks this instruction and everything in it as removed, which ends their uses. `sweep` on the parent unlinks it. */
  remove(): void {
    forEachWithin(this, markRemoved);
  }

  sweep(): void {
    if (this.children.length > 0) (this as Writable).children = this.children.filter(isPresent);
  }

  private valueAt(slot: number): Inst | undefined {
    return slot === TYPE_SLOT ? this.type : this.operand(slot);
  }

  private usedBy(user: Inst, slot: number): void {
    if (!this.termInfo.isFinal) this.lastUse = { user, slot, earlier: this.lastUse };
  }
}

const MISSING = Object.assign(new Inst(-1, Op.Literal, 'inline'), { literal: '<null>', termInfo: CONSTANT });

const isPresent = (inst: Inst): boolean => !inst.removed;

function markRemoved(inst: Inst): void {
  inst.removed = true;
}

const copyOf = (insts: readonly Inst[]): readonly Inst[] => (insts.length > 0 ? insts.slice() : NONE);

/** Visits `root`, its decorations and its children, at any depth. */
export function forEachWithin(root: Inst, visit: (inst: Inst) => void): void {
  visit(root);
  const { decorations, children } = root;
  for (let at = 0; at < decorations.length; at++) forEachWithin(decorations[at] as Inst, visit);
  for (let at = 0; at < children.length; at++) forEachWithin(children[at] as Inst, visit);
}

/** Visits `value` if it is named, and otherwise the named values inside it. */
export function forEachLeaf(value: Inst, visit: (leaf: Inst) => void): void {
  if (value.form !== 'inline') visit(value);
  else if (value.termInfo.hasLeaves) forEachMention(value, visit);
}

/** Visits the named values in an instruction's rate, type and operands. */
export function forEachMention({ rate, type, operands }: Inst, visit: (leaf: Inst) => void): void {
  if (rate) forEachLeaf(rate, visit);
  if (type) forEachLeaf(type, visit);
  for (let at = 0; at < operands.length; at++) forEachLeaf(operands[at] as Inst, visit);
}
