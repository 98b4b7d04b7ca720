import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Refusal } from '../../server/src/base/refusal';
import { bytesOnDisk } from '../../server/src/host/node/files';

describe('a file that is read a part at a time', () => {
  it('is refused by name once it has been deleted', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'slir-'));
    writeFileSync(join(folder, 'gone.slir'), 'let');
    const file = await bytesOnDisk(join(folder, 'gone.slir'));
    assert.equal(String(await file.read(1, 2)), 'et');
    rmSync(folder, { recursive: true });
    await assert.rejects(
      file.read(0, 1),
      (error) => error instanceof Refusal && /gone\.slir was deleted/.test(error.message),
    );
  });
});
