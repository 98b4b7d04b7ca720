/** The text of a file of any size. It is decoded a piece at a time, and only where each piece starts is kept. */
import { countUpTo } from '../../base/collections';
import type { Span } from '../../base/diagnostic';
import { Refusal } from '../../base/refusal';
import { encodingOf, type ByteSource, type Encoding } from './bytes';

const LINE_FEED = 0x0a;
const RETURN = 0x0d;

const CHUNK_SIZE = 1024 * 1024;
/** A string of over 128 KiB gets fresh pages from the system, which costs several times what decoding it does. */
const PIECE_SIZE = 96 * 1024;

interface PieceStart {
  /** In bytes. */
  readonly position: number;
  /** In UTF-16 units. */
  readonly offset: number;
}

export class TextReader {
  /** Some bytes were not valid in the encoding, and were read as U+FFFD. Known once `pieces` has run. */
  hasInvalidBytes = false;
  /** Where each piece starts, and then where the last one ends. */
  private readonly starts: PieceStart[];
  private readonly decoder: TextDecoder;
  private recent = { offset: 0, text: '' };

  private constructor(
    private readonly source: ByteSource,
    readonly encoding: Encoding,
    readonly markLength: number,
  ) {
    this.starts = [{ position: markLength, offset: 0 }];
    this.decoder = new TextDecoder(encoding, { ignoreBOM: true });
  }

  static async open(source: ByteSource): Promise<TextReader> {
    const { encoding, markLength } = encodingOf(await source.read(0, 3));
    return new TextReader(source, encoding, markLength);
  }

  /** Reads the file through, once. A piece ends with a line, unless that line is longer than a chunk. */
  async *pieces(chunkSize = CHUNK_SIZE): AsyncGenerator<{ text: string; bytesRead: number }> {
    let position = this.markLength;
    let offset = 0;
    for (;;) {
      const read = await this.source.read(position, chunkSize);
      if (read.length === 0) return;
      let rest = read.length < chunkSize ? read : read.subarray(0, this.chunkEnd(read));
      while (rest.length > 0) {
        // The start of a file shows whether it is a log, so it is given whole.
        const isCut = offset > 0 && rest.length > PIECE_SIZE;
        const bytes = rest.subarray(0, (isCut && this.lineEnd(rest.subarray(0, PIECE_SIZE))) || rest.length);
        const text = this.decoder.decode(bytes);
        this.hasInvalidBytes ||= text.includes('\ufffd') && !this.isValid(bytes);
        rest = rest.subarray(bytes.length);
        position += bytes.length;
        offset += text.length;
        this.starts.push({ position, offset });
        yield { text, bytesRead: position };
      }
    }
  }

  async *piecesAgain(): AsyncGenerator<string> {
    const { starts } = this;
    for (let at = 1; at < starts.length; at++) {
      yield await this.between(starts[at - 1] as PieceStart, starts[at] as PieceStart);
    }
  }

  async slice({ start, end }: Span): Promise<string> {
    const { starts } = this;
    const startsUpTo = (offset: number): number => countUpTo(starts, (each) => each.offset, offset);
    let { recent } = this;
    if (start < recent.offset || end > recent.offset + recent.text.length) {
      const from = starts[Math.max(0, startsUpTo(start) - 1)] as PieceStart;
      const to = starts[Math.min(starts.length - 1, startsUpTo(end - 1))] as PieceStart;
      if (to.offset <= from.offset) return '';
      recent = this.recent = { offset: from.offset, text: await this.between(from, to) };
    }
    return recent.text.slice(Math.max(0, start - recent.offset), end - recent.offset);
  }

  private async between(from: PieceStart, to: PieceStart): Promise<string> {
    const text = this.decoder.decode(await this.source.read(from.position, to.position - from.position));
    if (text.length !== to.offset - from.offset) throw new Refusal('The file changed while it was being read.');
    return text;
  }

  /** After the last line, or else between two characters that are not a CRLF. */
  private chunkEnd(bytes: Uint8Array): number {
    const lineEnd = this.lineEnd(bytes);
    if (lineEnd > 0) return lineEnd;
    if (this.encoding === 'utf-8') {
      const lastLeadByte = bytes.findLastIndex((byte) => byte >> 6 !== 0b10);
      return Math.max(lastLeadByte, bytes.length - 4);
    }
    const even = bytes.length - (bytes.length % 2);
    const last = this.unitBefore(bytes, even);
    const isHighSurrogate = last >> 10 === 0xd800 >> 10;
    return isHighSurrogate || last === RETURN ? even - 2 : even;
  }

  /** After the last line, or 0 if none ends here. A carriage return at the very end may be half of a CRLF. */
  private lineEnd(bytes: Uint8Array): number {
    const unitSize = this.encoding === 'utf-8' ? 1 : 2;
    return this.afterLast(LINE_FEED, bytes) || this.afterLast(RETURN, bytes.subarray(0, -unitSize));
  }

  private afterLast(unit: number, bytes: Uint8Array): number {
    if (this.encoding === 'utf-8') return bytes.lastIndexOf(unit) + 1;
    let end = bytes.length - (bytes.length % 2);
    while (end > 0 && this.unitBefore(bytes, end) !== unit) end -= 2;
    return end;
  }

  /** Of UTF-16. */
  private unitBefore(bytes: Uint8Array, end: number): number {
    const first = bytes[end - 2] as number;
    const second = bytes[end - 1] as number;
    return this.encoding === 'utf-16le' ? first | (second << 8) : (first << 8) | second;
  }

  private isValid(bytes: Uint8Array): boolean {
    try {
      new TextDecoder(this.encoding, { fatal: true }).decode(bytes);
      return true;
    } catch {
      return false;
    }
  }
}
