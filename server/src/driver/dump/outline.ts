/** What one pass over a dump finds, without parsing: its snapshots, the compiler's messages, its target and release. */
import { countUpTo, memo } from '../../base/collections';
import type { Span } from '../../base/diagnostic';
import { readDirective } from '../../syntax/directive';
import { defaultSnapshot, isLinked, isUnlinked, type SnapshotRange } from '../../syntax/snapshot-index';
import type { CompilerMessage } from '../../syntax/stream-text';
import type { Provenance } from '../../target/provenance';
import { choiceOfDirective } from '../../target/directives';
import { choiceOfProvenance, chooseTarget, type ChosenTarget, type TargetChoice } from '../../target/target';

export interface SnapshotSummary extends SnapshotRange {
  /** Of its header, counted from 1. */
  readonly line: number;
  /** Its text differs from that of the one before, or it is the first after another program. */
  readonly changed: boolean;
  /** slangc prints a snapshot after its pass, so these come before it. The last of a compilation also has those after it. */
  readonly messages: readonly CompilerMessage[];
  /** For an unlinked snapshot, the name of its module, if it exports anything. */
  readonly module: string | undefined;
  /** It is unlinked, and declares a constant or a type that linking may replace. */
  readonly hasExterns?: boolean;
  /** Only some passes of its program were dumped. */
  readonly isPicked: boolean;
  /** Of its program, or of the next one if it is unlinked. */
  readonly provenance: Provenance;
}

export interface Outline {
  /** The start of the file, where its directive is. */
  readonly head: string;
  /** In UTF-16 units, as every offset is. */
  readonly length: number;
  /** Never empty. */
  readonly snapshots: readonly SnapshotSummary[];
  /** The first line of each run of IR that lies between snapshots. */
  readonly strayIr: readonly Span[];
  /** Each `// run:` comment, inside a snapshot or not. */
  readonly runComments: readonly Span[];
  /** Each `// slir:` comment, also those too far down to count. */
  readonly directives: readonly Span[];
  /** Its lines have a log's prefix. */
  readonly isLog: boolean;
  /** Set if the file cannot be read as a dump: what it is, and what to do. */
  readonly whyNotIr: string | undefined;
}

/** Text between two snapshots counts as the earlier one's. */
export const snapshotAt = ({ snapshots }: Pick<Outline, 'snapshots'>, offset: number): SnapshotSummary =>
  snapshots[Math.max(0, countUpTo(snapshots, ({ start }) => start, offset) - 1)] as SnapshotSummary;

/** slangc links nothing once it has failed, so the modules before an error are another compilation's. */
export const isOfAnotherCompilation = (last: SnapshotSummary, next: SnapshotSummary): boolean =>
  last.job !== next.job ||
  (isUnlinked(next) && next.messages.some(({ severity, span }) => severity === 'error' && span.start < next.start));

const knownSources = new WeakMap<readonly SnapshotSummary[], (readonly number[])[]>();

/**
 * For each snapshot, those that it was made from. A module as written comes from nothing, a newly linked program from
 * the last run of modules before it, and the rest each from the last before it that is not cut off.
 */
export function sourcesOf({ snapshots }: Outline): readonly (readonly number[])[] {
  let modules: number[] = [];
  let ofLinked: readonly number[] = [];
  return memo(knownSources, snapshots, () =>
    snapshots.map((snapshot, at) => {
      const last = snapshots[at - 1];
      if (snapshot.isPicked || (last && isOfAnotherCompilation(last, snapshot))) modules = [];
      const followsLinked = last !== undefined && !isUnlinked(last);
      if (!isUnlinked(snapshot)) {
        if (!followsLinked || last.program !== snapshot.program) ofLinked = modules;
        else if (!last.unclosed) ofLinked = [last.index];
        return ofLinked;
      }
      if (followsLinked) modules = [];
      modules.push(snapshot.index);
      return [];
    }),
  );
}

/** The first snapshot of the first program that was linked from a module. */
export function linkedFrom(outline: Outline, module: SnapshotSummary | undefined): SnapshotSummary | undefined {
  if (!module || !isUnlinked(module)) return undefined;
  const linked = outline.snapshots.slice(module.index).find(isLinked);
  return linked && sourcesOf(outline)[linked.index - 1]?.includes(module.index) ? linked : undefined;
}

/** The snapshot to compare one with, or 0 for none. */
export const predecessorOf = (outline: Outline, index: number): number => sourcesOf(outline)[index - 1]?.at(-1) ?? 0;

/** What the dump shows of the target and release of a snapshot, or of the default one. */
export function detectedChoice({ snapshots }: Outline, index?: number): TargetChoice {
  const snapshot = index === undefined ? defaultSnapshot(snapshots) : snapshots[index - 1];
  return choiceOfProvenance(snapshot?.provenance ?? {});
}

/** A command's choice beats the file's directive, which beats what the dump shows. `instead` is a target to compare with. */
export const chooseFor = (outline: Outline, given: TargetChoice = {}, index?: number, instead?: string): ChosenTarget =>
  chooseTarget(
    { target: instead },
    given,
    choiceOfDirective(readDirective(outline.head)),
    detectedChoice(outline, index),
  );
