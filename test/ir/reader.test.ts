import assert from 'node:assert/strict';
import { Op, opcodeFor, opcodeName } from '../../server/src/ir/opcodes';
import { readModule } from '../../server/src/ir/text/reader';
import { checkNames } from '../../server/src/verify/names';
import { example, parse, textOf } from '../support/ir';

const read = (text) => readModule(parse(text).items());

describe('the reader', () => {
  it('finds a global that is defined after its use, inside a type too', () => {
    const { module } = read('let %p : Ptr(%S) = var struct %S : Type; let %q : Ptr(%S) = var');
    const [p, S, q] = module.globals;
    assert.equal(p.type.operand(0), S);
    assert.equal(p.type, q.type);
    assert.deepEqual([opcodeName(S.op), S.form], ['struct', 'container']);
    assert.deepEqual(module.withOpcode(Op.struct), [S]);
  });

  it('takes the first of two globals with one name, and keeps both', () => {
    const [user, first, second] = read('use(%x) let %x : _ = a let %x : _ = b').module.globals;
    assert.equal(user.operand(0), first);
    assert.deepEqual([opcodeName(first.op), opcodeName(second.op)], ['a', 'b']);
  });

  it("takes another item's local if it is the only one of that name, wherever it stands", () => {
    const generic = (name) => `generic %${name} : Generic { block %${name}_body(param %T : Type): return_val(%T) }`;
    const user = 'let %x : Ptr(%T) = use(%T, 1 : %T)';
    for (const text of [`${generic('g')} ${user}`, `${user} ${generic('g')}`]) {
      const { module } = read(text);
      const [x] = module.withOpcode(opcodeFor('use'));
      const [param] = module.withOpcode(Op.param);
      for (const mention of [x.type.operand(0), x.operand(0), x.operand(1).type]) assert.equal(mention, param);
    }
    const [x] = read(`${user} ${generic('g')} ${generic('h')}`).module.globals;
    assert.equal(x.operand(0).op, Op.Undefined);
  });

  it('reads the same from a kept tree as from passing items', () => {
    const text = example('dispatch');
    assert.equal(textOf(readModule(parse(text).tree.items).module), textOf(read(text).module));
  });

  it('calls a sound text clean', () => assert.equal(read(example('dispatch')).isClean, true));

  for (const [code, text] of [
    ['syntax', 'let %x : Int = add(1 : Int,'],
    ['undefined-name', 'let %x : Int = neg(%y)'],
    ['duplicate-name', 'let %x : _ = key let %x : _ = key'],
    ['duplicate-name', 'struct %S : Type { let %x : _ = key let %x : _ = key }'],
    ['near-miss', 'let %x : Int = makeStrukt'],
    ['near-miss', 'let %x : Floatt = var'],
    ['near-miss', '[nameHnt("x")] let %x : _ = key'],
  ]) {
    it(`sees the fault in ${text}`, () => {
      assert.equal(checkNames(parse(text).tree)[0].code, code);
      assert.equal(read(text).isClean, false);
    });
  }
});
