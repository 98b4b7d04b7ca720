/** `npm run fuzz -- [--minutes N] [--seed N] [FILE…]`: prints one small input for each kind of fault. */
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import fc from 'fast-check';
import { STREAM } from '../support/dumps';
import { slirFilesIn } from '../support/ir';
import { exercise } from './exercise';
import { mutantsOf } from './mutate';

const { values, positionals } = parseArgs({
  options: { minutes: { type: 'string', default: '10' }, seed: { type: 'string', default: String(Date.now() % 1e6) } },
  allowPositionals: true,
});

function faultIn(text) {
  try {
    return exercise(text);
  } catch (error) {
    const place = /server\/src\/[\w/.-]+:\d+/.exec(error.stack)?.[0] ?? '';
    return `${error.message.split('\n')[0]} ${Array.isArray(error.actual) ? String(error.actual[0]).replace(/%\w+/g, '%').slice(0, 200) : ''} ${place}`;
  }
}

/** Drops runs of lines, and then of words, for as long as the same fault shows. */
function shrink(text, fault) {
  for (const separator of ['\n', ' ']) {
    let parts = text.split(separator);
    for (let size = parts.length >> 1; size > 0; size >>= 1) {
      for (let at = parts.length - size; at >= 0; at -= size) {
        const fewer = parts.toSpliced(at, size);
        if (faultIn(fewer.join(separator)) === fault) parts = fewer;
      }
    }
    text = parts.join(separator);
  }
  return text;
}

const own = ['examples', 'test/filetests'].flatMap(slirFilesIn).map(({ text }) => text);
const mutants = mutantsOf([...own, STREAM, ...positionals.map((path) => readFileSync(path, 'utf8'))]);
const faults = new Set();
let tried = 0;
for (const end = Date.now() + Number(values.minutes) * 60_000; Date.now() < end; tried++) {
  const [text] = fc.sample(mutants, { seed: Number(values.seed) * 1e3 + tried, numRuns: 1 });
  const fault = faultIn(text);
  if (!fault || faults.has(fault)) continue;
  faults.add(fault);
  console.log(`=== ${fault}\n${JSON.stringify(shrink(text, fault))}`);
}
console.log(`Seed ${values.seed}: ${tried} inputs, ${faults.size} kinds of fault.`);
process.exitCode = Number(faults.size > 0);
