/** Which value of a later snapshot is which value of an earlier one. */
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import type { Namer } from '../ir/text/names';
import { haveDifferentNames } from './identity';
import { matchGlobals } from './match-globals';
import { matchLocals } from './match-locals';
import { matchReplacedLocals, Votes } from './match-replacements';

const hasLocals = ({ children, decorations }: Inst): boolean =>
  children.length > 0 || decorations.some((decoration) => decoration.name !== undefined || hasLocals(decoration));

/** From each global and local of `after` that has one to its counterpart in `before`. No two have the same one. */
export function pairValues(before: Module, after: Module): Map<Inst, Inst> {
  const partners = matchGlobals(before, after);
  const pairedBefore = new Set(partners.values());

  const namesBefore: Namer = (inst) => (inst.parent === before.root ? `%${inst.id}` : '%');
  const namesAfter: Namer = (inst) => {
    const partner = partners.get(inst);
    if (partner) return namesBefore(partner);
    return inst.parent === after.root ? `%new${inst.id}` : '%';
  };

  const areUnpairedGlobals = (old: Inst, now: Inst): boolean =>
    old.parent === before.root && now.parent === after.root && !pairedBefore.has(old) && !partners.has(now);

  // The operands of each batch of pairs reveal replaced globals, which are the next batch.
  let batch = [...partners].map(([now, old]) => ({ old, now }));
  while (batch.length > 0) {
    const votes = new Votes((old, now) => areUnpairedGlobals(old, now) && !haveDifferentNames(old, now));
    for (const { old, now } of batch) {
      votes.addOperandsOf(old, now);
      if (!hasLocals(now)) {
        voteByDecorations(votes, old, now);
        continue;
      }
      const matches = matchReplacedLocals(old, now, matchLocals(old, now, namesBefore, namesAfter));
      for (const [local, { partner }] of matches) {
        partners.set(local, partner);
        votes.addOperandsOf(partner, local);
      }
    }
    batch = votes.winners();
    for (const { old, now } of batch) {
      partners.set(now, old);
      pairedBefore.add(old);
    }
  }
  return partners;
}

function voteByDecorations(votes: Votes, old: Inst, now: Inst): void {
  const earlier = new Map(old.decorations.map((decoration) => [decoration.op, decoration]));
  for (const decoration of now.decorations) {
    const partner = earlier.get(decoration.op);
    if (partner) votes.addOperandsOf(partner, decoration);
  }
}
