/** `npm run bench -- [--only servers|scaling|dump] [--runs N] [--megabytes N] [FILE]`. See docs/performance.md. */
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { SLIR } from '../support/cli';
import { snapshot } from '../support/dumps';
import { AXES, mlirModule, slirModule } from './generate';
import { folder, medians, runNode, session } from './measure';

const { values, positionals } = parseArgs({
  options: {
    only: { type: 'string' },
    runs: { type: 'string', default: '5' },
    megabytes: { type: 'string', default: '400' },
  },
  allowPositionals: true,
});

const OURS = { command: [process.execPath, SLIR, 'lsp', '--stdio'], languageId: 'slir', lowers: true };
const MLIR = {
  command: [process.env.MLIR_LSP_SERVER ?? 'mlir-lsp-server-19', '--log=error'],
  languageId: 'mlir',
  lowers: false,
};

const shown = (number) => String(Number(number.toPrecision(number < 100 ? 2 : 3)));
const printTable = (...rows) =>
  console.log(
    `\n${rows
      .toSpliced(
        1,
        0,
        rows[0].map(() => '---'),
      )
      .map((row) => `| ${row.join(' | ')} |`)
      .join('\n')}`,
  );

/** Takes turns among the measurements, so that a slow moment of the machine hits them all alike. */
async function inTurns(...measurements) {
  const samples = measurements.map(() => []);
  for (let run = 0; run < Number(values.runs); run++)
    for (const [at, measure] of measurements.entries()) samples[at].push(await measure());
  return samples.map(medians);
}

function saved(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

function moduleText() {
  const [file] = positionals;
  return file
    ? (file.endsWith('.gz') ? gunzipSync(readFileSync(file)) : readFileSync(file)).toString()
    : slirModule(112_000);
}

async function servers() {
  const text = moduleText();
  const lines = text.split('\n').length;
  const mlirText = mlirModule(lines);
  const path = saved('module.slir', text);
  const [theirs, ours, cli] = await inTurns(
    () => session(MLIR, mlirText, 7),
    () => session(OURS, text, 40),
    () => runNode(SLIR, 'lower', path),
  );
  const row = (name, their, our, unit) => [
    name,
    `${shown(their)} ${unit}`,
    `${shown(our)} ${unit}`,
    shown(our / their),
  ];
  printTable(
    [`At ${lines} lines`, 'mlir-lsp-server', 'Ours', 'Ratio'],
    row("Open, to the first hover's answer", theirs.open, ours.open, 'ms'),
    row("A keystroke, to the next hover's answer", theirs.keystroke, ours.keystroke, 'ms'),
    row('A hover', theirs.hover, ours.hover, 'ms'),
    row('A hover, ours while lowering runs', theirs.hover, ours.busyHover, 'ms'),
    row('Peak memory, ours with lowering', theirs.memory, ours.memory, 'MiB'),
    row('`slir lower`, against their open', theirs.open, cli.time, 'ms'),
  );
}

/** What the smallest module costs is that of starting at all, which would flatter the ratio. */
const growth = ([least, small, large], cost) => (large[cost] - least[cost]) / (small[cost] - least[cost]);

async function scaling() {
  const rows = [];
  for (const [axis, [count, generate]] of Object.entries(AXES)) {
    const texts = [2, count, 10 * count].map(generate);
    const paths = texts.map((text, at) => saved(`axis${at}.slir`, text));
    const costs = await inTurns(
      ...paths.map((path) => () => runNode(SLIR, 'lower', path)),
      ...texts.map((text) => () => session(OURS, text, 0)),
    );
    const cli = costs.slice(0, 3);
    const editor = costs.slice(3);
    // The editor's clock starts once its server is up, so there is no start to take off.
    const checking = editor[2].checked / editor[1].checked;
    const ratios = [growth(cli, 'time'), growth(cli, 'memory'), checking, growth(editor, 'memory')];
    rows.push([axis, count, ...ratios.map(shown)]);
  }
  printTable(['Ten times the', 'From', '`slir lower`: time', 'memory', 'Open to checked: time', 'memory'], ...rows);
}

async function dump() {
  const body = moduleText();
  const path = saved('dump.slir', '');
  for (let size = 0, pass = 0; size < Number(values.megabytes) * 1e6; size += body.length)
    appendFileSync(path, snapshot(`AFTER pass${pass++}`, body));
  const hash = `const h = require('crypto').createHash('sha256'); require('fs').createReadStream(process.argv[1], { highWaterMark: 1 << 20 }).on('data', (d) => h.update(d)).on('end', () => h.digest())`;
  const [baseline, ours] = await inTurns(
    () => runNode('-e', hash, path),
    () => runNode(SLIR, 'snapshots', path),
  );
  rmSync(path);
  printTable(
    ['Dump', 'Read and hash', '`slir snapshots`', 'Ratio', 'Its peak memory'],
    [
      `${values.megabytes} MB`,
      `${shown(baseline.time)} ms`,
      `${shown(ours.time)} ms`,
      shown(ours.time / baseline.time),
      `${shown(ours.memory)} MiB`,
    ],
  );
}

(async () => {
  for (const part of [servers, scaling, dump]) if (!values.only || values.only === part.name) await part();
})();
