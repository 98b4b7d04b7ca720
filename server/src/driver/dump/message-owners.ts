/** Says which snapshot each of the compiler's messages belongs to, in a log that may hold several compilations. */
import { countUpTo, groupBy } from '../../base/collections';
import { isLinked } from '../../syntax/programs';
import type { CompilerMessage } from '../../syntax/stream-text';
import type { SnapshotSummary } from './outline';
import { CLOSING_PASSES, isOneOf } from './picked-passes';

export interface LoggedMessage extends CompilerMessage {
  /** The parallel job that its line names. */
  readonly job: string | undefined;
}

/** Under `undefined` are those of a job that dumps nothing, and of a build's summary, which names no job. */
export function messagesByOwner<T extends SnapshotSummary>(
  snapshots: readonly T[],
  messages: readonly LoggedMessage[],
): Map<T | undefined, CompilerMessage[]> {
  const byJob = groupBy(snapshots, ({ job }) => job);
  const hasJobs = snapshots.some(({ job }) => job !== undefined);
  const finished = new Set(snapshots.filter((each) => isOneOf(CLOSING_PASSES, each)).map(({ program }) => program));

  return groupBy(messages, ({ job, severity, span }) => {
    const candidates = hasJobs ? (byJob.get(job) ?? []) : snapshots;
    const at = countUpTo(candidates, ({ end }) => end, span.start);
    const [last, next] = [candidates[at - 1], candidates[at]];
    const isCutShort = last && isLinked(last) && last.program !== next?.program && !finished.has(last.program);
    // slangc prints a snapshot after its pass, unless the pass failed.
    return isCutShort && severity === 'error' ? last : (next ?? last);
  });
}
