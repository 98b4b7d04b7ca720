import assert from 'node:assert/strict';
import { excerptOf, parseExcerpt } from '../../server/src/driver/excerpt';
import { cppHeader } from '../../server/src/driver/layout/cpp';
import { lower } from '../../server/src/driver/lowering';
import { withIdRecordIn } from '../../server/src/driver/recorded-ids';
import { SourceFile } from '../../server/src/syntax/source-file';
import { slir } from '../support/cli';
import { CONFORMANCES, LINKED } from '../support/conformance-dump';
import { hoverText, mark } from '../support/editor';
import { configurationFor } from '../support/ir';

function lowered(text, index = 1) {
  const source = new SourceFile(text);
  const excerpt = withIdRecordIn(source, excerptOf(source, source.snapshots[index - 1]));
  return lower(parseExcerpt(excerpt), configurationFor(text));
}

const idsOf = ({ facts }) =>
  [...facts.byTable.values()].map(({ typeLabel, id, idSource }) => `${id} ${idSource} ${typeLabel}`).sort();

describe('the IDs of witness tables', () => {
  it('come from a later snapshot, with the conformances that only it shows', () => {
    const lowering = lowered(CONFORMANCES);
    assert.deepEqual(idsOf(lowering), [
      '0 recorded Stack<Pebble, 3>',
      '1 recorded Stack<Stack<Pebble, 3>, 2>',
      '2 recorded Pebble',
      '9 pinned Rock',
    ]);
    assert.deepEqual([lowering.diagnostics, lowering.leftovers()], [[], []]);
  });

  it('are those that a run dispatches on, before lowering and after', () => {
    const weights = [0, 1, 2, 9].map((id) => slir(`run - --arg ${id} --compare`, CONFORMANCES));
    assert.deepEqual(
      weights.map(({ status, stdout }) => [status, /\d+/.exec(stdout)[0]]),
      [15, 30, 5, 70].map((weight) => [0, `${weight}`]),
    );
  });

  it('stay pinned or recorded in the snapshot that has them all', () => {
    assert.deepEqual(idsOf(lowered(CONFORMANCES, 3)).slice(2), ['2 recorded Pebble', '9 pinned Rock']);
  });

  it('are predicted without a record, and leave room for an instance that is not shown', () => {
    const lowering = lowered(LINKED);
    assert.deepEqual(idsOf(lowering), ['1 predicted Pebble', '9 pinned Rock']);
    assert.match(lowering.leftovers()[0].message, /was linked, but this snapshot does not say which/);
  });

  it('leave in doubt whatever holds such a size, and the associated types', () => {
    const text = LINKED.replace('[AnyValueSize(4 : Int)] ', '')
      .replace('interface(%needsWeigh)', 'interface(%needsWeigh, %needsState)')
      .replace(
        '[entryPoint',
        `let %State : _ = key
let %needsState : _ = interface_req_entry(%State, associated_type)
struct %Holder : Type { field(%top, %IItem) }
let %IOuter : Type = interface
[keepAlive] [hlslExport] witness_table %HolderTable : witness_table_t(%IOuter)(%Holder);
struct %Nested : Type { field(%top, Array(%IOuter, 2 : Int)) }
struct %Either : Type { field(%top, Result(%Holder, Int)) }
$&`,
      )
      .replace('    let %self', '    let %S : Type = lookupWitness(%table, %State)\n$&');
    const { types, interfaces } = JSON.parse(slir('layout - --json', text).stdout);
    assert.deepEqual(
      [...types, ...interfaces].filter(({ mayBeTooSmall }) => mayBeTooSmall).map(({ label }) => label),
      ['Holder', 'Nested', 'Either', 'IItem', 'IOuter'],
    );
    for (const place of ['struct %‸Nested', 'let %‸S :'])
      assert.match(hoverText(mark(text, place)), /may be too small/);
    const source = new SourceFile(text);
    const snapshot = parseExcerpt(withIdRecordIn(source, excerptOf(source, source.snapshots[0])));
    assert.match(cppHeader(snapshot, configurationFor(text), { name: '%Nested' }).warnings.join(), /may be too small/);
  });

  it('leave no size certain that an instance which is not shown may change', () => {
    const text = LINKED.replace('[AnyValueSize(4 : Int)] ', '');
    const { stdout } = slir('layout -', text);
    assert.match(stdout, /may be too small.*local value: size unknown: it may be an instance of a generic/s);
    const stored = text.replace('[entryPoint', 'let %items : StructuredBuffer(%IItem) = global_param\n$&');
    assert.match(JSON.parse(slir('layout - --json', stored).stdout).parameters[0].caveats.join(), /may be too small/);
    assert.match(hoverText(mark(stored, 'let %‸IItem')), /may be too small/);
    assert.equal(hoverText(mark(stored, 'let %‸items')).match(/may be too small/g).length, 1);
    assert.doesNotMatch(slir('layout -', LINKED).stdout, /may be too small/);
    assert.doesNotMatch(slir('layout -', CONFORMANCES).stdout, /size unknown/);
  });

  it('are not taken from another program', () => {
    assert.deepEqual(idsOf(lowered(LINKED + CONFORMANCES)), idsOf(lowered(LINKED)));
    assert.deepEqual(idsOf(lowered(LINKED + CONFORMANCES, 2)), idsOf(lowered(CONFORMANCES)));
  });

  it('put instances first, and are shared by two that differ only by an attribute', () => {
    const made = (type, name) =>
      `let %${name}0 : specialize(%box, ${type}) = makeStruct let %${name} : %I = makeExistential(%${name}0, specialize(%boxes, ${type}))`;
    const lowering = lowered(`let %I : Type = interface
      struct %Plain : Type; witness_table %plain : witness_table_t(%I)(%Plain);
      generic %box : Type { block %b(param %T : type_t): [nameHint("Box")] struct %Box : Type; return_val(%Box) }
      [export("_SWBox")] generic %boxes : witness_table_t(%I)
      { block %b(param %T : type_t): witness_table %t : witness_table_t(%I)(specialize(%box, %T)); return_val(%t) }
      func %f : Func(Void) { block %b: ${made('Float', 'a')} ${made('Attributed(Float, no_diff)', 'c')} ${made('Int', 'd')} unreachable }`);
    assert.deepEqual(idsOf(lowering), [
      '0 predicted Box<Int>',
      '1 predicted Box<Float>',
      '1 predicted Box<Float>',
      '2 predicted Plain',
    ]);
    assert.equal(new Set([...lowering.facts.byTable.values()].map(({ dispatchId }) => dispatchId)).size, 4);
  });
});
