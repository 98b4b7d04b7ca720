/** Times servers and processes from the outside. Memory is the peak resident size, which needs Linux. */
import { spawn, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { scratchFolder } from '../support/cli';
import { eventually } from '../support/eventually';
import { connect } from '../support/lsp';

export const folder = scratchFolder();

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const medians = (samples) =>
  Object.fromEntries(Object.keys(samples[0]).map((key) => [key, median(samples.map((sample) => sample[key]))]));

async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

const PROBE = join(folder, 'peak.cjs');
writeFileSync(
  PROBE,
  `process.on('exit', () => require('fs').writeSync(3, /VmHWM:\\s*(\\d+)/.exec(require('fs').readFileSync('/proc/self/status', 'utf8'))[1]));`,
);

export function runNode(...args) {
  const start = performance.now();
  const { status, output } = spawnSync(process.execPath, ['-r', PROBE, ...args], {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
  });
  if (status !== 0) throw new Error(`${args.join(' ')} ended with ${status}: ${output[2]}`);
  return { time: performance.now() - start, memory: Number(output[3]) / 1024 };
}

/** 100 definitions of values, spread over the text. */
function placesIn(text) {
  const all = text
    .split('\n')
    .flatMap((content, line) =>
      /^\s+(?:let +|param )?%\w+\s+[:=]/.test(content) ? [[line, content.indexOf('%') + 1]] : [],
    );
  return Array.from({ length: 100 }, (_, at) => all[Math.floor(((at * 37) % 100) * (all.length / 100))]);
}

/** Opens `text` in a new server. One that `lowers` publishes twice on opening or saving, last when its worker is done. */
export async function session({ command, languageId, lowers }, text, keystrokes) {
  const child = spawn(command[0], command.slice(1), { stdio: ['pipe', 'pipe', 'ignore'] });
  try {
    const editor = await connect(child.stdout, child.stdin, { languageId });
    const uri = `file:///bench.${languageId}`;
    const places = placesIn(text);
    const hover = async (place) => {
      if (!(await editor.at('hover', uri, ...place))) throw new Error(`No hover at ${place}`);
    };
    const hasPublished = (count) => editor.published(uri).length >= count;
    const opened = performance.now();
    const open = await timed(() => (editor.open(uri, text), hover(places[0])));
    await eventually(() => hasPublished(lowers ? 2 : 1) || Promise.reject(new Error('No diagnostics')), 120_000);
    const checked = performance.now() - opened;

    const idle = [];
    const typing = [];
    const busy = [];
    for (const place of places) idle.push(await timed(() => hover(place)));
    const lines = text.split('\n');
    for (const [line, character] of places.slice(0, keystrokes)) {
      // A server gets the change alone if it takes that, and otherwise the whole text.
      lines[line] += ' ';
      const start = { line, character: lines[line].length - 1 };
      const change =
        editor.capabilities.textDocumentSync.change === 2
          ? { range: { start, end: start }, text: ' ' }
          : { text: lines.join('\n') };
      typing.push(await timed(() => (editor.change(uri, change), hover([line, character]))));
    }
    if (lowers && keystrokes > 0) {
      const done = editor.published(uri).length + 2;
      editor.save(uri);
      for (let at = 0; !hasPublished(done); at++)
        busy.push(await delay(5).then(() => timed(() => hover(places[at % 100]))));
    }
    const memory = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1]) / 1024;
    editor.connection.dispose();
    return { open, checked, hover: median(idle), keystroke: median(typing), busyHover: median(busy), memory };
  } finally {
    child.kill();
  }
}
