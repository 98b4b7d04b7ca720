import assert from 'node:assert/strict';
import { rowsOf } from '../../client/src/pages/graph/drawing';
import { edgesToRoute, layOut } from '../../client/src/pages/graph/layout';
import { LIMITS } from '../../server/src/base/limits';
import { diffListings } from '../../server/src/driver/diff/changes';
import { parseExcerpt } from '../../server/src/driver/excerpt';
import { toDot } from '../../server/src/driver/graph/dot';
import { findCode, graphOf } from '../../server/src/driver/graph/graph';
import { clampProgram } from '../support/debug-dumps';
import { earlyExits, LOOP, SHAPES } from '../support/graphs';

const OPTIONS = { release: '2026.16' };
const codeOf = (text, name = undefined) =>
  findCode(parseExcerpt({ text, offset: 0, index: 1, label: undefined, unclosed: false }), name);
const graph = (text, name = undefined) => graphOf(codeOf(text, name), OPTIONS);

const edgesOf = ({ blocks, edges }) =>
  edges.map(({ from, to, label, isBack, change }) =>
    [blocks[from].name, isBack ? '<' : '>', blocks[to].name, label, change].filter(Boolean).join(' '),
  );

describe('a control-flow graph', () => {
  it('labels its edges, and marks loops, merges and what cannot run', () => {
    const made = graph(LOOP);
    assert.deepEqual(edgesOf(made), [
      '%dead > %exit break',
      '%entry > %head loop',
      '%head > %body true',
      '%head > %exit false',
      '%body > %next default',
      '%body > %odd case 1, case 3',
      '%odd > %next break',
      '%next < %head',
    ]);
    assert.deepEqual(Object.fromEntries(made.blocks.map(({ name, roles }) => [name, roles.join('; ')])), {
      '%dead': 'unreachable',
      '%entry': 'entry',
      '%head': 'loop header',
      '%body': 'merge of %head',
      '%odd': '',
      '%next': 'continue of loop %head; break of %body',
      '%exit': 'break of loop %head',
    });
  });

  it("shows each block's line of the shader in place of its debug instructions", () => {
    const { lines, shaderLine } = graph(clampProgram(), 'clampToByte').blocks[1];
    assert.deepEqual(
      [shaderLine, ...lines.map(({ text }) => text)],
      ['clamp.slang:6', 'unconditionalBranch(%5, 255 : UInt)'],
    );
  });

  it('is of the entry point by default, and of no function that a name leaves in doubt', () => {
    assert.equal(graph(clampProgram()).name, 'main');
    assert.throws(
      () => graph(clampProgram().replace('nameHint("main', 'nameHint("clampToByte'), 'clampToByte'),
      /%clampToByte or %main/,
    );
    assert.throws(() => graph(clampProgram(), 'clampToBite'), /Did you mean clampToByte/);
  });

  it('shows what a pass added, removed and changed, from either side of its diff', () => {
    const edited = LOOP.replace(/block %dead:\n.*\n/, '')
      .replace('%exit, %body)', '%leave, %body)\nblock %leave:\n  discard\n  unconditionalBranch(%exit)')
      .replace('1 : Int)\n', '2 : Int)\n');
    const listings = diffListings({ before: LOOP, after: edited });
    for (const [ownSide, otherSide] of [
      ['after', 'before'],
      ['before', 'after'],
    ]) {
      const made = graphOf(codeOf(listings[ownSide].text), OPTIONS, {
        ownSide,
        code: codeOf(listings[otherSide].text),
        ...OPTIONS,
      });
      const changed = made.blocks.filter(({ change }) => change).map(({ name, change }) => `${name} ${change}`);
      assert.deepEqual(changed.sort(), ['%dead removed', '%head changed', '%leave added', '%next changed']);
      assert.ok(edgesOf(made).includes('%head > %exit false removed'));
      assert.ok(edgesOf(made).includes('%head > %leave false added'));
    }
  });

  it('has names in DOT that Graphviz keeps, and back edges that it routes with the others', () => {
    const lines = toDot(graph(LOOP)).split('\n');
    assert.ok(lines.some((line) => line.startsWith('  "head" [label="%head  (loop header)')));
    assert.ok(lines.includes('  "next" -> "head" [style=bold];'));
  });

  it('keeps the text of a file inside its strings in DOT', () => {
    const dot = toDot(graph('[nameHint("a\\"b")] func %f : T { block %1: print("\\"]; x &lt; \\\\") }'));
    assert.equal(dot.split('\n')[0], 'digraph "a\\"b" {');
    assert.ok(dot.includes('print(\\"\\\\\\"]; x &amp;lt; \\\\\\\\\\")\\l"];'), dot);
  });
});

const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
const touches = ({ x, y }, box) => overlap({ x: x - 1, y: y - 1, width: 2, height: 2 }, box);

describe('the layout of a graph', () => {
  for (const [shape, edgesFor] of Object.entries(SHAPES)) {
    it(`keeps the most blocks of ${shape} apart, and joins them by their edges`, () => {
      const sizes = Array.from({ length: LIMITS.graphBlocks }, (_, at) => ({
        width: 100 + ((at * 37) % 200),
        height: 20 + ((at * 53) % 90),
      }));
      const edges = [...edgesToRoute(edgesFor(sizes.length))];
      const { boxes, routes, width, height } = layOut(sizes, edges, () => ({ width: 30, height: 10 }));
      const labels = routes.map(({ label: { x, y } }) => ({ x: x - 15, y: y - 5, width: 30, height: 10 }));
      const all = [...boxes, ...labels];
      assert.ok(all.every((a) => all.every((b) => a === b || !overlap(a, b))));
      assert.ok(all.every((a) => a.x >= 0 && a.y >= 0 && a.x + a.width <= width && a.y + a.height <= height));
      assert.equal(routes.length, edges.length);
      for (const { edge, points } of routes)
        assert.ok(touches(points[0], boxes[edge.from]) && touches(points.at(-1), boxes[edge.to]));
    });
  }

  it('draws every edge of a small function, with no block over another', () => {
    const { blocks, edges } = graph(LOOP);
    const routed = edgesToRoute(edges);
    assert.equal(routed.size, edges.length);
    const sizes = blocks.map(({ lines }) => ({ width: 200, height: 20 * lines.length }));
    const { boxes } = layOut(sizes, edges, () => ({ width: 30, height: 10 }));
    assert.ok(boxes.every((a) => boxes.every((b) => a === b || !overlap(a, b))));
  });

  it('gives the library work in proportion to the edges, however long they are', () => {
    const { edges } = graph(earlyExits(500));
    const routed = edgesToRoute(edges);
    const rowOf = rowsOf(edges);
    assert.ok([...routed].reduce((sum, { from, to }) => sum + rowOf(to) - rowOf(from), 0) <= 3 * edges.length);
    assert.ok(edges.every((edge) => routed.has(edge) || edge.label === 'break'));
  });
});
