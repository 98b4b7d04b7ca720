import assert from 'node:assert/strict';
import { provesInvalid } from '../../server/src/verify/verifier';
import { check } from '../support/ir';

const proofsIn = (body) =>
  check(`func %f : Func(Float, Vec(Float, 2 : Int))\n{\nblock %entry(param %v : Vec(Float, 2 : Int)):\n${body}\n}`).map(
    (diagnostic) => [diagnostic.code, provesInvalid(diagnostic)],
  );

describe('what proves that IR is invalid', () => {
  it('counts an index out of range and a use before its definition', () => {
    assert.deepEqual(proofsIn('let %z : Float = getElement(%v, 2 : Int)\nreturn_val(%z)'), [['index-range', true]]);
    assert.deepEqual(proofsIn('let %z : Float = neg(%z)\nreturn_val(%z)'), [['use-before-definition', true]]);
  });

  it('does not count a stale type, or an opcode whose operands may have changed', () => {
    assert.deepEqual(proofsIn('return_val(%v)'), [['type-mismatch', false]]);
    assert.deepEqual(proofsIn('let %z : Float = getElement(%v)\nreturn_val(%z)'), [['operand-count', false]]);
  });
});
