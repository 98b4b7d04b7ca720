/** "Copy Function with Its Dependencies". */
import { env, window } from 'vscode';
import { ExtractRequest } from '../../server/src/protocol/extract';
import type { Parts } from './parts';
import { activeEditor, inert } from './server';

export function registerExtract({ server }: Parts): void {
  server.command('slir.copyFunction', async () => {
    const place = server.at(activeEditor());
    const { label, text, undefinedNames, caveat } = await server.askWithProgress('Extracting', ExtractRequest, place);
    await env.clipboard.writeText(text);
    const copied = inert(`Copied ${label} with its dependencies: ${text.trimEnd().split('\n').length} lines.`);
    const [missing] = undefinedNames;
    const doubts = [missing && `It uses names that this file lacks, such as ${inert(missing)}.`, caveat].filter(
      Boolean,
    );
    if (doubts.length === 0) void window.showInformationMessage(copied);
    else void window.showWarningMessage([copied, ...doubts].join(' '));
  });
}
