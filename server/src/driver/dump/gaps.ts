/** Searches the text between snapshots, as it streams by, for the compiler's messages and for stray IR. */
import type { Span } from '../../base/diagnostic';
import { LIMITS } from '../../base/limits';
import { compilerMessages, firstIrLine, type CompilerMessage } from '../../syntax/stream-text';

const BATCH_LENGTH = 1024 * 1024;
/** A message may go on in the next line, so the end of one batch is searched again with the next. */
const OVERLAP = 8 * 1024;

export class GapSearch {
  readonly messages: CompilerMessage[] = [];
  /** The first in each gap. */
  readonly irLines: Span[] = [];
  private batch = '';
  private batchStart = 0;
  private hasIrLine = false;

  add(text: string, offset: number): void {
    if (this.batch === '') this.batchStart = offset;
    this.batch += text;
    if (this.batch.length < BATCH_LENGTH) return;
    const overlapStart = this.batch.length - OVERLAP;
    this.search(this.batch.indexOf('\n', overlapStart) + 1 || this.batch.length);
  }

  endGap(): void {
    if (this.batch !== '') this.search(this.batch.length);
    this.hasIrLine = false;
  }

  private search(length: number): void {
    const { batch, batchStart, messages } = this;
    const found = messages.length < LIMITS.snapshots ? compilerMessages(batch, batchStart) : [];
    messages.push(...found.filter(({ span }) => span.start < batchStart + length));
    const irLine = this.hasIrLine ? undefined : firstIrLine(batch, batchStart);
    if (irLine) this.irLines.push(irLine);
    this.hasIrLine ||= irLine !== undefined;
    this.batch = batch.slice(length);
    this.batchStart += length;
  }
}
