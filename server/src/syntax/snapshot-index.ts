/** Finds the snapshots of a dump by its `###` lines, without parsing any of them. */
import type { Span } from '../base/diagnostic';
import { abbreviate, detached, oneLine, withoutColours } from '../base/text';

export const UNLINKED_LABEL = 'LOWER-TO-IR';

/** A whole line, with its line end: `### LABEL:`, `###`, or a dump splitter's `# Section: LABEL`. */
export interface Marker extends Span {
  readonly kind: 'open' | 'close' | 'section';
  readonly label: string;
}

export interface SnapshotRange extends Span {
  /** Counted from 1. */
  readonly index: number;
  readonly label: string | undefined;
  readonly body: Span;
  /** It has a `### LABEL:` line but no `###` line. */
  readonly unclosed: boolean;
}

/** The longest marker line, with room for colour codes. */
export const MARKER_LENGTH = 400;

/** What may stand before a marker: white space, or a byte-order mark, decoded or as bytes. */
const MARKER = /^(?:\s|ï»¿)*(?:(###)|### (.*):|# Section: (.*?):?)\s*$/;

export function* findMarkers(text: string): Generator<Marker> {
  for (let at, end = 0; (at = text.indexOf('#', end)) >= 0;) {
    const start = text.lastIndexOf('\n', at) + 1;
    end = text.indexOf('\n', at) + 1 || text.length;
    const match = end - start <= MARKER_LENGTH && MARKER.exec(withoutColours(text.slice(start, end)));
    if (!match) continue;
    const [, close, open, section] = match;
    const label = detached(oneLine(abbreviate(open ?? section ?? '', 200)));
    yield { kind: close ? 'close' : section === undefined ? 'open' : 'section', label, start, end };
  }
}

/** A text with no marker is one snapshot. What lies between snapshots belongs to none. */
export function snapshotRanges(allMarkers: readonly Marker[], length: number): SnapshotRange[] {
  const hasHeaders = allMarkers.some((marker) => marker.kind === 'open');
  const markers = hasHeaders ? allMarkers.filter((marker) => marker.kind !== 'section') : allMarkers;
  const ranges: SnapshotRange[] = [];
  const add = (header: Marker | undefined, after: Marker | undefined): void => {
    const body = { start: header?.end ?? 0, end: after?.start ?? length };
    const closed = after?.kind === 'close';
    ranges.push({
      index: ranges.length + 1,
      label: header?.label,
      start: header?.start ?? 0,
      end: closed ? after.end : body.end,
      body,
      unclosed: header?.kind === 'open' && !closed,
    });
  };
  if (markers[0] === undefined || markers[0].kind === 'close') add(undefined, markers[0]);
  markers.forEach((marker, at) => marker.kind !== 'close' && add(marker, markers[at + 1]));
  return ranges;
}

type Labelled = Pick<SnapshotRange, 'index' | 'label'>;

export const isUnlinked = (snapshot: Pick<Labelled, 'label'>): boolean => snapshot.label === UNLINKED_LABEL;

/** A snapshot with no label may be anything, so it is neither unlinked nor linked. */
export const isLinked = (snapshot: Pick<Labelled, 'label'>): boolean =>
  snapshot.label !== undefined && !isUnlinked(snapshot);

export const titleOf = ({ index, label }: Labelled): string =>
  label === undefined ? `snapshot ${index}` : `snapshot ${index} (${label})`;

export const defaultSnapshot = <T extends Labelled>(snapshots: readonly T[]): T | undefined =>
  snapshots.find((snapshot) => !isUnlinked(snapshot)) ?? snapshots.at(-1);

/** Each module as written, and the program once linked. Later snapshots only repeat their faults. */
export function checkedSnapshots<T extends Labelled>(snapshots: readonly T[]): T[] {
  const linked = snapshots.find((snapshot) => !isUnlinked(snapshot));
  return snapshots.filter((snapshot) => isUnlinked(snapshot) || snapshot === linked);
}

/** By number, by label, or by the pass that an `AFTER` label names. */
export function findSnapshot<T extends Labelled>(snapshots: readonly T[], wanted: string): T | undefined {
  if (/^\d+$/.test(wanted)) return snapshots[Number(wanted) - 1];
  return snapshots.find(({ label }) => label === wanted || label === `AFTER ${wanted}`);
}
