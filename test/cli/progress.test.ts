import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, SLIR } from '../support/cli';
import { computing, stream } from '../support/streams';

const folder = scratchFolder();
const TEXT = stream(computing('mul(%x, 2 : Int)'), computing('add(%x, %x)'));
writeFileSync(join(folder, 'a.slir'), TEXT);

const CLEAR = '\r\x1b[K';
const TERMINAL = 'Object.assign(process.stderr, { isTTY: true, columns: 40 });';
/** Every job seems long, whatever the machine. */
const SLOW = 'let now = 0; performance.now = () => (now += 1000);';
const INSTANT = 'performance.now = () => 0;';

function run(setUp: string, args: string) {
  const script = join(folder, 'set-up.cjs');
  writeFileSync(script, setUp);
  const options = { cwd: folder, input: TEXT, encoding: 'utf8' } as const;
  return spawnSync(process.execPath, ['-r', script, SLIR, ...args.split(' ')], options);
}

/** What each command says that it is doing. */
const TITLES = {
  'snapshots a.slir': ['Indexing a.slir'],
  'snapshots -': ['Reading <stdin>', 'Indexing <stdin>'],
  'snapshots a.slir --function map': ['Indexing a.slir', 'Following map'],
  'check a.slir --all-snapshots': ['Indexing a.slir', 'Checking a.slir'],
  'bisect a.slir': ['Indexing a.slir', 'Bisecting a.slir'],
  'diff a.slir a.slir': ['Indexing a.slir', 'Comparing'],
  'fmt a.slir': ['Indexing a.slir', 'Formatting a.slir'],
  'cfg a.slir': ['Indexing a.slir'],
};

describe('progress', () => {
  for (const [args, titles] of Object.entries(TITLES)) {
    it(`of slir ${args} shows on a terminal, and is wiped before anything else`, () => {
      const { stdout, stderr } = run(TERMINAL + SLOW, args);
      const parts = stderr.split(CLEAR);
      const titleOf = (part: string): string | undefined => /^(.*): \d+(?:%| MiB)$/.exec(part)?.[1];
      assert.deepEqual([...new Set(parts.flatMap((part) => titleOf(part) ?? []))], titles);
      assert.equal(titleOf(parts.at(-1)), undefined);
      const piped = run(SLOW, args);
      assert.deepEqual([stdout, parts.filter((part) => !titleOf(part)).join('')], [piped.stdout, piped.stderr]);
    });
  }

  it('does not show for a quick job', () => {
    assert.ok(!run(TERMINAL + INSTANT, 'check a.slir').stderr.includes(CLEAR));
  });

  it("fits the terminal's width, and passes on no control code", () => {
    const name = `${'long'.repeat(20)}\x1b[31m.slir`;
    writeFileSync(join(folder, name), TEXT);
    const [, line] = run(TERMINAL + SLOW, `snapshots ${name}`).stderr.split(CLEAR);
    assert.equal(line.length, 39);
    assert.ok(line.endsWith('\\u001b[31m.slir: 100%'), line);
  });
});
