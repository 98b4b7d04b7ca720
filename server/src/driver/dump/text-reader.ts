/** The text of a file of any size. It is decoded a chunk at a time, and only where each chunk starts is kept. */
import { countUpTo } from '../../base/collections';
import type { Span } from '../../base/diagnostic';
import { Refusal } from '../../base/refusal';
import { encodingOf, type ByteSource, type Encoding } from './bytes';

const CHUNK_SIZE = 256 * 1024;

interface ChunkStart {
  /** In bytes. */
  readonly position: number;
  /** In UTF-16 units. */
  readonly offset: number;
}

export class TextReader {
  /** Some bytes were not valid in the encoding, and were read as U+FFFD. Known once `chunks` has run. */
  hasInvalidBytes = false;
  /** Where each chunk starts, and then where the last one ends. */
  private readonly starts: ChunkStart[];
  private readonly decoder: TextDecoder;
  private recent: { readonly at: number; readonly text: string } | undefined;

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

  /** Reads the file through, once. A chunk ends with a line, unless that line is longer than a chunk. */
  async *chunks(chunkSize = CHUNK_SIZE): AsyncGenerator<{ text: string; bytesRead: number }> {
    let position = this.markLength;
    let offset = 0;
    for (;;) {
      const read = await this.source.read(position, chunkSize);
      if (read.length === 0) return;
      const bytes = read.length < chunkSize ? read : read.subarray(0, this.chunkEnd(read));
      const text = this.decoder.decode(bytes);
      this.hasInvalidBytes ||= text.includes('\ufffd') && !this.isValid(bytes);
      position += bytes.length;
      offset += text.length;
      this.starts.push({ position, offset });
      yield { text, bytesRead: position };
    }
  }

  async *chunksAgain(): AsyncGenerator<string> {
    for (let at = 0; at < this.starts.length - 1; at++) yield await this.chunk(at);
  }

  async slice({ start, end }: Span): Promise<string> {
    const { starts } = this;
    const parts: string[] = [];
    const first = Math.max(0, countUpTo(starts, ({ offset }) => offset, start) - 1);
    for (let at = first; at < starts.length - 1; at++) {
      const { offset } = starts[at] as ChunkStart;
      if (offset >= end) break;
      parts.push((await this.chunk(at)).slice(Math.max(0, start - offset), end - offset));
    }
    return parts.join('');
  }

  private async chunk(at: number): Promise<string> {
    if (this.recent?.at === at) return this.recent.text;
    const from = this.starts[at] as ChunkStart;
    const to = this.starts[at + 1] as ChunkStart;
    const text = this.decoder.decode(await this.source.read(from.position, to.position - from.position));
    if (text.length !== to.offset - from.offset) throw new Refusal('The file changed while it was being read.');
    this.recent = { at, text };
    return text;
  }

  /** After the last line feed, or else between two characters. */
  private chunkEnd(bytes: Uint8Array): number {
    if (this.encoding === 'utf-8') {
      const lineEnd = bytes.lastIndexOf(0x0a) + 1;
      const lastLeadByte = bytes.findLastIndex((byte) => byte >> 6 !== 0b10);
      return lineEnd || Math.max(lastLeadByte, bytes.length - 4);
    }
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const unitBefore = (end: number): number => view.getUint16(end - 2, this.encoding === 'utf-16le');
    const even = bytes.length - (bytes.length % 2);
    for (let end = even; end > 0; end -= 2) if (unitBefore(end) === 0x0a) return end;
    const isHighSurrogate = unitBefore(even) >> 10 === 0xd800 >> 10;
    return isHighSurrogate ? even - 2 : even;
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
