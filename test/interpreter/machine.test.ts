import assert from 'node:assert/strict';
import { summarize } from '../../server/src/driver/run/runner';
import { compare } from '../../server/src/driver/run/running';
import { configurationFor, parse, runAtEveryStage, runText } from '../support/ir';

const returning = (type, body, before = '') => `${before} func %f : Func(${type}) { block %b: ${body} return_val(%x) }`;
const result = (text, ...call) => summarize(runText(text, '%f', ...call));

const OPERATIONS = [
  ['Int8', 'add(127 : Int8, 1 : Int8)', '-128'],
  ['UInt64', 'mul(-1 : UInt64, 3 : UInt64)', '18446744073709551613'],
  ['Int', 'div(-7 : Int, 2 : Int)', '-3'],
  ['Int', 'irem(-7 : Int, 2 : Int)', '-1'],
  ['Int16', 'shr(-8 : Int16, 1 : UInt64)', '-4'],
  ['UInt8', 'shl(1 : UInt8, 9 : Int)', '0'],
  ['UInt', 'intCast(-1 : Int8)', '4294967295'],
  ['Bool', 'intCast(256 : Int)', 'true'],
  ['Half', 'add(2048 : Half, 1 : Half)', '2048'],
  ['Half', 'floatCast(65520 : Float)', 'inf'],
  ['Float', 'add(0.1 : Float, 0.2 : Float)', '0.3'],
  ['Double', 'add(0.1 : Double, 0.2 : Double)', '0.30000000000000004'],
  // Through a double, the last bit would be lost and the tie would round down.
  ['Float', 'castIntToFloat(1152921573326323713 : Int64)', '1152921600000000000'],
  ['Float', 'neg(0 : Float)', '-0'],
  ['Float', 'bitCast(2139095041 : UInt)', 'nan(0x7f800001)'],
  ['Double', 'floatCast(-nan(0x7fc00001) : Float)', '-nan(0x7ff8000020000000)'],
  ['Bool', 'cmpNE(nan : Float, nan : Float)', 'true'],
  ['Int', 'castFloatToInt(-2.9 : Float)', '-2'],
  ['Mat(Int, 2 : Int, 2 : Int)', 'makeMatrix(1 : Int, 2 : Int, 3 : Int, 4 : Int)', '[[1, 2], [3, 4]]'],
  ['Vec(Half, 2 : Int)', 'MakeVectorFromScalar(1.5 : Half)', '[1.5, 1.5]'],
  ['Int', 'div(1 : Int, 0 : Int)', 'stopped: division by zero'],
  [
    'UInt8',
    'castFloatToInt(256 : Float)',
    'stopped: 256 does not fit in UInt8, and what the cast gives depends on the target',
  ],
  ['Int', 'someFutureOpcode', 'stopped: the interpreter does not know someFutureOpcode'],
];

const INTRINSICS = [
  ['asuint', 'UInt', '1 : Float', '1065353216'],
  ['asfloat', 'Float', '-1082130432 : Int', '-1'],
  ['min', 'Float', 'nan : Float, 2 : Float', '2'],
  ['max', 'Int', '-1 : Int, -2 : Int', '-1'],
  ['abs', 'Int', '-5 : Int', '5'],
  ['clamp', 'UInt', '9 : UInt, 1 : UInt, 4 : UInt', '4'],
  ['sqrt', 'Float', '2 : Float', '1.4142135'],
  ['dot', 'Float', '%v, %v', '25'],
  ['length', 'Float', '%v', '5'],
  ['f32tof16', 'UInt', '1 : Float', '15360'],
  ['reversebits', 'UInt', '1 : UInt', '2147483648'],
  ['sin', 'Float', '1 : Float', '0.84147096'],
  ['ddx', 'Float', '1 : Float', 'stopped: ddx has no body here'],
];

