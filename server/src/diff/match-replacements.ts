/**
 * Pairs a replaced value with its replacement, so that its users do not all show as changed. Wherever two
 * paired instructions have different values in one operand, that is a vote for pairing those values.
 */
import { memo } from '../base/collections';
import type { Inst } from '../ir/inst';
import { isInside } from '../ir/value';
import { Similarity, type Match } from './match-locals';

export interface Candidate {
  readonly old: Inst;
  readonly now: Inst;
  votes: number;
}

export class Votes {
  /** Most values get votes for one partner only, and a map for each would cost more than the rest of a diff. */
  private readonly firsts = new Map<Inst, Candidate>();
  private readonly rivals = new Map<Inst, Map<Inst, Candidate>>();

  /** Only pairs that `isEligible` accepts are counted. */
  constructor(private readonly isEligible: (old: Inst, now: Inst) => boolean) {}

  add(old: Inst, now: Inst, votes = 1): void {
    if (!this.isEligible(old, now)) return;
    const first = this.firsts.get(now);
    if (!first) this.firsts.set(now, { old, now, votes });
    else if (first.old === old) first.votes += votes;
    else {
      const rivals = memo(this.rivals, now, () => new Map<Inst, Candidate>());
      memo(rivals, old, () => ({ old, now, votes: 0 })).votes += votes;
    }
  }

  /** Votes for the values that two paired instructions have in the same positions. */
  addOperandsOf(old: Inst, now: Inst): void {
    this.addTerms(old.type, now.type);
    if (old.op !== now.op || old.operands.length !== now.operands.length) return;
    old.operands.forEach((operand, slot) => this.addTerms(operand, now.operands[slot]));
  }

  private addTerms(old: Inst | undefined, now: Inst | undefined): void {
    if (!old || !now) return;
    if (old.form !== 'inline' && now.form !== 'inline') this.add(old, now);
    else if (old.form === now.form && old.termInfo.hasLeaves) this.addOperandsOf(old, now);
  }

  /** The pairs with the most votes, with no value in two of them. */
  winners(): Candidate[] {
    const all: Candidate[] = [];
    for (const first of this.firsts.values()) {
      all.push(first);
      this.rivals.get(first.now)?.forEach((rival) => all.push(rival));
    }
    const taken = new Set<Inst>();
    const winners: Candidate[] = [];
    for (const candidate of all.sort((a, b) => b.votes - a.votes)) {
      if (taken.has(candidate.old) || taken.has(candidate.now)) continue;
      taken.add(candidate.old).add(candidate.now);
      winners.push(candidate);
    }
    return winners;
  }
}

/** Each round reaches one step further up a chain of replaced values. */
const ROUNDS = 4;

/** Improves `matches`, which pairs the locals of the globals `before` and `after`. */
export function matchReplacedLocals(before: Inst, after: Inst, matches: Map<Inst, Match>): Map<Inst, Match> {
  let current = matches;
  for (let round = 0; round < ROUNDS; round++) {
    const previous = current;
    const winners = votesOfLocals(before, after, previous).winners();
    if (winners.every(({ old, now }) => previous.get(now)?.partner === old)) break;
    current = new Map();
    for (const { old, now } of winners) {
      const match = previous.get(now);
      current.set(now, match?.partner === old ? match : { partner: old, similarity: Similarity.Uses });
    }
  }
  return current;
}

function votesOfLocals(before: Inst, after: Inst, matches: ReadonlyMap<Inst, Match>): Votes {
  const votes = new Votes((old, now) => {
    const match = matches.get(now);
    if (match?.partner === old) return true;
    // A use that moves to a value which was there before is a change of that use, and must show as one.
    const wasThereBefore = match !== undefined && match.similarity <= Similarity.Value && now.form !== 'block';
    const isSameKind = (old.form === 'block') === (now.form === 'block');
    return !wasThereBefore && isSameKind && isInside(old, before) && isInside(now, after);
  });
  for (const [now, { partner: old, similarity }] of matches) {
    // A pair is worth the line that defines it, if that is unchanged, and wins a tie.
    votes.add(old, now, similarity <= Similarity.Text ? 1.5 : 0.5);
    votes.addOperandsOf(old, now);
    if (old.parent?.form === 'block' && now.parent?.form === 'block') votes.add(old.parent, now.parent);
  }
  const entryBefore = before.children[0];
  const entryAfter = after.children[0];
  if (entryBefore?.form === 'block' && entryAfter?.form === 'block')
    votes.add(entryBefore, entryAfter, Number.MAX_SAFE_INTEGER);
  return votes;
}
