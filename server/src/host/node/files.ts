/** Files and pipes as sources of bytes. */
import { randomUUID } from 'node:crypto';
import { openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { Refusal } from '../../base/refusal';
import { bytesInMemory, type ByteSource } from '../../driver/dump/bytes';
import type { HostFile } from '../host';

/** A pipe that gives more than this goes to a temporary file. */
const KEPT_IN_MEMORY = 16 * 1024 * 1024;

function readAt(descriptor: number, position: number, length: number): Uint8Array {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position));
}

/** Undefined for what is not a regular file. The file is opened for each read, so that nothing has to be closed. */
export async function bytesOnDisk(path: string): Promise<HostFile | undefined> {
  const info = await stat(path);
  if (!info.isFile()) return undefined;
  return {
    size: info.size,
    stamp: `${info.size} ${info.mtimeMs} ${info.ctimeMs}`,
    async read(position, length) {
      const file = await open(path).catch((error: NodeJS.ErrnoException) => {
        throw error.code === 'ENOENT' ? new Refusal(`${basename(path)} was deleted while it was being read`) : error;
      });
      try {
        const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
        return buffer.subarray(0, bytesRead);
      } finally {
        await file.close();
      }
    },
  };
}

/** It has no name once it is open, so it goes when the process ends, however that happens. */
function openTemporaryFile(): number {
  const path = join(tmpdir(), `slir-${randomUUID()}`);
  const descriptor = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return descriptor;
}

/** Reads a stream to its end, and keeps it where any part can be read again. */
export async function bytesOfStream(
  stream: AsyncIterable<Uint8Array>,
  onProgress?: (bytes: number) => void,
): Promise<ByteSource> {
  const pending: Uint8Array[] = [];
  let descriptor: number | undefined;
  let size = 0;
  for await (const chunk of stream) {
    pending.push(chunk);
    size += chunk.length;
    onProgress?.(size);
    if (size <= KEPT_IN_MEMORY) continue;
    descriptor ??= openTemporaryFile();
    for (const part of pending.splice(0)) writeFileSync(descriptor, part);
  }
  const file = descriptor;
  if (file === undefined) return bytesInMemory(Buffer.concat(pending));
  return { size, read: async (position, length) => readAt(file, position, length) };
}
