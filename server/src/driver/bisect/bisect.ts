/** Finds the pass of slangc that broke a shader, by running each snapshot of its dump on the same input. */
import { groupBy } from '../../base/collections';
import { Refusal } from '../../base/refusal';
import { isLinked, isUnlinked } from '../../syntax/snapshot-index';
import type { Dump } from '../dump/dump';
import type { SnapshotSummary } from '../dump/outline';
import { endingOf } from './ending';
import { ProgramBisection, type BisectOptions } from './program';
import { isBlame, type Bisection, type ProgramResult } from './result';

export type { BisectOptions };

/** The gravest first. Of several that blame a pass, the earliest program's is shown. */
function gravity({ verdict }: ProgramResult): number {
  return isBlame(verdict) ? 0 : 1 + ['uncertain', 'incomplete', 'clean'].indexOf(verdict);
}

function programsOf(dump: Dump, wanted: number | undefined): [number, SnapshotSummary[]][] {
  // Beside other snapshots, one with no label has lost its start.
  const linked = dump.snapshots
    .filter((snapshot) => (dump.snapshots.length > 1 ? isLinked(snapshot) : !isUnlinked(snapshot)))
    // A program's first snapshot must run even if it reads the same as the one before it.
    .map((snapshot, at, all) =>
      at === 0 || all[at - 1]?.program !== snapshot.program ? { ...snapshot, changed: true } : snapshot,
    );
  const programs = groupBy(linked, ({ program }) => program ?? 1);
  // A log may also hold a compilation that failed before it was linked.
  const hasFailure = ['error', 'internal-error'].includes(endingOf([], dump).kind);
  if (programs.size === 0 || hasFailure) programs.set(([...programs.keys()].at(-1) ?? 0) + 1, []);
  const chosen = [...programs].filter(([number]) => number === (wanted ?? number));
  if (chosen.length === 0) throw new Refusal(`There is no program ${wanted}: the dump has ${programs.size}.`);
  return chosen;
}

/** One program may lack a function that another has with other parameters. `reasons` are in the programs' order. */
function reasonOfAll(reasons: readonly string[]): string {
  const distinct = [...new Set(reasons)];
  const placed = distinct.map((reason) => `in program ${reasons.indexOf(reason) + 1}, ${reason}`);
  return (distinct.length > 1 ? placed : distinct).join('; ');
}

/** It holds at most two snapshots at a time. A `Refusal` means that the options do not suit the dump. */
export async function bisect(dump: Dump, options: BisectOptions = {}): Promise<Bisection> {
  const bisections = programsOf(dump, options.program).map(
    ([number, snapshots]) => new ProgramBisection(dump, number, snapshots, options),
  );

  const found = [];
  for (const each of bisections) found.push(await each.findInterface());
  const interfaces = found.filter((each) => typeof each !== 'string');
  if (interfaces.length === 0 && options.function !== undefined)
    throw new Refusal(`cannot run this: ${reasonOfAll(found.filter((each) => typeof each === 'string'))}`);

  const programs: ProgramResult[] = [];
  // Copied, so that no slice keeps a snapshot's text alive.
  for (const each of bisections) programs.push(structuredClone(await each.run(interfaces)));
  const gravest = programs.reduce((a, b) => (gravity(b) < gravity(a) ? b : a));
  return { ...gravest, snapshots: programs.flatMap(({ snapshots }) => snapshots), programs };
}
