/** The addresses of one snapshot of a dump, and of the diff of two. */
import type { Selector } from '../diff/align';
import type { Outline } from '../driver/dump/outline';
import type { DiffViews } from '../protocol/views';
import { nameOfSnapshot } from './snapshot-names';
import { fileNameOf, viewUri, type Side, type View } from './view-uri';

export interface DiffView extends View {
  readonly snapshot: string;
  readonly side: Side;
  /** The one function or type to show. */
  readonly selector?: Selector;
}

export function snapshotViewUri(file: string, dump: Outline, index: number): string {
  const snapshot = nameOfSnapshot(dump, index);
  return viewUri({ kind: 'snapshot', source: file, snapshot }, snapshot);
}

/** Snapshot 0 is empty. */
export function diffViews(file: string, dump: Outline, first: number, second: number, selector?: Selector): DiffViews {
  const snapshot = nameOfSnapshot(dump, second);
  const firstName = first === 0 ? null : nameOfSnapshot(dump, first);
  // What one pass changed stays that, whichever pass comes to run before it.
  const before = first === second - 1 ? undefined : firstName;
  const uriOf = (side: Side): string => {
    const view: DiffView = { kind: 'diff', source: file, snapshot, before, selector, side };
    return viewUri(view, `${side} ${snapshot}`);
  };
  const passes = before ? `${before} ↔ ${snapshot}` : snapshot;
  const subject = selector ? `${selector.name}: ${passes}` : passes;
  return { before: uriOf('before'), after: uriOf('after'), title: `${subject} (${fileNameOf(file)})` };
}
