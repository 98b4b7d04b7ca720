import assert from 'node:assert/strict';
import { summarize } from '../../server/src/driver/run/runner';
import { runText } from '../support/ir';
import { causesIn, entryPoint, executeText, OUTPUT, outputOf, put, zeros } from './support';

const result = (type, body, before = '') =>
  summarize(runText(`${before} func %f : Func(${type}) { block %entry: ${body} return_val(%x) }`, '%f'));

describe("slangc's tagged unions", () => {
  const tables = (small, large) => `let %I : Type = interface
    ${small} [export("small")] witness_table %small : witness_table_t(%I)(UInt);
    ${large} [export("large")] witness_table %large : witness_table_t(%I)(Int);
    let %tables : _ = WitnessTableSet(%small, %large) let %types : _ = TypeSet(UInt, Int)
    let %smallTag : SetTagType(%tables) = GetTagOfElementInSet(%small, %tables) let %noTag : SetTagType(%types) = Poison`;
  const NUMBERED = tables('[SequentialIDDecoration(4 : UInt)]', '[SequentialIDDecoration(7 : UInt)]');

  /** Word 0 is an ID. Word 1 gets the payload if that is the ID of `%small`. */
  const dispatch = (tagOfId) =>
    entryPoint(`let %id : UInt = rwstructuredBufferLoad(%output, 0 : Int) let %tag : SetTagType(%tables) = ${tagOfId}
      let %payload : UntaggedUnionType(%types) = packAnyValue(42 : UInt)
      let %union : TaggedUnionType(%tables, %types) = MakeTaggedUnion(%noTag, %tag, %payload)
      let %held : SetTagType(%tables) = GetTagFromTaggedUnion(%union) switch(%held, %done, %done, %smallTag, %isSmall)
      block %isSmall: let %any : UntaggedUnionType(%types) = GetValueFromTaggedUnion(%union) let %value : UInt = unpackAnyValue(%any)
      ${put(1, '%value')} unconditionalBranch(%done) block %done:`);
  const dispatched = (text) => [4, 7, 5].map((id) => outputOf(`${OUTPUT} ${text}`, { output: [id, 0] }).words[1]);

  it('send an ID to its table, and an unknown one to the largest', () =>
    assert.deepEqual(dispatched(`${NUMBERED} ${dispatch('GetTagFromSequentialID(%I, %id)')}`), [42, 0, 0]));

  it('take the numbers of tags from the function that slangc makes of that cast', () => {
    const mapping = `func %map : Func(UInt, UInt) { block %b(param %n : UInt): switch(%n, %none, %other, 4 : UInt, %four, 7 : UInt, %other)
      block %four: return_val(11 : UInt) block %other: return_val(12 : UInt) block %none: unreachable }`;
    assert.deepEqual(dispatched(`${NUMBERED} ${mapping} ${dispatch('call %map(%id)')}`), [42, 0, 0]);
  });

  it('show no number for a tag that slangc has not numbered', () => {
    const type = 'TaggedUnionType(%tables, %types)';
    const body = `let %payload : UntaggedUnionType(%types) = packAnyValue(42 : UInt)
      let %x : ${type} = MakeTaggedUnion(%noTag, %smallTag, %payload)`;
    assert.equal(result(type, body, NUMBERED), '[unnumbered, bytes(42, 0, 0, 0)]');
    const tag = 'SetTagType(%tables)';
    assert.equal(result(tag, `let %x : ${tag} = GetTagOfElementInSet(%small, %tables)`, NUMBERED), 'unnumbered');
    const tuple = `tuple_type(${tag}, UInt)`;
    const made = `let %x : ${tuple} = makeTuple(%smallTag, 1073741824 : UInt)`;
    assert.equal(result(tuple, made, NUMBERED), '[unnumbered, 1073741824]');
  });

  it('are uncertain where no ID is recorded', () => {
    const text = `${OUTPUT} ${tables('', '')} ${dispatch('GetTagFromSequentialID(%I, %id)')}`;
    assert.deepEqual(causesIn(outputOf(text, { output: zeros(2) })), { 0: 'id', 1: 'id' });
  });
});

