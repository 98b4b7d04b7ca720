/** Parser combinators for an ambiguous grammar: each parser gives every way in which the text can be read. */

export interface Input {
  readonly text: string;
  /** Counts down, since the readings can multiply without end. Below 0, some are missing. */
  steps: number;
}

export interface Reading<T> {
  readonly value: T;
  readonly end: number;
}

export type Parser<T = string> = (input: Input, at: number) => Reading<T>[];

/** Reads one of the table's keys, as its value. */
export const word =
  (meanings: Readonly<Record<string, string>>): Parser =>
  ({ text }, at) =>
    Object.entries(meanings)
      .filter(([spelling]) => text.startsWith(spelling, at))
      .map(([spelling, value]) => ({ value, end: at + spelling.length }));

export const nothing: Parser = (_, end) => [{ value: '', end }];

/** A number may end at any digit, since the next thing may start with one. */
export const number: Parser<number> = ({ text }, at) => {
  const digits = /^(?:0|\d{0,9})/.exec(text.slice(at, at + 9))?.[0] ?? '';
  return [...digits].map((_, last) => ({ value: Number(digits.slice(0, last + 1)), end: at + last + 1 }));
};

export const either =
  <T>(...parsers: Parser<T>[]): Parser<T> =>
  (input, at) =>
    parsers.flatMap((parser) => parser(input, at));

export const optional = (parser: Parser): Parser => either(nothing, parser);

/** What `first` reads decides how to go on. */
export const chain =
  <A, B>(first: Parser<A>, next: (value: A) => Parser<B>): Parser<B> =>
  (input, at) =>
    --input.steps < 0 ? [] : first(input, at).flatMap(({ value, end }) => next(value)(input, end));

export const map = <A, B>(parser: Parser<A>, change: (value: A) => B): Parser<B> =>
  chain(parser, (value) => (_, end) => [{ value: change(value), end }]);

/** Takes a function, so that a grammar can refer to a parser that is defined further down. */
export const after =
  <T>(prefix: string, parser: () => Parser<T>): Parser<T> =>
  (input, at) =>
    input.text.startsWith(prefix, at) ? parser()(input, at + prefix.length) : [];

export function sequence([first, ...rest]: readonly Parser[]): Parser<string[]> {
  if (!first) return map(nothing, () => []);
  return chain(first, (head) => map(sequence(rest), (tail) => [head, ...tail]));
}

export function repeated(parser: Parser, least = 0, most = Infinity): Parser<string[]> {
  const none = sequence([]);
  if (most === 0) return none;
  const some = chain(parser, (head) => map(repeated(parser, least - 1, most - 1), (tail) => [head, ...tail]));
  return least > 0 ? some : either(none, some);
}

export const joined = (...parsers: Parser[]): Parser => map(sequence(parsers), (parts) => parts.join(''));

/** Reads as `parser` does, and says `value` in place of what it read. */
export const said = <T>(parser: Parser<T>, value: string): Parser => map(parser, () => value);
