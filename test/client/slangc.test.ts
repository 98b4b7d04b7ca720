import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dumpShader } from '../../client/src/slangc';
import { scratchFolder } from '../support/cli';
import { STREAM } from '../support/dumps';
import { standInCompiler } from '../support/stand-in-compiler';

describe('running slangc', () => {
  const directory = scratchFolder();
  const dump = join(directory, 'a.slir');
  const compile = (compiler) =>
    dumpShader(
      {
        compiler,
        directory,
        shader: '/my shaders/a;b.slang',
        target: 'spirv',
        profile: 'spirv_1_4',
        capabilities: ['x'],
        extraArguments: ['-D', 'A=$HOME'],
      },
      dump,
    );

  it('passes arguments as they are, and keeps only standard error, under the target', async () => {
    const { path, argumentsPath } = standInCompiler(directory, STREAM);
    assert.equal(await compile(path), undefined);
    assert.deepEqual(JSON.parse(readFileSync(argumentsPath, 'utf8')), [
      '/my shaders/a;b.slang',
      ...'-target spirv -profile spirv_1_4 -capability x -D A=$HOME -dump-ir'.split(' '),
    ]);
    assert.equal(readFileSync(dump, 'utf8'), `// slir: target=spirv profile=spirv_1_4 capability=x\n${STREAM}`);
  });

  it('keeps what a crashing compiler printed', async () => {
    assert.equal(
      await compile(standInCompiler(directory, STREAM.slice(0, 300), "process.kill(process.pid, 'SIGKILL')").path),
      'crashed with SIGKILL',
    );
    assert.ok(readFileSync(dump, 'utf8').endsWith(STREAM.slice(0, 300)));
  });

  it('tells a missing compiler apart', () => assert.rejects(compile(join(directory, 'missing')), { code: 'ENOENT' }));
});
