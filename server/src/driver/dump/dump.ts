/** A dump as a list of snapshots whose text is fetched one at a time, from a file or from the editor. */
import type { History } from '../diff/changes';
import { excerptOf, type Excerpt } from '../excerpt';
import { messagesOf } from '../check/text-checks';
import { Refusal } from '../../base/refusal';
import { LIMITS } from '../../base/limits';
import type { SnapshotRange } from '../../syntax/snapshot-index';
import { SourceFile } from '../../syntax/source-file';
import type { CompilerMessage } from '../../syntax/stream-text';
import { grouped } from '../../base/text';
import { decode, readRange, type ByteSource } from './bytes';
import { scanDump, type ScanOptions } from './scan';

export interface SnapshotSummary extends Pick<SnapshotRange, 'index' | 'label'> {
  /** Of its header, counted from 1. */
  readonly line: number;
  /** Its text differs from that of the one before. */
  readonly changed: boolean;
  readonly messages: readonly Pick<CompilerMessage, 'severity' | 'text'>[];
}

export interface Dump extends History {
  readonly snapshots: readonly SnapshotSummary[];
  /** The start of the file, where its directive is. */
  readonly head: string;
  /** One snapshot with its `###` lines, as a file of its own. */
  page(index: number): Promise<string>;
}

const HEAD_LENGTH = 64 * 1024;

function snapshotNumbered<T>(snapshots: readonly T[], index: number): T {
  const snapshot = snapshots[index - 1];
  if (!snapshot) throw new Refusal(`There is no snapshot ${index}: the dump has ${snapshots.length}.`);
  return snapshot;
}

export function dumpInEditor(source: SourceFile, lineAt: (offset: number) => number): Dump {
  // The editor goes on changing `source`, and this must not change with it.
  const frozen = new SourceFile(source.text);
  const { snapshots } = frozen;
  return {
    head: frozen.text.slice(0, HEAD_LENGTH),
    snapshots: snapshots.map((snapshot, at) => {
      const previous = snapshots[at - 1];
      const changed = !previous || frozen.slice(previous.body) !== frozen.slice(snapshot.body);
      const messages = messagesOf(frozen, snapshot).map(({ severity, text }) => ({ severity, text }));
      return { index: snapshot.index, label: snapshot.label, line: lineAt(snapshot.start) + 1, changed, messages };
    }),
    page: async (index) => frozen.slice(snapshotNumbered(snapshots, index)),
    excerpt: async (index) => excerptOf(frozen, snapshotNumbered(snapshots, index)),
  };
}

export async function dumpInFile(bytes: ByteSource, options?: ScanOptions): Promise<Dump> {
  const { encoding, snapshots } = await scanDump(bytes, options);
  async function page(index: number): Promise<string> {
    const { start, end, line } = snapshotNumbered(snapshots, index);
    if (end - start > LIMITS.snapshotCharacters * (encoding === 'utf-8' ? 1 : 2)) {
      throw new Refusal(
        `Snapshot ${index}, at line ${line}, has over ${grouped(LIMITS.snapshotCharacters)} characters, which is the limit.`,
      );
    }
    return decode(await readRange(bytes, start, end), encoding);
  }
  async function excerpt(index: number): Promise<Excerpt> {
    const source = new SourceFile(await page(index));
    return { ...excerptOf(source, source.snapshotAt(0)), index };
  }
  return { snapshots, page, excerpt, head: decode(await readRange(bytes, 0, HEAD_LENGTH), encoding) };
}