describe('the interpreter', () => {
  for (const [type, operation, expected] of OPERATIONS) {
    it(`gives ${operation} as ${expected}`, () =>
      assert.equal(result(returning(type, `let %x : ${type} = ${operation}`)), expected));
  }

  for (const [linkage, plain, generic] of [
    ['_S4core3abs', '5', '5'],
    ['_S6lights3abs', 'stopped: abs has no body here', 'stopped: abs<Int> has no body here'],
  ]) {
    it(`gives ${plain} for an abs that is imported as ${linkage}, generic or not`, () => {
      const call = (callee, before) =>
        result(returning('Int', `let %x : Int = call ${callee}(-5 : Int)`, `[import("${linkage}")] ${before}`));
      assert.equal(call('%g', '[nameHint("abs")] func %g : Func(Int, Int);'), plain);
      const declared = `generic %g : Generic { block %gb(param %T : Type):
  [nameHint("abs")] func %inner : Func(%T, %T); return_val(%inner) }`;
      assert.equal(call('specialize(%g, Int)', declared), generic);
    });
  }

  for (const [name, type, args, expected] of INTRINSICS) {
    it(`gives ${name}(${args}) as ${expected}`, () => {
      const before = `[nameHint("${name}")] func %g : Func(${type}); let %v : Vec(Float, 2 : Int) = makeVector(3 : Float, 4 : Float)`;
      assert.equal(result(returning(type, `let %x : ${type} = call %g(${args})`, before)), expected);
    });
  }

  it("runs a function's own body, even under an intrinsic's name", () => {
    assert.equal(
      result(
        returning('Int', 'let %x : Int = call %abs()', 'func %abs : Func(Int) { block %b: return_val(-1 : Int) }'),
      ),
      '-1',
    );
  });

  it('passes block arguments all at once', () => {
    const text = `func %f : Func(Int, Int) { block %e(param %n : Int): loop(%head, %done, %head, 0 : Int, 1 : Int, %n)
      block %head(param %a : Int, param %b : Int, param %left : Int): let %go : Bool = cmpGT(%left, 0 : Int) ifElse(%go, %body, %done, %body)
      block %body: let %sum : Int = add(%a, %b) let %less : Int = sub(%left, 1 : Int) unconditionalBranch(%head, %b, %sum, %less)
      block %done: return_val(%a) }`;
    assert.equal(runAtEveryStage(text, '%f', '10').text, '55');
  });

  it('does not let a store change a value that was loaded before it', () => {
    const A = 'Array(Int, 2 : Int)';
    const body = `let %v : Ptr(${A}) = var let %x : ${A} = load(%v) let %p : Ptr(Int) = getElementPtr(%v, 1 : Int) store(%p, 5 : Int)`;
    assert.equal(result(returning(A, body)), '[0, 0]');
    assert.equal(
      result(returning(A, body.replace('1 : Int)', '2 : Int)'))),
      'stopped: index 2 is out of range for 2 elements',
    );
  });

  it('shows what out and inout parameters are left with', () => {
    const text = `func %f : Func(Void, BorrowInOutParam(Int), OutParam(Optional(Int))) { block %b(param %n : BorrowInOutParam(Int), param %o : OutParam(Optional(Int))):
      let %old : Int = load(%n) let %some : Optional(Int) = makeOptionalValue(%old) store(%o, %some) store(%n, 0 : Int) return_val(void_constant) }`;
    assert.equal(summarize(runAtEveryStage(text, '%f', '7')), 'n = 0; o = some(7)');
  });

  it('runs the threads of one group in order, each with its own globals', () => {
    const text = `let %out : RWStructuredBuffer(UInt) = global_param global_var %own : Ptr(UInt) { block %i: return_val(10 : UInt) }
      [entryPoint(6 : Int, "f")] [numThreads(1 : Int, 3 : Int, 1 : Int)] func %f : Func(Void, Vec(UInt, 3 : Int)) {
      block %b([semantic("SV_DispatchThreadID", 0 : Int)] param %id : Vec(UInt, 3 : Int)): let %y : UInt = swizzle(%id, 1 : Int)
      let %old : UInt = load(%own) let %new : UInt = add(%old, %y) store(%own, %new) rwstructuredBufferStore(%out, %y, %new) return_val(void_constant) }`;
    assert.equal(result(text, '', [{ words: [0, 0, 0, 9] }]), 'out = [10, 11, 12, 9]');
    assert.equal(result(text), 'stopped: out comes from the host, and was given no value');
  });

  it('stops with the place and the call stack', () => {
    const text = returning(
      'Int',
      'let %x : Int = call %g()',
      'func %g : Func(Int) { block %b: let %q : Int = div(1 : Int, 0 : Int) return_val(%q) }',
    );
    const frames = runText(text, '%f').frames.map(
      ({ span, message }) => `${message} ${text.slice(span.start, span.end)}`,
    );
    assert.deepEqual(frames, ['g div(1 : Int, 0 : Int)', 'f call %g()']);
  });

  it('refuses arguments that are not of their type', () => {
    const text = 'func %f : Func(UInt8, UInt8) { block %b(param %x : UInt8): return_val(%x) }';
    for (const args of ['256', '-1', '1.5', '[1]', '1 2', '(']) assert.match(result(text, args), /^refused/, args);
  });

  it('names the first pass that changes a result', () => {
    // An interface value holds any value in the source, but once it is an any-value a Double does not fit.
    const text = `[AnyValueSize(4 : Int)] let %I : Type = interface witness_table %t : witness_table_t(%I)(Double);
      ${returning('Double', 'let %v : %I = makeExistential(2 : Double, %t) let %h : this_type(%I) = extractExistentialValue(%v) let %x : Double = reinterpret(%h)')}`;
    const [{ before, changedBy }] = compare(
      parse(text),
      configurationFor(text),
      [{ function: '%f', args: '', buffers: [] }],
      false,
    ).comparisons;
    assert.deepEqual([before.text, changedBy], ['2', 'lower-generics']);
  });
});
