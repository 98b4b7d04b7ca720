/** The addresses of one snapshot of a dump, and of the diff of two. */
import type { Selectors } from '../diff/identity';
import type { Outline } from '../driver/dump/outline';
import type { DiffViews } from '../protocol/views';
import { bothSides, diffView } from './diff-sides';
import { nameOfSnapshot } from './snapshot-names';
import { viewUri } from './view-uri';

export function snapshotViewUri(file: string, dump: Outline, index: number): string {
  const snapshot = nameOfSnapshot(dump, index);
  return viewUri({ kind: 'snapshot', source: file, snapshot }, snapshot);
}

/** Snapshot 0 is empty. */
export const diffViews = (
  file: string,
  dump: Outline,
  first: number,
  second: number,
  selector?: Selectors,
): DiffViews => bothSides({ ...diffView(file, dump, first, second), selector });
