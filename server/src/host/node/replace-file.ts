/** Replaces a file whole or not at all, and keeps its links, its mode and its owner. */
import { randomUUID } from 'node:crypto';
import { constants, type Stats } from 'node:fs';
import { access, copyFile, open, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { ByteSource } from '../../driver/dump/bytes';

const WRITTEN_AT_ONCE = 1024 * 1024;
const WRITABLE_BY_ANYONE = 0o222;

async function* partsOf(content: ByteSource): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < content.size; at += WRITTEN_AT_ONCE) yield await content.read(at, WRITTEN_AT_ONCE);
}

export async function replaceWhole(path: string, content: ByteSource): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  // A device or a pipe is written to, never replaced.
  if (existing && !existing.isFile()) return writeFile(path, partsOf(content));
  if (existing) {
    // Renaming would succeed whatever the mode is, and the superuser passes every test of access.
    if ((existing.mode & WRITABLE_BY_ANYONE) === 0) throw new Error('it is read-only');
    await access(path, constants.W_OK);
  }

  const target = existing ? await realpath(path) : path;
  const temporary = join(dirname(target), `.slir-${randomUUID()}`);
  try {
    await writeLike(temporary, content, existing);
    if (!existing || existing.nlink === 1) return await rename(temporary, target);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }

  // Renaming would part the file from its other names.
  await copyFile(temporary, target).catch((cause: unknown) => {
    throw new Error(`the copy failed, and its new text is kept in ${temporary}`, { cause });
  });
  await rm(temporary);
}

async function writeLike(path: string, content: ByteSource, model: Stats | undefined): Promise<void> {
  const file = await open(path, 'wx', model?.mode);
  try {
    await writeFile(file, partsOf(content));
    if (model) {
      // Only the superuser may give a file away.
      await file.chown(model.uid, model.gid).catch(() => undefined);
      await file.chmod(model.mode);
    }
    await file.sync();
  } finally {
    await file.close();
  }
}
