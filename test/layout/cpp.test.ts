import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { cppHeader } from '../../server/src/driver/layout/cpp';
import { configurationFor, parse } from '../support/ir';
import { SETTINGS } from '../support/parameters';
import { anyBufferStruct, FIELD_KEYS, structText } from './random-buffers';

const COMPILER = process.env.CXX ?? 'c++';

const headerOf = (text, target, selection = undefined) =>
  cppHeader(parse(text), configurationFor(text, { target }), selection);

function compile(source) {
  const flags = '-x c++ -std=c++11 -Wall -Wextra -pedantic -Werror -fsyntax-only -'.split(' ');
  const { status, stderr } = spawnSync(COMPILER, flags, { input: source, encoding: 'utf8' });
  assert.equal(status, 0, stderr);
}

const asserting = (...conditions) => conditions.map((condition) => `static_assert(${condition}, "");\n`).join('');

describe('C++ structs', function () {
  before(function () {
    if (spawnSync(COMPILER, ['--version']).error) this.skip();
  });

  const BUFFERS = `${SETTINGS} let %once : ConstantBuffer(%Settings) = global_param let %many : StructuredBuffer(%Settings) = global_param`;

  it('have each element where the shader reads it', () => {
    compile(
      headerOf(BUFFERS, 'spirv').text +
        asserting('offsetof(Settings, c[1].value) == 48', 'sizeof(Settings) == 80') +
        asserting('offsetof(Settings_std430, c[1]) == 32', 'sizeof(Settings_std430) == 48'),
    );
    compile(
      headerOf(BUFFERS, 'hlsl').text + asserting('offsetof(Settings, c_last) == 32', 'offsetof(Settings, d) == 36'),
    );
  });

  it('stop compiling if a member is changed', () => {
    assert.throws(() => compile(headerOf(BUFFERS, 'spirv').text.replace('float a;', 'double a;')), /static.assert/);
  });

  for (const target of ['hlsl', 'spirv', 'metal', 'cuda', 'cpp']) {
    it(`compile for random buffers on ${target}`, () => {
      const buffers = fc.sample(anyBufferStruct, { seed: 7, numRuns: 60 }).map(
        (struct, at) => `${structText(struct, `%S${at}`)}
          let %c${at} : ConstantBuffer(%S${at}) = global_param let %s${at} : StructuredBuffer(%S${at}) = global_param`,
      );
      const { text, structs, warnings } = headerOf([FIELD_KEYS, ...buffers].join('\n'), target);
      assert.ok(structs.length >= 60);
      assert.deepEqual(warnings, []);
      compile(text);
    });
  }

  it('compile whatever the names and the types', () => {
    const names = ['class', 'a b', 'a_b', '2d', 'pad4', 'uint32_t', 'Inner', 'é', '*/ #error \\\\'];
    const types = [
      'Float',
      'Double',
      'Half',
      '%I',
      'Optional(%I)',
      'SamplerState',
      '%Inner',
      'Optional(UInt8)',
      '%Empty',
    ];
    const keys = names.map((name, at) => `[nameHint("${name}")] let %k${at} : _ = key`);
    const text = `${keys.join('\n')} [AnyValueSize(6 : Int)] let %I : Type = interface struct %Empty : Type;
      struct %Inner : Type { field(%k6, Bool) }
      [nameHint("ends in \\\\")] struct %S : Type { ${types.map((type, at) => `field(%k${at}, ${type})`).join(' ')} }
      [nameHint("??/")] let %p : ParameterBlock(%S) = global_param let %loose : Mat(Half, 3 : Int, 2 : Int) = global_param`;
    for (const target of ['hlsl', 'spirv', 'metal', 'cuda']) compile(headerOf(text, target).text);
  });

  it('are those of one parameter or struct, on request', () => {
    assert.deepEqual(headerOf(BUFFERS, 'hlsl', { name: '%many' }).structs, ['Settings']);
    assert.match(
      headerOf(BUFFERS, 'hlsl', { label: 'many' }).text,
      /structured buffer, scalar layout\): Settings, 28 bytes/,
    );
    assert.match(headerOf(SETTINGS, 'hlsl', { name: '%Settings' }).text, /natural layout\): Settings, 28 bytes/);
  });

  it('are refused with a reason', () => {
    assert.throws(() => headerOf(SETTINGS, 'hlsl'), /no buffer/);
    const overlapping = `[packoffset(0 : Int, 1 : Int)] let %e : _ = key ${BUFFERS.replace('field(%d,', 'field(%e,')}`;
    assert.throws(() => headerOf(overlapping, 'hlsl'), /once has no struct: . overlaps/);
  });
});
