/** The two sides of a diff of snapshots: their addresses, and the snapshots that they stand for. */
import { namesOf, type Selector, type Selectors } from '../diff/identity';
import type { DiffRequest } from '../driver/diff/changes';
import { predecessorOf, sourcesOf, type Outline } from '../driver/dump/outline';
import { filesLabel } from '../protocol/file-labels';
import type { DiffViews } from '../protocol/views';
import { nameOfSnapshot, snapshotNamed } from './snapshot-names';
import type { Sources } from './sources';
import { viewUri, type Side, type View } from './view-uri';

/** Where "Follow Through Passes" began. Without `snapshot` and `global`, it goes by name. */
export interface FollowStart extends Selector {
  readonly snapshot?: string;
  /** The `%name` in that snapshot. */
  readonly global?: string;
  readonly signature?: string;
  /** Others in that snapshot had its source name. */
  readonly isOverload?: boolean;
}

export interface DiffView extends View {
  readonly snapshot: string;
  readonly side: Side;
  /** The functions or types to show. */
  readonly selector?: Selectors;
  readonly debugInfo?: boolean;
  /** For a step in following a function, from which all the steps can be listed again. */
  readonly followed?: FollowStart;
}

/** The later side of the diff of two snapshots of `file`. Snapshot 0 is empty. */
export function diffView(file: string, dump: Outline, first: number, second: number): DiffView {
  const firstName = first === 0 ? null : nameOfSnapshot(dump, first);
  // What one pass changed stays that, whichever pass comes to run before it.
  // Of several modules that were linked, the title must name the one compared.
  const [source = 0, another] = sourcesOf(dump)[second - 1] ?? [];
  const before = first === source && !another ? undefined : firstName;
  return { kind: 'diff', source: file, snapshot: nameOfSnapshot(dump, second), before, side: 'after' };
}

/** In a diff of two dumps, the `source` of each side is the dump that it shows. */
export function asSide<V extends View>(view: V, side: Side): V {
  const { source, otherSource } = view;
  if (side === view.side || otherSource === undefined) return { ...view, side };
  return { ...view, side, source: otherSource, otherSource: source };
}

export const titled = (subject: string, files: readonly string[]): Omit<DiffViews, Side> => ({
  title: `${subject} (${filesLabel(files)})`,
  subject,
  files,
});

export function bothSides(view: DiffView): DiffViews {
  const { source, otherSource, snapshot, before, selector, debugInfo } = asSide(view, 'after');
  const passes = before && before !== snapshot ? `${before} ↔ ${snapshot}` : snapshot;
  const files = [otherSource, source].flatMap((file) => file ?? []);
  const subject = `${selector ? `${namesOf(selector)}: ` : ''}${passes}${debugInfo ? ', with debug info' : ''}`;
  const uriOf = (side: Side): string =>
    viewUri(asSide(view, side), side === 'before' && before ? before : `${side} ${snapshot}`);
  return {
    before: uriOf('before'),
    after: uriOf('after'),
    ...titled(subject, files),
  };
}

export async function requestFor(sources: Sources, view: DiffView): Promise<DiffRequest> {
  const { source, otherSource = source, snapshot, before, selector, debugInfo } = asSide(view, 'after');
  const later = await sources.dump(source);
  const earlier = await sources.dump(otherSource);
  const second = snapshotNamed(later, snapshot).index;
  let first = predecessorOf(later, second);
  if (before !== undefined) first = before === null ? 0 : snapshotNamed(earlier, before).index;
  return {
    before: first > 0 ? (await earlier.excerpt(first)).text : '',
    after: (await later.excerpt(second)).text,
    selector,
    debugInfo,
    isCutOff: { before: earlier.snapshots[first - 1]?.unclosed, after: later.snapshots[second - 1]?.unclosed },
  };
}
