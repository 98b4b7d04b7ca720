import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { scratchFolder, slir } from '../support/cli';
import { helper, shade, snapshot, STREAM } from '../support/dumps';
import { check, example, parse } from '../support/ir';

const BODY = `[nameHint("größe 😀")]\nlet %named : _ = key\n${example('errors/E41202-bit-cast-size').replaceAll('    ', '\t')}`;
const CLEAN = snapshot('AFTER linkIR', BODY);
const RULE = `#${'='.repeat(79)}`;

const VARIANTS = {
  CRLF: CLEAN.replaceAll('\n', '\r\n'),
  CR: CLEAN.replaceAll('\n', '\r'),
  'a byte-order mark': `\ufeff${CLEAN}`,
  'UTF-16': Buffer.from(`\ufeff${CLEAN.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'spaces for tabs': CLEAN.replaceAll('\t', '    '),
  'no-break spaces': CLEAN.replaceAll('\t', '\u00a0 '),
  'lost indentation': CLEAN.replace(/^\t+/gm, ''),
  'added indentation': CLEAN.replace(/^/gm, '  '),
  'a Markdown fence': `Here it is:\n\`\`\`slir\n${CLEAN}\`\`\`\nThanks!\n`,
  'colour codes': CLEAN.replace(/^###.*|%\w+|bitCast/gm, '\x1b[1;32m$&\x1b[0m'),
  'generated code in the stream': `#pragma pack_matrix(column_major)\n${CLEAN}#line 3 "a.slang"\nstruct Hit_0 { float d_0; };\nvoid main() { return; }\n`,
  "a dump splitter's header": `# Section: AFTER linkIR\n${RULE}\n\n${BODY}`,
};

describe('files as people really have them', () => {
  const expected = slir('lower -', CLEAN).stdout;

  for (const [name, input] of Object.entries(VARIANTS)) {
    it(`with ${name} give the same result, at the right place`, () => {
      assert.equal(slir('lower -', input).stdout, expected);
      const lines = (typeof input === 'string' ? input : input.toString('utf16le')).split(/\r\n?|\n/);
      const found = JSON.parse(slir('check --json -', input).stdout);
      assert.deepEqual(
        found.map(({ code, line, column }) => [code, lines[line - 1].slice(column - 1, column + 6)]),
        [['E41202', 'bitCast']],
      );
    });
  }

  it('with a fence and no ### lines are read too', () => {
    assert.deepEqual(
      check(`\`\`\`\n${BODY}\`\`\``).map(({ code }) => code),
      ['E41202'],
    );
  });

  it('that are cut off anywhere keep what came before, with one message', () => {
    const whole = `### AFTER a:\nfunc %first : Func(Void) { block %b: call %Lightx5Fshade(1 : UInt) unreachable }\n${shade(1, 'add', 'mul')}`;
    for (let end = whole.indexOf('[export'); end <= whole.length; end++) {
      for (const crash of ['', '\nSegmentation fault (core dumped)\n']) {
        const text = whole.slice(0, end) + crash;
        assert.deepEqual(
          check(text).map(({ code }) => code),
          ['cut-off'],
          text,
        );
        assert.equal(parse(text).tree.items[0].root.name, '%first');
      }
    }
    assert.equal(check(STREAM.slice(0, -30)).at(-1).code, 'cut-off');
  });

  it('that are cut off in the middle compare the next snapshot with the last whole one', () => {
    const whole = shade(1, 'add') + helper(9);
    const text = `${snapshot('AFTER a', whole)}### AFTER b:\n${helper(9)}${snapshot('AFTER c', whole)}${snapshot('AFTER d', shade(1, 'mul'))}`;
    const { stdout } = slir('snapshots - --function Light.shade --json', text);
    assert.deepEqual(
      JSON.parse(stdout).map(({ index, event, isCutOff }) => `${index} ${isCutOff ? 'cut off' : event}`),
      ['1 appears', '2 cut off', '4 changes'],
    );
  });

  it('that are cut off do not seem to have lost anything in their last pass', () => {
    const cut = STREAM.slice(0, STREAM.lastIndexOf('[export'));
    assert.match(slir('snapshots -', cut).stdout, /cut off +AFTER eliminateDeadCode/);
    assert.match(slir('snapshots - --function Light.shade', cut).stdout, /cut off +AFTER eliminateDeadCode/);
    assert.equal(JSON.parse(slir('snapshots - --json', cut).stdout).at(-1).isCutOff, true);
    assert.match(slir('diff - 5 6', cut).stderr, /snapshot 6 .* is cut off/);
    const whole = join(scratchFolder(), 'whole.slir');
    writeFileSync(whole, STREAM);
    assert.match(slir(`diff ${whole} -`, cut).stdout, /is cut off there, which may be all that differs/);
    assert.deepEqual(JSON.parse(slir(`diff ${whole} - --json`, cut).stdout).cutOff, ['b']);
  });

  it('that are no IR get one message, which says what they are and what to do', () => {
    const inputs = [
      [
        'RWStructuredBuffer<uint> output;\n[shader("compute")]\nvoid main() { let x = 5 % 3; }\n',
        /shader source.*slangc a\.slang/,
      ],
      [gzipSync(STREAM), /binary file.*Unpack/],
      [Buffer.from(STREAM, 'utf16le'), /UTF-16.*Save it as UTF-8/],
    ];
    for (const [input, message] of inputs) {
      const found = JSON.parse(slir('check --json -', input).stdout);
      assert.equal(found.length, 1);
      assert.match(found[0].message, message);
      assert.match(slir('lower -', input).stderr, message);
    }
  });
});
