/**
 * Names for the snapshots of a dump. Addresses and the titles of tabs use them in place of numbers: when slangc
 * writes the dump again, a number may come to mean another pass, but `simplifyIR #2` is still that pass's second run.
 */
import { memo } from '../base/collections';
import { Refusal } from '../base/refusal';
import type { Outline, SnapshotSummary } from '../driver/dump/outline';
import { passNameOf } from '../syntax/snapshot-index';

const UNLABELLED = 'snapshot';

const known = new WeakMap<readonly SnapshotSummary[], string[]>();

function plainName({ label, module, program = 1 }: SnapshotSummary): string {
  const name = label === undefined ? UNLABELLED : passNameOf(label);
  if (module) return `${name} ${module}`;
  return program > 1 ? `${name} (program ${program})` : name;
}

function namesOf({ snapshots }: Outline): string[] {
  return memo(known, snapshots, () => {
    const counts = new Map<string, number>();
    return snapshots.map((snapshot) => {
      const name = plainName(snapshot);
      const count = (counts.get(name) ?? 0) + 1;
      counts.set(name, count);
      // A label that looks numbered already must not be taken for another's second run.
      return count > 1 || / #\d+$/.test(name) ? `${name} #${count}` : name;
    });
  });
}

export function nameOfSnapshot(outline: Outline, index: number): string {
  const name = namesOf(outline)[index - 1];
  if (name === undefined) throw new Refusal(`There is no snapshot ${index}.`);
  return name;
}

/** A file's only snapshot is still the same when it is given a label. */
export const findNamed = (outline: Outline, name: string): SnapshotSummary | undefined =>
  outline.snapshots[name === UNLABELLED && outline.snapshots.length === 1 ? 0 : namesOf(outline).indexOf(name)];

export function snapshotNamed(outline: Outline, name: string): SnapshotSummary {
  const snapshot = findNamed(outline, name);
  if (!snapshot) throw new Refusal(`the file no longer has ${name === UNLABELLED ? 'a snapshot with no label' : name}`);
  return snapshot;
}
