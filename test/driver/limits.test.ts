import assert from 'node:assert/strict';
import { LIMITS } from '../../server/src/base/limits';
import { check as checkFile } from '../../server/src/driver/check/check';
import { lower } from '../../server/src/driver/lowering';
import { summarize } from '../../server/src/driver/run/runner';
import { snapshot } from '../support/dumps';
import { hoverText } from '../support/editor';
import { check, configurationFor, parse, runText } from '../support/ir';

const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join('\n');
const casting = (from, to) =>
  `func %f : Func(${to}, ${from}) { block %b(param %x : ${from}): let %y : ${to} = bitCast(%x) return_val(%y) }`;
const recursing = (
  ...args
) => `generic %g : Generic { block %a(param %T : type_t): func %i : Func(Void) { block %b: ${args.map((arg) => `call specialize(%g, ${arg})()`).join(' ')} unreachable } return_val(%i) }
  func %f : Func(Void) { block %b: call specialize(%g, Int)() unreachable }`;
const DOUBLING = `let %a : _ = key let %b : _ = key struct %S0 : Type { field(%a, UInt) }\n${lines(40, (at) => `struct %S${at + 1} : Type { field(%a, %S${at}) field(%b, %S${at}) }`)}\n`;

/** The text, the code of the first error, what its message says, and what it underlines. */
const REFUSALS = {
  'a huge array in a cast': [
    casting('Array(UInt, 2000000000 : Int)', 'Array(Int, 2000000000 : Int)'),
    'limit',
    /2,000,000,001 elements/,
    'bitCast(%x)',
  ],
  'a huge array of nothing': [
    `struct %E : Type; ${casting('Array(%E, 2000000000 : Int)', '%E')}`,
    'limit',
    /elements/,
    'bitCast(%x)',
  ],
  'a huge any-value': ['func %f : Func(AnyValueType(2000000000 : Int));', 'limit', /500,000,000 elements/, '%f'],
  'structs that double forty times': [
    DOUBLING + casting('%S40', 'Array(%S39, 2 : Int)'),
    'limit',
    /elements/,
    'bitCast(%x)',
  ],
  'a struct that contains itself': [
    `let %k : _ = key struct %S : Type { field(%k, Array(%S, 1 : Int)) } ${casting('%S', 'Int')}`,
    'recursive-type',
    /S contains itself/,
    'field(%k, Array(%S, 1 : Int))',
  ],
  'structs nested too deep': [
    `let %k : _ = key struct %S0 : Type; ${lines(5000, (at) => `struct %S${at + 1} : Type { field(%k, %S${at}) }`)} ${casting('%S5000', 'Int')}`,
    'limit',
    /200 deep/,
    'bitCast(%x)',
  ],
  'a value defined by itself': [
    'let %n : Int = add(%n, 1 : Int) let %x : Array(Int, %n) = global_param',
    'use-before-definition',
    /defined by itself/,
    'add(%n, 1 : Int)',
  ],
  '100,000 open parentheses': [`f${'('.repeat(100_000)}`, 'syntax', /Expected an operand/, '('],
  '100,000 nested operands': ['f('.repeat(100_000), 'limit', /nested more than 200/, '('],
  '100,000 nested decorations': ['['.repeat(100_000), 'limit', /nested more than 200/, '['],
  '100,000 nested literals': [`f(${'1 : '.repeat(100_000)}`, 'limit', /nested more than 200/, '1'],
  'endless specialization': [
    recursing('Ptr(%T)'),
    'limit',
    /64 nested specializations/,
    'call specialize(%g, Ptr(%T))()',
  ],
  'specialization that branches': [
    recursing('Ptr(%T)', 'Optional(%T)'),
    'limit',
    /20,000 specializations/,
    'call specialize(%g, Ptr(%T))()',
  ],
  'a type that doubles at each specialization': [
    recursing('tuple_type(%T, %T)'),
    'limit',
    /nodes/,
    'call specialize(%g, tuple_type(%T, %T))()',
  ],
};

