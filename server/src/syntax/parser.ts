/**
 * Statements, one top-level item at a time. Parsing always yields a tree: a broken statement keeps
 * what was read of it, gets one error, and the parser goes on at the next line.
 */
import type { Diagnostic, Span } from '../base/diagnostic';
import { TermParser } from './term-parser';
import { NONE, Statement, type ParsedItem } from './tree';

const DECLARATIONS = new Set(['func', 'generic', 'global_var', 'struct', 'class', 'witness_table']);

/**
 * A function's body as slangc prints it: no inner braces, and only blocks at the margin. Whatever else
 * is wrong with such a body, parsing it ends at its last brace, so it can wait until it is needed.
 */
const PLAIN_BODY = /\{\r?\n(?:(?:(?:[\t ]|block )[^{}\r\n]*)?\r?\n){0,5000}\}/y;

const NO_KEYWORD = `(?!(?:${[...DECLARATIONS, 'let', 'block', 'call', 'inf', 'nan'].join('|')})\\b)`;

/** Decorations that are sure to parse, each on a line, with no operand or a simple one. They can wait too. */
const PLAIN_DECORATIONS = new RegExp(
  String.raw`(?:\[${NO_KEYWORD}[a-zA-Z]\w*(?:\((?:"[ !#-[\]-~]*"|\d+ : Int|true)\))?\]\r?\n){1,50}(?=[a-z])`,
  'y',
);

export class Parser extends TermParser {
  /** Whether to leave what can wait unparsed: a function's body, and an item's decorations. */
  defers = false;
  private finish: ParsedItem['finish'];

  /** Where the next item starts, or undefined at the end. */
  get offset(): number | undefined {
    return this.at('end') ? undefined : this.token.start;
  }

  item(): ParsedItem {
    this.base = this.token.start;
    this.previousEnd = 0;
    this.finish = undefined;
    const decorate = this.deferDecorations();
    const root = this.recoveredStatement(
      decorate ? this.afterDecorations(new Statement(0, undefined)) : this.decorated(undefined),
    );
    const errors = this.errors.length > 0 ? this.errors.splice(0) : NONE;
    return { root, errors, decorate, finish: this.finish };
  }

  /** Starts a statement by reading its decorations, each of which is a statement in brackets. */
  private decorated(parent: Statement | undefined): Statement {
    const statement = new Statement(this.here, parent);
    if (this.at('[')) this.decorations(statement);
    return this.afterDecorations(statement);
  }

  private afterDecorations(statement: Statement): Statement {
    statement.headStart = statement.opStart = this.here;
    return statement;
  }

  private decorations(owner: Statement): void {
    const decorations: Statement[] = [];
    if (this.descend()) while (this.accept('[')) decorations.push(this.decoration(owner));
    this.depth--;
    owner.decorations = decorations.slice();
  }

  private deferDecorations(): ParsedItem['decorate'] {
    const { text, base } = this;
    PLAIN_DECORATIONS.lastIndex = base;
    if (!this.defers || !this.at('[') || !PLAIN_DECORATIONS.test(text)) return undefined;
    const end = PLAIN_DECORATIONS.lastIndex;
    if (end > this.end) return undefined;
    this.seek(end);
    this.previousEnd = text.lastIndexOf(']', end) + 1 - base;
    return Parser.decorationParser(text, { start: base, end });
  }

  private static decorationParser(text: string, { start, end }: Span): (owner: Statement) => void {
    return (owner) => {
      const parser = new Parser(text, start, end);
      parser.base = start;
      parser.decorations(owner);
    };
  }

  private decoration(owner: Statement): Statement {
    const decoration = this.decorated(owner);
    this.head(decoration);
    decoration.end = this.previousEnd;
    this.expect(']', "']'");
    if (this.failed) this.recover(decoration.start - 1);
    return decoration;
  }

  private recoveredStatement(statement: Statement): Statement {
    const earlierErrors = this.errors.length;
    this.head(statement);
    const broken = this.failed;
    if (broken) this.recover(statement.start);
    if (statement.form === 'container' || (broken && this.at('{'))) this.body(statement, broken);
    statement.end = Math.max(this.previousEnd, statement.start);
    statement.mayLackFields = statement.mnemonic === 'struct' && this.errors.length > earlierErrors;
    return statement;
  }

  /** Skips to a likely start of a statement, and always past the first token of the broken one. */
  private recover(start: number): void {
    if (this.here === start && !this.at('end') && !this.at('{')) this.advance();
    while (!this.token.startsLine && !this.at('end') && !this.at('{') && !this.at('}') && !this.atDefinition()) {
      this.skip();
    }
    this.failed = false;
  }

