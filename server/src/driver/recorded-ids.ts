/** Finds the snapshot of a dump in which slangc deals the IDs of witness tables, and reads it when they are needed. */
import type { IdEvidence } from '../analysis/table-ids';
import { memo } from '../base/collections';
import type { Module } from '../ir/module';
import { Op } from '../ir/opcodes';
import { idsRecordedIn, restoreConformances, unseenConformances, type RecordedIds } from '../ir/transform/recorded-ids';
import { isLoweredInterface } from '../ir/types';
import { isLinked, type SnapshotRange } from '../syntax/snapshot-index';
import { isTooLarge } from '../syntax/snapshot-tree';
import type { SourceFile } from '../syntax/source-file';
import { excerptOf, parseExcerpt, type Excerpt } from './excerpt';
import { readSnapshot } from './read';

/** The pass that deals them in Slang 2026.16, and in 2025.23. */
const DEALING_PASS = /^(?:AFTER )?(?:lowerSequentialIDTagCasts|lowerGenerics)$/;

export interface IdRecord {
  /** The snapshot after that pass. */
  readonly dealt: Excerpt;
  /** The one before it, which shows the pinned IDs. Only a snapshot that has all its IDs already needs it. */
  readonly before?: Excerpt;
}

export interface WithIdRecord extends Excerpt {
  readonly idRecord?: IdRecord;
}

type Listed = Pick<SnapshotRange, 'index' | 'label' | 'program' | 'body'>;

/** The snapshots that make up the record for the one numbered `index`. */
function recordFor<T extends Listed>(snapshots: readonly T[], index: number): { dealt: T; before?: T } | undefined {
  const program = snapshots[index - 1]?.program;
  if (program === undefined) return undefined;
  let at = index - 1;
  while (snapshots[at - 1]?.program === program) at--;
  while (snapshots[at]?.program === program && !DEALING_PASS.test(snapshots[at]?.label ?? '')) at++;
  const dealt = snapshots[at];
  const before = index > at ? snapshots[at - 1] : undefined;
  if (dealt?.program !== program || [dealt, before].some((each) => each && isTooLarge(each.body))) return undefined;
  return { dealt, before };
}

/** Attaches the text that records the IDs of `excerpt`'s program, if the dump has it. Nothing is parsed yet. */
export async function withIdRecord<T extends Excerpt>(
  dump: { readonly snapshots: readonly Listed[]; excerpt(index: number): Promise<Excerpt> },
  excerpt: T,
): Promise<T & WithIdRecord> {
  const record = recordFor(dump.snapshots, excerpt.index);
  if (!record) return excerpt;
  const dealt = await dump.excerpt(record.dealt.index);
  const before = record.before && (await dump.excerpt(record.before.index));
  return { ...excerpt, idRecord: { dealt, before } };
}

/** The same, for a dump that is in memory. */
export function withIdRecordIn(source: SourceFile, excerpt: Excerpt): WithIdRecord {
  const record = recordFor(source.snapshots, excerpt.index);
  if (!record) return excerpt;
  const before = record.before && excerptOf(source, record.before);
  return { ...excerpt, idRecord: { dealt: excerptOf(source, record.dealt), before } };
}

const parsed = new WeakMap<IdRecord, RecordedIds>();

const idsIn = (excerpt: Excerpt): RecordedIds => idsRecordedIn(readSnapshot(parseExcerpt(excerpt)).module);

export function recordedIdsOf({ idRecord }: WithIdRecord): RecordedIds | undefined {
  if (!idRecord) return undefined;
  return memo(parsed, idRecord, () => {
    const { dealt, before } = idRecord;
    return { ...idsIn(dealt), pinned: before && new Set(idsIn(before).ids.keys()) };
  });
}

/** Also adds to `module`, which was read from `snapshot`, the conformances that only the record shows. */
export function gatherIdEvidence(module: Module, snapshot: WithIdRecord): IdEvidence {
  if (!isLinked(snapshot) || !module.withOpcode(Op.interface).some(isLoweredInterface)) return { unseen: [] };
  const recorded = recordedIdsOf(snapshot);
  if (recorded) restoreConformances(module, recorded);
  return { recorded, unseen: unseenConformances(module) };
}
