import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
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

  describe('packed from a git URL', () => {
    const folder = scratchFolder();
    const install = (...flags) =>
      run(folder, 'npm', ['install', ...flags, `./${readdirSync(folder).find((name) => name.endsWith('.tgz'))}`]);

    before(() => run(folder, 'npm', ['pack', `git+${pathToFileURL(resolve('.'))}`]));

    it('gives a slir command that works elsewhere', () => {
      install('--global', '--prefix', folder);
      const args = ['run', resolve('examples/result.slir'), '--function', 'halve', '--arg', '10'];
      assert.equal(run(folder, join(folder, 'bin/slir'), args), 'ok(5)\n');
      assert.deepEqual(readdirSync(join(folder, 'lib/node_modules/slang-ir/dist')), [
        'NOTICES.txt',
        'library.js',
        'server.js',
        'slir.js',
        'types',
        'worker.js',
      ]);
    });

    it("gives a typed library, with which the docs' example prints what they say", () => {
      writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
      install();
      const page = readFileSync('docs/library.md', 'utf8');
      const [program, output] = [...page.matchAll(/```\w*\n(.*?)```/gs)].map(([, code]) => code);
      const misuse = `// @ts-expect-error\nvoid (() => lower(snapshot, { passes: ['lower-everything'] }));\n`;
      writeFileSync(join(folder, 'main.ts'), program + misuse);
      const types = ['--typeRoots', resolve('node_modules/@types'), '--types', 'node'];
      run(folder, resolve('node_modules/.bin/tsc'), ['--strict', '--module', 'node20', ...types, 'main.ts']);
      cpSync('examples', join(folder, 'examples'), { recursive: true });
      assert.equal(run(folder, process.execPath, ['main.js']), output);
    });
  });
});
