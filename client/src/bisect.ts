/** "Find the Pass That Changed the Result": marks the Passes view as snapshots are judged, and opens the guilty diff. */
import { CancellationTokenSource, commands, env, Uri, window } from 'vscode';
import {
  BisectProgress,
  BisectRequest,
  type BisectInputs,
  type BisectResult,
  type JudgedSnapshot,
  type ProgramVerdict,
} from '../../server/src/protocol/bisect';
import { SourceChanged } from '../../server/src/protocol/views';
import type { Parts } from './parts';
import type { Mark } from './passes-view';
import { inert, labelOf, showDiff } from './server';

const PASSED = { icon: 'pass', color: 'testing.iconPassed' };
const FAILED = { icon: 'error', color: 'testing.iconFailed', isPinned: true };

const MARKS: Readonly<Record<JudgedSnapshot['status'], Mark>> = {
  ran: { ...PASSED, text: 'first result' },
  same: { ...PASSED, text: 'same as before' },
  changed: { ...FAILED, text: 'another result' },
  invalid: { ...FAILED, text: 'invalid IR' },
  uncertain: { icon: 'question', color: 'list.warningForeground', text: 'uncertain', isPinned: true },
  skipped: { icon: 'debug-step-over', color: 'testing.iconSkipped', text: 'did not run' },
};

const SHOW_REPORT = 'Show Report';
const COPY_REPORT = 'Copy Report';
const CHOOSE_INPUT = 'Choose Input…';

const CALL = /^\s*([^()]*?)\s*(?:\((.*)\))?\s*$/s;

interface Running {
  readonly uri: string;
  /** What is found no longer holds once the dump has changed. */
  hasChanged: boolean;
  readonly cancellation: CancellationTokenSource;
}

