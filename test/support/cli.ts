import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export const SLIR = resolve('dist/slir.js');

export const slir = (args, input = undefined) =>
  spawnSync(process.execPath, [SLIR, ...args.split(' ')], { input, encoding: 'utf8', maxBuffer: 1 << 28 });

const scratchFolders = [];
process.on('exit', () => scratchFolders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** A folder that is removed when the process ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'slir-'));
  scratchFolders.push(folder);
  return folder;
}
