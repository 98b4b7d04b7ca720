/** Pairs the values inside two versions of one global, in order, from the closest similarity to the loosest. */
import { diffArrays } from 'diff';
import { memo } from '../base/collections';
import { forEachMention, forEachWithin, type Inst } from '../ir/inst';
import type { Namer } from '../ir/text/names';
import { Printer } from '../ir/text/printer';
import { nameHintOf } from '../ir/value';
import { numbering, type Numbering } from './reference-graph';

/** Past this many differences the two versions have little in common, and finding it is slow. */
export const MAX_EDITS = 2000;

/** What two paired instructions have in common, from the most to the least. */
export const Similarity = {
  ValueAndUsers: 0,
  /** The same computation on the same inputs. */
  Value: 1,
  /** The same text, but for the names of locals. */
  Text: 2,
  /** The same text, but for all names. */
  Shape: 3,
  Opcode: 4,
  /** One took the other's place as an operand. */
  Uses: 5,
} as const;

export interface Match {
  readonly partner: Inst;
  readonly similarity: number;
}

interface Local {
  readonly inst: Inst;
  /** One for each `Similarity` up to `Opcode`. Similar instructions have equal keys. */
  readonly keys: readonly number[];
}

const NO_NUMBER = -1;

/** A hash of 53 bits. A collision could only make a worse pair, and a pair hides no change. */
function combine(hash: number, part: number): number {
  const low = Math.imul((hash >>> 0) ^ Math.imul(part + 2, 0x85ebca6b), 0x9e3779b1);
  const high = Math.imul(Math.floor(hash / 2 ** 32) + (low ^ (low >>> 13)) + part, 0xc2b2ae35);
  return (high >>> 11) * 2 ** 32 + ((low ^ (high >>> 15)) >>> 0);
}

function localsOf(global: Inst, nameOfGlobal: Namer, number: Numbering): Local[] {
  const insts = new Set<Inst>();
  forEachWithin(global, (inst) => insts.add(inst));
  insts.delete(global);
  const withGlobalNames = new Printer((inst) => (insts.has(inst) ? '%' : nameOfGlobal(inst)));
  const valueNumbers = new Map<Inst, number>();
  // Most texts recur, so the other keys are made from a text's number, which is shorter.
  const shapes = new Map<number, number>();
  return Array.from(insts, (inst) => {
    const head = `${withGlobalNames.head(inst)} ${nameHintOf(inst)}`;
    const text = number(head);
    const shape = memo(shapes, text, () => number(head.replace(/%\w+/g, '%')));
    const isParam = inst.form === 'param';
    // Parameters of one type differ only by their position.
    let value = combine(text, isParam ? (inst.parent?.children.indexOf(inst) ?? NO_NUMBER) : NO_NUMBER);
    forEachMention(inst, (leaf) => (value = combine(value, valueNumbers.get(leaf) ?? NO_NUMBER)));
    valueNumbers.set(inst, value);
    const users = isParam
      ? ''
      : inst.uses
          .map(({ user, slot }) => `${user.op}.${slot}`)
          .sort()
          .join();
    return { inst, keys: [combine(value, number(users)), value, text, shape, inst.op] };
  });
}

/** From each local of `after` that has one to its counterpart in `before`. The namers give paired globals one name. */
export function matchLocals(before: Inst, after: Inst, namesBefore: Namer, namesAfter: Namer): Map<Inst, Match> {
  const number = numbering();
  const matches = new Map<Inst, Match>();

  /** Pairs a longest common subsequence, and then what lies in each of its gaps, more loosely. */
  function align(olds: readonly Local[], news: readonly Local[], similarity: number): void {
    if (olds.length === 0 || news.length === 0 || similarity > Similarity.Opcode) return;
    const keyOf = ({ keys }: Local): number | undefined => keys[similarity];
    const changes = diffArrays(olds.map(keyOf), news.map(keyOf), { maxEditLength: MAX_EDITS }) ?? [];
    const at = { old: 0, now: 0 };
    let gap = { ...at };
    for (const { added, removed, count } of changes) {
      if (!added && !removed) {
        align(olds.slice(gap.old, at.old), news.slice(gap.now, at.now), similarity + 1);
        for (let step = 0; step < count; step++) {
          const partner = (olds[at.old + step] as Local).inst;
          matches.set((news[at.now + step] as Local).inst, { partner, similarity });
        }
        gap = { old: at.old + count, now: at.now + count };
      }
      if (!added) at.old += count;
      if (!removed) at.now += count;
    }
    align(olds.slice(gap.old), news.slice(gap.now), similarity + 1);
  }

  align(localsOf(before, namesBefore, number), localsOf(after, namesAfter, number), Similarity.ValueAndUsers);
  pairBlocksByContents(matches);
  return matches;
}

/** Blocks all read alike, so one whose users changed may have got the wrong partner. Its instructions know better. */
function pairBlocksByContents(matches: Map<Inst, Match>): void {
  const taken = new Set(Array.from(matches.values(), ({ partner }) => partner));
  for (const [block, { partner, similarity }] of matches) {
    if (block.form !== 'block' || similarity === Similarity.ValueAndUsers) continue;
    const first = block.children.find((child) => matches.has(child));
    const home = first && matches.get(first)?.partner.parent;
    if (home?.form !== 'block' || taken.has(home)) continue;
    matches.set(block, { partner: home, similarity });
    taken.add(home).delete(partner);
  }
}
