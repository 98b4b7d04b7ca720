/** Where a dump's bytes come from, and how they become text and back. */

export interface ByteSource {
  readonly size: number;
  /** Gives fewer than `length` bytes only at the end. */
  read(position: number, length: number): Promise<Uint8Array>;
}

export const bytesInMemory = (bytes: Uint8Array): ByteSource => ({
  size: bytes.length,
  read: async (position, length) => bytes.subarray(position, position + length),
});

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

export const BYTE_ORDER_MARK = '\ufeff';

/** PowerShell's `2>` writes UTF-16, with a byte-order mark. */
export function encodingOf([first, second, third]: Uint8Array): { encoding: Encoding; markLength: number } {
  if (first === 0xff && second === 0xfe) return { encoding: 'utf-16le', markLength: 2 };
  if (first === 0xfe && second === 0xff) return { encoding: 'utf-16be', markLength: 2 };
  return { encoding: 'utf-8', markLength: first === 0xef && second === 0xbb && third === 0xbf ? 3 : 0 };
}

export function encode(text: string, encoding: Encoding): Uint8Array {
  if (encoding === 'utf-8') return new TextEncoder().encode(text);
  const view = new DataView(new ArrayBuffer(2 * text.length));
  for (let at = 0; at < text.length; at++) view.setUint16(2 * at, text.charCodeAt(at), encoding === 'utf-16le');
  return new Uint8Array(view.buffer);
}
