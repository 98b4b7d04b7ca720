import assert from 'node:assert/strict';
import fc from 'fast-check';
import { HIGH_LEVEL, lowerAndVerify, runAtEveryStage, runText } from '../support/ir';
import { anyFamily, familyText } from '../support/random-interfaces';
import { anySeed, anyType, bitsFor, fromBytes, model, toBytes, Writer } from '../support/random-types';

const holds = (numRuns, property) => fc.assert(property, { seed: 20261225, numRuns });

const bytesType = (length) => ({ kind: 'Array', element: { kind: 'scalar', name: 'UInt8' }, length });
const wordsType = (length) => ({ kind: 'Array', element: { kind: 'scalar', name: 'UInt' }, length });

/** What `%main` returns, at every stage and again from the printed text of the last. */
function resultOf(text) {
  const { json, text: shown } = runAtEveryStage(text, '%main');
  const lowered = lowerAndVerify(text);
  assert.doesNotMatch(lowered, HIGH_LEVEL);
  assert.equal(runText(lowered, '%main').text, shown);
  return json.map(BigInt);
}

describe('over random types and values', () => {
  it('a lowered bit cast equals a cast of a plain byte array', () => {
    holds(
      60,
      fc.property(anyType, anyType, anySeed, (a, b, seed) => {
        const size = Math.max(model(a).size, model(b).size) + 1;
        const [from, to] = [a, b].map((type) => ({
          kind: 'struct',
          fields: [type, bytesType(size - model(type).size)],
        }));
        const ir = new Writer();
        const bits = bitsFor(from, seed);
        const cast = ir.let(ir.spell(to), `bitCast(${ir.make(from, [...bits])})`);
        assert.deepEqual(resultOf(ir.finish(ir.read(to, cast))), fromBytes(model(to), toBytes(model(from), bits)));
      }),
    );
  });

  it('unpacking undoes packing, and the words match the layout', () => {
    holds(
      60,
      fc.property(anyType, anySeed, fc.nat(9), (type, seed, slack) => {
        const ir = new Writer();
        const bits = bitsFor(type, seed);
        const layout = model(type, true);
        const words = wordsType(Math.ceil((layout.size + slack) / 4));
        const packed = ir.let(
          `AnyValueType(${layout.size + slack} : Int)`,
          `packAnyValue(${ir.make(type, [...bits])})`,
        );
        const read = [type, words].flatMap((each) =>
          ir.read(each, ir.let(ir.spell(each), `unpackAnyValue(${packed})`)),
        );
        assert.deepEqual(resultOf(ir.finish(read)), [...bits, ...fromBytes(model(words), toBytes(layout, bits))]);
      }),
    );
  });

  it('reinterpret pads with zeros or truncates', () => {
    holds(
      40,
      fc.property(anyType, anyType, anySeed, (from, to, seed) => {
        const ir = new Writer();
        const bits = bitsFor(from, seed);
        const value = ir.let(ir.spell(to), `reinterpret(${ir.make(from, [...bits])})`);
        assert.deepEqual(
          resultOf(ir.finish(ir.read(to, value))),
          fromBytes(model(to, true), toBytes(model(from, true), bits)),
        );
      }),
    );
  });

  it('a lowered Result keeps its value or its error', () => {
    holds(
      50,
      fc.property(anyType, anyType, anySeed, fc.boolean(), (value, error, seed, isError) => {
        const ir = new Writer();
        const held = isError ? error : value;
        const side = isError ? 'Error' : 'Value';
        const bits = bitsFor(held, seed);
        const result = ir.let(
          `Result(${ir.spell(value)}, ${ir.spell(error)})`,
          `makeResult${side}(${ir.make(held, [...bits])})`,
        );
        const tag = ir.let('UInt64', `intCast(${ir.let('Bool', `isResultError(${result})`)})`);
        const read = ir.read(held, ir.let(ir.spell(held), `getResult${side}(${result})`));
        assert.deepEqual(resultOf(ir.finish([tag, ...read])), [BigInt(isError), ...bits]);
      }),
    );
  });
});

describe('over random interfaces and implementations', () => {
  for (const dispatch of ['switch', 'cascade']) {
    it(`a ${dispatch} dispatch agrees with the source`, () => {
      holds(
        15,
        fc.property(anyFamily, (family) => {
          const text = familyText(family);
          const lowered = lowerAndVerify(text, { dispatch });
          assert.doesNotMatch(lowered, HIGH_LEVEL);
          assert.equal(/\bswitch\(/.test(lowered), dispatch === 'switch' && family.members.length > 1);
          family.members.forEach((_, kind) => {
            const { text: expected } = runAtEveryStage(text, '%main', String(kind), { dispatch });
            assert.equal(runText(lowered, '%main', String(kind)).text, expected);
          });
        }),
      );
    });
  }
});
