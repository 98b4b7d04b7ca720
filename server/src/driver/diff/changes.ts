/** What changed between two snapshots. */
import { Refusal } from '../../base/refusal';
import { oneLine } from '../../base/text';
import {
  Alignment,
  align,
  sizeOfChange,
  unifiedDiff,
  type ChangeSize,
  type Section,
  type Side,
} from '../../diff/align';
import { namesOf, type Selectors } from '../../diff/identity';
import { readForDiff, type DiffOptions } from '../../diff/read';
import type { Listing } from '../../ir/text/printer';
import { isUnparsed } from '../../ir/value';

/** The texts of two snapshots. */
export type Sides = Readonly<Record<Side, string>>;

export interface DiffRequest extends Sides, DiffOptions {
  readonly selector?: Selectors;
  readonly isCutOff?: Readonly<Record<Side, boolean | undefined>>;
}

export const alignmentOf = (request: Sides & DiffOptions): Alignment =>
  new Alignment(readForDiff(request.before, request), readForDiff(request.after, request));

export const hasSyntaxError = ({ pairs }: Alignment, side: Side): boolean =>
  pairs.some((pair) => pair[side] && isUnparsed(pair[side]));

export const alignTexts = (before: string, after: string, selectors?: Selectors, options?: DiffOptions): Section[] =>
  align(readForDiff(before, options), readForDiff(after, options), selectors);

/** The two documents that an editor shows as a diff. Their origins count from the start of each text. */
export function diffListings(request: DiffRequest): Record<Side, Listing> {
  const { selector, isCutOff } = request;
  const alignment = alignmentOf(request);
  const wanted = [selector ?? []].flat();
  const missing = wanted.filter((each) => alignment.select(each).length === 0);
  // Two empty sides would read as no change.
  if (selector && missing.length === wanted.length) throw new Refusal(`neither snapshot has ${namesOf(selector)}`);
  // A whole diff quotes the error.
  const hidesError = (side: Side): boolean => selector !== undefined && hasSyntaxError(alignment, side);
  const listing = (side: Side): Listing =>
    withRemarks(alignment.listing(side, selector), [
      // On one side only, so that the editor does not fold it away as unchanged.
      side === 'after' && missing.length > 0 && `Neither snapshot has ${oneLine(namesOf(missing))}.`,
      isCutOff?.[side]
        ? 'This snapshot is cut off, so what it lacks need not be gone.'
        : hidesError(side) && 'This snapshot has a syntax error, so what it lacks need not be gone.',
    ]);
  return { before: listing('before'), after: listing('after') };
}

function withRemarks({ text, origins }: Listing, remarks: readonly (string | false | undefined)[]): Listing {
  const comments = remarks.flatMap((remark) => (remark ? `// ${remark}` : []));
  return {
    text: [text, ...comments].filter(Boolean).join('\n'),
    origins: [...origins, ...comments.map(() => undefined)],
  };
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
