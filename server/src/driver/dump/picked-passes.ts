/** Tells a dump of slangc's whole pipeline from one of a few passes. */
import { isUnlinked, passNameOf, slangPassOf } from '../../syntax/programs';
import type { SnapshotSummary } from './outline';

/** The first pass after linking, in 2026 and in 2025. */
export const OPENING_PASSES = ['validateAndRemoveAssumeAddress', 'fixEntryPointCallsites'];

/** `-dump-ir-after` prints no unlinked module, and is not used to pick more passes than this. */
export const MOST_PICKED_PASSES = 10;

export const isOneOf = (passes: readonly string[], snapshot: SnapshotSummary | undefined): boolean =>
  passes.includes(passNameOf(snapshot?.label ?? ''));

/** The dump was asked for only some passes, with `-dump-ir-before` or `-dump-ir-after`. */
export function isPicked(all: readonly SnapshotSummary[]): boolean {
  if (all.some((snapshot) => isUnlinked(snapshot) || isOneOf(OPENING_PASSES, snapshot))) return false;
  const passes = new Set(all.flatMap((snapshot) => slangPassOf(snapshot) ?? []));
  return passes.size > 0 && passes.size <= MOST_PICKED_PASSES;
}

/** In a picked dump, a change is a pass's own only if that pass has a snapshot on both sides. */
export const isBracketed = (before: SnapshotSummary | undefined, after: Pick<SnapshotSummary, 'label'>): boolean =>
  after.label?.startsWith('AFTER ') === true && before?.label === after.label.replace('AFTER', 'BEFORE');

/** The snapshots whose change may be the work of passes that the dump leaves out. */
export function afterUnseenPasses(all: readonly SnapshotSummary[]): Set<number> {
  const unbracketed = isPicked(all) ? all.filter((each, at) => at > 0 && !isBracketed(all[at - 1], each)) : [];
  return new Set(unbracketed.map(({ index }) => index));
}