  private head(statement: Statement): void {
    if (this.accept('@')) statement.rate = this.term('a rate');
    if (this.atWord('let')) {
      this.advance();
      this.nameAndType(statement);
      if (this.expect('=', "'='")) this.operation(statement, 'an opcode');
    } else if (this.atWord('block')) {
      this.fail('A block belongs inside the braces of a function or generic.');
    } else if (this.atDefinition() || (this.at('word') && DECLARATIONS.has(this.token.text))) {
      statement.form = this.atWord('param') ? 'param' : 'container';
      this.keyword(statement);
      this.nameAndType(statement);
      if (statement.form === 'container' && this.at('(')) statement.operands = this.list();
    } else if (this.at('word') || this.here > statement.start) this.operation(statement, 'an instruction');
    else this.unexpected('an instruction');
    statement.headEnd = Math.max(this.previousEnd, statement.start);
    statement.headStart = Math.min(statement.headStart, statement.headEnd);
    statement.opStart = Math.min(statement.opStart, statement.headEnd);
  }

  private keyword(statement: Statement): void {
    statement.mnemonic = this.token.text;
    statement.opStart = this.here;
    this.advance();
  }

  private operation(statement: Statement, what: string): void {
    if (this.failed || !this.at('word') || this.atDefinition()) return this.expected(what);
    this.keyword(statement);
    statement.operands = this.operandsOf(statement.mnemonic);
  }

  private name(statement: Statement): void {
    if (!this.at('name') && !this.atWord('_')) return this.expected('a name such as %x');
    statement.name = this.token.text;
    statement.nameStart = this.here;
    this.advance();
  }

  private nameAndType(statement: Statement): void {
    this.name(statement);
    if (!this.expect(':', "':' and a type")) return;
    if (this.atWord('_')) this.advance();
    else statement.type = this.term('a type');
  }

  private body(container: Statement, alreadyBroken: boolean): void {
    if (this.accept(';') || this.deferBody(container)) return;
    if (!this.at('{')) {
      if (!alreadyBroken) this.expected("'{' or ';'");
    } else if (this.descend()) {
      this.statementsInBraces(container);
      this.depth--;
    } else {
      this.skipBraces();
      this.depth--;
    }
    this.failed = false;
  }

  private deferBody(func: Statement): boolean {
    const { text, base, token } = this;
    const start = (PLAIN_BODY.lastIndex = token.start);
    if (!this.defers || func.parent || func.mnemonic !== 'func' || !PLAIN_BODY.test(text)) return false;
    const end = PLAIN_BODY.lastIndex;
    if (end > this.end) return false;
    this.seek(end);
    this.previousEnd = end - base;
    func.hasBraces = true;
    this.finish = Parser.bodyParser(func, text, base, { start, end });
    return true;
  }

  private static bodyParser(func: Statement, text: string, base: number, { start, end }: Span): () => Diagnostic[] {
    return () => {
      const parser = new Parser(text, start, end);
      parser.base = base;
      parser.body(func, false);
      func.end = end - base;
      return parser.errors;
    };
  }

  private statementsInBraces(container: Statement): void {
    const open = this.here;
    this.advance();
    container.hasBraces = true;
    const children: Statement[] = (container.children = []);
    let parent = container;
    let siblings = children;
    let afterIndented = false;
    while (!this.at('}') && !this.at('end') && !(afterIndented && this.leavesBody(container, siblings))) {
      const { indented } = this.token;
      const statement = this.decorated(parent);
      if (this.atWord('block')) {
        statement.parent = container;
        children.push(statement);
        parent = statement;
        siblings = this.blockHead(statement);
      } else {
        siblings.push(this.recoveredStatement(statement));
        parent.end = this.previousEnd;
      }
      afterIndented = indented && statement.form !== 'block';
    }
    if (!this.accept('}')) this.fail("This '{' is never closed.", open, open + 1);
  }

  /**
   * A declaration at the margin, after indented lines, means that a brace is missing. Without this
   * guess the rest of the file would become part of one function.
   */
  private leavesBody(container: Statement, siblings: readonly Statement[]): boolean {
    const { token } = this;
    if (!token.startsLine || token.indented) return false;
    if (container.mnemonic === 'generic' && siblings.at(-1)?.mnemonic !== 'return_val') return false;
    return token.kind === '[' ? this.next.text === 'export' : DECLARATIONS.has(token.text);
  }

  /** Returns the block's list of children, for its instructions to join. */
  private blockHead(block: Statement): Statement[] {
    const children: Statement[] = (block.children = []);
    block.form = 'block';
    this.keyword(block);
    this.name(block);
    if (this.accept('(') && !this.accept(')')) {
      let more = true;
      while (more) {
        const param = this.decorated(block);
        if (this.atWord('param')) this.head(param);
        else this.expected("'param'");
        param.end = this.previousEnd;
        if (param.mnemonic) children.push(param);
        more = this.accept(',');
      }
      this.expect(')', "',' or ')'");
    }
    if (!this.expect(':', "':'")) this.recover(block.start);
    block.headEnd = block.end = this.previousEnd;
    return children;
  }

  private skipBraces(): void {
    let open = 0;
    do {
      if (this.at('{')) open++;
      if (this.at('}')) open--;
      this.skip();
    } while (open > 0 && !this.at('end'));
  }
}
