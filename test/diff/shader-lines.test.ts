import assert from 'node:assert/strict';
import { parseExcerpt } from '../../server/src/driver/excerpt';
import { readSnapshot } from '../../server/src/driver/read';
import { instructionsOfLine, shaderLineAt, withShaderLines } from '../../server/src/driver/shader/locate';
import { describeShaderLine, shaderLineOf, textOfShaderLine } from '../../server/src/driver/shader/shader-lines';
import { Op } from '../../server/src/ir/opcodes';
import { clampProgram, SHADER } from '../support/debug-dumps';
import { shade } from '../support/dumps';

const parsed = (text) => parseExcerpt({ text, offset: 0, index: 1, label: undefined, unclosed: false });
const placeOf = (text, word) => describeShaderLine(shaderLineAt(parsed(text), text.indexOf(word)));

describe("the shader's line", () => {
  const text = clampProgram();

  it('is that of the last DebugLine, or of the declaration', () => {
    assert.deepEqual(
      ['cmpGT', 'block %3', 'return_val(%6', 'func %main', 'nameHint("main', 'param %x'].map((word) =>
        placeOf(text, word),
      ),
      [5, 6, 7, 11, 11, 3].map((line) => `clamp.slang:${line}`),
    );
  });

  it('is the same in the IR, and has its text', () => {
    const [store] = readSnapshot(parsed(text)).module.withOpcode(Op.store);
    assert.equal(textOfShaderLine(shaderLineOf(store)), 'output[0] = clampToByte(300);');
  });

  it('is approximate in a block that records none, and unknown where the ways into it disagree', () => {
    assert.equal(placeOf(text, 'unconditionalBranch(%5, %x'), 'near clamp.slang:5');
    assert.throws(() => placeOf(text, 'param %6'), /records no line/);
    assert.throws(() => placeOf(shade(1, 'add'), 'add'), /-g/);
  });

  it('returns to the call after inlined code', () => {
    const inlined = text.replace(
      '\tstore(',
      `let %outer : Void = DebugInlinedAt(13 : UInt, 5 : UInt, %source, %main)
      DebugScope(%clampToByte, %outer)
      let %inner : Void = DebugInlinedAt(6 : UInt, 5 : UInt, %source, %clampToByte, %outer)
      DebugScope(%clampToByte, %inner) DebugLine(%source, 1 : UInt, 1 : UInt, 1 : UInt, 2 : UInt) neg(%9)
      DebugScope(%clampToByte, %outer) not(%9)
      DebugNoScope store(`,
    );
    assert.deepEqual(
      ['neg(', 'not(', 'store('].map((word) => placeOf(inlined, word)),
      [1, 6, 13].map((line) => `clamp.slang:${line}`),
    );
  });

  it('ends the message of a diagnostic', () => {
    const start = text.indexOf('cmpGT');
    const diagnostic = { span: { start, end: start + 5 }, severity: 'error', code: 'x', message: 'Wrong.' };
    assert.equal(withShaderLines(parsed(text), [diagnostic])[0].message, 'Wrong. (clamp.slang:5)');
  });
});

describe('the instructions of a line', () => {
  const find = (dump, path, text, line) =>
    instructionsOfLine(parsed(dump), { path, text }, line).spans.map(({ start, end }) => dump.slice(start, end));

  it('are found by the text of the shader, wherever it is now and whatever its line ends', () => {
    const found = find(clampProgram(), '/moved/other.slang', SHADER.replaceAll('\n', '\r\n'), 6);
    assert.deepEqual(found, ['unconditionalBranch(%5, 255 : UInt)']);
    assert.deepEqual(find(clampProgram(), 'clamp.slang', SHADER, 2), []);
  });

  it('are found by its name if the dump has no text', () => {
    assert.deepEqual(find(clampProgram(255, ''), 'C:\\src\\clamp.slang', SHADER, 7), ['return_val(%6)']);
  });

  it('are refused for a shader that has changed, and for another one', () => {
    assert.throws(() => find(clampProgram(), '/src/clamp.slang', `\n${SHADER}`, 6), /has changed/);
    assert.throws(() => find(clampProgram(), '/src/light.slang', '', 6), /but from clamp\.slang/);
  });
});
