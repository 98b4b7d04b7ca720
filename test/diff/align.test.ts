import assert from 'node:assert/strict';
import fc from 'fast-check';
import { unifiedDiff } from '../../server/src/diff/align';
import { markChanges, withCarets } from '../../server/src/diff/marks';
import { alignTexts, diffTexts } from '../../server/src/driver/diff/changes';
import { clampProgram } from '../support/debug-dumps';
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

  it('does not hide a swap of two parameters that only their numbers tell apart', () => {
    for (const hint of ['', '[nameHint("data")]']) {
      const text = (first, second, read, written) =>
        `${hint} let %${first} : Ptr(Int) = global_param ${hint} let %${second} : Ptr(Int) = global_param
        func %f : Func(Void) { block %b: let %x : Int = load(%${read}) store(%${written}, %x) unreachable }`;
      assert.equal(changes(text(1, 2, 1, 2), text(1, 2, 2, 1)).length, 4);
      assert.deepEqual(changes(text(1, 2, 1, 2), text(9, 10, 9, 10)), []);
    }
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

  it('never hides an operand that moves to another local, even while other values are replaced', () => {
    // Parameters differ by position and each constant occurs once, so no two operands mean the same.
    const step = fc.record({ pick: fc.nat(), isReplaced: fc.boolean() });
    const program = (steps, opOf) => {
      const lines = steps.map(({ pick }, at) => `let %${at + 2} : Int = ${opOf(at)}(%${pick % (at + 2)}, ${at} : Int)`);
      return `func %f : T { block %99(param %0 : Int, param %1 : Int): ${lines.join(' ')} }`;
    };
    fc.assert(
      fc.property(fc.array(step, { minLength: 1, maxLength: 12 }), fc.nat(), fc.nat(), (steps, where, pick) => {
        const at = where % steps.length;
        const from = steps[at].pick % (at + 2);
        const to = pick % (at + 2);
        // A value that is replaced may give its name to its replacement, and the diff shows that instead.
        fc.pre(from !== to && !steps[to - 2]?.isReplaced);
        const after = program(steps.with(at, { pick }), (each) => (steps[each].isReplaced ? 'mul' : 'add'));
        const lines = changes(
          program(steps, () => 'add'),
          after,
        );
        assert.ok(lines.some((line) => line.startsWith('+') && line.endsWith(`, ${at} : Int)`)));
      }),
      { seed: 7, numRuns: 1000 },
    );
  });

  describe('where a value is replaced', () => {
    const users = (name) =>
      [1, 2, 3].map((factor) => `let %1${factor} : Int = mul(${name}, ${factor} : Int)`).join(' ');
    const func = (body) => `func %f : T { block %1(param %x : Int, param %y : Int): ${body} }`;

    it('shows another opcode as one line, and none of its users', () => {
      const before = func(`let %2 : Int = reinterpret(%x) ${users('%2')}`);
      const after = func(`let %7 : Int = neg(%x) let %8 : Int = bitCast(%7) ${users('%8')}`);
      assert.deepEqual(changes(before, after), [
        '-    let %2 : Int = reinterpret(%x)',
        '+    let %7 : Int = neg(%x)',
        '+    let %2 : Int = bitCast(%7)',
      ]);
    });

    it('does the same for a global', () => {
      const before = `let %2 : Type = AnyValueType(4 : Int) ${func(users('%2'))}`;
      assert.deepEqual(changes(before, `struct %8 : Type; ${func(users('%8'))}`), [
        '-let %2 : Type = AnyValueType(4 : Int)',
        '+struct %2 : Type;',
      ]);
    });

    it('shows each use that moves to a value which was there before', () => {
      assert.equal(changes(func(users('%x')), func(users('%y'))).length, 6);
    });

    it('shows a call that now goes to another function', () => {
      const calling = (hint) => `[nameHint("${hint}")] func %5 : T; ${func('call %5()')}`;
      assert.equal(changes(calling('sin'), calling('cos'), { name: 'f' }).length, 2);
    });
  });

  it('marks the changed operands of a line', () => {
    const lines = [
      '-let %a : Int = add(%x, 1 : Int)',
      '-f(%x, %y)',
      '+let %a : Int = add(%y, 1 : Int)',
      '+f(%x)',
      '+g',
    ];
    assert.deepEqual(withCarets(markChanges(lines)), [
      '-let %a : Int = add(%x, 1 : Int)',
      '-f(%x, %y)',
      '?    ^^^^',
      '+let %a : Int = add(%y, 1 : Int)',
      '?                   ^^',
      '+f(%x)',
      '+g',
    ]);
  });

  describe('of text with errors', () => {
    const inFunction = (text) =>
      `func %f : T\n{\nblock %1(param %2 : Int, param %3 : Int):\n  ${text}\n  return_val(%2)\n}`;
    const skipped = {
      'the rest of a line': inFunction('let %a : Int = mul(1 : Int; # : Int)'),
      'a decoration': `[size(; #)]\n${inFunction('')}`,
      'the head of a block': 'func %f : T\n{\nblock %1(#):\n}',
      'braces after an instruction': inFunction('let %a : Int = mul(; {\n neg(# : Int)\n }'),
      'a line that is no instruction': `${inFunction('')}\n) #`,
      'what is nested too deeply': `let %a : Int = ${'neg('.repeat(300)}# : Int${')'.repeat(300)}`,
      'an open string': inFunction('print("a #'),
    };
    for (const [where, text] of Object.entries(skipped)) {
      it(`shows a change in ${where}`, () => {
        assert.match(changes(text.replace('#', '41'), text.replace('#', '42')).join('\n'), /^\+.*42/m);
        assert.deepEqual(changes(text.replace('#', '41'), text.replace('#', '41')), []);
      });
    }

    it('follows the names in skipped text through a renumbering', () => {
      const text = inFunction('neg(; %3)');
      assert.deepEqual(changes(text, text.replaceAll('%3', '%9')), []);
      assert.notDeepEqual(
        changes(text, text.replace('%2 : Int, param %3', '%3 : Int, param %2').replace('(%2)', '(%3)')),
        [],
      );
    });

    it('shows which of two definitions of a name is used', () => {
      const [one, two] = [1, 2].map((size) => `let %a : Int = size(${size} : Int)\n`);
      assert.notDeepEqual(changes(`${one}${two}use(%a)`, `${two}${one}use(%a)`), []);
    });

    it('shows any word that is put anywhere', () => {
      const text = shade(1, 'add', 'mul');
      fc.assert(
        fc.property(fc.nat(text.length), fc.nat(text.length), fc.constantFrom(...';(){}[],:="@'), (a, b, junk) => {
          const broken = text.slice(0, a) + junk + text.slice(a);
          const [before, after] = ['one', 'two'].map((word) => `${broken.slice(0, b)} ${word} ${broken.slice(b)}`);
          assert.notDeepEqual(changes(before, after), []);
        }),
        { seed: 11, numRuns: 3000 },
      );
    });
  });

  describe('with debug information', () => {
    const plain = clampProgram().replace(/^.*Debug.*\n/gm, '');

    it('ignores it unless asked', () => {
      assert.deepEqual(changes(plain, clampProgram()), []);
      const shown = unifiedDiff(alignTexts(plain, clampProgram(), undefined, { debugInfo: true }));
      assert.equal(shown.filter((line) => line.startsWith('+')).length, 9);
    });

    it('ignores a pointer into a debug variable, but not one that the program uses', () => {
      const using = (use) =>
        clampProgram().replace(
          'DebugValue(%x1, %x)',
          `let %p : Ptr(UInt) = getElementPtr(%x1, 0 : Int) ${use}(%p, %x)`,
        );
      assert.deepEqual(changes(plain, using('DebugValue')), []);
      assert.equal(changes(plain, using('store')).length, 4);
    });
  });
});

describe('the blocks of a diff', () => {
  it('are paired by what they hold, when the branch to them changes', () => {
    const func = (body) => `func %f : Func(UInt, Bool) { block %entry(param %x : Bool): ${body} }`;
    const before = func('ifElse(%x, %yes, %no, %no) block %yes: return_val(1 : UInt) block %no: return_val(2 : UInt)');
    const after = func('unconditionalBranch(%no) block %no: return_val(2 : UInt)');
    assert.deepEqual(
      changes(before, after).filter((line) => line.startsWith('+')),
      ['+    unconditionalBranch(%no)'],
    );
  });
});

describe('a diff of a few functions', () => {
  it('names those of them that neither snapshot has', () => {
    const sides = { before: shade(1, 'add'), after: shade(1, 'mul') };
    const remarksWith = (...names) =>
      diffTexts({ ...sides, selector: names.map((name) => ({ name })) }).after.match(/^\/\/.*/gm);
    assert.equal(remarksWith('Light.shade'), null);
    assert.deepEqual(remarksWith('Light.shade', 'sum'), ['// Neither snapshot has sum.']);
    assert.throws(() => remarksWith('digits', 'sum'), /neither snapshot has digits and sum/);
  });
});
