/** Times servers and processes from the outside. Memory is the peak resident size, which needs Linux. */
import { fork, spawn, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { IPCMessageReader, IPCMessageWriter } from 'vscode-languageserver/node';
import { scratchFolder, SLIR } from '../support/cli';
import { connect } from '../support/lsp';
import { median } from './report';

const folder = scratchFolder();

export function saved(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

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

export function runNode(args, statuses = [0]) {
  const start = performance.now();
  const { status, output } = spawnSync(process.execPath, ['-r', PROBE, ...args], {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
  });
  if (!statuses.includes(status)) throw new Error(`${args.join(' ')} ended with ${status}: ${output[2]}`);
  return { time: performance.now() - start, memory: Number(output[3]) / 1024 };
}

export const runSlir = (...args) => runNode([SLIR, ...args]);

/** Only a lowering finds this function's fault, so the diagnostics that include it are complete. */
const LATE_FAULT = `[keepAlive]
func %lateFault : Func(UInt64, UInt)
{
block %lateFault_entry(param %lateFault_narrow : UInt):
	let %lateFault_wide : UInt64 = bitCast(%lateFault_narrow)
	return_val(%lateFault_wide)
}
`;

export const OURS = {
  languageId: 'slir',
  /** As the extension starts it. */
  start() {
    const child = fork(resolve('dist/server.js'), ['--node-ipc'], { execArgv: [], stdio: 'ignore' });
    return { child, input: new IPCMessageReader(child), output: new IPCMessageWriter(child) };
  },
  prepare: (text) => text.replace(/^###$|$(?![^])/m, (end) => LATE_FAULT + end),
  isComplete: ({ diagnostics }) => diagnostics.some(({ code }) => code === 'E41202'),
};

export const MLIR = {
  languageId: 'mlir',
  start() {
    const command = process.env.MLIR_LSP_SERVER ?? 'mlir-lsp-server-19';
    const child = spawn(command, ['--log=error'], { stdio: ['pipe', 'pipe', 'ignore'] });
    return { child, input: child.stdout, output: child.stdin };
  },
  prepare: (text) => text,
  isComplete: () => true,
};

/** 100 definitions of values, spread over the text. */
function placesIn(text) {
  const all = text
    .split('\n')
    .flatMap((content, line) =>
      /^\s+(?:let +|param )?%\w+\s+[:=]/.test(content) ? [[line, content.indexOf('%') + 1]] : [],
    );
  return Array.from({ length: 100 }, (_, at) => all[Math.floor(((at * 37) % 100) * (all.length / 100))]);
}

/** Opens a module in a new server, then hovers, types and saves. */
export async function session(server, module, keystrokes) {
  const { languageId } = server;
  const text = server.prepare(module);
  const { child, input, output } = server.start();
  try {
    const editor = await connect(input, output, { languageId });
    const uri = `file:///bench.${languageId}`;
    const places = placesIn(text);
    const hover = async (place) => {
      if (!(await editor.at('hover', uri, ...place))) throw new Error(`No hover at ${place}`);
    };
    const completeSince = (count) => editor.published(uri).slice(count).some(server.isComplete);
    const opened = performance.now();
    const open = await timed(() => (editor.open(uri, text), hover(places[0])));
    while (!completeSince(0)) {
      if (performance.now() - opened > 120_000) throw new Error('No diagnostics');
      await delay(5);
    }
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
    if (server === OURS && keystrokes > 0) {
      const before = editor.published(uri).length;
      editor.save(uri);
      for (let at = 0; !completeSince(before); at++)
        busy.push(await delay(5).then(() => timed(() => hover(places[at % 100]))));
    }
    const memory = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1]) / 1024;
    editor.connection.dispose();
    return { open, checked, hover: median(idle), keystroke: median(typing), busyHover: median(busy), memory };
  } finally {
    child.kill();
  }
}