describe('the limits', () => {
  for (const [name, [text, code, message, underlined]] of Object.entries(REFUSALS)) {
    it(`refuse ${name}`, () => {
      const [first] = check(text).filter(({ severity }) => severity === 'error');
      assert.deepEqual([first.code, text.slice(first.span.start, first.span.end)], [code, underlined]);
      assert.match(first.message, message);
    });
  }

  for (const op of ['bitCast', 'reinterpret']) {
    it(`refuse a module with too many elements to ${op}, before they expand any`, () => {
      const each = (at) => casting(`Array(UInt8, ${60_000 + 4 * at} : Int)`, `Array(UInt, ${15_000 + at} : Int)`);
      const text = lines(20, (at) => each(at).replace('%f', `%f${at}`).replace('bitCast', op));
      const { module, diagnostics } = lower(parse(text), configurationFor(text));
      assert.match(diagnostics[0].message, /over 1,000,000 elements/);
      assert.ok(module.size < 1000, `${module.size} instructions were made`);
    });
  }

  it('keep none of the copies that endless recursion made', () => {
    const text = recursing('Ptr(%T)', 'Optional(%T)');
    assert.ok(lower(parse(text), configurationFor(text)).module.globals.length < 10);
  });

  it('refuse nested bodies, and read what follows them', () => {
    const found = check(`${'generic %g : T { block %b: '.repeat(5000)}${'}'.repeat(5000)}\nuse(%nowhere)`);
    assert.deepEqual(
      found.filter(({ code }) => code === 'limit' || code === 'undefined-name').map(({ code }) => code),
      ['limit', 'undefined-name'],
    );
  });

  it('refuse a snapshot that is too large', () => {
    assert.match(check(' '.repeat(LIMITS.snapshotCharacters + 1))[0].message, /characters, which is the limit/);
  });

  it("cap a file's diagnostics, and say so", () => {
    const found = check(lines(2000, (at) => `use(%missing${at})`));
    assert.deepEqual([found.length, found.at(-1).code], [LIMITS.diagnostics + 1, 'limit']);
  });

  it('keep room for an error after any number of hints', () => {
    const found = check(`${lines(2000, (at) => `let %v${at} : Int = cmpEQQ(1 : Int)`)}\nuse(%nowhere)`);
    assert.equal(found.filter(({ code }) => code === 'undefined-name').length, 1);
  });

  it('keep room for an error in a later snapshot, after any number of warnings', () => {
    const body = lines(3000, (at) => `let %v${at} : Vec(Int, 2 : Int) = makeVector(1 : Int, 2 : Int, 3 : Int)`);
    const noisy = `func %f : Func(Void) { block %b: ${body} unreachable }\n`;
    const text = snapshot('AFTER one', noisy) + snapshot('AFTER two', `${noisy}use(%nowhere)\n`);
    const { diagnostics } = checkFile(text, { allSnapshots: true });
    assert.equal(diagnostics[0].severity, 'warning');
    assert.deepEqual(
      diagnostics.filter(({ severity }) => severity === 'error').map(({ code }) => code),
      ['undefined-name'],
    );
  });

  it('keep only so many faults of one kind, and still find those of another', () => {
    const text = `func %f : Func(Void) { block %b: ${'store() '.repeat(LIMITS.faultsOfOneKind + 5)} unreachable }
      func %g : Func(Void) { block %c: }`;
    const codes = lower(parse(text), configurationFor(text), { passes: [] }).diagnostics.map(({ code }) => code);
    assert.deepEqual([codes.length, codes.at(-1)], [LIMITS.faultsOfOneKind + 1, 'missing-terminator']);
  });

  it('let no flood of warnings hide an error of the same code', () => {
    const text = `func %f : Func(Void) { block %b: ${'DebugLine() '.repeat(LIMITS.faultsOfOneKind + 5)} store() unreachable }`;
    const { diagnostics } = lower(parse(text), configurationFor(text), { passes: [] });
    assert.deepEqual(
      [diagnostics[0], diagnostics.at(-1)].map(({ severity, code }) => `${severity} ${code}`),
      ['warning operand-count', 'error operand-count'],
    );
  });

  it('put no bound on the names that are used before their definitions, or that have none', () => {
    const uses = `use(${Array.from({ length: 120_000 }, (_, at) => `%name${at}`)})`;
    assert.equal(lower(parse(uses), configurationFor(uses)).module.globals[0].operands.length, 120_000);
    assert.deepEqual(check(`${uses}\n${lines(120_000, (at) => `let %name${at} : _ = key`)}`), []);
  });

  it('put no bound on the length of a chain', () => {
    const chain = lines(20_000, (at) => `let %v${at} : Int = add(%v${at + 1}, 1 : Int)`);
    assert.deepEqual(
      check(`${chain} let %v20000 : Int = neg(1 : Int) func %f : Func(Int) { block %b: return_val(%v0) }`),
      [],
    );
  });

  it('still give the exact size of what is too large to take apart', () => {
    assert.match(hoverText(`${DOUBLING}use(%‸S40)`, { pictures: true }), /4398046511104 bytes/);
  });

  it('take a type whose text would double forty times', () => {
    const twice =
      'generic %twice : Type { block %b(param %T : type_t): return_val(tuple_type(%T, %T)) } let %I : Type = interface let %t0 : Type = specialize(%twice, %I)';
    const text = `${twice} ${lines(40, (at) => `let %t${at + 1} : Type = specialize(%twice, %t${at})`)} let %‸x : Func(%t40) = global_param`;
    assert.match(hoverText(text), /Lowers to `Func\(tuple_type\(tuple_type.*…`/);
  });

  it('take a file of blank lines', () => assert.deepEqual(check('\n'.repeat(1_000_000)), []));

  it('stop a run that loops, recurses or allocates without end', () => {
    const stopped = (body) => summarize(runText(`${DOUBLING}func %f : Func(Void) { block %b: ${body} }`, '%f'));
    assert.match(stopped('unconditionalBranch(%b)'), /over 5,000,000 steps/);
    assert.match(stopped('call %f() unreachable'), /nested over 256 deep/);
    assert.match(stopped('let %v : Ptr(Array(UInt, 2000000000 : Int)) = var unreachable'), /steps/);
    assert.match(stopped('let %v : Ptr(%S40) = var unreachable'), /steps/);
  });
});
