import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { scratchFolder } from '../support/cli';

const run = (cwd, command, args, env = process.env) =>
  execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });

describe('the last commit, as a newcomer gets it', () => {
  it('runs npm start in a fresh clone', () => {
    const folder = scratchFolder();
    run(folder, 'git', ['clone', '-q', resolve('.'), 'clone']);
    mkdirSync(join(folder, 'bin'));
    writeFileSync(join(folder, 'bin/code'), `#!/bin/sh\necho "$@" > ${folder}/opened\n`, { mode: 0o755 });
    const output = run(join(folder, 'clone'), 'npm', ['start'], {
      ...process.env,
      PATH: join(folder, 'bin') + delimiter + process.env.PATH,
    });
    assert.match(output, /makeVector.*error E41202.*Opening examples/s);
    assert.match(readFileSync(join(folder, 'opened'), 'utf8'), /^--extensionDevelopmentPath=.*clone .*clone\/examples/);
  });

  it('packs from a git URL into a slir command that works elsewhere', () => {
    const folder = scratchFolder();
    run(folder, 'npm', ['pack', `git+${pathToFileURL(resolve('.'))}`]);
    run(folder, 'npm', [
      'install',
      '--global',
      '--prefix',
      folder,
      `./${readdirSync(folder).find((name) => name.endsWith('.tgz'))}`,
    ]);
    assert.equal(
      run(folder, join(folder, 'bin/slir'), [
        'run',
        resolve('examples/result.slir'),
        '--function',
        'halve',
        '--arg',
        '10',
      ]),
      'ok(5)\n',
    );
    assert.deepEqual(readdirSync(join(folder, 'lib/node_modules/slang-ir/dist')), [
      'NOTICES.txt',
      'server.js',
      'slir.js',
      'worker.js',
    ]);
  });
});
