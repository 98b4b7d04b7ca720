/** Text to tokens. Line ends mean nothing to the grammar; tokens note them only for error recovery. */
import { detached } from '../base/text';

export type TokenKind =
  | 'word'
  | 'name'
  | 'number'
  | 'string'
  /** `<ptr>`, `<null>`, `<binary blob>`, `%"id"` in SPIR-V assembly, and the disassembly of embedded SPIR-V. */
  | 'opaque'
  | 'open-string'
  | 'unknown'
  | 'end'
  | Punctuation;

/** What the parser never sees, but the formatter keeps. */
export type TriviaKind = 'comment' | 'debug-id';

type Punctuation = '(' | ')' | '[' | ']' | '{' | '}' | ',' | ':' | ';' | '=' | '@';

export class Token {
  kind: TokenKind = 'end';
  text = '';
  start = 0;
  end = 0;
  startsLine = false;
  indented = false;
}

const code = (character: string): number => character.charCodeAt(0);
const TAB = 9;
const LINE_FEED = 10;
const FORM_FEED = 12;
const RETURN = 13;
const ESCAPE = 27;
const SPACE = 32;
const QUOTE = code('"');
const HASH = code('#');
const PERCENT = code('%');
const MINUS = code('-');
const SLASH = code('/');
const COLON = code(':');
const SEMICOLON = code(';');
const OPEN_BRACE = code('{');
const LESS = code('<');
const BACKSLASH = code('\\');
const BACKTICK = code('`');
const NO_BREAK_SPACE = 0xa0;
const BYTE_ORDER_MARK = 0xfeff;

const PUNCTUATION = Array.from({ length: 128 }, (_, at) => {
  const character = String.fromCharCode(at);
  return '()[]{},:;=@'.includes(character) ? (character as Punctuation) : undefined;
});
const WORD_PART = Uint8Array.from({ length: 128 }, (_, at) => Number(/\w/.test(String.fromCharCode(at))));
const isDigit = (character: number): boolean => character >= 48 && character <= 57;
const isWordPart = (character: number): boolean => character < 128 && WORD_PART[character] === 1;

