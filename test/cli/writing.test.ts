import assert from 'node:assert/strict';
import {
  chmodSync,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, slir } from '../support/cli';
import { helper, snapshot, STREAM } from '../support/dumps';
import { PREFIXES } from '../support/logs';

const UNTIDY = 'let  %a:_=key\n';
const TIDY = 'let %a : _ = key\n';

describe('commands that write', () => {
  let folder: string;
  beforeEach(() => (folder = scratchFolder()));

  function file(name: string, content: string | Buffer): string {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  }
  const textOf = (path: string): string => readFileSync(path, 'utf8');

  it('lower does not replace its input, under any of its names', () => {
    const input = file('a.slir', STREAM);
    linkSync(input, join(folder, 'hard'));
    symlinkSync(input, join(folder, 'soft'));
    for (const name of ['a.slir', 'hard', 'soft']) {
      const { status, stderr } = slir(`lower ${input} -o ${join(folder, name)}`);
      assert.deepEqual([status, textOf(input)], [2, STREAM]);
      assert.match(stderr, /is the input/);
    }
  });

  it('a lowering that fails leaves its output file alone', () => {
    const output = file('out.slir', TIDY);
    const { status, stderr } = slir(`lower examples/errors/E41202-bit-cast-size.slir -o ${output}`);
    assert.deepEqual([status, textOf(output)], [1, TIDY]);
    assert.match(stderr, /left as it was/);
  });

  it('lower keeps the release that a dump shows', () => {
    const { stdout } = slir('lower -', snapshot('AFTER lowerGenerics', helper(1)));
    assert.match(stdout, /^\/\/ slir: slang=2025.23\n/);
  });

  it('fmt keeps links and modes', () => {
    const linked = file('a.slir', UNTIDY);
    const plain = file('b.slir', UNTIDY);
    linkSync(linked, join(folder, 'hard'));
    symlinkSync(plain, join(folder, 'soft'));
    chmodSync(plain, 0o640);
    assert.equal(slir(`fmt --write ${linked} ${join(folder, 'soft')}`).status, 0);
    assert.deepEqual([textOf(join(folder, 'hard')), textOf(plain)], [TIDY, TIDY]);
    assert.ok(lstatSync(join(folder, 'soft')).isSymbolicLink());
    assert.equal(statSync(plain).mode & 0o777, 0o640);
    assert.deepEqual(readdirSync(folder).sort(), ['a.slir', 'b.slir', 'hard', 'soft']);
  });

  it('fmt leaves what it would damage, and goes on with the rest', () => {
    const refused = [
      file('read-only.slir', UNTIDY),
      file('invalid.slir', Buffer.from(`// \xe9\n${UNTIDY}`, 'latin1')),
      file('log.slir', PREFIXES.CTest(STREAM)),
    ];
    chmodSync(refused[0], 0o444);
    const before = refused.map((path) => readFileSync(path));
    const last = file('last.slir', UNTIDY);
    const { status, stderr } = slir(`fmt --write ${refused.join(' ')} ${last}`);
    assert.deepEqual([status, textOf(last)], [2, TIDY]);
    assert.deepEqual(
      refused.map((path) => readFileSync(path)),
      before,
    );
    assert.match(stderr, /read-only\n.*not valid text.*\n.*is a log/);
  });

  it('fmt prints the dump in a log as it prints the dump', () => {
    assert.equal(slir('fmt -', PREFIXES['ISO timestamps'](STREAM)).stdout, slir('fmt -', STREAM).stdout);
  });

  it('fmt takes a pipe that is too long to keep in memory', () => {
    const gap = `${'😀'.repeat(99)}\n`.repeat(45_000);
    const { stdout } = slir('fmt -', snapshot('A', UNTIDY) + gap + snapshot('B', UNTIDY));
    assert.ok(stdout === snapshot('A', TIDY) + gap + snapshot('B', TIDY));
  });
});
