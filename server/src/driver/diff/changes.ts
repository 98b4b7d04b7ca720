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
import type { Selectors } from '../../diff/identity';
import { readForDiff, type DiffOptions } from '../../diff/read';
import type { Listing } from '../../ir/text/printer';

/** The texts of two snapshots. */
export type Sides = Readonly<Record<Side, string>>;

export interface DiffRequest extends Sides, DiffOptions {
  readonly selector?: Selectors;
}

export const alignmentOf = (request: Sides & DiffOptions): Alignment =>
  new Alignment(readForDiff(request.before, request), readForDiff(request.after, request));

export const alignTexts = (before: string, after: string, selectors?: Selectors, options?: DiffOptions): Section[] =>
  align(readForDiff(before, options), readForDiff(after, options), selectors);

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

export const measureChange = (before: string, after: string): ChangeSize => sizeOfChange(alignTexts(before, after));
