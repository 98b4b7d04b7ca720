/** One snapshot as mutable IR. It interns folded values, so equal types and constants are `===`. */
import type { Span } from '../syntax/diagnostic';
import { NONE, type Form } from '../syntax/tree';
import { Inst } from './inst';
import { LITERAL, type Folder } from './value';

export class Module implements Folder<Inst> {
  private count = 0;
  private readonly interned = new Map<string, Inst>();
  /** The parent of every global. */
  readonly root = this.create('module', 'container');

  get globals(): readonly Inst[] {
    return this.root.children;
  }

  /** Every instruction's id is below this. */
  get size(): number {
    return this.count;
  }

  create(op: string, form: Form, origin?: Span): Inst {
    const inst = new Inst(this.count++, op, form);
    inst.origin = origin;
    return inst;
  }

  fold(op: string, operands: readonly Inst[] = NONE): Inst {
    let key = op;
    for (const operand of operands) key += ` ${operand.id}`;
    let inst = this.interned.get(key);
    if (!inst) {
      inst = this.intern(key, op);
      inst.operands = operands;
      for (const operand of operands) {
        inst.weight += operand.weight;
        inst.height = Math.max(inst.height, operand.height + 1);
      }
    }
    return inst;
  }

  literal(text: string, type?: Inst): Inst {
    const key = `:${type?.id} ${text}`;
    let inst = this.interned.get(key);
    if (!inst) {
      inst = this.intern(key, LITERAL);
      inst.literal = text;
      inst.type = type;
    }
    return inst;
  }

  integer(value: number | bigint, type = 'Int'): Inst {
    return this.literal(String(value), this.fold(type));
  }

  string(text: string): Inst {
    return this.literal(`"${text.replace(/["\\]/g, '\\$&')}"`);
  }

  /** The folded values with one of these opcodes, inner ones first. */
  foldedValues(...ops: string[]): Inst[] {
    return [...this.interned.values()].filter((inst) => ops.includes(inst.op));
  }

  /** Rebuilds a folded value around new leaves. `replace` may also claim a folded part whole. */
  substitute(value: Inst, replace: (part: Inst) => Inst | undefined): Inst {
    const replaced = replace(value);
    if (replaced || value.form !== 'folded') return replaced ?? value;
    if (value.literal !== undefined) {
      const type = value.type && this.substitute(value.type, replace);
      return type === value.type ? value : this.literal(value.literal, type);
    }
    const operands = value.operands.map((operand) => this.substitute(operand, replace));
    return operands.every((operand, at) => operand === value.operands[at]) ? value : this.fold(value.op, operands);
  }

  /** Points every use of `old` at `replacement`, and re-interns the folded values built on it. */
  replaceUses(old: Inst, replacement: Inst): void {
    if (old === replacement) return;
    const folded = new Set<Inst>();
    for (const { user, slot } of old.uses) {
      if (user.form === 'folded') folded.add(user);
      else user.set(slot, replacement);
    }
    if (folded.size > 0) this.replaceAll(new Map([[old, replacement]]));
  }

  /** Many replacements at once, so that a type built on several of them is rebuilt only once. */
  replaceAll(replacements: ReadonlyMap<Inst, Inst>): void {
    const affected = new Set(replacements.keys());
    for (const inst of affected) {
      for (const { user } of inst.uses) if (user.form === 'folded') affected.add(user);
    }
    const rebuilt = new Map(replacements);
    const current = (part: Inst): Inst | undefined => (affected.has(part) ? rebuilt.get(part) : part);
    // Ids rise from operand to user, so each value finds its parts already rebuilt.
    const ordered = [...affected].sort((a, b) => a.id - b.id);
    for (const inst of ordered) rebuilt.set(inst, this.substitute(inst, current));
    const moves = ordered.map((inst) => [inst.uses.slice(), rebuilt.get(inst) ?? inst] as const);
    for (const [uses, replacement] of moves) {
      for (const { user, slot } of uses) if (user.form !== 'folded') user.set(slot, replacement);
    }
  }

  private intern(key: string, op: string): Inst {
    const inst = new Inst(this.count++, op, 'folded');
    this.interned.set(key, inst);
    return inst;
  }
}
