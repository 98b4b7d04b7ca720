/** Gives each program, and the unlinked modules before it, what its passes show. */
import { isLinked, slangPassOf } from '../../syntax/programs';
import type { Writable } from '../../syntax/snapshot-index';
import { INFERS_SIZES, mayFollowLegalization } from '../../target/late-passes';
import { releaseOfPasses, targetsOfProgram, type Provenance } from '../../target/provenance';
import { isOfAnotherCompilation, type SnapshotSummary } from './outline';
import { isOneOf, isPicked, OPENING_PASSES } from './picked-passes';

type Summary = Writable<SnapshotSummary>;

function* programsWithModules(snapshots: readonly Summary[]): Generator<Summary[]> {
  let start = 0;
  for (const [at, last] of snapshots.entries()) {
    const next = snapshots[at + 1];
    if (next && (last.program ?? next.program) === next.program && !isOfAnotherCompilation(last, next)) continue;
    yield snapshots.slice(start, at + 1);
    start = at + 1;
  }
}

function firstWithInferredSizes(members: readonly Summary[], picked: boolean): number {
  const at = members.findIndex((member) => slangPassOf(member) === INFERS_SIZES);
  if (at >= 0) return at;
  // A dump of a few passes may leave that one out. Only an opening pass is sure to come before it.
  return picked ? members.findLastIndex((member) => isOneOf(OPENING_PASSES, member)) + 1 : members.length;
}

/** `cluesInText` is by where each linked snapshot starts. */
export function describePrograms(
  snapshots: readonly Summary[],
  cluesInText: ReadonlyMap<number, Provenance>,
  releaseInText: Provenance['release'],
): void {
  let lastOpening: string | undefined;
  for (const members of programsWithModules(snapshots)) {
    const passes = members.flatMap((member) => slangPassOf(member) ?? []);
    const inText = members.flatMap(({ start }) => cluesInText.get(start) ?? []);
    const matrixLayout = inText.find((clues) => clues.matrixLayout)?.matrixLayout;
    const early = {
      targets: targetsOfProgram(
        passes,
        inText.flatMap(({ targets }) => targets ?? []),
      ),
      release: releaseOfPasses(passes) ?? releaseInText,
      ...(matrixLayout && { matrixLayout }),
    };
    const picked = isPicked(members, lastOpening);
    if (!picked) lastOpening = members.find(isLinked)?.label;
    const firstLate = firstWithInferredSizes(members, picked);
    let provenance: Provenance = early;
    members.forEach((member, at) => {
      if (at === firstLate) provenance = { ...provenance, hasInferredSizes: true };
      if (!provenance.isLegalized && mayFollowLegalization(slangPassOf(member) ?? '', picked, early.release?.value))
        provenance = { ...provenance, isLegalized: true };
      member.isPicked = picked;
      member.provenance = provenance;
      // Nothing is compared across programs.
      member.changed ||= at === 0;
    });
  }
}
