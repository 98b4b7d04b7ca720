/** Finds the first pass after which two dumps differ: those of two compilers, two targets or two sets of flags. */
import { diffArrays } from 'diff';
import { groupBy, memo } from '../../base/collections';
import { abbreviate, listedUpTo, plural } from '../../base/text';
import { sizeOfChange } from '../../diff/align';
import type { Selector } from '../../diff/identity';
import { MAX_EDITS } from '../../diff/match-locals';
import type { DiffOptions } from '../../diff/read';
import { titleOf } from '../../syntax/snapshot-index';
import type { Dump, SnapshotSummary } from '../dump/dump';
import { alignTexts, type DiffRequest } from './changes';

export interface Pass {
  readonly index: number;
  readonly label: string | undefined;
}

/** A snapshot of each dump. */
export interface PassPair {
  readonly a: Pass;
  readonly b: Pass;
}

const SIDES = ['a', 'b'] as const;

export interface DumpComparison {
  /** The first pair that differs. */
  readonly first: PassPair | undefined;
  /** The last pair before it that does not. */
  readonly lastEqual: PassPair | undefined;
  /** The sides of `first` whose dump ends inside it. */
  readonly cutOff: readonly (keyof PassPair)[];
  /** The first error that slangc printed into each dump. A compilation can fail after its last snapshot. */
  readonly errors: Partial<Record<keyof PassPair, string>>;
  /** How many pairs were compared. */
  readonly compared: number;
  /** The snapshots of each dump that the other has no counterpart for. */
  readonly onlyInA: readonly Pass[];
  readonly onlyInB: readonly Pass[];
  /** With a selector: whether any snapshot that was compared has what it picks. */
  readonly isSelected: boolean;
}

/** `absent` if the selector picks nothing on either side. */
export type Verdict = 'equal' | 'different' | 'absent';

export interface CompareOptions extends DiffOptions {
  readonly selector?: Selector;
  /** Lets the caller choose where the work is done. */
  readonly compare?: (request: DiffRequest) => Verdict | Promise<Verdict>;
  readonly onProgress?: (fraction: number) => void;
}

/** Numbers the numbered names in order of appearance. */
function renumbered(text: string): string {
  const numbers = new Map<string, string>();
  return text.replace(/"(?:[^"\\\n]|\\.)*"|%\d+\b/g, (token) =>
    token.startsWith('"') ? token : memo(numbers, token, () => `%${numbers.size}`),
  );
}

export function compareSnapshots(request: DiffRequest): Verdict {
  const { before, after, selector } = request;
  // Most pairs are the same text, or would be but for numbering, and need no parsing.
  if (!selector && (before === after || renumbered(before) === renumbered(after))) return 'equal';
  const sections = alignTexts(before, after, selector, request);
  if (selector && sections.length === 0) return 'absent';
  const { added, removed } = sizeOfChange(sections);
  return added + removed > 0 ? 'different' : 'equal';
}

type SummaryPair = Readonly<Record<keyof PassPair, SnapshotSummary>>;

function pairByLabel(a: readonly SnapshotSummary[], b: readonly SnapshotSummary[]): SummaryPair[] {
  const labelsOf = (snapshots: readonly SnapshotSummary[]): string[] => snapshots.map(({ label }) => label ?? '');
  const pairs: SummaryPair[] = [];
  const at = { a: 0, b: 0 };
  for (const { added, removed, count } of diffArrays(labelsOf(a), labelsOf(b), { maxEditLength: MAX_EDITS }) ?? []) {
    for (let step = 0; step < count && !added && !removed; step++) {
      pairs.push({ a: a[at.a + step] as SnapshotSummary, b: b[at.b + step] as SnapshotSummary });
    }
    if (!added) at.a += count;
    if (!removed) at.b += count;
  }
  return pairs;
}

/** Adds the two last snapshots, whatever their labels, so that no difference in the outcome is missed. */
function withOutcomes(
  pairs: SummaryPair[],
  a: readonly SnapshotSummary[],
  b: readonly SnapshotSummary[],
): SummaryPair[] {
  const lastOfA = a.at(-1);
  const lastOfB = b.at(-1);
  const isPaired = pairs.at(-1)?.a === lastOfA && pairs.at(-1)?.b === lastOfB;
  return lastOfA && lastOfB && !isPaired ? [...pairs, { a: lastOfA, b: lastOfB }] : pairs;
}

/** Each program and each run of modules, under a name that its counterpart in another dump has too. */
function stretchesOf(snapshots: readonly SnapshotSummary[]): Map<string, SnapshotSummary[]> {
  let last = 0;
  return groupBy(snapshots, ({ program }) => {
    last = program ?? last;
    return program === undefined ? `modules after ${last}` : `program ${program}`;
  });
}

