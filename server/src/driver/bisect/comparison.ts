/** Compares the runs of two snapshots, word by word. */
import { formatScalar, fromBits } from '../../interpreter/scalars';
import { CAUSES } from '../../interpreter/uncertainty';
import { WORD } from '../../layout/layout';
import { compareWords, type Execution, type Output } from '../run/execute';
import type { WordChange } from './result';
import type { InputShape } from './seeding';

export type Returned = Extract<Execution, { kind: 'returned' }>;

export interface Comparison {
  readonly status: 'same' | 'changed' | 'uncertain';
  /** Those that certainly changed come first. */
  readonly words: readonly WordChange[];
  readonly reason?: string;
}

const hex = (word: number): string => `0x${word.toString(16).padStart(8, '0')}`;

/** As a number too, if the word is one whole scalar of a buffer. */
function formatWord(word: number, index: number, shape: InputShape | undefined): string {
  const slot = shape?.slots.find(({ offset, type }) => offset === (index * WORD) % shape.stride && type.size === WORD);
  return slot ? `${hex(word)} (${formatScalar(fromBits(slot.type, BigInt(word)))})` : hex(word);
}

function changesIn(before: Output, after: Output, shapes: readonly InputShape[]): WordChange[] {
  const shape = before.role === 'buffer' ? shapes.find(({ name }) => name === before.name) : undefined;
  const format = (output: Output, index: number): string => {
    const word = output.words[index] ?? 0;
    const isWhole = output.role !== 'buffer' && output.words.length === 1;
    return isWhole ? `${hex(word)} (${output.text})` : formatWord(word, index, shape);
  };
  return compareWords(before, after).map(({ index, verdict, cause }) => ({
    output: before.name,
    index,
    before: before.words[index] ?? 0,
    after: after.words[index] ?? 0,
    beforeText: format(before, index),
    afterText: format(after, index),
    doubt: verdict === 'uncertain' && cause ? CAUSES[cause] : undefined,
  }));
}

export function compareRuns(before: Returned, after: Returned, shapes: readonly InputShape[]): Comparison {
  const pairs = before.outputs.flatMap((old) => {
    const now = after.outputs.find(({ name, role }) => name === old.name && role === old.role);
    return now?.words.length === old.words.length ? [{ old, now }] : [];
  });
  const changes = pairs.flatMap(({ old, now }) => changesIn(old, now, shapes));
  const certain = changes.filter(({ doubt }) => doubt === undefined);
  const words = [...certain, ...changes.filter(({ doubt }) => doubt !== undefined)];
  const isReshaped = pairs.length !== before.outputs.length || pairs.length !== after.outputs.length;
  if (words.length === 0 && !isReshaped) return { status: 'same', words };

  // A pass may change how a function takes and returns its values. An entry point's buffers stay as they are.
  const hasOwnValues = [before, after].some(({ outputs }) => outputs.some(({ role }) => role !== 'buffer'));
  if (isReshaped || (hasOwnValues && before.signature !== after.signature))
    return {
      status: 'uncertain',
      words,
      reason: `the function's type went from ${before.signature} to ${after.signature}`,
    };
  if (certain.length > 0) return { status: 'changed', words };
  const [first] = words;
  const subject =
    first?.before === first?.after ? 'a word that was defined now depends' : 'the words that differ depend';
  return { status: 'uncertain', words, reason: `${subject} on ${first?.doubt}` };
}
