/** One snapshot as mutable IR. It interns folded values, so equal types and constants are `===`. */
import { append, memo } from '../base/collections';
import type { Span } from '../base/diagnostic';
import { NONE } from '../syntax/tree';
import { CONSTANT, Inst, type TermInfo } from './inst';
import { Op, opSet, type Opcode } from './opcodes';
import { SCALAR_TYPES } from './types';
import { hasDecoration, type Interner } from './value';

/** InlineValue values are found by their opcode, and then one operand at a time. */
interface Branch {
  inst: Inst | undefined;
  next: Map<Inst, Branch> | undefined;
}

const FINAL_TYPES = opSet(...SCALAR_TYPES.keys(), Op.Void, Op.Vec, Op.Mat, Op.Array, Op.Ptr, Op.Func);

const newBranch = (): Branch => ({ inst: undefined, next: undefined });
const newSpellings = (): Map<string, Inst> => new Map();

export class Module implements Interner<Inst> {
  private count = 0;
  private readonly folded = new Map<Opcode, Branch>();
  private readonly literals = new Map<Inst | undefined, Map<string, Inst>>();
  private readonly byOpcode = new Map<Opcode, Inst[]>();
  /** The parent of every global. */
  readonly root = new Inst(this.count++, Op.module, 'container');

  get globals(): readonly Inst[] {
    return this.root.children;
  }

  /** Every instruction's id is below this. */
  get size(): number {
    return this.count;
  }

  /** Each opcode that was ever used here. */
  get opcodes(): Opcode[] {
    return [...this.byOpcode.keys()];
  }

  /** Stands for a name that nothing defines, until `create` is given it to fill in. */
  placeholder(name: string): Inst {
    const inst = new Inst(this.count++, Op.Undefined, 'plain');
    inst.name = name;
    inst.generated = false;
    return inst;
  }

  create(op: Opcode, form: Inst['form'], origin?: Span, placeholder?: Inst): Inst {
    placeholder?.define(op, form);
    const inst = placeholder ?? new Inst(this.count++, op, form);
    inst.origin = origin;
    append(this.byOpcode, op, inst);
    return inst;
  }

  intern(op: Opcode, operands: readonly Inst[] = NONE): Inst {
    let branch = memo(this.folded, op, newBranch);
    for (const operand of operands) branch = memo((branch.next ??= new Map<Inst, Branch>()), operand, newBranch);
    if (branch.inst) return branch.inst;
    const inst = (branch.inst = this.create(op, 'inline'));
    inst.setOperands(operands);
    inst.termInfo = termInfoOf(op, operands);
    return inst;
  }

  literal(text: string, type?: Inst): Inst {
    const spellings = memo(this.literals, type, newSpellings);
    let inst = spellings.get(text);
    if (!inst) {
      spellings.set(text, (inst = this.create(Op.Literal, 'inline')));
      inst.literal = text;
      inst.setType(type);
      inst.termInfo = type?.termInfo.hasLeaves ? { ...CONSTANT, hasLeaves: true, isFinal: false } : CONSTANT;
    }
    return inst;
  }

  integer(value: number | bigint, type: Opcode = Op.Int): Inst {
    return this.literal(String(value), this.intern(type));
  }

  string(text: string): Inst {
    return this.literal(`"${text.replace(/["\\]/g, '\\$&')}"`);
  }

  /** The instructions and folded values with each of these opcodes in turn, oldest first, so that no pass need walk to find them. */
  withOpcode(...ops: Opcode[]): Inst[] {
    return ([] as Inst[]).concat(...ops.map((op) => this.byOpcode.get(op) ?? [])).filter((inst) => !inst.removed);
  }

  /** What has one of these decorations. */
  decoratedWith(...ops: Opcode[]): Inst[] {
    const parents = new Set(this.withOpcode(...ops).flatMap(({ parent }) => parent ?? []));
    return [...parents].filter((parent) => hasDecoration(parent, ...ops));
  }

  /** Rebuilds a folded value around new leaves. `replace` may also claim a folded part whole. */
  substitute(value: Inst, replace: (part: Inst) => Inst | undefined): Inst {
    const replaced = replace(value);
    if (replaced || value.form !== 'inline') return replaced ?? value;
    if (value.literal !== undefined) {
      const type = value.type && this.substitute(value.type, replace);
      return type === value.type ? value : this.literal(value.literal, type);
    }
    let operands: Inst[] | undefined;
    for (let at = 0; at < value.operands.length; at++) {
      const operand = this.substitute(value.operand(at), replace);
      if (operand !== value.operands[at]) (operands ??= value.operands.slice())[at] = operand;
    }
    return operands ? this.intern(value.op, operands) : value;
  }

  /** Points every use of `old` at `replacement`, and re-interns the folded values built on it. */
  replaceUses(old: Inst, replacement: Inst): void {
    if (old === replacement) return;
    let isUsedInline = false;
    for (const { user, slot } of old.uses) {
      if (user.form === 'inline') isUsedInline = true;
      else user.set(slot, replacement);
    }
    if (isUsedInline) this.replaceAll(new Map([[old, replacement]]));
  }

  /** Many replacements at once, so that a type built on several of them is rebuilt only once. */
  replaceAll(replacements: ReadonlyMap<Inst, Inst>): void {
    const affected = builtOn(replacements.keys());
    const rebuilt = new Map(replacements);
    const current = (part: Inst): Inst | undefined => (affected.has(part) ? rebuilt.get(part) : part);
    // Ids rise from operand to user, so each value finds its parts already rebuilt.
    const ordered = [...affected].sort((a, b) => a.id - b.id);
    for (const inst of ordered) rebuilt.set(inst, this.substitute(inst, current));
    const moves = ordered.map((inst) => [inst.uses, rebuilt.get(inst) ?? inst] as const);
    for (const [uses, replacement] of moves) {
      for (const { user, slot } of uses) if (user.form !== 'inline') user.set(slot, replacement);
    }
  }
}

function termInfoOf(op: Opcode, operands: readonly Inst[]): TermInfo {
  const whole = { weight: 1, height: 1, hasLeaves: false, isFinal: FINAL_TYPES.has(op) };
  for (const { termInfo } of operands) {
    whole.weight += termInfo.weight;
    whole.height = Math.max(whole.height, termInfo.height + 1);
    whole.hasLeaves ||= termInfo.hasLeaves;
    whole.isFinal &&= termInfo.isFinal;
  }
  return whole;
}

/** `values`, and the folded values that are built on them at any depth. */
export function builtOn(values: Iterable<Inst>): Set<Inst> {
  const found = new Set(values);
  for (const inst of found) for (const { user } of inst.uses) if (user.form === 'inline') found.add(user);
  return found;
}
