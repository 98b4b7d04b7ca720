/**
 * Reads text straight to IR, with no syntax tree, if it is as slangc prints it: free of errors, and with every name
 * defined exactly once. It gives up on anything else, which `reader.ts` then reads and the parser explains.
 */
import { LIMITS } from '../../base/limits';
import { NONE, type Form } from '../../syntax/tree';
import type { Inst } from '../inst';
import { Module } from '../module';
import { Op, opSet, type Opcode } from '../opcodes';
import { Char, Scanner, startsWord } from './scanner';

/** The parser takes these words to start a declaration, even with no name after them. */
const DECLARATIONS = opSet(Op.func, Op.generic, Op.global_var, Op.struct, Op.class, Op.witness_table, Op.block);

/** Well within the parser's own limit, so that only the parser has to count exactly. */
const MAX_DEPTH = LIMITS.nesting / 4;

/** With this many names still to be defined, the text is likely to be a fragment, and reading on would be wasted. */
const MAX_UNDEFINED = 100_000;

class GaveUp extends Error {}

function giveUp(): never {
  throw new GaveUp();
}

/** `offset` is where `text` starts in its file. */
export function readFast(text: string, offset: number): Module | undefined {
  try {
    return new FastReader(text, offset).read();
  } catch (error) {
    if (error instanceof GaveUp) return undefined;
    throw error;
  }
}

/** Most names are numbers, which slangc deals in order. An array finds those much sooner than a map. */
class NameTable {
  private readonly numbered: (Inst | undefined)[] = [];
  private readonly worded = new Map<string, Inst>();

  get(name: string): Inst | undefined {
    const number = numberIn(name);
    return number < 0 ? this.worded.get(name) : this.numbered[number];
  }

  set(name: string, inst: Inst): void {
    const number = numberIn(name);
    if (number < 0) this.worded.set(name, inst);
    else this.numbered[number] = inst;
  }
}

/** The 12 of `%12`. It is -1 for any other name, such as `%012`, and for a number too long to be an index. */
function numberIn(name: string): number {
  let number = 0;
  for (let at = 1; at < name.length; at++) {
    const digit = name.charCodeAt(at) - 48;
    if (digit < 0 || digit > 9 || at > 7 || (digit === 0 && at === 1)) return -1;
    number = 10 * number + digit;
  }
  return number;
}

class FastReader {
  private readonly module = new Module();
  private readonly scanner: Scanner;
  /** A name that is used before its definition has a placeholder here. */
  private readonly names = new NameTable();
  private undefinedNames = 0;
  private depth = 0;
  /** The lists being read, innermost last. Each is copied out at its exact size. */
  private readonly stack: Inst[] = [];
  private top = 0;

  constructor(
    text: string,
    private readonly offset: number,
  ) {
    this.scanner = new Scanner(text);
  }

  read(): Module {
    while (this.scanner.next !== Char.End) {
      const global = this.statement();
      if (global.form === 'block') giveUp();
      this.push(global);
    }
    this.module.root.adoptChildren(this.popFrom(0));
    this.module.hasUniqueNames = true;
    return this.undefinedNames === 0 ? this.module : giveUp();
  }

  private statement(): Inst {
    const { scanner } = this;
    if (++this.depth > MAX_DEPTH) giveUp();
    const decorations = scanner.next === Char.OpenBracket ? this.decorations() : NONE;
    const rate = scanner.accept(Char.At) ? this.term() : undefined;
    const start = scanner.at;
    const word = this.word();
    let inst: Inst;
    if (word === 'let') inst = this.let();
    else if (scanner.isAtName && word !== 'call') inst = this.declaration(this.module.opcodeFor(word));
    else inst = this.effect(this.module.opcodeFor(word), start);
    if (rate && inst.form === 'block') giveUp();
    inst.rate = rate;
    inst.generated = false;
    if (decorations.length > 0) inst.adoptDecorations(decorations);
    this.depth--;
    return inst;
  }

  private decorations(): readonly Inst[] {
    const first = this.top;
    while (this.scanner.accept(Char.OpenBracket)) {
      const decoration = this.statement();
      if (decoration.form !== 'plain') giveUp();
      this.push(decoration);
      this.expect(Char.CloseBracket);
    }
    return this.popFrom(first);
  }

  /** `let %name : T = op(operands)`, after its `let`. */
  private let(): Inst {
    const name = this.name();
    const type = this.type();
    this.expect(Char.Equals);
    const start = this.scanner.at;
    const op = this.module.opcodeFor(this.word());
    const operands = this.operandsOf(op);
    const inst = this.define(name, op, 'plain', start);
    inst.setType(type);
    inst.adoptOperands(operands);
    return inst;
  }

  /** An instruction with no result. */
  private effect(op: Opcode, start: number): Inst {
    if (DECLARATIONS.has(op)) giveUp();
    const operands = this.operandsOf(op);
    const inst = this.define(undefined, op, 'plain', start);
    inst.adoptOperands(operands);
    return inst;
  }

  /** A block's head, a parameter, or a container with its body. */
  private declaration(op: Opcode): Inst {
    const { scanner } = this;
    const start = scanner.at;
    if (op === Op.block) return this.blockHead(this.define(this.name(), op, 'block', start));
    const inst = this.define(this.name(), op, op === Op.param ? 'param' : 'container', start);
    inst.setType(this.type());
    if (op === Op.param) return inst;
    if (scanner.next === Char.OpenParen) inst.adoptOperands(this.list());
    if (!scanner.accept(Char.Semicolon)) this.body(inst);
    return inst;
  }

