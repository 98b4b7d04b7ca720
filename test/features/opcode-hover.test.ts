import assert from 'node:assert/strict';
import { definition } from '../../server/src/features/navigation/definition';
import { highlights } from '../../server/src/features/navigation/references';
import { outline } from '../../server/src/features/navigation/symbols';
import { fixture, hoverText, mark } from '../support/editor';

describe('the hover of an opcode', () => {
  it('names the operands of late IR', () => {
    const text = hoverText('let %p : Ptr(Int) = var\nlet %old : Int = atomic‸Add(%p, 1 : Int, 0 : Int)');
    assert.match(text, /atomicAdd\(pointer, value, order\?\)[^]*gives the old value[^]*pointer: `%p` · value: `1`/);
  });

  it('explains an older spelling', () => {
    assert.match(hoverText('func %f : Func(Void, In‸Out(Int));'), /BorrowInOutParam\(value[^]*`InOut` is what older/);
  });

  it('gives no size for a layout or a rate', () => {
    assert.doesNotMatch(hoverText('let %b : StructuredBuffer(Int, Std4‸30Layout) = global_param'), /size|unknown/i);
    assert.doesNotMatch(hoverText('let %b : RateQualified(Group‸Shared, Int) = global_param'), /size|unknown/i);
  });
});

describe('the hover of a linkage name', () => {
  const TEXT = '[export("_S5scene5shadep1pi_fu")]\nfunc %1 : Func(UInt, Float);';

  it('decodes it, on the string and on the name', () => {
    for (const place of ['_S5sc‸ene', 'func %‸1']) {
      assert.match(hoverText(mark(TEXT, place)), /Linked as `scene.shade\(float\) -> uint`/);
    }
  });

  it('says nothing if it cannot', () => {
    assert.equal(hoverText('[export("_S5sc‸ene5sha")]\nfunc %1 : Func(Void);'), undefined);
  });
});

describe('a fragment with undefined names', () => {
  const FRAGMENT = `func %tint : Func(Float, %Paint)
{
block %9(param %paint : %Paint):
    let %10 : Float = get_field(%paint, %red)
    let %11 : Float = call specialize(%4, Float)(%10)
    return_val(%11)
}`;

  it('has hovers for what it defines, and says what it does not', () => {
    assert.match(hoverText(mark(FRAGMENT, 'return_val(%‸11')), /let %11 : Float[^]*4 bytes/);
    assert.match(hoverText(mark(FRAGMENT, 'get_field(%‸paint')), /param %paint : Paint/);
    assert.match(hoverText(mark(FRAGMENT, 'Float, %‸Paint')), /Not defined here.* 2 uses/);
  });

  it('finds definitions, the uses of an undefined name, and an outline', () => {
    const local = fixture(mark(FRAGMENT, 'let «%10»', '(%‸10)'));
    local.assertRanges([definition(local.doc, local.position)]);
    const missing = fixture(mark(FRAGMENT, 'Float, «%‸Paint»', ': «%Paint»'));
    missing.assertRanges(highlights(missing.doc, missing.position));
    assert.equal(definition(missing.doc, missing.position), undefined);
    assert.equal(outline(missing.doc)[0].name, 'tint');
  });
});
