/** Mutations of IR text. Most keep it parseable, so that they get as far as the passes. */
import fc from 'fast-check';
import { OPCODES } from '../../server/src/ir/opcodes';
import { snapshot } from '../support/dumps';
import { LOGS, withDebugIds } from '../support/logs';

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
  '### AFTER lowerTuples:\n',
  '-( ',
  '{4101}\t',
  '\n> ',
  '\f',
  '; SPIR-V\n',
  '\nerror[E99997]: x\n',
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

const steps = (minLength, maxLength) => fc.array(fc.tuple(number, number, number), { minLength, maxLength });

const mutate = (original, chosen) =>
  chosen.reduce((text, [which, where, choice]) => pick(MUTATIONS, which)(text, where, choice), original);

export const mutantsOf = (seeds) =>
  fc.tuple(number, steps(1, 4)).map(([seed, chosen]) => mutate(pick(seeds, seed), chosen));

const FIRST_PASS = 'AFTER validateAndRemoveAssumeAddress';
const TARGET_PASSES = [
  'legalizeIRForMetal',
  'synthesizeActiveMask',
  'lowerComInterfaces',
  'removeRawDefaultConstructors',
];

/** A dump in which one pass turns `before` into `after`. */
const program = (before, after, choice) =>
  snapshot('LOWER-TO-IR', before) +
  snapshot(FIRST_PASS, before) +
  snapshot(`AFTER ${pick(TARGET_PASSES, choice)}`, `${after}\n`) +
  snapshot('AFTER collectMetadata', `${after}\n`);

/** How a mutant and its original become a file. */
const SHAPES = [
  (_, mutant) => mutant,
  (_, mutant) => mutant,
  program,
  (original, mutant, choice) => program(original, original, choice) + program(mutant, original, choice + 1),
  (_, mutant, choice) => mutant.slice(mutant.indexOf('\n', choice % (mutant.length + 1)) + 1),
];

const WRAPPERS = [
  ...Object.values(LOGS),
  withDebugIds,
  withDebugIds,
  ...['\r\n', '\r'].map((lineEnd) => (text) => text.replaceAll('\n', lineEnd)),
];

/** Mutants as they are, as fragments, and in dumps. A third come as a tool saved them, and may then be damaged. */
export const inputsOf = (seeds) =>
  fc.tuple(number, steps(1, 4), number, number, steps(0, 1)).map(([seed, chosen, shape, choice, damage]) => {
    const original = pick(seeds, seed);
    const text = pick(SHAPES, shape)(original, mutate(original, chosen), choice);
    return choice % 3 === 0 ? mutate(pick(WRAPPERS, choice / 3)(text), damage) : text;
  });
