/** The command that compares two dumps, pass by pass. */
import { window, type Uri } from 'vscode';
import { CompareDumpsRequest } from '../../server/src/protocol/reading';
import type { Parts } from './parts';
import { inert, LANGUAGE, showDiff } from './server';

async function pickDump(title: string): Promise<Uri | undefined> {
  const picked = await window.showOpenDialog({ title, openLabel: 'Compare' });
  return picked?.[0];
}

function activeDump(): Uri | undefined {
  const document = window.activeTextEditor?.document;
  return document?.languageId === LANGUAGE ? document.uri : undefined;
}

export function registerCompareDumps({ server }: Parts): void {
  server.command('slir.compareDumps', async (clicked?: Uri, selected: readonly Uri[] = []) => {
    if (selected.length > 2) throw new Error('Select just two dumps to compare.');
    const a = selected[0] ?? clicked ?? activeDump() ?? (await pickDump('Compare Dumps: the first'));
    const b = a && (selected[1] ?? (await pickDump('Compare Dumps: the second')));
    if (!a || !b) return;
    const dumps = { uri: a.toString(), otherUri: b.toString() };
    const { first, summary } = await server.askWithProgress('Comparing the dumps', CompareDumpsRequest, dumps);
    if (first) await showDiff(first);
    void window.showInformationMessage(inert(summary));
  });
}
