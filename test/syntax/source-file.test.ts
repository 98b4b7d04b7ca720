import assert from 'node:assert/strict';
import fc from 'fast-check';
import { SnapshotTree } from '../../server/src/syntax/snapshot-tree';
import { SourceFile } from '../../server/src/syntax/source-file';
import { checkNames } from '../../server/src/verify/names';
import { helper, snapshot, STREAM } from '../support/dumps';
import { example } from '../support/ir';

const PIECES = [
  '',
  '\n',
  ' ',
  '{',
  '}',
  '(',
  ')',
  '[',
  '"',
  '//',
  '%x',
  '%this',
  'let ',
  'func %f : T {',
  'block %b:',
  '###\n',
  '### A:\n',
  'x',
  ';',
];

const parsedAtOnce = (source) => (range) => new SnapshotTree(source.text, range.body);

function contentsOf(source, treeOf = (range) => source.treeOf(range)) {
  return source.snapshots.map((range) => {
    const tree = treeOf(range);
    const items = JSON.stringify(
      tree.items.map(({ offset, root, errors }) => ({ offset, root, errors })),
      (key, value) => (['parent', 'local', 'place'].includes(key) ? undefined : value),
      1,
    ).split('\n');
    const index = (names) =>
      [...names].map(([name, found]) => `${name} ${found.map(({ item }) => item.offset)}`).sort();
    const faults = checkNames(tree).map(({ span, code }) => [span, code]);
    return { range, items, globals: index(tree.globals), locals: index(tree.locals), faults };
  });
}

describe('a source file', () => {
  it('is the same after any edits as when parsed afresh, with bodies deferred or not', () => {
    const edit = fc.tuple(fc.nat(), fc.oneof(fc.nat(2), fc.nat(80)), fc.constantFrom(...PIECES));
    fc.assert(
      fc.property(fc.constantFrom(example('dispatch'), STREAM), fc.array(edit, { maxLength: 8 }), (text, edits) => {
        const source = new SourceFile(text);
        contentsOf(source);
        for (const [where, length, piece] of edits) {
          const start = where % (source.text.length + 1);
          const oldEnd = Math.min(start + length, source.text.length);
          source.edit(source.text.slice(0, start) + piece + source.text.slice(oldEnd), {
            start,
            oldEnd,
            newEnd: start + piece.length,
          });
          const fresh = new SourceFile(source.text);
          assert.deepEqual(contentsOf(source), contentsOf(fresh, parsedAtOnce(fresh)));
          assert.deepEqual(contentsOf(fresh), contentsOf(source));
        }
      }),
      { seed: 7, numRuns: 200 },
    );
  });

  it('defers no decoration that has a syntax error', () => {
    const words = [
      'nameHint',
      'let',
      'block',
      'param',
      'call',
      'func',
      'struct',
      'inf',
      'nan',
      'true',
      '_',
      '7',
      'info',
    ];
    const lists = ['', '("a]")', '("a\\")', '("a\\"")', '(4 : Int)', '(4)', '(true)', '('];
    const heads = ['let %a : _ = key', 'struct %a : Type;', 'let', 'nan', '[x] let %a : _ = key', ''];
    for (const word of words) {
      for (const text of lists.flatMap((list) => heads.map((head) => `[public]\r\n[${word}${list}]\n${head}\nnop\n`))) {
        const source = new SourceFile(text);
        assert.deepEqual(contentsOf(source), contentsOf(source, parsedAtOnce(source)), text);
      }
    }
  });

  it('reparses only the items around an edit', () => {
    const text = Array.from({ length: 100 }, (_, at) => helper(at)).join('');
    const source = new SourceFile(text);
    const before = new Set(source.treeOf(source.snapshots[0]).items);
    const start = text.indexOf('block %50');
    source.edit(`${text.slice(0, start)} ${text.slice(start)}`, { start, oldEnd: start, newEnd: start + 1 });
    assert.equal(source.treeOf(source.snapshots[0]).items.filter((item) => !before.has(item)).length, 3);
  });

  it('parses a snapshot when it is first needed, and drops it when it is unused', () => {
    const source = new SourceFile(snapshot('A', `// ${'x'.repeat(1_000_000)}\n`).repeat(10));
    assert.deepEqual(source.parsedSnapshots, []);
    for (const range of source.snapshots) source.treeOf(range);
    assert.deepEqual(source.parsedSnapshots, [7, 8, 9, 10]);
  });
});