  private blockHead(block: Inst): Inst {
    const { scanner } = this;
    if (scanner.accept(Char.OpenParen)) {
      do {
        if (block.append(this.statement()).form !== 'param') giveUp();
      } while (scanner.accept(Char.Comma));
      this.expect(Char.CloseParen);
    }
    this.expect(Char.Colon);
    return block;
  }

  private body(container: Inst): void {
    const { scanner } = this;
    this.expect(Char.OpenBrace);
    container.hasBraces = true;
    const first = this.top;
    let block: Inst | undefined;
    let firstOfBlock = first;
    let previous: Inst | undefined;
    while (!scanner.accept(Char.CloseBrace)) {
      const { isAtMargin } = scanner;
      const inst = this.statement();
      if (isAtMargin && mayFollowMissingBrace(inst, container, previous)) giveUp();
      previous = inst;
      if (inst.form === 'block') block?.adoptChildren(this.popFrom(firstOfBlock));
      this.push(inst);
      if (inst.form !== 'block') continue;
      block = inst;
      firstOfBlock = this.top;
      for (let at = 0; at < block.children.length; at++) this.push(block.children[at] as Inst);
    }
    block?.adoptChildren(this.popFrom(firstOfBlock));
    container.adoptChildren(this.popFrom(first));
  }

  /** The instruction's origin runs from `start` to what was last consumed. */
  private define(name: string | undefined, op: Opcode, form: Form, start: number): Inst {
    const origin = { start: this.offset + start, end: this.offset + this.scanner.previousEnd };
    const isNamed = name !== undefined && name !== '_';
    const placeholder = isNamed ? this.names.get(name) : undefined;
    if (placeholder && placeholder.op !== Op.Undefined) giveUp();
    const inst = this.module.create(op, form, origin, placeholder);
    if (placeholder) this.undefinedNames--;
    else if (isNamed) this.names.set(name, inst);
    inst.name ??= name;
    return inst;
  }

  /** `: T`, or `: _` for none. */
  private type(): Inst | undefined {
    const { scanner } = this;
    this.expect(Char.Colon);
    if (scanner.next !== Char.Underscore || !scanner.isAtName) return this.term();
    scanner.accept(Char.Underscore);
    return undefined;
  }

  private term(): Inst {
    const { scanner, module } = this;
    if (scanner.next === Char.Percent && scanner.isAtName) return this.reference(scanner.word());
    if (!startsWord(scanner.next)) return this.literal();
    const start = scanner.at;
    const word = scanner.word();
    if (word === 'true' || word === 'false' || word === 'void_constant') return module.literal(word);
    if (word === 'let' || word === '_') giveUp();
    if (word === 'inf' || word === 'nan') {
      scanner.moveTo(start);
      return this.literal();
    }
    const op = module.opcodeFor(word);
    return module.intern(op, this.operandsOf(op));
  }

  private literal(): Inst {
    const text = this.scanner.literal() ?? giveUp();
    const isNumber = text[0] !== '"' && text[0] !== '<' && text[0] !== '%';
    if (!isNumber) return this.module.literal(text);
    if (++this.depth > MAX_DEPTH) giveUp();
    const type = this.type() ?? giveUp();
    this.depth--;
    return this.module.literal(text, type);
  }

  private reference(name: string): Inst {
    let inst = this.names.get(name);
    if (!inst) {
      this.names.set(name, (inst = this.module.placeholder(name)));
      if (++this.undefinedNames > MAX_UNDEFINED) giveUp();
    }
    return inst;
  }

  /** A call's callee stands before its list, and becomes its first operand. */
  private operandsOf(op: Opcode): readonly Inst[] {
    if (op !== Op.call) return this.scanner.next === Char.OpenParen ? this.list() : NONE;
    const first = this.top;
    if (++this.depth > MAX_DEPTH) giveUp();
    this.push(this.term());
    this.depth--;
    return this.list(first);
  }

  private list(first = this.top): readonly Inst[] {
    const { scanner } = this;
    if (++this.depth > MAX_DEPTH) giveUp();
    this.expect(Char.OpenParen);
    if (scanner.next !== Char.CloseParen) {
      do this.push(this.term());
      while (scanner.accept(Char.Comma));
    }
    this.expect(Char.CloseParen);
    this.depth--;
    return this.popFrom(first);
  }

  private name(): string {
    return this.scanner.isAtName ? this.scanner.word() : giveUp();
  }

  private word(): string {
    const word = startsWord(this.scanner.next) ? this.scanner.word() : giveUp();
    return word === '_' || word === 'inf' || word === 'nan' ? giveUp() : word;
  }

  private expect(character: number): void {
    if (!this.scanner.accept(character)) giveUp();
  }

  private push(inst: Inst): void {
    this.stack[this.top++] = inst;
  }

  private popFrom(first: number): readonly Inst[] {
    const list = first < this.top ? this.stack.slice(first, this.top) : NONE;
    this.top = first;
    return list;
  }
}

/** The parser takes a declaration at the margin of a body as a sign of a missing `}`, unless a generic holds it. */
function mayFollowMissingBrace(inst: Inst, container: Inst, previous: Inst | undefined): boolean {
  const isDeclaration = inst.form === 'container' || inst.decorations[0]?.op === Op.export;
  return isDeclaration && (container.op !== Op.generic || previous?.op === Op.return_val);
}
