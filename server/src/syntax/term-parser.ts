/** The lower half of the parser: the token cursor, and the terms that stand as types and operands. */
import type { Diagnostic } from '../base/diagnostic';
import { LIMITS } from '../base/limits';
import { abbreviate, oneLine } from '../base/text';
import { Lexer, Token, type TokenKind } from './lexer';
import { NONE, type Term } from './tree';

/** One error can spoil any amount of text, so that is bounded too. */
const MAX_SKIPPED_TOKENS = 100 * LIMITS.syntaxErrors;

export class TermParser {
  protected token = new Token();
  protected next = new Token();
  /** Where the current item starts; every span counts from here. */
  protected base = 0;
  protected previousEnd = 0;
  protected depth = 0;
  protected errors: Diagnostic[] = [];
  /** Set by the first error in a statement, and silences the rest until the parser has recovered. */
  protected failed = false;
  private errorCount = 0;
  private skippedTokens = 0;
  private readonly lexer: Lexer;

  constructor(
    protected readonly text: string,
    start: number,
    protected readonly end: number,
  ) {
    this.lexer = new Lexer(text, start, end);
    this.seek(start);
  }

  protected seek(offset: number): void {
    this.lexer.seek(offset);
    this.lexer.read(this.token);
    this.lexer.read(this.next);
  }

  protected get here(): number {
    return this.token.start - this.base;
  }

  protected advance(): void {
    const spent = this.token;
    this.previousEnd = spent.end - this.base;
    this.token = this.next;
    this.next = spent;
    this.lexer.read(spent);
  }

  protected at(kind: TokenKind): boolean {
    return this.token.kind === kind;
  }

  protected atWord(word: string): boolean {
    return this.token.kind === 'word' && this.token.text === word;
  }

  /** `let %v`, `func %f`, `block %b`: a word and a name start a statement, and never a term. */
  protected atDefinition(): boolean {
    const { token, next } = this;
    return token.kind === 'word' && (next.kind === 'name' || next.text === '_') && token.text !== 'call';
  }

  protected accept(kind: TokenKind): boolean {
    if (this.failed || this.token.kind !== kind) return false;
    this.advance();
    return true;
  }

  protected expect(kind: TokenKind, what: string): boolean {
    if (this.accept(kind)) return true;
    this.expected(what);
    return false;
  }

  protected expected(what: string): undefined {
    const { token } = this;
    if (token.kind === 'open-string') return this.fail('This string has no closing quote.');
    // What is missing at the end of a line is reported there, and not on the next line.
    if ((token.startsLine || token.kind === 'end') && this.here > 0 && token.kind !== 'unknown') {
      return this.fail(`Expected ${what} after this.`, this.previousEnd - 1, this.previousEnd);
    }
    return this.unexpected(what);
  }

  protected unexpected(wanted: string): undefined {
    return this.fail(`Expected ${wanted}, but found '${oneLine(abbreviate(this.token.text, 40))}'.`);
  }

  protected fail(message: string, start = this.here, end = this.token.end - this.base, code = 'syntax'): undefined {
    const isNew = !this.failed && this.errorCount++ < LIMITS.syntaxErrors;
    if (isNew) this.errors.push({ span: { start, end }, severity: 'error', code, message });
    if (isNew && this.errorCount === LIMITS.syntaxErrors) this.skipRest();
    this.failed = true;
    return undefined;
  }

  /** Advances over a token that an error has made meaningless. */
  protected skip(): void {
    this.advance();
    if (++this.skippedTokens === MAX_SKIPPED_TOKENS) this.skipRest();
  }

  /** The rest of the snapshot becomes part of the broken item. */
  private skipRest(): void {
    const message = 'This snapshot has reached the limit on syntax errors, so the rest of it is not read.';
    this.errorCount = LIMITS.syntaxErrors;
    this.errors.push({ span: { start: this.here, end: this.here }, severity: 'error', code: 'limit', message });
    this.seek(this.end);
    this.previousEnd = this.end - this.base;
  }

  /** Every recursion passes through here. The caller lowers `depth` again. */
  protected descend(): boolean {
    if (++this.depth <= LIMITS.nesting) return true;
    this.fail(`This is nested more than ${LIMITS.nesting} deep, which is the limit.`, undefined, undefined, 'limit');
    return false;
  }

  protected term(what: string): Term | undefined {
    if (this.failed) return undefined;
    const { kind, text } = this.token;
    const start = this.here;
    if (kind === 'name') {
      this.advance();
      return { kind: 'reference', start, end: this.previousEnd, name: text, local: undefined };
    }
    if (kind === 'number' || kind === 'string' || kind === 'opaque') return this.literal();
    if (kind !== 'word' || text === 'let' || this.atDefinition()) return this.expected(what);
    if (text === 'true' || text === 'false' || text === 'void_constant') return this.literal();
    this.advance();
    const operands = this.operandsOf(text);
    return { kind: 'application', start, end: this.previousEnd, mnemonic: text, operands };
  }

  /** What follows the opcode `op`. A call's callee becomes its first operand. */
  protected operandsOf(op: string): readonly Term[] {
    if (op !== 'call') return this.at('(') ? this.list() : NONE;
    const callee = this.descend() ? this.term('the function to call') : undefined;
    this.depth--;
    if (!callee) return NONE;
    if (this.at('(')) return [callee, ...this.list()];
    const parts = splitLastList(callee);
    if (parts) return parts;
    this.expected("'(' and the arguments");
    return [callee];
  }

  protected list(): readonly Term[] {
    const terms: Term[] = [];
    if (this.descend() && this.accept('(') && !this.accept(')')) {
      do {
        const term = this.term('an operand');
        if (term) terms.push(term);
      } while (this.accept(','));
      this.expect(')', "',' or ')'");
    }
    this.depth--;
    // A copy has none of the spare capacity that `push` reserves.
    return terms.slice();
  }

  private literal(): Term {
    const { kind, text } = this.token;
    const start = this.here;
    this.advance();
    let type: Term | undefined;
    if (kind === 'number') {
      if (!this.accept(':'))
        this.fail(`A number needs its type, as in '${abbreviate(text, 40)} : Int'.`, start, this.previousEnd);
      if (this.descend()) type = this.term('a type');
      this.depth--;
    }
    return { kind: 'literal', start, end: this.previousEnd, text, type };
  }
}

/** In `call f(a)` and `call 3 : Int(a)` the only list holds the arguments, though it was read as part of the callee. */
function splitLastList(callee: Term): [Term, ...Term[]] | undefined {
  if (callee.kind === 'literal' && callee.type) {
    const [type, ...args] = splitLastList(callee.type) ?? [];
    return type && [{ ...callee, end: type.end, type }, ...args];
  }
  if (callee.kind !== 'application' || callee.end === callee.start + callee.mnemonic.length) return undefined;
  return [{ ...callee, end: callee.start + callee.mnemonic.length, operands: NONE }, ...callee.operands];
}
