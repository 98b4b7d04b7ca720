import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Dominators } from '../../server/src/analysis/dominators';
import { printModule } from '../../server/src/ir/text/printer';
import { readModule } from '../../server/src/ir/text/reader';
import { parse, textOf } from '../support/ir';

const moduleOf = (text) => readModule(parse(text).items()).module;

describe('a module', () => {
  it('interns equal types, and re-interns those built on a replaced one', () => {
    const module = moduleOf(
      'struct %A : Type; struct %B : Type; let %a : Ptr(Vec(%A, 2 : Int)) = var let %b : Ptr(Vec(%B, 2 : Int)) = var',
    );
    const [A, B, a, b] = module.globals;
    assert.notEqual(a.type, b.type);
    module.replaceUses(A, B);
    assert.equal(a.type, b.type);
  });

  it('keeps use lists true through changes and removals', () => {
    const [x, y, user, other] = moduleOf('let %x : _ = a let %y : _ = b use(%x, %x) use(%x)').globals;
    user.set(0, y);
    other.remove();
    assert.deepEqual(
      [x, y].map(({ uses }) => uses.map((use) => [use.user === user, use.slot])),
      [[[true, 1]], [[true, 0]]],
    );
  });

  it('prints each line with its origin', () => {
    const text = 'func %f : T { block %b: return_val(void_constant) }';
    const { origins } = printModule(moduleOf(text));
    assert.deepEqual(
      origins.map(({ start, end }) => text.slice(start, end)),
      ['%f', '%f', '%b', 'return_val(void_constant)', '%f'],
    );
  });

  it('renames a local that would hide a global which its function has come to use', () => {
    const module = moduleOf('let %x : _ = a let %y : _ = b func %f : T { block %e(param %x : Int): use(%x, %y) }');
    module.replaceUses(module.globals[1], module.globals[0]);
    assert.match(textOf(module), /use\(%x_1, %x\)/);
  });
});

describe('dominators', () => {
  it('agree with the definition on random graphs', () => {
    const graphs = fc
      .integer({ min: 1, max: 12 })
      .chain((count) =>
        fc.array(fc.array(fc.nat(count - 1), { maxLength: 3 }), { minLength: count, maxLength: count }),
      );
    fc.assert(
      fc.property(graphs, (edges) => {
        const blocks = moduleOf(
          `func %f : T { ${edges.map((to, at) => `block %b${at}: jump(${to.map((each) => `%b${each}`)})`).join(' ')} }`,
        ).globals[0].children;
        const reachedAvoiding = (avoided) => {
          const seen = new Set(avoided === 0 ? [] : [0]);
          for (const at of seen) for (const next of edges[at]) if (next !== avoided) seen.add(next);
          return seen;
        };
        const dominators = new Dominators(blocks[0]);
        for (const a of reachedAvoiding(-1))
          for (const b of reachedAvoiding(-1))
            assert.equal(dominators.dominates(blocks[a], blocks[b]), !reachedAvoiding(a).has(b));
      }),
      { seed: 1, numRuns: 400 },
    );
  });
});
