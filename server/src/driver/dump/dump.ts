/** A dump as a list of snapshots whose text is fetched one at a time, from a file or from the editor. */
import type { Span } from '../../base/diagnostic';
import { LIMITS } from '../../base/limits';
import { Refusal } from '../../base/refusal';
import { grouped, withLineFeeds } from '../../base/text';
import { LogFilter, SAMPLE_LENGTH } from '../../syntax/log';
import { isTooLarge } from '../../syntax/snapshot-tree';
import type { SourceFile } from '../../syntax/source-file';
import type { Excerpt } from '../excerpt';
import type { ByteSource } from './bytes';
import type { Outline, SnapshotSummary } from './outline';
import { PlaceFinder, type Place } from './place';
import { outlineOf, Scanner } from './scanner';
import { TextReader } from './text-reader';

export type { SnapshotSummary };

export interface Dump extends Outline {
  /** Any part of the file, as it is there. */
  slice(span: Span): Promise<string>;
  /** One snapshot with its `###` lines, as a file of its own. */
  page(index: number): Promise<string>;
  excerpt(index: number): Promise<Excerpt>;
  /** Quickest when offsets are asked for in order. */
  place(offset: number): Promise<Place>;
}

export interface FileDump extends Dump {
  readonly reader: TextReader;
}

export interface ScanOptions {
  /** Called with the bytes read so far. It may throw, to end the scan. */
  readonly onProgress?: (bytes: number) => void;
  readonly chunkSize?: number;
}

export function dumpInEditor(source: SourceFile): Dump {
  // The editor goes on changing `source`, and this must not change with it.
  const { original } = source;
  return dumpOf(outlineOf(source), async ({ start, end }) => original.slice(start, end));
}

export async function dumpInFile(bytes: ByteSource, { onProgress, chunkSize }: ScanOptions = {}): Promise<FileDump> {
  const reader = await TextReader.open(bytes);
  const scanner = new Scanner();
  for await (const { text, bytesRead } of reader.pieces(chunkSize)) {
    scanner.add(text);
    onProgress?.(bytesRead);
    if (scanner.isFull) break;
  }
  return { ...dumpOf(scanner.finish(), (span) => reader.slice(span)), reader };
}

function dumpOf(outline: Outline, slice: Dump['slice']): Dump {
  const { snapshots } = outline;
  function readable(index: number): SnapshotSummary {
    const snapshot = snapshots[index - 1];
    if (!snapshot) throw new Refusal(`There is no snapshot ${index}: the dump has ${snapshots.length}.`);
    if (!isTooLarge(snapshot.body)) return snapshot;
    const limit = grouped(LIMITS.snapshotCharacters);
    throw new Refusal(`Snapshot ${index}, at line ${snapshot.line}, has over ${limit} characters, which is the limit.`);
  }

  const page = async (index: number): Promise<string> => slice(readable(index));

  async function excerpt(index: number): Promise<Excerpt> {
    const { label, unclosed, start, end, body } = readable(index);
    // With no header of its own to show a log's prefix, a snapshot is cleaned with the text that showed it to the scan.
    const context = label === undefined ? Math.max(SAMPLE_LENGTH, snapshots[index]?.body.start ?? 0) : 0;
    const text = withLineFeeds(await slice({ start, end: outline.isLog ? Math.max(end, context) : end }));
    let clean = text;
    if (outline.isLog) clean = label === undefined ? new LogFilter().clean(text) : new LogFilter().cleanSnapshot(text);
    return { index, label, unclosed, text: clean.slice(body.start - start, body.end - start), offset: body.start };
  }

  const places = new PlaceFinder(outline, slice);
  return {
    ...outline,
    slice,
    page,
    excerpt,
    place: (offset) => places.find(offset),
  };
}
