/** What changed between two snapshots. */
import {
  Alignment,
  align,
  sizeOfChange,
  unifiedDiff,
  type ChangeSize,
  type Section,
  type Side,
} from '../../diff/align';
import type { Selector } from '../../diff/identity';
import { readForDiff, type DiffOptions } from '../../diff/read';
import type { Listing } from '../../ir/text/printer';
import { isUnlinked, type SnapshotRange } from '../../syntax/snapshot-index';
import type { Excerpt } from '../excerpt';

/** The texts of two snapshots. */
export type Sides = Readonly<Record<Side, string>>;

export interface DiffRequest extends Sides, DiffOptions {
  readonly selector?: Selector;
}

export const alignmentOf = (request: Sides & DiffOptions): Alignment =>
  new Alignment(readForDiff(request.before, request), readForDiff(request.after, request));

export const alignTexts = (
  before: string,
  after: string,
  selectors?: Selector | readonly Selector[],
  options?: DiffOptions,
): Section[] => align(readForDiff(before, options), readForDiff(after, options), selectors);

/** The two documents that an editor shows as a diff. Their origins count from the start of each text. */
export function diffListings(request: DiffRequest): Record<Side, Listing> {
  const alignment = alignmentOf(request);
  return { before: alignment.listing('before', request.selector), after: alignment.listing('after', request.selector) };
}

/** The same, as text alone. */
export function diffTexts(request: DiffRequest): Sides {
  const { before, after } = diffListings(request);
  return { before: before.text && `${before.text}\n`, after: after.text && `${after.text}\n` };
}

/** For two snapshots whose diff is empty: whether it would show something with their debug instructions in. */
export function differInDebugInfo({ before, after, selector }: DiffRequest): boolean {
  if (![before, after].some((text) => text.includes('Debug'))) return false;
  return unifiedDiff(alignTexts(before, after, selector, { debugInfo: true })).length > 0;
}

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
