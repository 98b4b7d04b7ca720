/** Running one function, before and after lowering. */
import { MessageType } from 'vscode-languageserver';
import { Refusal } from '../base/refusal';
import { abbreviate, withFullStop } from '../base/text';
import { parseWords } from '../driver/run/call';
import { argumentsInRunComment } from '../driver/run/run-comments';
import { describeInexact, summarize } from '../driver/run/runner';
import { runTargetAt } from '../features/annotations/run-lens';
import { RunRequest, RunTargetRequest, type RunParams, type RunResult, type RunTarget } from '../protocol/run';
import { labelWithLayouts } from '../target/target';
import type { Invocation } from './commands';
import { originLabel } from './origin-label';
import type { Services } from './services';
import type { Call } from './workspace';

const MAX_SHOWN = 300;

function summaryOf(before: string, after: string | undefined, changedBy: string | undefined): string {
  if (after === undefined) return `${abbreviate(before, MAX_SHOWN)}.`;
  const results = `${abbreviate(before, MAX_SHOWN)} before lowering, ${abbreviate(after, MAX_SHOWN)} after.`;
  return changedBy ? `${results} ${changedBy} changes it.` : results;
}

export function provideRunRequests(services: Services): void {
  const { workspace, sources, commands } = services;

  async function run(params: RunParams, { signal }: Call): Promise<RunResult> {
    const document = workspace.opened(params.uri);
    const buffers = Object.entries(params.buffers).map(([name, text]) => {
      const words = parseWords(text);
      if (typeof words === 'string') throw new Refusal(words);
      return { name, words };
    });
    const request = {
      snapshot: await sources.excerpt(document, params.snapshot),
      configuration: sources.configuration(params.uri, params.snapshot),
      call: { function: params.function, args: params.args, buffers, usesTargetLayout: params.targetLayout },
    };
    const origin = `${await originLabel(services, document, params.snapshot)}, for ${labelWithLayouts(request.configuration.target)}`;
    const comparison = await workspace.foreground.run('run', request, signal);
    if (!comparison) throw new Refusal('Nothing was run.');
    if (comparison.before.kind === 'refused')
      throw new Refusal(`This cannot be run: ${withFullStop(comparison.before.reason)}`);
    const outcomes = [comparison.before, comparison.after];
    const frames = outcomes.flatMap((outcome) => (outcome && outcome.kind !== 'returned' ? outcome.frames : []));
    const stack = frames.map(({ span, message }) => ({ function: message, location: document.doc.locationOf(span) }));
    const before = summarize(comparison.before);
    const after = comparison.after && summarize(comparison.after);
    const { changedBy } = comparison;
    const caveats = comparison.before.kind === 'returned' ? describeInexact(comparison.before) : [];
    if (comparison.caveat) caveats.push(comparison.caveat);
    const summary = [summaryOf(before, after, changedBy), ...caveats].join(' ');
    return { before, after, changedBy, summary, caveats, origin, stack };
  }

  /** LSP has no way to ask the user for text, so without `args` a function gets those of its first run comment. */
  function argumentsFor(target: RunTarget, { uri, options }: Invocation): string {
    if (typeof options.args === 'string') return options.args;
    if (target.parameters.length === 0) return '';
    const excerpt = workspace.opened(uri).excerpt(target.snapshot);
    const args = argumentsInRunComment(excerpt, [target.function, target.label]);
    if (args !== undefined) return args;
    throw new Refusal(
      `${target.label} takes ${target.parameters.join(', ')}. Give it arguments in a comment such as '// run: ${target.function}(…) == …'.`,
    );
  }

  workspace.answer(RunTargetRequest, ({ uri, position }) => {
    const { doc, view } = workspace.opened(uri);
    // It may lack what the function uses, or have its tables in another order.
    if (view?.kind === 'diff')
      throw new Refusal('A diff cannot be run. Go to its snapshot, and run the function there.');
    return runTargetAt(doc, position) ?? null;
  });

  workspace.answer(RunRequest, run);

  commands.add({
    id: 'slir.run',
    offer({ doc }, position) {
      const target = runTargetAt(doc, position);
      return target && `Run ${target.label}`;
    },
    async execute(invocation, call) {
      const { uri, position, options } = invocation;
      const target = runTargetAt(workspace.opened(uri).doc, position);
      if (!target) throw new Refusal('Put the cursor in a function that can run.');
      const args = argumentsFor(target, invocation);
      const given = Object.entries(options.buffers ?? {}).map(([name, words]) => [name, String(words)]);
      const result = await run({ ...target, uri, args, buffers: Object.fromEntries(given), targetLayout: true }, call);
      const agrees = result.after !== undefined && !result.changedBy;
      const message = `${target.label}(${args}): ${result.summary} Ran ${result.origin}.`;
      workspace.tell(message, agrees ? MessageType.Info : MessageType.Warning);
      return result;
    },
  });
}