describe('the interpreter, on late IR', () => {
  for (const [type, operation, expected] of [
    ['UInt', 'bitfieldExtract(244 : UInt, 2 : UInt, 4 : UInt)', '13'],
    ['Int', 'bitfieldExtract(244 : Int, 2 : UInt, 4 : UInt)', '-3'],
    ['UInt', 'bitfieldInsert(255 : UInt, 18 : UInt, 4 : UInt, 4 : UInt)', '47'],
    ['UInt64', 'makeUInt64(1 : UInt, 2 : UInt)', '8589934593'],
    ['Int', 'logicalAnd(1 : Int, 2 : Int)', '1'],
    ['Vec(Int, 3 : Int)', 'vectorReshape(%pair)', '[1, 2, 0]'],
    ['Int', 'getStringHash("ab")', String(97 * 65599 + 98)],
    ['Int', 'sizeOf(Array(Float, 2 : Int))', '8'],
    ['Int', 'sizeOf(Array(Float, 2 : Int), Std140Layout)', '32'],
    ['Int', 'alignOf(Vec(Float, 3 : Int), Std430Layout)', '16'],
    ['Int', 'countOf(Array(Int, %size))', '8'],
    ['Bool', 'IsSignedInt(%pair)', 'true'],
    ['Bool', 'cmpEQ(<ptr>, <ptr>)', 'true'],
    ['UInt', 'call %convert(-1 : Int)', '4294967295'],
  ]) {
    it(`gives ${operation} as ${expected}`, () => {
      const before = `let %pair : Vec(Int, 2 : Int) = makeVector(1 : Int, 2 : Int) let %size : Int = sizeOf(Double)
        [intrinsicOp(1 : Int)] [nameHint("uint.$init")] func %convert : Func(UInt, Int);`;
      assert.equal(result(type, `let %x : ${type} = ${operation}`, before), expected);
    });
  }

  it('follows a pointer through an any-value and an integer', () => {
    const body = `let %v : Ptr(Int) = var store(%v, 5 : Int) let %any : AnyValueType(8 : Int) = packAnyValue(%v)
      let %address : UInt64 = reinterpret(%any) let %p : Ptr(Int) = reinterpret(%address) store(%p, 6 : Int) let %x : Int = load(%v)`;
    assert.equal(result('Int', body), '6');
  });

  it('reads a variable through a pointer of another type, but not past its end', () => {
    const body = (type) =>
      `let %v : Ptr(Float) = var store(%v, 1 : Float) let %p : Ptr(${type}) = bitCast(%v) let %x : ${type} = load(%p)`;
    assert.equal(result('UInt', body('UInt')), '1065353216');
    assert.equal(result('UInt64', body('UInt64')), 'stopped: a UInt64 is larger than this Float');
  });

  it('does arithmetic on the address of a buffer element, which is itself uncertain', () => {
    const body = `let %p : Ptr(UInt) = rwstructuredBufferGetElementPtr(%output, 0 : Int) let %address : UInt64 = CastPtrToInt(%p)
      let %next : UInt64 = add(%address, 4 : UInt64) let %q : Ptr(UInt) = CastIntToPtr(%next) store(%q, 3 : UInt)
      let %r : Ptr(UInt) = getOffsetPtr(%q, 1 : Int) let %low : UInt = intCast(%address) store(%r, %low)`;
    const output = outputOf(`${OUTPUT} ${entryPoint(body)}`, { output: zeros(3) });
    assert.deepEqual([output.words[1], causesIn(output)], [3, { 2: 'address' }]);
  });

  it('packs a matrix in the order that slangc is going to give it', () => {
    const packed = (order) => {
      const body = `let %m : Mat(UInt, 2 : Int, 2 : Int, ${order} : Int) = makeMatrix(1 : UInt, 2 : UInt, 3 : UInt, 4 : UInt)
        let %v : Vec(UInt, 2 : Int) = reinterpret(%m) let %second : UInt = swizzle(%v, 1 : Int) ${put(0, '%second')}`;
      return outputOf(`${OUTPUT} ${entryPoint(body)}`, { output: [0] }).words[0];
    };
    assert.deepEqual([0, 1, 2].map(packed), [3, 2, 3]);
  });

  it('expands a pack of values whose types differ', () => {
    const generic = `generic %sum : Generic { block %g(param %T : TypeParameterPack):
      func %inner : Func(Int, %T) { block %b(param %values : %T): let %total : Ptr(Int) = var store(%total, 0 : Int)
        Expand %each : _ { block %e(param %i : Int): let %U : TypeParameterPack = getTupleElement(%T, %i)
          let %value : %U = getTupleElement(%values, %i) let %size : Int = sizeOf(%U) let %n : Int = BuiltinCast(%value)
          let %weighted : Int = mul(%n, %size) let %old : Int = atomicAdd(%total, %weighted) yield(%old) }
        let %result : Int = load(%total) return_val(%result) } return_val(%inner) }`;
    const pack = 'TypePack(Int8, Double)';
    const body = `let %args : ${pack} = makeValuePack(3 : Int8, 5 : Double) let %x : Int = call specialize(%sum, ${pack})(%args)`;
    assert.equal(result('Int', body, generic), '43');
  });

  it('opens an interface value whose tables are gone, but knows nothing of its type', () => {
    const opened = (use) =>
      result(
        'Int',
        `let %v : %I = createExistentialObject(1 : UInt, 7 : Int) let %T : Type = extractExistentialType(%v)
          let %payload : %T = extractExistentialValue(%v) let %x : Int = ${use}`,
        'let %I : Type = interface',
      );
    assert.equal(opened('reinterpret(%payload)'), '7');
    assert.equal(opened('sizeOf(%T)'), 'stopped: the interface has no implementation');
    for (const use of ['sizeOf(%payload)', 'sizeOf(Array(%T, 2 : Int))'])
      assert.match(opened(use), /^stopped: which type .* stands for is not known here/);
  });

  it('takes a derivative pair apart, in memory too', () => {
    const body = `let %pair : DiffPair(Float) = MakeDiffPair(2 : Float, 3 : Float) let %v : Ptr(DiffPair(Float)) = var store(%v, %pair)
      let %d : Ptr(Float) = GetDifferential(%v) let %a : Float = load(%d) let %b : Float = GetPrimal(%pair) let %x : Float = sub(%a, %b)`;
    assert.equal(result('Float', body), '1');
  });

  it('stops at a dead instruction that makes no sense only if its value is used', () => {
    const text = (use) => `${OUTPUT} ${entryPoint(`let %x : UInt = getElement(1 : UInt, 0 : Int) ${use}`)}`;
    assert.equal(executeText(text(''), { output: [0] }).kind, 'returned');
    assert.equal(executeText(text(put(0, '%x')), { output: [0] }).reason, 'expected an aggregate, but got a scalar');
  });

  it('traces a change to the function that got the same inputs', () => {
    const traceWith = (step) => {
      const text = `${OUTPUT} func %next : Func(UInt, UInt) { block %b(param %n : UInt): let %x : UInt = add(%n, ${step} : UInt) return_val(%x) }
        ${entryPoint(`let %y : UInt = call %next(1 : UInt) ${put(0, '%y')}`)}`;
      return executeText(text, { output: [0] }).functions;
    };
    const after = traceWith(2);
    const compared = traceWith(1).map(({ label, inputs, outputs }, at) => [
      label,
      inputs === after[at].inputs,
      outputs === after[at].outputs,
    ]);
    assert.deepEqual(compared, [
      ['main', false, false],
      ['next', true, false],
    ]);
  });
});
