import assert from 'node:assert/strict';
import fc from 'fast-check';
import { compareWords } from '../../server/src/driver/run/execute';
import { readScalar, bytesOf, writeScalar } from '../../server/src/interpreter/bytes';
import * as numeric from '../../server/src/interpreter/numeric';
import { FLOAT, fromBits, fromFloat, INT, UINT, UINT64 } from '../../server/src/interpreter/scalars';
import { mayAgree, within, withMask, withUncertainty } from '../../server/src/interpreter/uncertainty';
import { SCALAR_TYPES } from '../../server/src/ir/types';
import { bitsOf, causesIn, entryPoint, OUTPUT, outputOf, put, zeros } from './support';

const outputFor = (body, words = zeros(2)) => outputOf(`${OUTPUT} ${entryPoint(body)}`, { output: words });

/** The output once `%x`, a float that `body` defines, is stored in its first word. */
const floatOutput = (body) => outputFor(`${body} let %bits : UInt = bitCast(%x) ${put(0, '%bits')}`);
const literal = (text) => floatOutput(`let %x : Float = floatCast(${text} : Float)`);
const verdicts = (a, b) => compareWords(a, b).map(({ verdict }) => verdict);

describe('what a dump cannot settle', () => {
  it('doubts the flag of an Optional or a Result that was never written, or is cast from words in doubt', () => {
    for (const [type, test] of [
      ['Optional(UInt)', 'optionalHasValue'],
      ['Result(UInt, UInt)', 'isResultError'],
    ]) {
      const causesOfFlag = (stored, made) =>
        causesIn(
          outputFor(`let %slot : Ptr(${stored}) = var let %read : ${stored} = load(%slot) ${made}
            let %flag : Bool = ${test}(${made ? '%made' : '%read'}) let %word : UInt = intCast(%flag) ${put(0, '%word')}`),
        );
      assert.deepEqual(causesOfFlag(type, ''), { 0: 'uninitialized' }, type);
      const cast = `let %made : ${type} = bitCast(%read)`;
      assert.deepEqual(causesOfFlag('Vec(UInt, 2 : Int)', cast), { 0: 'uninitialized' }, type);
    }
  });

  it("doubts the unused words of a copied interface value's header, where they are set", () => {
    const copying = `[AnyValueSize(4 : Int)] let %IAny : Type = interface()
      witness_table %uintIsAny : witness_table_t(%IAny)(UInt);
      [nameHint("output")] let %output : RWStructuredBuffer(%IAny) = global_param
      ${entryPoint(`let %value : %IAny = rwstructuredBufferLoad(%output, 0 : Int) ${put(0, '%value')}`)}`;
    assert.deepEqual(causesIn(outputOf(copying, { output: [7, 0, 0, 9, 5] })), { 0: 'header', 3: 'header' });
    assert.deepEqual(causesIn(outputOf(copying, { output: [0, 0, 0, 0, 5] })), {});
  });

  it('trusts a short literal, and doubts one that looks rounded', () => {
    for (const text of ['1', '0.1', '2.5', '65535', '0.03125', '1e-05'])
      assert.deepEqual(causesIn(literal(text)), {}, text);
    for (const text of ['3.14159', '1.0472', '1.67772e+07'])
      assert.deepEqual(causesIn(literal(text)), { 0: 'rounding' }, text);
  });

  it('lets folding move a float by its last digits, and no further', () => {
    const third = floatOutput('let %x : Float = div(1 : Float, 3 : Float)');
    assert.deepEqual(verdicts(third, literal('0.333333')), ['uncertain']);
    assert.deepEqual(verdicts(third, literal('0.333335')), ['changed']);
  });

  it('allows for a folded value that prints as a short literal', () => {
    const sum = floatOutput('let %x : Float = add(1 : Float, 2e-07 : Float)');
    assert.deepEqual(verdicts(sum, literal('1')), ['uncertain']);
  });

  it('settles an integer or a comparison that the whole range agrees on', () => {
    const scaled = (by) =>
      outputFor(
        `let %x : Float = mul(3.14159 : Float, ${by} : Float) let %n : UInt = castFloatToInt(%x) ${put(0, '%n')}`,
      );
    assert.deepEqual([scaled(100).words[0], causesIn(scaled(100))], [314, {}]);
    assert.deepEqual(causesIn(scaled('1e+06')), { 0: 'rounding' });
  });

  for (const [cause, operation] of [
    ['shift', 'shl(5 : UInt, 33 : UInt)'],
    ['cast', 'castFloatToInt(-2 : Float)'],
    ['undefined', 'div(1 : UInt, 0 : UInt)'],
    ['uninitialized', 'LoadFromUninitializedMemory'],
  ]) {
    it(`gives ${operation} the cause ${cause}`, () =>
      assert.deepEqual(causesIn(outputFor(`let %x : UInt = ${operation} ${put(1, '%x')}`)), { 1: cause }));
  }

  it('forgets uninitialized bits that are masked away', () => {
    const body = `let %v : Ptr(UInt) = var let %old : UInt = load(%v) let %high : UInt = shl(%old, 16 : UInt)
      let %packed : UInt = or(%high, 7 : UInt) let %low : UInt = and(%packed, 65535 : UInt) ${put(0, '%low')} ${put(1, '%packed')}`;
    assert.deepEqual(causesIn(outputFor(body)), { 1: 'uninitialized' });
  });

  it('follows an uncertain branch both ways, and doubts only the words that they disagree on', () => {
    const body = `let %less : Bool = cmpLT(3.14159 : Float, 3.141592 : Float) ifElse(%less, %then, %else, %merge)
      block %then: ${put(0, '1 : UInt')} ${put(1, '5 : UInt')} unconditionalBranch(%merge)
      block %else: ${put(1, '5 : UInt')} ${put(2, '1 : UInt')} unconditionalBranch(%merge)
      block %merge: ${put(3, '9 : UInt')}`;
    const output = outputFor(body, zeros(4));
    assert.deepEqual([output.words, causesIn(output)], [[1, 5, 0, 9], { 0: 'rounding', 2: 'rounding' }]);
  });

  it('doubts every word after a store to an uncertain index', () => {
    const body = 'let %i : Int = LoadFromUninitializedMemory rwstructuredBufferStore(%output, %i, 1 : UInt)';
    assert.deepEqual(causesIn(outputFor(body)), { 0: 'uninitialized', 1: 'uninitialized' });
  });

  it('keeps a range through a buffer', () => {
    const body = `let %bits : UInt = bitCast(3.14159 : Float) ${put(0, '%bits')}
      let %again : UInt = rwstructuredBufferLoad(%output, 0 : Int) let %x : Float = bitCast(%again)
      let %n : UInt = castFloatToInt(%x) ${put(1, '%n')}`;
    const output = outputFor(body);
    assert.deepEqual([output.words, causesIn(output)], [[bitsOf(3.14159), 3], { 0: 'rounding' }]);
  });
});

