import assert from 'node:assert/strict';
import { constantOf, foldConstant } from '../../server/src/ir/evaluate/constants';
import { Op } from '../../server/src/ir/opcodes';
import { entryPoint, outputOf, programOf, put, zeros } from '../interpreter/support';

const EDGES = {
  Bool: ['false', 'true'],
  Int8: [-128, -1, 0, 2],
  UInt8: [1, 7, 255],
  Int: [-(2 ** 31), -1, 0, 1, 2, 31],
  UInt: [2, 2 ** 31, -1],
  Int64: [-1, 2 ** 32],
  UInt64: [-1, 3],
};

const TYPES = Object.keys(EDGES);
const LITERALS = TYPES.flatMap((type) => EDGES[type].map((edge) => (type === 'Bool' ? edge : `${edge} : ${type}`)));
const PAIRS = LITERALS.flatMap((a) => LITERALS.map((b) => `${a}, ${b}`));

const OPERANDS = [
  ['neg bitnot not intCast', LITERALS],
  ['add sub mul div irem shl shr and or xor logicalAnd logicalOr', PAIRS],
  ['cmpEQ cmpNE cmpLT cmpLE cmpGT cmpGE', PAIRS],
] as const;

/** Those that fold, each with its value. */
function fold(name, cases) {
  const { module } = programOf(cases.map((each, index) => `let %${index} : ${each}`).join('\n'));
  return module.withOpcode(Op[name]).flatMap(({ op, type, operands }, index) => {
    const value = constantOf(foldConstant(module, op, type, operands));
    return value === undefined ? [] : { text: cases[index], value: BigInt.asUintN(64, value) };
  });
}

function run(cases) {
  const body = cases.map(
    (each, index) =>
      `let %r${index} : ${each}\nlet %w${index} : UInt64 = intCast(%r${index})\n${put(index, `%w${index}`)}\n`,
  );
  const output = '[nameHint("output")] let %output : RWStructuredBuffer(UInt64) = global_param';
  const { words } = outputOf(`${output}\n${entryPoint(body.join(''))}`, { output: zeros(2 * cases.length) });
  return new BigUint64Array(Uint32Array.from(words).buffer);
}

describe('a folded constant is what a run computes, whatever the types', () => {
  for (const [names, operands] of OPERANDS) {
    for (const name of names.split(' ')) {
      it(name, () => {
        const cases = TYPES.flatMap((type) => operands.map((each) => `${type} = ${name}(${each})`));
        const folded = fold(name, cases);
        assert.ok(folded.length > cases.length / 8);
        const computed = run(folded.map(({ text }) => text));
        const wrong = folded.filter(({ value }, index) => value !== computed[index]);
        assert.deepEqual(wrong.slice(0, 5), []);
      });
    }
  }
});