const NUMBER = /-?(?:0x[\da-f]+|\d+(?:\.\d*)?(?:e[-+]?\d+)?|inf|nan(?:\(\w+\))?)(?!\w)/iy;
const OPAQUE = /<[\w ]{1,40}>/y;
/** What a debug build of slangc prints before each instruction, for `-dump-ir-ids`. */
const DEBUG_ID = /\{\d+\}[\t ]?/y;
/** A string or a comment of SPIR-V disassembly may hold a parenthesis. */
const DISASSEMBLY_PART = /[";)]/g;

/** slangc cannot negate this number, and prints it as `-(`. */
const SMALLEST_INT64 = '-9223372036854775808';
// eslint-disable-next-line no-control-regex -- a terminal's colour code starts with one
const COLOUR = /\x1b\[[\d;]*[A-Za-z]/y;

export class Lexer {
  private at: number;
  /** Recent spellings by hash. Sharing them saves memory, and makes comparisons cheap. */
  private readonly words: string[];
  private readonly others: string[];
  /** The hash of the token being read. */
  private hash = 0;

  constructor(
    private readonly text: string,
    start: number,
    private readonly end: number,
    private readonly onTrivia?: (kind: TriviaKind, start: number, end: number) => void,
  ) {
    this.at = start;
    this.words = new Array<string>(end - start > 10_000 ? 4096 : 64).fill('');
    this.others = this.words.slice();
  }

  seek(offset: number): void {
    this.at = offset;
  }

  /** Overwrites `token` with the next one. */
  read(token: Token): void {
    this.skipTrivia(token);
    token.start = this.at;
    const kind = (token.kind = this.scan());
    token.end = this.at;
    token.text = kind.length === 1 || kind === 'end' ? kind : this.spelling(kind, token.start, token.end);
  }

  private skipTrivia(token: Token): void {
    const { text, end } = this;
    let at = this.at;
    token.startsLine = at === 0 || text.charCodeAt(at - 1) === LINE_FEED;
    token.indented = false;
    while (at < end) {
      const character = text.charCodeAt(at);
      if (character === SPACE || character === TAB || character === NO_BREAK_SPACE) {
        token.indented = true;
        at++;
      } else if (character === LINE_FEED || character === RETURN || character === FORM_FEED) {
        token.startsLine = true;
        token.indented = false;
        at++;
      } else if (this.startsComment(character, at, token.startsLine)) {
        const start = at;
        while (at < end && text.charCodeAt(at) !== LINE_FEED && text.charCodeAt(at) !== RETURN) at++;
        this.onTrivia?.('comment', start, at);
      } else if (character === OPEN_BRACE && isDigit(text.charCodeAt(at + 1)) && this.matchEnd(DEBUG_ID, at) > at) {
        const start = at;
        at = DEBUG_ID.lastIndex;
        this.onTrivia?.('debug-id', start, at);
      } else if (character === BYTE_ORDER_MARK) at++;
      else if (character === ESCAPE && this.matchEnd(COLOUR, at) > at) at = COLOUR.lastIndex;
      else break;
    }
    this.at = Math.min(at, end);
  }

  /** A dump splitter's `#` headers and a Markdown fence read as comments too. */
  private startsComment(character: number, at: number, startsLine: boolean): boolean {
    if (character === SLASH) return this.text.charCodeAt(at + 1) === SLASH;
    return startsLine && (character === HASH || (character === BACKTICK && this.text.startsWith('```', at)));
  }

  private scan(): TokenKind {
    if (this.at >= this.end) return 'end';
    const start = this.at++;
    const first = (this.hash = this.text.charCodeAt(start));
    const punctuation = first < 128 ? PUNCTUATION[first] : undefined;
    if (first === SEMICOLON && this.text.startsWith(' SPIR-V', this.at)) return this.scanDisassembly();
    if (punctuation) return punctuation;
    if (first === PERCENT) return this.scanName();
    if (first === QUOTE) return this.scanString();
    // Most numbers are plain integers, which need no pattern.
    if (isDigit(first) && this.skipInteger()) return 'number';
    if (first === MINUS && this.text[this.at] === '(') {
      this.at++;
      return 'number';
    }
    if (isDigit(first) || first === MINUS) return this.scanPattern(NUMBER, start, 'number');
    if (first === LESS) return this.scanPattern(OPAQUE, start, 'opaque');
    if (isWordPart(first)) return this.scanWord(start);
    if ((this.text.codePointAt(start) ?? 0) > 0xffff && this.at < this.end) this.at++;
    return 'unknown';
  }

  private scanName(): TokenKind {
    if (this.text.charCodeAt(this.at) === QUOTE) {
      this.at++;
      return this.scanString() === 'string' ? 'opaque' : 'open-string';
    }
    return this.skipWordParts() ? 'name' : 'unknown';
  }

  private scanWord(start: number): TokenKind {
    const { text } = this;
    this.skipWordParts();
    while (text.charCodeAt(this.at) === COLON && text.charCodeAt(this.at + 1) === COLON) {
      this.at += 2;
      this.skipWordParts();
    }
    const isNumber = this.at - start === 3 && (text.startsWith('inf', start) || text.startsWith('nan', start));
    return isNumber ? this.scanPattern(NUMBER, start, 'number') : 'word';
  }

  private scanString(): TokenKind {
    for (let escaped = false; this.at < this.end; this.at++) {
      const character = this.text.charCodeAt(this.at);
      if (character === LINE_FEED || character === RETURN) break;
      if (character === QUOTE && !escaped) {
        this.at++;
        return 'string';
      }
      escaped = character === BACKSLASH && !escaped;
    }
    return 'open-string';
  }

  /** `-dump-module` prints embedded SPIR-V as the last operand of an instruction, over many lines. */
  private scanDisassembly(): TokenKind {
    const { text, end } = this;
    let at = this.at - 1;
    while (at < end && text[at] !== ')') {
      if (text[at] === ';') at = text.indexOf('\n', at) + 1 || end;
      else {
        for (at++; at < end && text[at] !== '"'; at++) if (text[at] === '\\') at++;
        at++;
      }
      DISASSEMBLY_PART.lastIndex = at;
      at = DISASSEMBLY_PART.exec(text)?.index ?? end;
    }
    this.at += text.slice(this.at, Math.min(at, end)).trimEnd().length;
    return at < end ? 'opaque' : 'unknown';
  }

  private scanPattern(pattern: RegExp, start: number, kind: TokenKind): TokenKind {
    const end = this.matchEnd(pattern, start);
    if (end > start) this.at = end;
    else this.skipWordParts();
    return end > start ? kind : 'unknown';
  }

  private matchEnd(pattern: RegExp, start: number): number {
    pattern.lastIndex = start;
    return pattern.test(this.text) ? pattern.lastIndex : start;
  }

  private skipInteger(): boolean {
    let at = this.at;
    while (isDigit(this.text.charCodeAt(at))) at++;
    const isWhole = this.text.charCodeAt(at) === SPACE;
    if (isWhole) this.skipWordParts();
    return isWhole;
  }

  private skipWordParts(): boolean {
    const { text, end } = this;
    const start = this.at;
    let at = start;
    let { hash } = this;
    for (; at < end; at++) {
      const character = text.charCodeAt(at);
      if (!isWordPart(character)) break;
      hash = (hash * 31 + character) & 0xffffff;
    }
    this.at = at;
    this.hash = hash;
    return at > start;
  }

  private spelling(kind: TokenKind, start: number, end: number): string {
    const { text } = this;
    if (kind === 'string') return detached(text.slice(start, end));
    if (kind === 'number' && text[end - 1] === '(') return SMALLEST_INT64;
    const recent = kind === 'word' ? this.words : this.others;
    const slot = this.hash & (recent.length - 1);
    const known = recent[slot] as string;
    if (known.length === end - start && text.startsWith(known, start)) return known;
    return (recent[slot] = (kind === 'word' ? canonical : detached)(text.slice(start, end)));
  }
}

/** V8 interns property keys, and compares two interned strings by address. */
const canonical = (word: string): string => Object.keys({ [word]: 0 })[0] ?? word;
