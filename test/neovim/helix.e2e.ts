import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { eventually } from '../support/eventually';
import { editorHome, EDITORS, setUpsIn } from './editors';

describe('Helix, set up as the docs say', () => {
  it('shows a diagnostic, and opens a preview from a code action', async () => {
    const { folder, env } = editorHome();
    mkdirSync(join(folder, 'helix'));
    writeFileSync(join(folder, 'helix/languages.toml'), setUpsIn('toml')[0]);
    // Helix needs a terminal, which `script` gives it.
    const command = 'stty cols 200 rows 50; exec "$HX" examples/errors/E41202-bit-cast-size.slir:15:40';
    const helix = spawn('script', ['-qc', command, '/dev/null'], {
      env: { ...env, TERM: 'xterm', HX: join(EDITORS, 'hx') },
    });
    let drawn = '';
    helix.stdout.on('data', (data) => (drawn += data));
    // It draws a word at a time, and moves the cursor over the spaces.
    const sees = (pattern) =>
      eventually(() => assert.match(stripVTControlCharacters(drawn).replace(/\s/g, ''), pattern));
    try {
      await sees(/needsequalsizes/);
      helix.stdin.write(' a');
      await sees(/PreviewtheloweredIR/);
      helix.stdin.write('\r');
      await sees(/\.lowered\.slir/);
    } finally {
      helix.kill();
      await once(helix, 'exit');
    }
  });
});
