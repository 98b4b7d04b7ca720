import assert from 'node:assert/strict';
import fc from 'fast-check';
import { alignTexts } from '../../server/src/driver/diff/changes';
import { unifiedDiff } from '../../server/src/diff/align';
import { helper, shade } from '../support/dumps';

const changes = (before, after, selector) =>
  unifiedDiff(alignTexts(before, after, selector)).filter((line) => /^[-+]/.test(line));

/** Few opcodes and no names, so that there are many twins. An operand is a number that picks among the values in scope. */
const instruction = fc.record({ op: fc.constantFrom('add', 'mul'), operands: fc.array(fc.nat(40), { maxLength: 2 }) });
const anyModule = fc.array(fc.record({ head: instruction, body: fc.array(instruction, { maxLength: 4 }) }), {
  minLength: 1,
  maxLength: 8,
});

function globalsOf(module, numberOf) {
  let count = module.length;
  const globals = module.map((_, at) => `%${numberOf(at)}`);
  const spell = ({ op, operands }, scope) => `${op}(${operands.map((pick) => scope[pick % scope.length]).join(', ')})`;
  return module.map(({ head, body }, at) => {
    if (body.length === 0) return `let ${globals[at]} : Int = ${spell(head, globals)}`;
    const scope = [...globals];
    const lines = body.map((inst) => {
      const operation = spell(inst, scope);
      scope.push(`%${numberOf(count++)}`);
      return `let ${scope.at(-1)} : Int = ${operation}`;
    });
    return `func ${globals[at]} : Func(Int) { block %${numberOf(count++)}: ${lines.join(' ')} }`;
  });
}

const scrambled = (module, keys) =>
  globalsOf(module, (at) => (at * 37 + keys[0]) % 101)
    .map((text, at) => [keys[at], text])
    .sort(([a], [b]) => a - b)
    .map(([, text]) => text)
    .join('\n');

const anyKeys = fc.array(fc.nat(100), { minLength: 8, maxLength: 8 });

describe('a diff of two snapshots', () => {
  it('is empty when they differ only in numbering and in the order of globals', () => {
    fc.assert(
      fc.property(anyModule, anyKeys, (module, keys) => {
        assert.deepEqual(changes(globalsOf(module, (at) => at).join('\n'), scrambled(module, keys)), []);
      }),
      { seed: 3, numRuns: 1000 },
    );
  });

  it('never hides one changed operand', () => {
    // Each value has a mark of its own, so that pointing at another one is always a real change.
    const marked = (text) => text.replace(/(?:let|func) %(\d+)/g, '[mark($1 : Int)] $&');
    fc.assert(
      fc.property(anyModule, fc.nat(), fc.nat(), fc.nat(100), (module, where, to, shift) => {
        const text = marked(globalsOf(module, (at) => at).join('\n'));
        const uses = [...text.matchAll(/(?<=[(,] ?)%(\d+)/g)];
        fc.pre(uses.length > 0);
        const use = uses[where % uses.length];
        fc.pre(Number(use[1]) !== to % module.length);
        const changed = `${text.slice(0, use.index)}%${to % module.length}${text.slice(use.index + use[0].length)}`;
        const renumbered = changed.replace(/%(\d+)/g, (_, number) => `%${(number * 37 + shift) % 101}`);
        assert.notDeepEqual(changes(text, renumbered), []);
      }),
      { seed: 5, numRuns: 500 },
    );
  });

  it('does not hide a swap of twins that their order tells apart', () => {
    const text = (operands) =>
      `func %f : T { block %1(param %2 : Int, param %3 : Int): let %4 : Int = sub(${operands}) return_val(%4) }`;
    assert.equal(changes(text('%2, %3'), text('%3, %2')).length, 2);
  });

  it('shows one new instruction as one line', () => {
    const after =
      helper(1) + shade(30, 'add', 'mul', 'add').replace('\tlet  %32', '\tlet  %1000 : UInt = add(%31, 3 : UInt)\n$&');
    assert.deepEqual(changes(shade(1, 'add', 'mul', 'add') + helper(9), after), [
      '+    let %1000 : UInt = add(%2, 3 : UInt)',
    ]);
  });

  it('shows a changed global that has no name as one change', () => {
    const text = (size, first) => `let %${first} : Void = size(${size} : Int) [layout(%${first})] ${helper(50)}`;
    assert.deepEqual(changes(text(4, 1), text(8, 7)), [
      '-let %1 : Void = size(4 : Int)',
      '+let %1 : Void = size(8 : Int)',
    ]);
  });

  it('can be limited to one function', () => {
    assert.deepEqual(changes(shade(1, 'add') + helper(9), shade(1, 'add'), { name: 'Light.shade' }), []);
    assert.equal(changes(shade(1, 'add') + helper(9), shade(1, 'add'), { name: 'helper' }).length, 6);
  });
});
