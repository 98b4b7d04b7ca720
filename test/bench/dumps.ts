/** Whole dumps: reading a very large one, and bisecting. */
import { appendFileSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { SLIR } from '../support/cli';
import { snapshot } from '../support/dumps';
import { stream } from './generate';
import { runNode, runSlir, saved } from './measure';
import { inTurns, median, printTable, shown } from './report';

const READ_AND_HASH = `const hash = require('crypto').createHash('sha256');
require('fs').createReadStream(process.argv[1], { highWaterMark: 1 << 20 })
  .on('data', (data) => hash.update(data)).on('end', () => hash.digest())`;

export async function dump({ runs, megabytes, moduleText }) {
  const body = moduleText();
  const path = saved('dump.slir', '');
  let count = 0;
  while (count * body.length < megabytes * 1e6) appendFileSync(path, snapshot(`AFTER pass${count++}`, body));
  const commands = [
    ['snapshots'],
    ['check'],
    ['lower', '--snapshot', String(count)],
    ['layout'],
    ['diff', '1', String(count)],
  ];
  const [baseline, ...costs] = await inTurns(runs, [
    () => runNode(['-e', READ_AND_HASH, path]),
    ...commands.map(
      ([command, ...flags]) =>
        () =>
          runSlir(command, path, ...flags),
    ),
  ]);
  rmSync(path);
  printTable(
    [`At ${megabytes} MB`, 'Time', `Over reading and hashing (${shown(baseline.time)} ms)`, 'Peak memory'],
    costs.map(({ time, memory }, at) => [
      `\`slir ${commands[at][0]}\``,
      `${shown(time)} ms`,
      shown(time / baseline.time),
      `${shown(memory)} MiB`,
    ]),
  );
}

export async function bisection({ runs, streams }) {
  const paths = streams.length > 0 ? streams : [saved('stream.slir', stream(80, 50))];
  const results = [];
  for (const path of paths) {
    const [check, bisect] = await inTurns(runs, [
      () => runSlir('check', '--all-snapshots', path),
      // Any verdict but `clean` has the status 1.
      () => runNode([SLIR, 'bisect', path], [0, 1]),
    ]);
    results.push({ path, check: check.time, bisect: bisect.time, ratio: bisect.time / check.time });
  }
  printTable(
    ['Stream', '`slir check --all-snapshots`', '`slir bisect`', 'Ratio'],
    [
      ...results.map(({ path, check, bisect, ratio }) => [
        basename(path),
        `${shown(check)} ms`,
        `${shown(bisect)} ms`,
        shown(ratio),
      ]),
      ['Median', '', '', shown(median(results.map(({ ratio }) => ratio)))],
    ],
  );

  const counts = [100, 1000];
  const costs = await inTurns(
    runs,
    counts
      .map((count) => saved(`stream${count}.slir`, stream(count, 200)))
      .map((path) => () => runSlir('bisect', path)),
  );
  printTable(
    ['Snapshots', 'Peak memory of `slir bisect`'],
    costs.map(({ memory }, at) => [counts[at], `${shown(memory)} MiB`]),
  );
}
