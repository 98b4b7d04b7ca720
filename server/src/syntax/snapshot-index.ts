/** Finds the snapshots of a dump by its `###` lines, without parsing any of them. */
import { memo } from '../base/collections';
import type { Span } from '../base/diagnostic';
import { LIMITS } from '../base/limits';
import { Refusal } from '../base/refusal';
import { abbreviate, detached, didYouMean, nearest, oneLine, plural, withoutColours } from '../base/text';
import { jobBefore } from './jobs';
import { IS_PROVISIONAL, isLinked, isUnlinked, numberPrograms, passNameOf } from './programs';

export { IS_PROVISIONAL, isLinked, isUnlinked, passNameOf };

/** A whole line, with its line end: `### LABEL:`, `###`, or a dump splitter's `# Section: LABEL`. */
export interface Marker extends Span {
  readonly kind: 'open' | 'close' | 'section';
  readonly label: string;
  /** What looks like a parallel job in the log's prefix. */
  readonly job: string | undefined;
}

export interface SnapshotRange extends Span {
  /** Counted from 1. */
  readonly index: number;
  readonly label: string | undefined;
  /** Counted from 1. Only a linked snapshot has one. */
  readonly program: number | undefined;
  /** In a build log, the parallel job that printed it. */
  readonly job: string | undefined;
  readonly body: Span;
  /** It has a `### LABEL:` line but no `###` line. */
  readonly unclosed: boolean;
}

/** The longest marker line, with a log's prefix and colour codes. */
const MARKER_LENGTH = 600;

const MARKER = /^\s*(?:(###)|### (.*):|# Section: (.*?):?)\s*$/;

/** `original` is `text` before a log's prefixes were blanked. */
export function* findMarkers(text: string, original: string): Generator<Marker> {
  let end: number;
  for (let at = text.indexOf('#'); at >= 0; at = text.indexOf('#', end)) {
    const start = text.lastIndexOf('\n', at) + 1;
    end = text.indexOf('\n', at) + 1 || text.length;
    if (end - start > MARKER_LENGTH) continue;
    const line = text.slice(start, end);
    const match = MARKER.exec(/[^ -~\r\n]/.test(line) ? withoutColours(line) : line);
    if (!match) continue;
    const job = at === start ? undefined : jobBefore(original, at);
    if (match[1]) yield { kind: 'close', label: '', job, start, end };
    else {
      const label = detached(oneLine(abbreviate(match[2] ?? match[3] ?? '', 200)));
      yield { kind: match[2] === undefined ? 'section' : 'open', label, job, start, end };
    }
  }
}

export type Writable<T> = { -readonly [Key in keyof T]: T[Key] };

/** Turns markers into snapshots. A text with no marker is one snapshot. What lies between snapshots belongs to none. */
export class SnapshotIndexer<T extends Writable<SnapshotRange>> {
  private ranges: T[] = [];
  /** A dump has many snapshots and few labels. */
  private readonly labels = new Map<string, string>();
  /** A dump splitter's sections count only in a file with no `### LABEL:` line. */
  private hasHeaders = false;
  private hasJobs = false;
  private first: Marker | undefined;
  /** The marker that opened the snapshot being read. */
  private header: Marker | undefined;

  /** `describe` is called as each snapshot ends, and makes what is kept of it. */
  constructor(private readonly describe: (range: SnapshotRange) => T) {}

  /** There are more snapshots than the limit, and no more are taken. */
  get isFull(): boolean {
    return this.ranges.length > LIMITS.snapshots;
  }

  ignores({ kind }: Marker): boolean {
    return this.isFull || (kind === 'section' && this.hasHeaders);
  }

  add(marker: Marker): void {
    if (this.ignores(marker)) return;
    if (marker.kind === 'open' && !this.hasHeaders) {
      this.hasHeaders = true;
      this.ranges = this.ranges.filter(({ label }) => label === undefined);
      this.header = undefined;
    }
    if (this.header || (!this.first && marker.kind === 'close')) this.close(marker.start, marker);
    this.hasJobs ||= marker.job !== undefined && marker.job === this.header?.job;
    this.first ??= marker;
    this.header = marker.kind === 'close' ? undefined : marker;
  }

  finish(length: number): T[] {
    if (this.header || !this.first) this.close(length);
    if (!this.hasJobs) for (const range of this.ranges) range.job = undefined;
    numberPrograms(this.ranges);
    return this.ranges;
  }

  private close(bodyEnd: number, next?: Marker): void {
    const { header, ranges } = this;
    const isClosed = next?.kind === 'close';
    const range = {
      index: ranges.length + 1,
      label: header && memo(this.labels, header.label, () => header.label),
      program: undefined,
      job: (header ?? next)?.job,
      start: header?.start ?? 0,
      end: isClosed ? next.end : bodyEnd,
      body: { start: header?.end ?? 0, end: bodyEnd },
      unclosed: header?.kind === 'open' && !isClosed,
    };
    ranges.push(this.describe(range));
  }
}

export function findSnapshots(text: string, original: string): SnapshotRange[] {
  const indexer = new SnapshotIndexer((range) => range);
  for (const marker of findMarkers(text, original)) {
    indexer.add(marker);
    if (indexer.isFull) break;
  }
  return indexer.finish(text.length);
}

type Labelled = Pick<SnapshotRange, 'index' | 'label'>;

export const titleOf = ({ index, label }: Labelled): string =>
  label === undefined ? `snapshot ${index}` : `snapshot ${index} (${label})`;

/** A dump whose start was cut off begins with part of a snapshot, which has no label. */
export const defaultSnapshot = <T extends Labelled>(snapshots: readonly T[]): T | undefined =>
  snapshots.find(isLinked) ?? snapshots.at(-1);

/** Each module as written, and each program once linked. Later snapshots mostly repeat their faults. */
export function checkedSnapshots<T extends Pick<SnapshotRange, 'program'>>(snapshots: readonly T[]): T[] {
  return snapshots.filter(({ program }, at) => program === undefined || program !== snapshots[at - 1]?.program);
}

/** By number, by label, or by the pass that an `AFTER` label names. */
export function findSnapshot<T extends Labelled>(snapshots: readonly T[], wanted: string): T | undefined {
  if (/^\d+$/.test(wanted)) return snapshots[Number(wanted) - 1];
  return snapshots.find(({ label }) => label !== undefined && (label === wanted || passNameOf(label) === wanted));
}

/** The snapshot that `wanted` names, or the default one. */
export function pickSnapshot<T extends Labelled>(snapshots: readonly T[], wanted: string | undefined): T {
  const snapshot = wanted === undefined ? defaultSnapshot(snapshots) : findSnapshot(snapshots, wanted);
  if (snapshot) return snapshot;
  const passes = new Set(snapshots.flatMap(({ label }) => (label === undefined ? [] : passNameOf(label))));
  const hint = didYouMean(nearest(wanted ?? '', passes, 4)) || " 'slir snapshots' lists them.";
  throw new Refusal(
    `There is no snapshot '${wanted}' among the file's ${plural(snapshots.length, 'snapshot')}.${hint}`,
  );
}
