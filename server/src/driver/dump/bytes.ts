/** Where a dump's bytes come from, and how they become text. */
import { open } from 'node:fs/promises';

export interface ByteSource {
  /** Fills as much of `into` as there is from `position` on, and returns how much that was. */
  read(into: Buffer, position: number): Promise<number>;
}

export const bytesInMemory = (bytes: Buffer): ByteSource => ({
  read: (into, position) => Promise.resolve(position < bytes.length ? bytes.copy(into, 0, position) : 0),
});

/** The file is opened for each read, so that nothing has to be closed. */
export const bytesOnDisk = (path: string): ByteSource => ({
  async read(into, position) {
    const file = await open(path);
    try {
      return (await file.read(into, 0, into.length, position)).bytesRead;
    } finally {
      await file.close();
    }
  },
});

export async function readRange(source: ByteSource, start: number, end: number): Promise<Buffer> {
  const buffer = Buffer.allocUnsafe(end - start);
  return buffer.subarray(0, await source.read(buffer, start));
}

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

/** PowerShell's `2>` writes UTF-16, with a byte-order mark. */
export function encodingOf([first, second]: Uint8Array): Encoding {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
}

export const decode = (bytes: Uint8Array, encoding = encodingOf(bytes)): string =>
  new TextDecoder(encoding).decode(bytes);

/** `text` in the encoding of `original`, with a byte-order mark if that has one. */
export function encodeLike(original: Uint8Array, text: string): Buffer {
  const encoding = encodingOf(original);
  if (encoding === 'utf-8') return Buffer.from(original[0] === 0xef && original[1] === 0xbb ? `\ufeff${text}` : text);
  const bytes = Buffer.from(`\ufeff${text}`, 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}
