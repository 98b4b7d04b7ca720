/** A cursor over IR text that makes no tokens for punctuation, names, words and plain integers: nearly all of a dump. */
import { Lexer, Token } from '../../syntax/lexer';

const code = (character: string): number => character.charCodeAt(0);
export const Char = {
  Tab: 9,
  LineFeed: 10,
  FormFeed: 12,
  Return: 13,
  Space: 32,
  Percent: code('%'),
  OpenParen: code('('),
  CloseParen: code(')'),
  Comma: code(','),
  Slash: code('/'),
  Colon: code(':'),
  Semicolon: code(';'),
  Equals: code('='),
  At: code('@'),
  OpenBracket: code('['),
  CloseBracket: code(']'),
  Underscore: code('_'),
  OpenBrace: code('{'),
  CloseBrace: code('}'),
  /** Past the last character. */
  End: -1,
} as const;

const WORD_PART = Uint8Array.from({ length: 128 }, (_, at) => Number(/\w/.test(String.fromCharCode(at))));
const isWordPart = (character: number): boolean => character >= 0 && character < 128 && WORD_PART[character] === 1;
const isDigit = (character: number): boolean => character >= 48 && character <= 57;

export const startsWord = (character: number): boolean => isWordPart(character) && !isDigit(character);

export class Scanner {
  /** The next character that is neither white space nor part of a comment, and its offset. */
  next: number = Char.End;
  at = 0;
  /** Where the last thing that was consumed ends. */
  previousEnd = 0;
  private readonly lexer: Lexer;
  private readonly token = new Token();

  constructor(private readonly text: string) {
    this.lexer = new Lexer(text, 0, text.length);
    this.moveTo(0);
  }

  get isAtMargin(): boolean {
    const before = this.charAt(this.at - 1);
    return before === Char.LineFeed || before === Char.Return || before === Char.FormFeed;
  }

  /** Whether a `%name` or a lone `_` comes next. */
  get isAtName(): boolean {
    if (this.next !== Char.Percent && this.next !== Char.Underscore) return false;
    return isWordPart(this.charAt(this.at + 1)) === (this.next === Char.Percent);
  }

  accept(character: number): boolean {
    if (this.next !== character) return false;
    this.moveTo(this.at + 1);
    return true;
  }

  /** Consumes a word, or a name with its `%`. */
  word(): string {
    const { text } = this;
    let end = this.at + 1;
    // This loop sees most characters of a dump, so it calls nothing.
    while (end < text.length && WORD_PART[text.charCodeAt(end)] === 1) end++;
    return this.takeUpTo(end);
  }

  /** Consumes the number, string or opaque literal that comes next. Undefined if there is none. */
  literal(): string | undefined {
    let end = this.at;
    while (isDigit(this.charAt(end))) end++;
    if (end > this.at && this.charAt(end) === Char.Space) return this.takeUpTo(end);

    const { lexer, token } = this;
    lexer.seek(this.at);
    lexer.read(token);
    const isLiteral = token.kind === 'number' || token.kind === 'string' || token.kind === 'opaque';
    if (!isLiteral || token.start !== this.at) return undefined;
    this.moveTo(token.end);
    return token.text;
  }

  moveTo(offset: number): void {
    let at = (this.previousEnd = offset);
    let next = this.charAt(at);
    for (;;) {
      if (
        next === Char.Space ||
        next === Char.Tab ||
        next === Char.LineFeed ||
        next === Char.Return ||
        next === Char.FormFeed
      )
        at++;
      else if (next === Char.Slash && this.charAt(at + 1) === Char.Slash) at = this.endOfLine(at);
      else break;
      next = this.charAt(at);
    }
    this.at = at;
    this.next = next;
  }

  private takeUpTo(end: number): string {
    const taken = this.text.slice(this.at, end);
    this.moveTo(end);
    return taken;
  }

  private endOfLine(start: number): number {
    let end = start;
    while (end < this.text.length && this.charAt(end) !== Char.LineFeed && this.charAt(end) !== Char.Return) end++;
    return end;
  }

  private charAt(offset: number): number {
    return offset < this.text.length ? this.text.charCodeAt(offset) : Char.End;
  }
}
