/** The "Run" lens: asks for arguments, remembers them, and shows the result before and after lowering. */
import { window, workspace } from 'vscode';
import type { Position } from 'vscode-languageclient';
import { RunRequest, RunTargetRequest, type RunResult } from '../../server/src/protocol/run';
import { VIEW_SCHEME } from '../../server/src/protocol/views';
import type { Parts } from './parts';
import { activeEditor, inert } from './server';

const NOTATION = 'Such as 7, 2.5, true, [1, 2], Hit{1, 2}, some(3) or error(1).';

export function registerRun({ server }: Parts): void {
  const output = window.createOutputChannel('Slang IR Runs');
  const memory = server.context.workspaceState;
  server.own(output);

  async function askFor(key: string, title: string, prompt: string, placeHolder: string): Promise<string | undefined> {
    const answer = await window.showInputBox({
      title: inert(title),
      prompt: inert(prompt),
      placeHolder,
      value: memory.get<string>(key),
      ignoreFocusOut: true,
    });
    if (answer !== undefined) await memory.update(key, answer);
    return answer;
  }

  server.command('slir.run', async (uri?: unknown, position?: Position) => {
    const place = typeof uri === 'string' && position ? { uri, position } : server.at(activeEditor());
    const document = workspace.textDocuments.find(({ uri }) => uri.toString() === place.uri);
    const version = document?.version;
    const isStale = (): boolean => document?.version !== version || document?.isClosed === true;
    const target = await server.ask(RunTargetRequest, place);
    if (!target) throw new Error('Put the cursor in a function that can run, and has no syntax error.');
    const key = `run ${place.uri} ${target.label}`;
    const title = `Run ${target.label}(${target.parameters.join(', ')})`;
    const args = target.parameters.length > 0 ? await askFor(key, title, NOTATION, target.parameters.join(', ')) : '';
    if (args === undefined) return;
    const buffers: [string, string][] = [];
    for (const name of target.buffers) {
      const prompt = `The 32-bit words of the buffer ${name}, as the target lays it out.`;
      const words = await askFor(`${key} ${name}`, title, prompt, '1, 2, 0xff, 2.5');
      if (words === undefined) return;
      buffers.push([name, words]);
    }
    // The snapshot's number may now be that of another pass.
    if (isStale()) throw new Error('The file has changed meanwhile. Run the function again.');

    const call = `${target.label}(${args})`;
    const result = await server.askWithProgress(`Running ${target.label}`, RunRequest, {
      uri: place.uri,
      snapshot: target.snapshot,
      function: target.function,
      args,
      buffers: Object.fromEntries(buffers),
      targetLayout: true,
    });
    log(call, result);
    void announce(call, result, isStale);
  });

  function log(call: string, { before, after, caveats, origin, stack }: RunResult): void {
    output.appendLine(`${call} in ${origin}`);
    output.appendLine(`  before lowering: ${before}`);
    if (after !== undefined) output.appendLine(`  after lowering:  ${after}`);
    for (const caveat of caveats) output.appendLine(`  note: ${caveat}`);
    for (const { function: name, location } of stack) {
      // The heading names the file, whose lines a view does not share.
      const where = location.uri.startsWith(`${VIEW_SCHEME}:`) ? ' of the tab that it was run from' : '';
      output.appendLine(`    in ${name}, at line ${location.range.start.line + 1}${where}`);
    }
  }

  async function announce(
    call: string,
    { after, changedBy, summary, origin, stack }: RunResult,
    isStale: () => boolean,
  ): Promise<void> {
    const [innermost] = stack;
    const agrees = after !== undefined && !changedBy;
    const message = inert(`${call}: ${summary} Ran ${origin}.`);
    const actions = [...(innermost ? ['Go to Instruction'] : []), 'Show Output'];
    const action = await (agrees
      ? window.showInformationMessage(message, ...actions)
      : window.showWarningMessage(message, ...actions));
    if (action === 'Show Output') output.show(true);
    else if (action && isStale())
      void window.showWarningMessage('The file has been changed or closed since that run. Run it again.');
    else if (action && innermost) {
      const { uri, range } = server.client.protocol2CodeConverter.asLocation(innermost.location);
      await window.showTextDocument(uri, { selection: range });
    }
  }
}
