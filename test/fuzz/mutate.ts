/** Mutations of IR text. Most keep it parseable, so that they get as far as the passes. */
import fc from 'fast-check';
import { OPCODES } from '../../server/src/ir/opcodes';

const DESCRIBED = OPCODES.filter(({ summary }) => summary).map(({ name }) => name);
const NUMBERS = ['0', '1', '2', '3', '-1', '7', '255', '4294967295', '1e99', '99999999999999999999', '2.5'];
const SCRAPS = [
  '(',
  ')',
  '{',
  '}',
  '[',
  ']',
  ',',
  ':',
  ';',
  '"',
  '_',
  '%',
  '\n',
  '\r',
  '//',
  '<null>',
  '###\n',
  '### A:\n',
  '\0',
  '\ud83d',
  'constructor',
  '__proto__',
];

const NAME = /%\w+/g;
const WORD = /(?<![%\w])[A-Za-z]\w*/g;
const NUMBER = /(?<![%\w])-?\d+/g;
const LINE = /.*\n/g;
const OPERAND = /(?<=[(,] ?)(?:%\w+|-?[\d.]+ : \w+|\w+(?:\([^()]*\))?)(?=[,)])/g;
const TYPE = /(?<=: )(?:%\w+|\w+(?:\((?:[^()]|\([^()]*\))*\))?)/g;

const pick = (options, number) => options[number % options.length];

/** Replaces one match of `pattern`. `make` is given that match, all the matches, and a number to choose by. */
const replacing = (pattern, make) => (text, where, choice) => {
  const matches = [...text.matchAll(pattern)];
  if (matches.length === 0) return text;
  const { 0: old, index } = pick(matches, where);
  return (
    text.slice(0, index) +
    make(
      old,
      matches.map(([each]) => each),
      choice,
    ) +
    text.slice(index + old.length)
  );
};
const another = (_, all, choice) => pick(all, choice);

const MUTATIONS = [
  ...[NAME, NAME, WORD, OPERAND, OPERAND, TYPE, TYPE, LINE].map((pattern) => replacing(pattern, another)),
  replacing(WORD, (_, __, choice) => pick(DESCRIBED, choice)),
  replacing(NUMBER, (_, __, choice) => pick(NUMBERS, choice)),
  replacing(TYPE, (old, _, choice) =>
    pick(
      [
        `Optional(${old})`,
        `Array(${old}, 2 : Int)`,
        `Result(${old}, ${old})`,
        `Ptr(${old})`,
        `tuple_type(${old})`,
        '_',
      ],
      choice,
    ),
  ),
  replacing(/, [^(),]*(?=[,)])|\([^()]*\)/g, () => ''),
  replacing(LINE, () => ''),
  replacing(LINE, (old, all, choice) => old + pick(all, choice)),
  replacing(/[^\w\s]|\s+/g, (old, _, choice) => pick([...SCRAPS, ''], choice) + (choice % 2 ? old : '')),
  (text, where) => text.slice(0, where % (text.length + 1)),
];

const number = fc.noBias(fc.nat());

export const mutantsOf = (seeds) =>
  fc
    .tuple(
      fc.noBias(fc.nat(seeds.length - 1)),
      fc.array(fc.tuple(number, number, number), { minLength: 1, maxLength: 4 }),
    )
    .map(([seed, steps]) =>
      steps.reduce((text, [which, where, choice]) => pick(MUTATIONS, which)(text, where, choice), seeds[seed]),
    );
