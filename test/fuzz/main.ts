/**
 * `npm run fuzz -- [--minutes N] [--seed N] [--out FOLDER] [FILE…]`. For each kind of fault, it saves the input that
 * first showed it and a small one. `current.slir` is the input being tried, in case that one hangs or ends the process.
 */
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import fc from 'fast-check';
import { STREAM } from '../support/dumps';
import { slirFilesIn } from '../support/ir';
import { exercise } from './exercise';
import { exerciseDump } from './exercise-dump';
import { inputsOf } from './mutate';

const SHRINK_MS = 15_000;

const { values, positionals } = parseArgs({
  options: {
    minutes: { type: 'string', default: '10' },
    seed: { type: 'string', default: String(Date.now() % 1e6) },
    out: { type: 'string' },
  },
  allowPositionals: true,
});
const folder = values.out ?? join(tmpdir(), `slir-fuzz-${values.seed}`);

/** A line that is the same for faults of one kind. */
async function faultIn(text: string): Promise<string | undefined> {
  try {
    exercise(text);
    await exerciseDump(text);
    return undefined;
  } catch (caught) {
    const { message, stack = '', actual } = caught as Error & { actual?: unknown };
    const place = /server\/src\/[\w/.-]+:\d+/.exec(stack)?.[0] ?? '';
    const detail = Array.isArray(actual) && !message.startsWith('a log') ? String(actual[0]) : '';
    return `${message.split('\n')[0]} ${detail.replace(/%\w+/g, '%').slice(0, 200)} ${place}`;
  }
}

/** Drops runs of lines, and then of words, for as long as the same fault shows. */
async function shrink(original: string, fault: string): Promise<string> {
  const deadline = Date.now() + SHRINK_MS;
  let text = original;
  for (const separator of ['\n', ' ']) {
    let parts = text.split(separator);
    for (let size = parts.length >> 1; size > 0; size >>= 1) {
      for (let at = parts.length - size; at >= 0 && Date.now() < deadline; at -= size) {
        const fewer = parts.toSpliced(at, size);
        if ((await faultIn(fewer.join(separator))) === fault) parts = fewer;
      }
    }
    text = parts.join(separator);
  }
  return text;
}

/** UTF-8 cannot hold half a surrogate pair, so such a text is saved as a JSON string. */
function save(name: string, text: string): string {
  const isWellFormed = Buffer.from(text).toString() === text;
  const path = join(folder, `${name}.${isWellFormed ? 'slir' : 'json'}`);
  writeFileSync(path, isWellFormed ? text : JSON.stringify(text));
  return path;
}

async function main(): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const own = ['examples', 'test/filetests'].flatMap(slirFilesIn).map(({ text }) => text);
  const inputs = inputsOf([...own, STREAM, ...positionals.map((path) => readFileSync(path, 'utf8'))]);
  const faults = new Set<string>();
  let tried = 0;
  for (const end = Date.now() + Number(values.minutes) * 60_000; Date.now() < end; tried++) {
    const [text] = fc.sample(inputs, { seed: Number(values.seed) * 1e3 + tried, numRuns: 1 });
    const current = save('current', text);
    const fault = await faultIn(text);
    rmSync(current);
    if (!fault || faults.has(fault)) continue;
    faults.add(fault);
    console.log(`=== ${fault}\n${save(String(faults.size), text)}`);
    const small = await shrink(text, fault);
    console.log(`${save(`${faults.size}-small`, small)}\n${JSON.stringify(small.slice(0, 2000))}`);
  }
  console.log(`Seed ${values.seed}: ${tried} inputs, ${faults.size} kinds of fault.`);
  process.exitCode = Number(faults.size > 0);
}

void main();
