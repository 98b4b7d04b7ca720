import assert from 'node:assert/strict';
import { unquote } from '../../server/src/base/text';
import { namesAsWritten } from '../../server/src/ir/text/names';
import { printModule } from '../../server/src/ir/text/printer';
import { readModule } from '../../server/src/ir/text/reader';
import { parse } from '../support/ir';

const FORMS = {
  'instructions with and without results and operands':
    'let %a : Int = add(%a, %a) store(%a, %a) Poison @ConstExpr let %b : _ = key',
  'decorations, decorated ones too': '[a] [[inner(1 : Int)] outer("x")] [let %d : Void = used] let %k : _ = key',
  calls: 'let %f : _ = x call %f() call f(%f) call specialize(%f, Float)(%f) call call %f(%f)(%f)',
  containers:
    'struct %S : Type; struct %E : Type {} class %C : Type { field(%S, Int) } NewKind _ : _(%S, Int); witness_table %t : witness_table_t(%S)(%C);',
  'nested code':
    'generic %g : Generic { block %b([a] param %T : type_t, param _ : Void): Expand %e : Type { [d] block %c: yield(%T) } return_val(%e) }',
  literals:
    'use(3 : Int, -1 : UInt64, 1e-05 : Float, 9.22337e+18 : Float, 3 : Enum(Int), -nan : Float, -nan(ind) : Float, inf : Double, true, void_constant)',
  'strings and opaque operands': String.raw`use("a \" \' \n // \\", <ptr>, <null>, <binary blob>, metal::mesh)`,
  'SPIR-V assembly':
    'let %f : _ = x SPIRVAsm %a : Float { SPIRVAsmInst(148 : UInt, %"id", result, param, call %f(%f), var) }',
  'repeated and unused lets': 'let %a : Void = no_diff let %b : Void = no_diff',
};

describe('the parser and the printer', () => {
  for (const [name, text] of Object.entries(FORMS)) {
    it(`keep ${name}`, () => {
      const { tree } = parse(text);
      assert.deepEqual(
        tree.items.flatMap(({ errors }) => errors),
        [],
      );
      assert.equal(
        printModule(readModule(tree.items).module, namesAsWritten).text.replace(/\s/g, ''),
        text.replace(/\s/g, ''),
      );
    });
  }

  it('give a list after a named type to the type, and one after _ or a name to the declaration', () => {
    const roots = parse('a %x : T(%x); b %y : _(%x); c %z : %x(%x);').tree.items.map(
      ({ root }) => root.operands.length,
    );
    assert.deepEqual(roots, [0, 1, 1]);
  });

  it('read escapes as UTF-8', () => {
    assert.equal(unquote(String.raw`"\303\251 \xc3\xa9 \"\n\\"`), 'é é "\n\\');
  });
});
