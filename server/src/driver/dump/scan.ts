/** Indexes a dump of any size in one pass, holding one chunk of it at a time. */
import { createHash } from 'node:crypto';
import { countUpTo } from '../../base/collections';
import type { Span } from '../../base/diagnostic';
import { findMarkers, snapshotRanges, type Marker } from '../../syntax/snapshot-index';
import { compilerMessages } from '../../syntax/stream-text';
import { decode, encodingOf, readRange, type ByteSource, type Encoding } from './bytes';
import type { SnapshotSummary } from './dump';

export interface ScanOptions {
  /** Called with the bytes read so far. It may throw, to end the scan. */
  readonly onProgress?: (bytes: number) => void;
  readonly chunkSize?: number;
}

/** A marker, in bytes, with what is known of the text from there to the next. */
interface Landmark extends Marker {
  readonly line: number;
  digest: string;
}

const MESSAGE_BYTES = 256 * 1024;

export async function scanDump(
  source: ByteSource,
  options: ScanOptions = {},
): Promise<{ encoding: Encoding; snapshots: (SnapshotSummary & Span)[] }> {
  const encoding = encodingOf(await readRange(source, 0, 2));
  const { landmarks, length } = await findLandmarks(source, encoding, options);
  const ranges = snapshotRanges(landmarks, length);
  const upTo = (offset: number): number => countUpTo(landmarks, ({ start }) => start, offset);
  const messagesIn = async (start: number, end: number): Promise<SnapshotSummary['messages']> => {
    if (end <= start) return [];
    const text = decode(await readRange(source, start, Math.min(end, start + MESSAGE_BYTES)), encoding);
    return compilerMessages(text).map(({ severity, text }) => ({ severity, text }));
  };

  const snapshots: (SnapshotSummary & Span)[] = [];
  let previousDigest: string | undefined;
  for (const { index, label, start, end, body } of ranges) {
    const own = label === undefined ? [] : landmarks.slice(upTo(start) - 1, Math.max(upTo(start), upTo(body.end - 1)));
    const digest = own.map((landmark) => landmark.digest).join();
    const after = index === ranges.length ? await messagesIn(end, length) : [];
    const messages = [...(await messagesIn(ranges[index - 2]?.end ?? 0, start)), ...after];
    snapshots.push({ index, label, start, end, line: own[0]?.line ?? 1, changed: digest !== previousDigest, messages });
    previousDigest = digest;
  }
  return { encoding, snapshots };
}

async function findLandmarks(
  source: ByteSource,
  encoding: Encoding,
  options: ScanOptions,
): Promise<{ landmarks: Landmark[]; length: number }> {
  const chunk = Buffer.allocUnsafe(options.chunkSize ?? 1024 * 1024);
  const unit = encoding === 'utf-8' ? 1 : 2;
  const landmarks: Landmark[] = [];
  let position = 0;
  let line = 1;
  let inLongLine = false;
  let hash = createHash('sha1');
  const finishDigest = (): void => {
    const last = landmarks.at(-1);
    if (last) last.digest = hash.digest('base64');
    hash = createHash('sha1');
  };

  for (let size = await source.read(chunk, 0); size >= unit; size = await source.read(chunk, position)) {
    const bytes = chunk.subarray(0, size - (size % unit));
    // Read this way, each character stands for a fixed number of bytes. Markers are ASCII.
    const whole =
      unit === 1 ? bytes.toString('latin1') : (encoding === 'utf-16be' ? bytes.swap16() : bytes).toString('utf16le');
    const text = size < chunk.length ? whole : whole.slice(0, whole.lastIndexOf('\n') + 1 || undefined);
    let done = 0;
    const advanceTo = (end: number): void => {
      for (let at = text.indexOf('\n', done); at >= 0 && at < end; at = text.indexOf('\n', at + 1)) line++;
      done = end;
    };
    for (const marker of findMarkers(text)) {
      if (marker.start === 0 && inLongLine) continue;
      hash.update(bytes.subarray(done * unit, marker.start * unit));
      finishDigest();
      advanceTo(marker.start);
      landmarks.push({
        ...marker,
        start: position + marker.start * unit,
        end: position + marker.end * unit,
        line,
        digest: '',
      });
      advanceTo(marker.end);
    }
    hash.update(bytes.subarray(done * unit, text.length * unit));
    advanceTo(text.length);
    inLongLine = !text.endsWith('\n');
    position += text.length * unit;
    options.onProgress?.(position);
  }
  finishDigest();
  return { landmarks, length: position };
}
