import assert from 'node:assert/strict';
import fc from 'fast-check';
import { forEachWithin } from '../../server/src/ir/inst';
import { Op } from '../../server/src/ir/opcodes';
import { readFast } from '../../server/src/ir/text/fast-reader';
import { namesAsWritten } from '../../server/src/ir/text/names';
import { printModule } from '../../server/src/ir/text/printer';
import { readModule } from '../../server/src/ir/text/reader';
import { checkNames } from '../../server/src/verify/names';
import { mutantsOf } from '../fuzz/mutate';
import { parse, slirFilesIn, withUniqueNames } from '../support/ir';

/** The text, the origins, and for each named value the places that use it. */
function contentsOf(module) {
  const uses = [];
  forEachWithin(module.root, (inst) => {
    const places = inst.uses.filter(({ user }) => user.origin).map(({ user, slot }) => `${user.origin.start} ${slot}`);
    uses.push([inst.form, inst.generated, ...places.sort()]);
  });
  return { ...printModule(module, namesAsWritten), uses };
}

/** Returns whether the fast reader took the text. */
function agreesWithParser(text) {
  const snapshot = parse(text);
  const module = readFast(snapshot.text, snapshot.offset);
  if (!module) return false;
  assert.deepEqual(
    checkNames(snapshot.tree).filter(({ code }) => code !== 'near-miss'),
    [],
  );
  assert.deepEqual(contentsOf(module), contentsOf(readModule(snapshot.items()).module));
  return true;
}

describe('the fast reader', () => {
  it('takes every form that slangc prints', () => {
    const text = `[[inner] outer(%k, "a \\" // b")]\r
let  %k\t: _\t= key // a comment
@ConstExpr let %c : Enum(Int) = f(-1 : Enum(Int), 1e-05 : Float, inf : Float, true, <null>, %"id", g())
struct %S : Type;
witness_table %t : witness_table_t(%S)(%S)
{
}
generic %g : Generic
{
block %1(
\t\t[nameHint("T")]
\t\tparam %T : Type,
\t\tparam _ : Int):
func %f : Func(Void)
{
block %2:
\tlet _ : %T = call specialize(%g, %T)(%c)
\tcall %f()
\tunconditionalBranch(%3)
block %3:
\tunreachable
}
\treturn_val(%f)
}`;
    assert.ok(agreesWithParser(text));
  });

  for (const [what, text] of [
    ['an undefined name', 'let %x : Int = neg(%y)'],
    ['a name that two functions have', 'func %f : T { block %b: unreachable } func %g : T { block %b: unreachable }'],
    ['a missing brace', 'func %f : T {\nblock %b:\n\tunreachable\nfunc %g : T;\n}'],
    ['a block outside a function', 'block %b: unreachable'],
    ['deep nesting', `let %x : ${'Ptr('.repeat(100_000)}`],
  ])
    it(`leaves ${what} to the parser`, () => assert.equal(readFast(text, 0), undefined));

  it('reads what the parser reads, or nothing', () => {
    const seeds = [...slirFilesIn('examples'), ...slirFilesIn('test/filetests')]
      .filter(({ text }) => !text.includes('###'))
      .map(({ text }) => withUniqueNames(text));
    let taken = 0;
    fc.assert(
      fc.property(mutantsOf(seeds), (text) => void (taken += Number(agreesWithParser(text)))),
      { seed: 3, numRuns: 1500 },
    );
    assert.ok(taken > 300, `it took only ${taken}`);
  });

  it('reads an older spelling as the opcode of today, and prints it as it was', () => {
    const module = readFast('let %x : Out(Int) = var', 0);
    assert.equal(module.globals[0].type.op, Op.OutParam);
    assert.equal(printModule(module).text, 'let %x : Out(Int) = var');
  });

  it('keeps the spelling of an unknown opcode, and says that there is one', () => {
    const module = readFast('let %x : Novel = brandNew(1 : Int)', 0);
    assert.equal(printModule(module).text, 'let %x : Novel = brandNew(1 : Int)');
    assert.equal(module.knowsAllOpcodes, false);
  });
});
