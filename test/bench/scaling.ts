/** What ten times the input costs. */
import { resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { SHAPES } from '../support/graphs';
import { AXES, JOBS } from './generate';
import { OURS, runNode, runSlir, saved, session } from './measure';
import { inTurns, printTable, shown } from './report';

const sizesFrom = (count) => [2, count, 10 * count];

/** The smallest input costs what starting at all costs. That is taken off, since it would flatter the ratio. */
const growth = ([least, small, large], cost) => (large[cost] - least[cost]) / (small[cost] - least[cost]);

async function lowering(runs) {
  const rows = [];
  for (const [axis, [count, generate]] of Object.entries(AXES)) {
    const texts = sizesFrom(count).map(generate);
    const paths = texts.map((text, at) => saved(`axis${at}.slir`, text));
    const costs = await inTurns(runs, [
      ...paths.map((path) => () => runSlir('lower', path)),
      ...texts.map((text) => () => session(OURS, text, 0)),
    ]);
    const cli = costs.slice(0, 3);
    const editor = costs.slice(3);
    // A tiny module waits for the worker to start, which a larger one overlaps with its own reading.
    const checked = editor[2].checked / editor[1].checked;
    const ratios = [growth(cli, 'time'), growth(cli, 'memory'), checked, growth(editor, 'memory')];
    rows.push([axis, count, ...ratios.map(shown)]);
  }
  printTable(['Ten times the', 'From', '`slir lower`: time', 'memory', 'Open to checked: time', 'memory'], rows);
}

async function otherJobs(runs) {
  const rows = [];
  for (const { job, axis, count, generate, second, args } of JOBS) {
    const calls = sizesFrom(count)
      .map(generate)
      .map((text, at) => args(saved(`job${at}.slir`, text), second && saved(`second${at}.slir`, second(text))));
    const costs = await inTurns(
      runs,
      calls.map((call) => () => runSlir(...call)),
    );
    rows.push([job, axis, count, shown(growth(costs, 'time')), shown(growth(costs, 'memory'))]);
  }
  printTable(['Job', 'Ten times the', 'From', 'Time', 'Memory'], rows);
}

/** What the editor's page does with a graph, up to its limit on blocks. One layout is too quick to time. */
const LAY_OUT = `import { edgesToRoute, layOut } from './client/src/pages/graph/layout';
import { SHAPES } from './test/support/graphs';
const sizes = Array.from({ length: Number(process.argv[3]) }, () => ({ width: 200, height: 60 }));
const edges = SHAPES[process.argv[2]](sizes.length);
for (let count = 0; count < Number(process.argv[4]); count++)
  layOut(sizes, [...edgesToRoute(edges)], () => ({ width: 30, height: 18 }));`;

async function graphPage(runs) {
  const script = saved('lay-out.cjs', '');
  buildSync({ stdin: { contents: LAY_OUT, resolveDir: resolve() }, bundle: true, outfile: script, platform: 'node' });
  const rows = [];
  for (const shape of Object.keys(SHAPES)) {
    const costs = await inTurns(runs, [
      () => runNode([script, shape, '2', '0']),
      ...['200', '2000'].map((blocks) => () => runNode([script, shape, blocks, '50'])),
    ]);
    rows.push([shape, 200, shown(growth(costs, 'time')), shown(growth(costs, 'memory'))]);
  }
  printTable(["The graph's page: ten times the blocks of", 'From', 'Time', 'Memory'], rows);
}

export async function scaling({ runs }) {
  await lowering(runs);
  await otherJobs(runs);
  await graphPage(runs);
}
