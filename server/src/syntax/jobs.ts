/** MSBuild and CTest number their parallel jobs, and start each line of a log with its job's number. */
import { isLinked, runsOnce } from './programs';

/**
 * What stands before the job in a line's prefix, and the job. A line number has the same form, but does not repeat,
 * and a time in seconds is longer.
 */
export const JOB_PREFIX = /^(.*?)(?<!\S)(\d{1,5}[>:]) {0,4}$/;

/** What CTest itself prints as a test starts or ends. It names no job. */
export const CTEST_STATUS = String.raw`\d+/\d+ +Test +#\d+: |Start +\d+: |test \d+\r?$`;

/** The job in the prefix of the line whose own text starts at `offset`. */
export function jobBefore(text: string, offset: number): string | undefined {
  const lastCharacters = text.slice(Math.max(0, offset - 24), offset);
  return JOB_PREFIX.exec(lastCharacters.slice(lastCharacters.search(/[^\r\n]*$/)))?.[2];
}

interface InJob {
  readonly label: string | undefined;
  readonly job: string | undefined;
}

/** Says so if a job's dump goes on after another job's snapshots, since passes are then not in order. */
export function whyMixed(snapshots: readonly InJob[]): string | undefined {
  const firstLabels = new Map<string | undefined, string | undefined>();
  for (const [at, snapshot] of snapshots.entries()) {
    const { job, label } = snapshot;
    const other = snapshots[at - 1]?.job;
    if (!firstLabels.has(job)) firstLabels.set(job, label);
    else if (
      job &&
      other &&
      job !== other &&
      isLinked(snapshot) &&
      !(label === firstLabels.get(job) && runsOnce(snapshot))
    )
      return `This log mixes the dumps of the parallel jobs '${job}' and '${other}'. Keep the lines of one job, or give each a log of its own.`;
  }
  return undefined;
}
