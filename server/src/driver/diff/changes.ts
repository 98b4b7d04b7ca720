/** What changed between two snapshots, and in which passes one function or type changed. */
import { align, sizeOfChange, type ChangeSize, type Section, type Selector } from '../../diff/align';
import type { Module } from '../../ir/module';
import { readModule } from '../../ir/text/reader';
import { isUnlinked, type SnapshotRange } from '../../syntax/snapshot-index';
import { parseExcerpt, type Excerpt } from '../excerpt';

export const alignTexts = (before: string, after: string, selector?: Selector): Section[] => {
  const read = (text: string): Module =>
    readModule(parseExcerpt({ text, offset: 0, index: 1, label: undefined, unclosed: false }).items()).module;
  return align(read(before), read(after), selector);
};

export interface Change extends ChangeSize {
  readonly wasPresent: boolean;
  readonly isPresent: boolean;
}

export function measureChange(before: string, after: string, selector?: Selector): Change {
  const sections = alignTexts(before, after, selector);
  const has = (side: 'before' | 'after'): boolean => sections.some((section) => section[side].length > 0);
  return { ...sizeOfChange(sections), wasPresent: has('before'), isPresent: has('after') };
}

export interface Milestone extends ChangeSize {
  readonly event: 'appears' | 'changes' | 'vanishes';
  readonly index: number;
  readonly label: string | undefined;
  /** The snapshot to compare with. 0 is none. */
  readonly previous: number;
}

export interface History {
  readonly snapshots: readonly (Pick<SnapshotRange, 'index' | 'label'> & { readonly changed: boolean })[];
  excerpt(index: number): Promise<Excerpt>;
}

/** Holds two snapshots at a time. `measure` lets the caller choose where the work is done. */
export async function follow(
  history: History,
  measure: (before: string, after: string) => Change | Promise<Change>,
): Promise<Milestone[]> {
  const milestones: Milestone[] = [];
  let previous = 0;
  let previousText = '';
  for (const { index, label, changed } of history.snapshots) {
    if (!changed) {
      if (previous === index - 1 && previous > 0) previous = index;
      continue;
    }
    const { text } = await history.excerpt(index);
    const { wasPresent, isPresent, added, removed } = await measure(previousText, text);
    // Each unlinked snapshot is another module, so what it lacks has not gone.
    if (!isPresent && isUnlinked({ label })) continue;
    const event = !wasPresent ? 'appears' : isPresent ? 'changes' : 'vanishes';
    if (added + removed > 0) milestones.push({ event, index, label, previous, added, removed });
    [previous, previousText] = isPresent ? [index, text] : [0, ''];
  }
  return milestones;
}