/** By name and order, within each run of modules and within each program. */
function pairPasses(a: readonly SnapshotSummary[], b: readonly SnapshotSummary[]): SummaryPair[] {
  const stretchesOfB = stretchesOf(b);
  const pairs = [...stretchesOf(a)].flatMap(([name, ofA]) => {
    const ofB = stretchesOfB.get(name) ?? [];
    const named = pairByLabel(ofA, ofB);
    return ofA[0]?.program === undefined ? named : withOutcomes(named, ofA, ofB);
  });
  const sharesProgram = pairs.some((pair) => pair.a.program !== undefined);
  return sharesProgram ? pairs : withOutcomes(pairs, a, b);
}

const passOf = ({ index, label }: Pass): Pass => ({ index, label });

const isUnchangedSince = ({ snapshots }: Dump, from: Pass, to: Pass): boolean =>
  from.index <= to.index && snapshots.slice(from.index, to.index).every(({ changed }) => !changed);

const firstErrorIn = ({ snapshots }: Dump): string | undefined =>
  snapshots.flatMap(({ messages }) => messages).find(({ severity }) => severity === 'error')?.text;

/** Holds one snapshot of each dump at a time. */
export async function compareDumps(a: Dump, b: Dump, options: CompareOptions = {}): Promise<DumpComparison> {
  const { compare = compareSnapshots, onProgress, selector, debugInfo } = options;
  const pairs = pairPasses(a.snapshots, b.snapshots);
  let first: PassPair | undefined;
  let lastEqual: PassPair | undefined;
  let compared = 0;
  let isSelected = false;
  for (const summaries of pairs) {
    const pair = { a: passOf(summaries.a), b: passOf(summaries.b) };
    onProgress?.(compared / pairs.length);
    compared++;
    if (!lastEqual || !isUnchangedSince(a, lastEqual.a, pair.a) || !isUnchangedSince(b, lastEqual.b, pair.b)) {
      const before = (await a.excerpt(pair.a.index)).text;
      const after = (await b.excerpt(pair.b.index)).text;
      const verdict = await compare({ before, after, selector, debugInfo });
      isSelected ||= verdict !== 'absent';
      if (verdict === 'different') {
        first = pair;
        break;
      }
    }
    lastEqual = pair;
  }

  const unpaired = (dump: Dump, side: keyof PassPair): Pass[] => {
    const paired = new Set(pairs.filter((pair) => pair.a.label === pair.b.label).map((pair) => pair[side]));
    return dump.snapshots.filter((snapshot) => !paired.has(snapshot)).map(passOf);
  };
  const cutOff = SIDES.filter((side) => first && { a, b }[side].snapshots[first[side].index - 1]?.unclosed);
  const errors = { a: firstErrorIn(a), b: firstErrorIn(b) };
  const onlyInA = unpaired(a, 'a');
  const onlyInB = unpaired(b, 'b');
  return { first, lastEqual, cutOff, errors, compared, onlyInA, onlyInB, isSelected };
}

const MAX_LISTED = 6;

/** With numbers, since slangc runs some passes several times. */
const titleOfPair = ({ a, b }: PassPair): string =>
  `${a.label} (${a.index === b.index ? `snapshot ${a.index}` : `snapshots ${a.index} and ${b.index}`})`;

/** In sentences. `names` are those of the two files. */
export function summarize(comparison: DumpComparison, names: Record<keyof PassPair, string>): string[] {
  const { first, lastEqual, compared } = comparison;
  const unpaired = (side: keyof PassPair, passes: readonly Pass[]): string[] => {
    // Where the dumps part, only the passes since they last agreed can be the cause.
    const isRelevant = ({ index }: Pass): boolean =>
      !first || (index > (lastEqual?.[side].index ?? 0) && index <= first[side].index);
    const titles = passes.filter(isRelevant).map((pass) => abbreviate(titleOf(pass), 100));
    return titles.length > 0 ? [`Only ${names[side]} has ${listedUpTo(titles, MAX_LISTED)}.`] : [];
  };
  const failures = SIDES.flatMap((side) => {
    const error = comparison.errors[side];
    return error === undefined ? [] : [`In ${names[side]}, slangc reports "${abbreviate(error, 100)}".`];
  });
  const notes = [...unpaired('a', comparison.onlyInA), ...unpaired('b', comparison.onlyInB), ...failures];
  if (!first) return [`The dumps do not differ in the ${plural(compared, 'pair')} of snapshots compared.`, ...notes];

  const isSamePass = first.a.label === first.b.label && first.a.label !== undefined;
  const where = isSamePass ? `first differ in ${titleOfPair(first)}` : 'differ in their last snapshots';
  const agreement = lastEqual?.a.label ? [`They last agree in ${titleOfPair(lastEqual)}.`] : [];
  const cuts = comparison.cutOff.map((side) => `${names[side]} is cut off there, which may be all that differs.`);
  return [`The dumps ${where}.`, ...cuts, ...agreement, ...notes];
}