describe('an uncertain result covers the true one', () => {
  const BINARY = ['add', 'subtract', 'multiply', 'divide', 'remainder'];
  const COMPARISONS = ['less', 'lessOrEqual', 'equal'];
  const integerType = fc.constantFrom(...[...SCALAR_TYPES.values()].filter(({ kind }) => /signed/.test(kind)));

  /** Each pair is a value with its uncertainty, and a true value that it allows. */
  function assertCovers(pairs, compute) {
    const claimed = compute(...pairs.map(([uncertain]) => uncertain));
    const actual = compute(...pairs.map(([, exact]) => exact));
    // An undefined result may be anything, and a NaN may have any payload.
    if (['undefined', 'shift', 'cast', 'nan'].includes(actual.uncertainty?.cause)) return;
    assert.ok(mayAgree(claimed, withUncertainty(actual, undefined)));
  }

  const small = fc.oneof(fc.bigInt(-40n, 40n), fc.bigInt(-(2n ** 63n), 2n ** 63n));
  const masked = (type) =>
    fc
      .tuple(small, small, small)
      .map(([bits, mask, flips]) => [
        withMask(fromBits(type, bits), mask, 'uninitialized'),
        fromBits(type, bits ^ (mask & flips)),
      ]);
  const ranged = (type, make, number) =>
    fc.tuple(number, number, number).map((values) => {
      const [low, high] = [Math.min(...values), Math.max(...values)];
      return [within(make(type, values[0]), low, high, 'rounding'), make(type, values[1])];
    });
  const rangedInteger = ranged(
    INT,
    (type, value) => fromBits(type, BigInt(value)),
    fc.integer({ min: -70000, max: 70000 }),
  );
  const rangedFloat = ranged(FLOAT, fromFloat, fc.float({ min: -1000, max: 1000, noNaN: true }));

  const integers = fc.oneof(
    integerType.chain((type) => fc.tuple(masked(type), masked(type))),
    fc.tuple(rangedInteger, rangedInteger),
  );

  it('for integers', () =>
    fc.assert(
      fc.property(integers, integerType, (pairs, other) => {
        const { type } = pairs[0][0];
        for (const name of [...BINARY, 'and', 'or', 'xor', 'shiftLeft', 'shiftRight'])
          assertCovers(pairs, (a, b) => numeric[name](type, a, b));
        for (const name of COMPARISONS) assertCovers(pairs, numeric[name]);
        for (const to of [other, FLOAT]) assertCovers(pairs, (a) => numeric.cast(a, to));
      }),
      { numRuns: 1000 },
    ));

  it('for floats', () =>
    fc.assert(
      fc.property(rangedFloat, rangedFloat, (...pairs) => {
        for (const name of BINARY) assertCovers(pairs, (a, b) => numeric[name](FLOAT, a, b));
        for (const name of COMPARISONS) assertCovers(pairs, numeric[name]);
        assertCovers(pairs, (a) => numeric.cast(numeric.negate(FLOAT, a), INT));
      }),
      { numRuns: 1000 },
    ));

  it('for bytes that are read at another offset', () =>
    fc.assert(
      fc.property(masked(UINT64), fc.nat(4), (pair, offset) =>
        assertCovers([pair], (value) => {
          const bytes = bytesOf(new Uint8Array(8));
          writeScalar(bytes, 0, value);
          return readScalar(bytes, offset, UINT);
        }),
      ),
    ));
});
