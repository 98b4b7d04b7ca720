/** Parses the text of a `GenericAsm`: the expressions and simple statements that all C-like targets share. */
import { LIMITS } from '../../../base/limits';
import { stop } from '../../datum';
import type { Shape } from '../values';
import { shapeNamed } from './type-names';

export type Expression =
  | { readonly kind: 'number'; readonly text: string }
  /** A variable, a macro, or an argument such as `$0`. */
  | { readonly kind: 'name'; readonly name: string }
  | { readonly kind: 'unary'; readonly operator: string; readonly operand: Expression }
  | { readonly kind: 'binary'; readonly operator: string; readonly left: Expression; readonly right: Expression }
  | {
      readonly kind: 'conditional';
      readonly condition: Expression;
      readonly ifTrue: Expression;
      readonly ifFalse: Expression;
    }
  | { readonly kind: 'assignment'; readonly place: Expression; readonly value: Expression }
  | { readonly kind: 'declaration'; readonly name: string; readonly value: Expression }
  | { readonly kind: 'member'; readonly object: Expression; readonly name: string }
  | { readonly kind: 'index'; readonly object: Expression; readonly index: Expression }
  /** A constructor or a cast. */
  | { readonly kind: 'construct'; readonly shape: Shape; readonly args: readonly Expression[] }
  | Call;

export interface Call {
  readonly kind: 'call';
  /** Present if this calls a method. */
  readonly object?: Expression;
  readonly name: string;
  readonly typeArgument?: Shape;
  readonly args: readonly Expression[];
}

const TOKEN =
  /\/\*.*?\*\/|0x[\da-f]+u?|\d+\.?\d*(?:e[-+]?\d+)?[fu]?|\$?\w+(?:::\w+)*|[-+*/%&|^<>=!]=|&&|\|\||<<|>>|\S/gis;

/** The loosest first. */
const PRECEDENCE = ['||', '&&', '|', '^', '&', '== !=', '< <= > >=', '<< >>', '+ -', '* / %'].map((level) =>
  level.split(' '),
);

const TEMPLATES = new Set(['as_type', 'bitcast', 'slang_bit_cast', 'Load', 'Store', '_getPtrAt']);

/** The statements of `text`. The last gives its value. */
export function parseTargetText(text: string): Expression[] {
  const tokens = text.match(TOKEN)?.filter((token) => !token.startsWith('/*')) ?? [];
  if (tokens.length > LIMITS.nesting) stop(`it has over ${LIMITS.nesting} tokens, which is the limit`);
  return new Parser(tokens).statements();
}

class Parser {
  private at = 0;

  constructor(private readonly tokens: string[]) {}

  statements(): Expression[] {
    const statements: Expression[] = [];
    while (this.peek() !== '') {
      if (this.accept('{') || this.accept('}') || this.accept(';')) continue;
      statements.push(this.declaration() ?? this.expression());
      if (!['', '}'].includes(this.peek())) this.expect(';');
    }
    return statements;
  }

  private declaration(): Expression | undefined {
    if (!/^\w+$/.test(this.peek(1)) || this.peek(2) !== '=' || !/^\w+$/.test(this.peek())) return undefined;
    const shape = shapeNamed(this.next());
    const name = this.next();
    this.expect('=');
    const value = this.expression();
    return { kind: 'declaration', name, value: shape ? { kind: 'construct', shape, args: [value] } : value };
  }

  private expression(): Expression {
    const left = this.binary(0);
    if (this.accept('?')) {
      const ifTrue = this.expression();
      this.expect(':');
      return { kind: 'conditional', condition: left, ifTrue, ifFalse: this.expression() };
    }
    if (!/^[-+*/%&|^]?=$/.test(this.peek())) return left;
    const operator = this.next().slice(0, -1);
    const right = this.expression();
    return { kind: 'assignment', place: left, value: operator ? { kind: 'binary', operator, left, right } : right };
  }

  private binary(level: number): Expression {
    const operators = PRECEDENCE[level];
    if (!operators) return this.unary();
    let left = this.binary(level + 1);
    while (operators.includes(this.peek()))
      left = { kind: 'binary', operator: this.next(), left, right: this.binary(level + 1) };
    return left;
  }

  private unary(): Expression {
    if (/^[-!~*&]$/.test(this.peek())) return { kind: 'unary', operator: this.next(), operand: this.unary() };
    const start = this.at;
    const shape = this.accept('(') ? this.type() : undefined;
    if (shape && this.accept(')')) return { kind: 'construct', shape, args: [this.unary()] };
    this.at = start;
    return this.postfix(this.primary());
  }

  private postfix(object: Expression): Expression {
    if (this.accept('.')) {
      const name = this.next();
      return this.postfix(this.call(name, object) ?? { kind: 'member', object, name });
    }
    if (!this.accept('[')) return object;
    const index = this.expression();
    this.expect(']');
    return this.postfix({ kind: 'index', object, index });
  }

  private primary(): Expression {
    const shape = this.type();
    if (shape) return { kind: 'construct', shape, args: this.arguments() };
    const token = this.next();
    if (/^\d/.test(token)) return { kind: 'number', text: token };
    if (/^\$?\w/.test(token)) return this.call(token) ?? { kind: 'name', name: token };
    if (token !== '(') stop(`'${token}' is not understood`);
    const inner = this.expression();
    this.expect(')');
    return inner;
  }

  private call(name: string, object?: Expression): Call | undefined {
    const typeArgument = TEMPLATES.has(name) && this.peek() === '<' ? this.templateArguments() : undefined;
    return this.peek() === '(' ? { kind: 'call', object, name, typeArgument, args: this.arguments() } : undefined;
  }

  private arguments(): Expression[] {
    const args: Expression[] = [];
    this.expect('(');
    while (!this.accept(')')) {
      if (args.length > 0) this.expect(',');
      args.push(this.expression());
    }
    return args;
  }

  /** Reads nothing unless a type comes next. */
  private type(): Shape | undefined {
    const shape = shapeNamed(this.peek());
    const isTemplate = /^vec(?:tor|[2-4])?$/.test(this.peek()) && this.peek(1) === '<';
    if (!shape && !isTemplate) return undefined;
    this.next();
    return isTemplate ? { length: shape?.length, ...this.templateArguments() } : shape;
  }

  /** `<T>` or `<T, N>`. */
  private templateArguments(): Shape {
    this.expect('<');
    const shape = this.type() ?? stop(`'${this.peek()}' is not a scalar or vector type`);
    const sized = this.accept(',') ? { ...shape, length: this.length() } : shape;
    if (this.peek() === '>>') this.tokens.splice(this.at, 1, '>', '>');
    this.expect('>');
    return sized;
  }

  private length(): number {
    const token = this.next();
    const length = Number(token);
    return Number.isInteger(length) && length <= LIMITS.expandedElements
      ? length
      : stop(`'${token}' is no vector's length`);
  }

  private peek(ahead = 0): string {
    return this.tokens[this.at + ahead] ?? '';
  }

  private next(): string {
    return this.tokens[this.at++] ?? stop('it ends too soon');
  }

  private accept(token: string): boolean {
    if (this.peek() !== token) return false;
    this.at++;
    return true;
  }

  private expect(token: string): void {
    if (!this.accept(token)) stop(`'${this.next()}' is not understood`);
  }
}
