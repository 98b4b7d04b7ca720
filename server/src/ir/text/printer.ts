/** IR to text, with the source span that each line came from. */
import type { Span } from '../../base/diagnostic';
import { INDENT } from '../../syntax/formatter';
import type { Inst } from '../inst';
import type { Module } from '../module';
import { Op, opcodeName, type Opcode } from '../opcodes';
import { uniqueNames, type Namer } from './names';

export interface Listing {
  /** Without a last line end. */
  readonly text: string;
  /** One for each line. */
  readonly origins: readonly (Span | undefined)[];
}

export class Printer {
  private lines: string[] = [];
  private origins: (Span | undefined)[] = [];
  private readonly spellings = new Map<Inst, string>();

  constructor(
    private readonly nameOf: Namer,
    private readonly olderSpellings?: ReadonlyMap<Opcode, string>,
  ) {}

  /** A blank line sets off each global that has a body or decorations. */
  globals(globals: readonly Inst[]): Listing {
    let apart = false;
    // Joining each global's lines at once keeps their many small pieces short-lived.
    const texts = globals.map((global, at) => {
      const tall = global.children.length > 0 || global.decorations.length > 0;
      this.lines = [];
      if (at > 0 && (tall || apart)) this.line('', undefined);
      this.statement(global, '');
      apart = tall;
      return this.lines.join('\n');
    });
    return { text: texts.join('\n'), origins: this.origins };
  }

  /** The text of one global alone. */
  linesOf(global: Inst): string[] {
    this.lines = [];
    this.origins = [];
    this.statement(global, '');
    return this.lines;
  }

  private statement(inst: Inst, indent: string, suffix = ''): void {
    const { decorations, children } = inst;
    for (let at = 0; at < decorations.length; at++) this.line(indent + this.decoration(decorations[at] as Inst), inst);
    if (inst.form === 'block') return this.block(inst, indent);
    if (inst.form !== 'container') return this.line(indent + this.head(inst) + suffix, inst);
    if (children.length === 0 && !inst.hasBraces) return this.line(`${indent}${this.head(inst)};`, inst);
    this.line(indent + this.head(inst), inst);
    this.line(`${indent}{`, inst);
    const inner = indent + INDENT;
    for (let at = 0; at < children.length; at++) {
      const child = children[at] as Inst;
      if (child.form === 'block' && at > 0) this.line('', undefined);
      this.statement(child, child.form === 'block' ? indent : inner);
    }
    this.line(`${indent}}`, inst);
  }

  private block(block: Inst, indent: string): void {
    const { children } = block;
    let params = 0;
    while (params < children.length && (children[params] as Inst).form === 'param') params++;
    this.line(`${indent}block ${this.nameOf(block)}${params > 0 ? '(' : ':'}`, block);
    const inner = indent + INDENT;
    for (let at = 0; at < params; at++)
      this.statement(children[at] as Inst, inner + INDENT, at < params - 1 ? ',' : '):');
    for (let at = params; at < children.length; at++) this.statement(children[at] as Inst, inner);
  }

  private decoration(decoration: Inst): string {
    let inner = '';
    for (const each of decoration.decorations) inner += `${this.decoration(each)} `;
    return `[${inner}${this.head(decoration)}]`;
  }

  head(inst: Inst): string {
    const rate = inst.rate ? `@${this.term(inst.rate)} ` : '';
    if (inst.name === undefined) return rate + this.operation(inst);
    const declared = `${this.nameOf(inst)} : ${inst.type ? this.term(inst.type) : '_'}`;
    if (inst.form === 'plain') return `${rate}let ${declared} = ${this.operation(inst)}`;
    return `${rate}${this.mnemonic(inst.op)} ${declared}${inst.operands.length > 0 ? this.list(inst.operands, 0) : ''}`;
  }

  private operation(inst: Inst): string {
    const { op, operands } = inst;
    if (op === Op.call) return `call ${this.term(inst.operand(0))}${this.list(operands, 1)}`;
    const mnemonic = this.mnemonic(op);
    return operands.length > 0 ? mnemonic + this.list(operands, 0) : mnemonic;
  }

  private mnemonic(op: Opcode): string {
    return this.olderSpellings?.get(op) ?? opcodeName(op);
  }

  private list(operands: readonly Inst[], from: number): string {
    let text = '(';
    for (let at = from; at < operands.length; at++) text += (at > from ? ', ' : '') + this.term(operands[at] as Inst);
    return `${text})`;
  }

  term(inst: Inst): string {
    if (inst.form !== 'inline') return this.nameOf(inst);
    let text = this.spellings.get(inst);
    if (text === undefined) {
      if (inst.literal === undefined) text = this.operation(inst);
      else text = inst.type ? `${inst.literal} : ${this.term(inst.type)}` : inst.literal;
      this.spellings.set(inst, text);
    }
    return text;
  }

  private line(text: string, inst: Inst | undefined): void {
    this.lines.push(text);
    this.origins.push(inst?.origin);
  }
}

export const printModule = (module: Module, nameOf: Namer = uniqueNames(module)): Listing =>
  new Printer(nameOf, module.olderSpellings).globals(module.globals);
