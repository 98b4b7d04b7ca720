/** Tells a dump of slangc's whole pipeline from one of a few passes. */
import { isUnlinked, passNameOf, slangPassOf } from '../../syntax/programs';
import { predecessorOf, type Outline, type SnapshotSummary } from './outline';

/** The first pass after linking, in 2026 and in 2025. */
export const OPENING_PASSES = ['validateAndRemoveAssumeAddress', 'fixEntryPointCallsites'];

/** The last passes. `-minimum-slang-optimization` leaves out the second. */
export const CLOSING_PASSES = ['collectMetadata', 'checkUnsupportedInst'];

/** `-dump-ir-after` prints no unlinked module, and is not used to pick more passes than this. */
const MOST_PICKED_PASSES = 10;

export const isOneOf = (passes: readonly string[], snapshot: SnapshotSummary | undefined): boolean =>
  passes.includes(passNameOf(snapshot?.label ?? ''));

/**
 * Whether a program, given with the modules before it, was dumped with `-dump-ir-before` or `-dump-ir-after`.
 * A compilation's later programs have no modules of their own, but they open as its first did.
 */
export function isPicked(members: readonly SnapshotSummary[], lastOpening: string | undefined): boolean {
  if (members.some(isUnlinked) || members[0]?.label === lastOpening) return false;
  const passes = new Set(members.flatMap((snapshot) => slangPassOf(snapshot) ?? []));
  return passes.size > 0 && passes.size <= MOST_PICKED_PASSES;
}

/** slangc prints the modules first, so the dump has lost whatever came before this linked snapshot. */
export const opensDump = ({ snapshots }: Outline, snapshot: SnapshotSummary | undefined): boolean =>
  snapshots.find(({ label }) => label !== undefined)?.index === snapshot?.index;

/** In a picked dump, a change is a pass's own only if that pass has a snapshot on both sides. */
export const isBracketed = (before: SnapshotSummary | undefined, { label }: SnapshotSummary): boolean =>
  label?.startsWith('AFTER ') === true && before?.label === label.replace('AFTER', 'BEFORE');

export function followsUnseenPasses({ snapshots }: Outline, index: number): boolean {
  const snapshot = snapshots[index - 1];
  return snapshot?.isPicked === true && !isBracketed(snapshots[index - 2], snapshot);
}

/** What it differs in from the snapshot before it may be the work of passes that the dump leaves out or cuts off. */
export function hasUnseenChanges(outline: Outline, index: number): boolean {
  const last = outline.snapshots[index - 2];
  const followsCut =
    last?.unclosed === true && last.program !== undefined && last.program === outline.snapshots[index - 1]?.program;
  return followsCut || (followsUnseenPasses(outline, index) && predecessorOf(outline, index) > 0);
}
