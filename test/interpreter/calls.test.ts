import assert from 'node:assert/strict';
import { parseWords } from '../../server/src/driver/run/call';
import { summarize } from '../../server/src/driver/run/runner';
import { compare } from '../../server/src/driver/run/running';
import { check, configurationFor, parse, runText } from '../support/ir';
import { entryPoint } from './support';

const SPAN = `let %start : _ = key let %end : _ = key struct %Span : Type { field(%start, Int) field(%end, Int) }
func %length : Func(Int, %Span) { block %b(param %span : %Span):
  let %a : Int = get_field(%span, %start) let %z : Int = get_field(%span, %end) let %n : Int = sub(%z, %a) return_val(%n) }
func %minus : Func(Int, Int, Int) { block %b(param %a : Int, param %b1 : Int): let %n : Int = sub(%a, %b1) return_val(%n) }`;

const identity = (type, value) =>
  summarize(runText(`func %f : Func(${type}, ${type}) { block %b(param %x : ${type}): return_val(%x) }`, '%f', value));

describe('arguments', () => {
  for (const [args, expected] of [
    ['Span{end: 9, start: 2}', '7'],
    ['{2, end: 9}', '7'],
    ['span: %Span{2, 9}', '7'],
    ['Range{2, 9}', "refused: 'Range' is not a value of Span"],
    ['Span{end: 9, 2}', 'refused: end is given twice'],
    ['Span{stert: 2, end: 9}', "refused: Span has nothing called 'stert'. Did you mean start?"],
  ]) {
    it(`take ${args} as ${expected}`, () => assert.equal(summarize(runText(SPAN, 'length', args)), expected));
  }

  it("go by their parameters' names", () => assert.equal(summarize(runText(SPAN, 'minus', 'b1: 1, a: 5')), '4'));

  it('may name an instance of a numbered generic as it is shown', () => {
    const text = `let %held : _ = key
generic %1 : Type { block %g(param %T : Type): struct %2 : Type { field(%held, %T) } return_val(%2) }
func %open : Func(Int, specialize(%1, Int)) { block %b(param %box : specialize(%1, Int)):
  let %x : Int = get_field(%box, %held) return_val(%x) }`;
    assert.equal(summarize(runText(text, 'open', '%1<Int>{7}')), '7');
  });

  it("go by a `%name` before another's hint, and by a hint before another's bare name", () => {
    const minus = (left, right) => `func %minus : Func(Int, Int, Int) {
  block %e([nameHint("${left}")] param %p : Int, [nameHint("${right}")] param %q : Int): let %n : Int = sub(%p, %q) return_val(%n) }`;
    assert.equal(summarize(runText(minus('q', 'r'), 'minus', '%q: 1, %p: 5')), '4');
    assert.equal(summarize(runText(minus('o', 'p'), 'minus', 'p: 1, o: 5')), '4');
  });

  for (const [type, value] of [
    ['Vec(Int, 2 : Int)', '[y: 1, x: 2]'],
    ['Vec(Int, 2 : Int)', 'Span{1, 2}'],
    ['Optional(Int)', 'none(1)'],
    ['UInt8', '0x100'],
    ['Bool', '2'],
    ['Half', '70000'],
  ]) {
    it(`refuse ${value} for ${type}`, () => assert.match(identity(type, value), /^refused/));
  }

  it('may fill the sign bit in hexadecimal', () => assert.equal(identity('Int8', '0xff'), '-1'));
});

describe('buffers', () => {
  const buffer = (name) => `[nameHint("data")] let %${name} : RWStructuredBuffer(UInt) = global_param`;
  const text = `${buffer('one')} ${buffer('two')}
    ${entryPoint('rwstructuredBufferStore(%one, 0 : Int, 1 : UInt) rwstructuredBufferStore(%two, 0 : Int, 2 : UInt)')}`;
  const runWith = (...names) =>
    summarize(
      runText(
        text,
        undefined,
        '',
        names.map((name) => ({ name, words: [0] })),
      ),
    );

  it('that share a name have words of their own', () => {
    for (const names of [
      ['%one', '%two'],
      ['data#1', undefined],
    ])
      assert.equal(runWith(...names), 'data#1 = [1]; data#2 = [2]');
    assert.equal(runWith('data'), 'refused: the buffer data could be data#1 (%one) or data#2 (%two); name one of them');
  });

  it('that share a name keep their numbers when their declarations change places', () => {
    const swapped = text.replace(`${buffer('one')} ${buffer('two')}`, `${buffer('two')} ${buffer('one')}`);
    const words = ['%one', '%two'].map((name) => ({ name, words: [0] }));
    assert.deepEqual(
      summarize(runText(swapped, undefined, '', words))
        .split('; ')
        .sort(),
      ['data#1 = [1]', 'data#2 = [2]'],
    );
  });

  it('cannot be given twice', () =>
    assert.equal(runWith('%one', 'data#1'), 'refused: the buffer data#1 is given twice'));

  it('take only words that fit', () => {
    assert.deepEqual(parseWords('-1, 0xff 1.0 -0x1'), [0xffffffff, 255, 0x3f800000, 0xffffffff]);
    for (const word of ['4294967296', '-2147483649', '1e40'])
      assert.equal(parseWords(word), `'${word}' is not a 32-bit word.`);
  });
});

describe('a run', () => {
  it('numbers tables as a comparison does', () => {
    const text = `let %I : Type = interface witness_table %dead : witness_table_t(%I)(Float); witness_table %live : witness_table_t(%I)(Int);
      ${entryPoint('')} func %f : Func(UInt) { block %b: let %id : UInt = GetSequentialID(%live) return_val(%id) }`;
    const [{ before, after }] = compare(
      parse(text),
      configurationFor(text),
      [{ function: '%f', buffers: [] }],
      true,
    ).comparisons;
    assert.deepEqual([runText(text, '%f'), before, after].map(summarize), ['0', '0', '0']);
  });
});

describe('run comments', () => {
  const codes = (line) => check(`${SPAN}\n${line}`).map(({ code }) => code);

  for (const [line, expected] of [
    ['// run: %minus(9, 2) == 7 // nine less two', []],
    ['// run: %minus(9, 2) == 8 // == 7', ['run-mismatch']],
    ['// run: %minus(9, 2) == 7 == 99', ['run-comment']],
    ['// run: %minus(9, 2) == n: 7', ['run-comment']],
    ['let %k : _ = key // run: %minus(9, 2) == 8', ['run-mismatch']],
    ['[nameHint("// run: %minus(9, 2) == 8")] let %k : _ = key', []],
    ['// off // run: %minus(9, 2) == 8', []],
  ]) {
    it(`find ${expected.join() || 'nothing'} in ${line}`, () => assert.deepEqual(codes(line), expected));
  }
});
