/** Searches the text between snapshots, as it streams by, for the compiler's messages and for stray IR. */
import type { Span } from '../../base/diagnostic';
import { LIMITS } from '../../base/limits';
import { jobBefore } from '../../syntax/jobs';
import { compilerMessages, firstIrLine } from '../../syntax/stream-text';
import type { LoggedMessage } from './message-owners';

const BATCH_LENGTH = 1024 * 1024;
/** A message may go on in the next line, so the end of one batch is searched again with the next. */
const OVERLAP = 8 * 1024;

export class GapSearch {
  readonly messages: LoggedMessage[] = [];
  /** The first in each gap. */
  readonly irLines: Span[] = [];
  private batch = '';
  /** The batch with a log's prefixes. */
  private original = '';
  private batchStart = 0;
  private hasIrLine = false;

  add(text: string, original: string, offset: number): void {
    if (this.batch === '') this.batchStart = offset;
    this.batch += text;
    this.original += original;
    if (this.batch.length < BATCH_LENGTH) return;
    const overlapStart = this.batch.length - OVERLAP;
    this.search(this.batch.indexOf('\n', overlapStart) + 1 || this.batch.length);
  }

  endGap(): void {
    if (this.batch !== '') this.search(this.batch.length);
    this.hasIrLine = false;
  }

  private search(length: number): void {
    const { batch, original, batchStart, messages } = this;
    const found = messages.length < LIMITS.snapshots ? compilerMessages(batch, batchStart) : [];
    for (const message of found) {
      const at = message.span.start - batchStart;
      if (at < length) messages.push({ ...message, job: jobBefore(original, at) });
    }
    const irLine = this.hasIrLine ? undefined : firstIrLine(batch, batchStart);
    if (irLine) this.irLines.push(irLine);
    this.hasIrLine ||= irLine !== undefined;
    this.batch = batch.slice(length);
    this.original = original.slice(length);
    this.batchStart += length;
  }
}
