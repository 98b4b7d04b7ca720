/** The "Run" lens: asks for arguments, remembers them, and shows the result before and after lowering. */
import { window, type Position } from 'vscode';
import type { RunResult } from '../../server/src/protocol';
import { activeEditor, inert, type Server } from './server';

const NOTATION = 'Such as 7, 2.5, true, [1, 2], Hit{1, 2}, some(3) or error(1).';
const MAX_SHOWN = 300;

export function registerRun(server: Server): void {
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

  server.command('slir.run', async (uri?: unknown, position?: Pick<Position, 'line' | 'character'>) => {
    const place = typeof uri === 'string' && position ? { uri, position } : server.at(activeEditor());
    const target = await server.ask('slir/runTarget', place);
    if (!target) throw new Error('Put the cursor in a function that can run.');
    const key = `run ${place.uri} ${target.label}`;
    const title = `Run ${target.label}(${target.parameters.join(', ')})`;
    const args = target.parameters.length > 0 ? await askFor(key, title, NOTATION, target.parameters.join(', ')) : '';
    if (args === undefined) return;
    const buffers: [string, string][] = [];
    for (const name of target.buffers) {
      const words = await askFor(`${key} ${name}`, title, `The 32-bit words of the buffer ${name}.`, '1, 2, 0xff, 2.5');
      if (words === undefined) return;
      buffers.push([name, words]);
    }

    const call = `${target.label}(${args})`;
    const request = {
      uri: place.uri,
      snapshot: target.snapshot,
      function: target.function,
      args,
      buffers: Object.fromEntries(buffers),
    };
    const result = await server.askWithProgress(`Running ${target.label}`, 'slir/run', request);
    output.appendLine(
      [
        call,
        `  before lowering: ${result.before}`,
        ...(result.after === undefined ? [] : [`  after lowering:  ${result.after}`]),
      ].join('\n'),
    );
    for (const frame of result.stack)
      output.appendLine(`    in ${frame.function}, at line ${frame.location.range.start.line + 1}`);
    void announce(call, result);
  });

  async function announce(call: string, { before, after, changedBy, stack: [innermost] }: RunResult): Promise<void> {
    const short = (text: string): string => (text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}…` : text);
    const agrees = after !== undefined && !changedBy;
    const message =
      after === undefined
        ? `${call} ${short(before)}`
        : `${call}: ${short(before)} before lowering, ${short(after)} after.${changedBy ? ` ${changedBy} changes it.` : ''}`;
    const actions = [...(innermost ? ['Go to Instruction'] : []), 'Show Output'];
    const action = await (agrees
      ? window.showInformationMessage(inert(message), ...actions)
      : window.showWarningMessage(inert(message), ...actions));
    if (action === 'Show Output') output.show(true);
    else if (action && innermost) {
      const { uri, range } = server.client.protocol2CodeConverter.asLocation(innermost.location);
      await window.showTextDocument(uri, { selection: range });
    }
  }
}
