/** One snapshot as mutable IR. It interns inline values, so equal types and constants are `===`. */
import type { Span } from '../base/diagnostic';
import { detached } from '../base/text';
import { NONE } from '../syntax/tree';
import { CONSTANT, Inst, type TermInfo } from './inst';
import { infoNamed, opcodeFor, Op, OPCODES, opSet, type Opcode } from './opcodes';
import { SCALAR_TYPES } from './types';
import { hasDecoration, type Interner } from './value';

/** A node of the trie in which inline values are found: by opcode, and then one operand at a time. */
class TrieNode {
  inst: Inst | undefined = undefined;
  /** Most nodes have one child, which so needs no map. */
  private firstChild: TrieNode | undefined = undefined;
  private otherChildren: Map<Inst, TrieNode> | undefined = undefined;

  constructor(private readonly operand?: Inst) {}

  child(operand: Inst): TrieNode {
    this.firstChild ??= new TrieNode(operand);
    if (this.firstChild.operand === operand) return this.firstChild;
    let child = (this.otherChildren ??= new Map<Inst, TrieNode>()).get(operand);
    if (!child) this.otherChildren.set(operand, (child = new TrieNode(operand)));
    return child;
  }
}

/** Types that no pass replaces, provided that their operands are final too. */
const FINAL_TYPES = opSet(...SCALAR_TYPES.keys(), Op.Void, Op.Vec, Op.Mat, Op.Array, Op.Ptr, Op.Func);

/** Indexed by opcode, and long enough for the known ones. */
const opcodeArray = <T>(): (T | undefined)[] => new Array<T | undefined>(OPCODES.length + 8).fill(undefined);

export class Module implements Interner<Inst> {
  private count = 0;
  private readonly tries = opcodeArray<TrieNode>();
  private readonly literals = new Map<Inst | undefined, Map<string, Inst>>();
  private readonly byOpcode = opcodeArray<Inst[]>();
  /** The parent of every global. */
  readonly root = new Inst(this.count++, Op.module, 'container');
  /** The opcodes that the text spelled as an older release does. They are printed that way again. */
  readonly olderSpellings = new Map<Opcode, string>();
  knowsAllOpcodes = true;
  /** The reader saw that the text defines no name twice, even in different scopes. */
  hasUniqueNames = false;

  get globals(): readonly Inst[] {
    return this.root.children;
  }

  /** Every instruction's id is below this. */
  get size(): number {
    return this.count;
  }

  /** For readers: the opcode that the text means by `spelling`. */
  opcodeFor(spelling: string): Opcode {
    const info = infoNamed(spelling);
    if (!info) {
      this.knowsAllOpcodes = false;
      return opcodeFor(detached(spelling));
    }
    if (info.olderSpellings.length > 0 && spelling !== info.name) this.olderSpellings.set(info.op, spelling);
    return info.op;
  }

  /** Stands for a name that is not defined yet. Pass it to `create` once it is. */
  placeholder(name: string): Inst {
    const inst = new Inst(this.count++, Op.Undefined, 'plain');
    inst.name = name;
    inst.generated = false;
    return inst;
  }

  create(op: Opcode, form: Inst['form'], origin?: Span, placeholder?: Inst): Inst {
    // A placeholder gets a new id, so that ids follow the order of definition.
    placeholder?.define(this.count++, op, form);
    const inst = placeholder ?? new Inst(this.count++, op, form);
    inst.origin = origin;
    const others = this.byOpcode[op];
    if (others) others.push(inst);
    else this.byOpcode[op] = [inst];
    return inst;
  }

  intern(op: Opcode, operands: readonly Inst[] = NONE): Inst {
    let node = (this.tries[op] ??= new TrieNode());
    for (let at = 0; at < operands.length; at++) node = node.child(operands[at] as Inst);
    if (node.inst) return node.inst;
    const inst = (node.inst = this.create(op, 'inline'));
    inst.setOperands(operands);
    inst.termInfo = termInfoOf(op, operands);
    return inst;
  }

  literal(text: string, type?: Inst): Inst {
    let byText = this.literals.get(type);
    if (!byText) this.literals.set(type, (byText = new Map()));
    let inst = byText.get(text);
    if (!inst) {
      byText.set(text, (inst = this.create(Op.Literal, 'inline')));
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

  /** Everything with one of these opcodes, by opcode and then oldest first. It saves a pass from walking the module. */
  withOpcode<Ops extends Opcode[]>(...ops: Ops): (Inst & { readonly op: Ops[number] })[] {
    return ([] as Inst[]).concat(...ops.map((op) => this.byOpcode[op] ?? [])).filter((inst) => !inst.removed);
  }

  /** The instructions that have one of these decorations. */
  decoratedWith(...ops: Opcode[]): Inst[] {
    const parents = new Set(this.withOpcode(...ops).flatMap(({ parent }) => parent ?? []));
    return [...parents].filter((parent) => hasDecoration(parent, ...ops));
  }

  /** Rebuilds an inline value with each part for which `replace` gives a value replaced by that value. */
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

  /** Points every use of `old` at `replacement`, and re-interns the inline values built on it. */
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

/** `values`, and the inline values that are built on them at any depth. */
export function builtOn(values: Iterable<Inst>): Set<Inst> {
  const found = new Set(values);
  for (const inst of found) for (const { user } of inst.uses) if (user.form === 'inline') found.add(user);
  return found;
}