export function registerBisect({ server, passes }: Parts): void {
  const output = window.createOutputChannel('Slang IR Bisection');
  /** By dump, as the verdicts in the Passes view are. */
  const reports = new Map<string, BisectResult>();
  let dumpInOutput: string | undefined;
  let running: Running | undefined;
  server.own(output, passes.onListed(offerReport));

  function offerReport(): void {
    void commands.executeCommand('setContext', 'slir.hasBisectReport', reports.has(passes.dump ?? ''));
  }

  function print(uri: string): void {
    const report = reports.get(uri);
    dumpInOutput = uri;
    output.replace(report ? `${labelOf(uri)}\n\n${report.text}\n` : '');
  }

  function remember(uri: string, result: BisectResult): void {
    reports.set(uri, result);
    print(uri);
    offerReport();
  }

  function forget(uri: string): void {
    if (!reports.delete(uri)) return;
    if (uri === dumpInOutput) output.clear();
    offerReport();
  }

  function markCulprits(uri: string, program: ProgramVerdict): void {
    const { verdict, snapshot, suspects, suspectsUnseenPasses, summary } = program;
    const mark = (index: number, text: string): void => passes.mark(uri, index, { ...FAILED, text, tooltip: summary });
    if (verdict === 'crashed' && snapshot) mark(snapshot, 'last before the crash');
    const blame = suspects.length > 1 || suspectsUnseenPasses ? 'may have changed the result' : 'changed the result';
    if (verdict === 'changed') for (const index of suspects) mark(index, blame);
  }

  async function run(uri: string, inputs: BisectInputs): Promise<void> {
    if (running) throw new Error('A bisection is running already.');
    const current: Running = (running = { uri, hasChanged: false, cancellation: new CancellationTokenSource() });
    forget(uri);
    try {
      await (uri === passes.dump ? commands.executeCommand('slir.passes.focus') : passes.open(uri));
      passes.clearMarks(uri);
      const params = { uri, ...inputs };
      const result = await server
        .askWithProgress('Running each snapshot', BisectRequest, params, current.cancellation)
        .catch((error: unknown) => {
          if (current.hasChanged) return undefined;
          passes.setVerdict(uri, 'The bisection did not finish, so there is no verdict.');
          throw error;
        });
      if (!result || current.hasChanged) throw new Error('The dump or its target changed during the run. Start again.');
      remember(uri, result);
      for (const program of result.programs) markCulprits(uri, program);
      passes.setVerdict(uri, [result.summary, result.evidence].filter(Boolean).join(' '));
      if (result.diff) await showDiff(result.diff);
      void announce(uri, result, inputs);
    } finally {
      running = undefined;
    }
  }

  async function announce(uri: string, result: BisectResult, inputs: BisectInputs): Promise<void> {
    const show = result.verdict === 'clean' ? window.showInformationMessage : window.showWarningMessage;
    const action = await show(inert(`${labelOf(uri)}: ${result.summary}`), SHOW_REPORT, COPY_REPORT, CHOOSE_INPUT);
    // A notification cannot be taken back.
    if ((action === SHOW_REPORT || action === COPY_REPORT) && reports.get(uri) !== result)
      return void window.showWarningMessage('That report is out of date: the dump has changed, or was run again.');
    if (action === SHOW_REPORT) {
      print(uri);
      output.show(true);
    }
    if (action === COPY_REPORT) await commands.executeCommand('slir.copyBisectReport', uri);
    const chosen = action === CHOOSE_INPUT ? await askForInputs(result, inputs) : undefined;
    if (chosen) await commands.executeCommand('slir.bisect', Uri.parse(result.uri), chosen);
  }

  server.on(BisectProgress, ({ uri, index, status, reason }) => {
    if (uri === running?.uri && !running.hasChanged) passes.mark(uri, index, { ...MARKS[status], tooltip: reason });
  });
  server.on(SourceChanged, ({ uri }) => {
    forget(uri);
    if (uri !== running?.uri) return;
    running.hasChanged = true;
    running.cancellation.cancel();
  });

  // A new server cannot tell whether a dump has changed since the old one ran it.
  server.onStartedOrLost(() => {
    for (const uri of reports.keys()) {
      forget(uri);
      passes.clearMarks(uri);
    }
  });

  server.command('slir.bisect', async (file?: unknown, inputs?: BisectInputs) =>
    file instanceof Uri ? run(file.toString(), inputs ?? {}) : run(await passes.activeDump(), {}),
  );
  server.command('slir.copyBisectReport', async (uri?: unknown) => {
    const report = reports.get(typeof uri === 'string' ? uri : (passes.dump ?? ''));
    if (!report) throw new Error('Run "Find the Pass That Changed the Result" first.');
    await env.clipboard.writeText(report.markdown);
    window.setStatusBarMessage('Copied the report, as Markdown', 3000);
  });
}

/** Undefined if the user gives up. */
async function askForInputs(
  { buffers: earlier }: BisectResult,
  inputs: BisectInputs,
): Promise<BisectInputs | undefined> {
  const title = 'Find the Pass That Changed the Result';
  const call = await window.showInputBox({
    title,
    prompt: 'A call to run, such as shade(2, [1, 0]). Leave it empty for the entry point.',
    value: inputs.function && `${inputs.function}(${inputs.args ?? ''})`,
    validateInput: (text) => (CALL.test(text) ? undefined : 'Write a name, and its arguments in parentheses.'),
    ignoreFocusOut: true,
  });
  if (call === undefined) return undefined;
  const buffers: [string, string][] = [];
  for (const [name, value] of Object.entries(earlier)) {
    const prompt = inert(`The 32-bit words of ${name}, such as 1, 0xff, 2.5. Leave it empty for seeded ones.`);
    const words = await window.showInputBox({ title, prompt, value, ignoreFocusOut: true });
    if (words === undefined) return undefined;
    if (words.trim()) buffers.push([name, words]);
  }
  const [, name, args] = CALL.exec(call) ?? [];
  return { function: name || undefined, args, buffers: Object.fromEntries(buffers) };
}
