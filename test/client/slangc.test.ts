import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dumpShader } from '../../client/src/slangc';
import { scratchFolder } from '../support/cli';
import { STREAM } from '../support/dumps';
import { standInCompiler } from '../support/stand-in-compiler';

const NO_LAYOUTS = 'buffer-layout=default matrix-layout=default';

describe('running slangc', () => {
  const directory = scratchFolder();
  const dump = join(directory, 'a.slir');
  const compile = (compiler, more = {}) =>
    dumpShader(
      {
        compiler,
        directory,
        shader: '/my shaders/a;b.slang',
        target: 'spirv',
        profile: 'spirv_1_4',
        capabilities: ['x'],
        extraArguments: ['-D', 'A=$HOME'],
        ...more,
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
    assert.equal(
      readFileSync(dump, 'utf8'),
      `// slir: target=spirv profile=spirv_1_4 capability=x ${NO_LAYOUTS}\n${STREAM}`,
    );
  });

  it('keeps what a crashing compiler printed', async () => {
    assert.equal(
      await compile(standInCompiler(directory, STREAM.slice(0, 300), "process.kill(process.pid, 'SIGKILL')").path),
      'crashed with SIGKILL',
    );
    assert.ok(readFileSync(dump, 'utf8').endsWith(STREAM.slice(0, 300)));
  });

  it('gives slangc the layouts of the settings, and records those of its arguments too', async () => {
    const { path, argumentsPath } = standInCompiler(directory, STREAM);
    await compile(path, { profile: undefined, bufferLayout: 'scalar', extraArguments: ['-matrix-layout-row-major'] });
    assert.ok(JSON.parse(readFileSync(argumentsPath, 'utf8')).includes('-fvk-use-scalar-layout'));
    assert.match(readFileSync(dump, 'utf8'), /^.* profile=default .* buffer-layout=scalar matrix-layout=row\n/);
  });

  it('lets a layout among its arguments replace that of the settings', async () => {
    const { path, argumentsPath } = standInCompiler(directory, STREAM);
    await compile(path, { bufferLayout: 'dx', matrixLayout: 'row', extraArguments: ['-fvk-use-scalar-layout'] });
    assert.ok(!JSON.parse(readFileSync(argumentsPath, 'utf8')).includes('-fvk-use-dx-layout'));
    assert.match(readFileSync(dump, 'utf8'), /capability=x buffer-layout=scalar matrix-layout=row\n/);
  });

  it('records the profile and the capabilities of its arguments, and no target if they add another', async () => {
    const { path } = standInCompiler(directory, STREAM);
    await compile(path, { profile: undefined, extraArguments: ['-profile', 'spirv_1_6', '-capability', 'y+z'] });
    const directive = `// slir: target=spirv profile=spirv_1_6 capability=x capability=y+z ${NO_LAYOUTS}\n`;
    assert.equal(readFileSync(dump, 'utf8'), directive + STREAM);
    await compile(path, { extraArguments: ['-target', 'metal'] });
    assert.equal(readFileSync(dump, 'utf8'), `// slir: ${NO_LAYOUTS}\n${STREAM}`);
  });

  it('keeps an internal error from standard output, and none of the generated code', async () => {
    const ending = "fs.writeSync(1, 'internal compiler error: no such case'); process.exit(1)";
    assert.equal(await compile(standInCompiler(directory, STREAM, ending).path), 'failed with status 1');
    assert.ok(readFileSync(dump, 'utf8').endsWith(`${STREAM}\ninternal compiler error: no such case\n`));
  });

  it('tells a missing compiler apart', () => assert.rejects(compile(join(directory, 'missing')), { code: 'ENOENT' }));
});
