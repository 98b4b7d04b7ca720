import assert from 'node:assert/strict';
import { extractFunction } from '../../server/src/driver/extract';
import { lower } from '../../server/src/driver/lowering';
import { summarize } from '../../server/src/driver/run/runner';
import { chosenFor, configurationFor, parse, runText } from '../support/ir';

const PAIR = 'DiffPair(Float)';

/** `%g` is `x * x`. Its annotations say how it is differentiated. `%f` is `g(x) * y / 4`. */
const functions = (annotations, effect = '') => `
  func %g : Func(Float, Float) { block %b(param %x : Float): ${effect} let %r : Float = mul(%x, %x) return_val(%r) }
  let %gForward : Func(${PAIR}, ${PAIR}) = ForwardDifferentiate(%g) ${annotations}
  func %f : Func(Float, Float, Float) { block %b(param %x : Float, param %y : Float): let %square : Float = call %g(%x)
    let %product : Float = mul(%square, %y) let %r : Float = div(%product, 4 : Float) return_val(%r) }`;

const FORWARD = `let %df : Func(${PAIR}, ${PAIR}, ${PAIR}) = ForwardDifferentiate(%f)
  func %main : Func(${PAIR}) { block %b: let %x : ${PAIR} = MakeDiffPair(3 : Float, 1 : Float)
    let %y : ${PAIR} = MakeDiffPair(8 : Float, 2 : Float) let %r : ${PAIR} = call %df(%x, %y) return_val(%r) }`;

const INOUT = `BorrowInOutParam(${PAIR})`;
const BACKWARD = `let %apply : _ = BackwardDifferentiatePrimal(%f)
  let %df : Func(Void, ${INOUT}, ${INOUT}, Float) = LegacyBackwardDifferentiate(%apply)
  func %main : Func(Vec(Float, 2 : Int)) { block %b: let %x : Ptr(${PAIR}) = var let %y : Ptr(${PAIR}) = var
    let %three : ${PAIR} = MakeDiffPair(3 : Float, 0 : Float) let %eight : ${PAIR} = MakeDiffPair(8 : Float, 0 : Float)
    store(%x, %three) store(%y, %eight) call %df(%x, %y, 2 : Float)
    let %px : Ptr(Float) = GetDifferential(%x) let %dx : Float = load(%px) let %py : Ptr(Float) = GetDifferential(%y) let %dy : Float = load(%py)
    let %r : Vec(Float, 2 : Int) = makeVector(%dx, %dy) return_val(%r) }`;

const AUTOMATIC = 'Annotation(%g, 1 : UInt, %gForward)';
const CUSTOM_FUNCTION = `func %custom : Func(${PAIR}, ${PAIR}) { block %b(param %x : ${PAIR}):
  let %d : Float = GetDifferential(%x) let %r : ${PAIR} = MakeDiffPair(9 : Float, %d) return_val(%r) }`;
const CUSTOM = `Annotation(%g, 1 : UInt, %custom) ${CUSTOM_FUNCTION}`;

const run = (text) => runText(text, '%main');

describe('a derivative that slangc has not generated yet', () => {
  for (const [how, annotations, forward, backward] of [
    ['through a differentiable callee', AUTOMATIC, '[18, 16.5]', '[24, 4.5]'],
    ['through a callee with no derivative', '', '[18, 4.5]', '[0, 4.5]'],
    ["through a callee's own derivative", CUSTOM, '[18, 6.5]', '[4, 4.5]'],
  ]) {
    it(`runs ${how}`, () => {
      assert.equal(summarize(run(functions(annotations) + FORWARD)), forward);
      assert.equal(summarize(run(functions(annotations) + BACKWARD)), backward);
    });
  }

  it("keeps its callees' annotations through lowering and in an extract, though nothing else does", () => {
    const text = functions(CUSTOM) + FORWARD.replace('func %main', '[entryPoint(6 : Int, "main")] func %main');
    const extract = (name) => extractFunction({ snapshot: parse(text), chosen: chosenFor(text), function: name }).text;
    for (const each of [lower(parse(text), configurationFor(text)).print().text, extract('main')])
      assert.equal(summarize(run(each)), '[18, 6.5]');
    assert.doesNotMatch(extract('f'), /Annotation|%custom/);
  });

  it('keeps the annotations that stand in a generic, in its instance', () => {
    const text = `${functions('')} ${CUSTOM_FUNCTION}
      generic %caller : Generic { block %body(param %T : type_t): Annotation(%g, 1 : UInt, %custom)
        func %inner : Func(Float, Float) { block %b(param %x : Float): let %r : Float = call %g(%x) return_val(%r) }
        return_val(%inner) }
      let %df : Func(${PAIR}, ${PAIR}) = ForwardDifferentiate(specialize(%caller, Float))
      [entryPoint(6 : Int, "main")] func %main : Func(${PAIR}) { block %b: let %x : ${PAIR} = MakeDiffPair(3 : Float, 1 : Float)
        let %r : ${PAIR} = call %df(%x) return_val(%r) }`;
    for (const each of [text, lower(parse(text), configurationFor(text)).print().text])
      assert.equal(summarize(run(each)), '[9, 1]');
  });

  it('does not take a dispatch function for one with no derivative', () => {
    const text = `[DispatchFuncDecoration] func %dispatch : Func(Float, Int, Float) {
      block %b(param %table : Int, param %x : Float): return_val(%x) }
      ${functions('').replace('call %g(%x)', 'call %dispatch(0 : Int, %x)')} ${FORWARD}`;
    assert.match(summarize(run(text)), /^stopped: the derivative of dispatch is not known/);
  });

  it('is never taken for exact', () => {
    const [{ words }] = run(functions(AUTOMATIC) + BACKWARD).inexact;
    assert.deepEqual(
      words.map(({ cause }) => cause),
      ['derivative', 'derivative'],
    );
  });

  it('does not run backward if it has an effect, or a backward derivative of its own', () => {
    const writing = `global_var %last : Ptr(Float); ${functions(AUTOMATIC, 'store(%last, %x)')}`;
    assert.match(summarize(run(writing + BACKWARD)), /^stopped: .* writes to buffers or globals/);
    const own = `${CUSTOM} let %own : _ = BackwardPrimalFromLegacyBwdDiffFunc(%g, %g) Annotation(%g, 4 : UInt, %own)`;
    assert.match(summarize(run(functions(own) + BACKWARD)), /^stopped: own is a derivative/);
  });
});
