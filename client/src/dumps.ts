/** The commands that open a dump, move among its snapshots, and compare them. */
import { randomUUID } from 'node:crypto';
import { commands, ProgressLocation, Range, TextEditorRevealType, Uri, window, workspace } from 'vscode';
import { WorkDoneProgress } from 'vscode-languageclient/node';
import type { SnapshotEntry } from '../../server/src/protocol';
import { passLabel, type PassesView, type PassNode } from './passes-view';
import { browseSteps } from './preview';
import { activeEditor, showDiff, type Server } from './server';

const isSnapshot = (node: unknown): node is SnapshotEntry =>
  typeof node === 'object' && node !== null && 'index' in node;

/** The server reads the file itself, so its size does not matter. */
export async function openDump(server: Server, passes: PassesView, file: Uri): Promise<void> {
  const uri = file.toString();
  const title = `Indexing ${file.path.split('/').at(-1)}`;
  const snapshots = await window.withProgress(
    { location: ProgressLocation.Notification, title, cancellable: true },
    async (progress, token) => {
      const workDoneToken = randomUUID();
      let done = 0;
      const listener = server.client.onProgress(WorkDoneProgress.type, workDoneToken, (report) => {
        if (report.kind !== 'report' || report.percentage === undefined) return;
        progress.report({ increment: report.percentage - done });
        done = report.percentage;
      });
      return server.ask('slir/snapshots', { uri, workDoneToken }, token).finally(() => listener.dispose());
    },
  );
  passes.show(uri, snapshots);
  await commands.executeCommand('slir.passes.focus');
  if (snapshots[0]) await goTo(server, uri, snapshots[0]);
}

/** Within the dump's own document if the editor has it, and otherwise as a document of its own. */
async function goTo(server: Server, dump: string, { index, line }: SnapshotEntry): Promise<void> {
  const document = workspace.textDocuments.find(({ uri }) => uri.toString() === dump);
  if (!document)
    return void (await window.showTextDocument(Uri.parse(await server.ask('slir/snapshotView', { uri: dump, index }))));
  const selection = new Range(line - 1, 0, line - 1, 0);
  (await window.showTextDocument(document, { selection })).revealRange(selection, TextEditorRevealType.AtTop);
}

export function registerDumpCommands(server: Server, passes: PassesView): void {
  function currentDump(): string {
    if (!passes.dump) throw new Error('Open a dump with several snapshots first.');
    return passes.dump;
  }

  async function pickSnapshot(title: string): Promise<SnapshotEntry | undefined> {
    const snapshots = await server.ask('slir/snapshots', { uri: currentDump() });
    const items = snapshots.map((snapshot) => ({
      label: `${snapshot.index}  ${passLabel(snapshot)}`,
      description: snapshot.changed ? undefined : 'no change',
      snapshot,
    }));
    return (await window.showQuickPick(items, { title }))?.snapshot;
  }

  const compare = async (before: number, after: number): Promise<unknown> =>
    showDiff(await server.ask('slir/diff', { uri: currentDump(), before, after }));

  server.command('slir.openDump', async (given?: Uri) => {
    const file = given ?? (await window.showOpenDialog({ title: 'Open IR Dump', openLabel: 'Open' }))?.[0];
    if (file) await openDump(server, passes, file);
  });
  server.command('slir.goToSnapshot', async (node?: PassNode) => {
    const snapshot = isSnapshot(node) ? node : await pickSnapshot('Go to Snapshot');
    if (snapshot) await goTo(server, currentDump(), snapshot);
  });
  server.command('slir.diffWithPrevious', async (node?: PassNode) => {
    const snapshot = isSnapshot(node) ? node : await pickSnapshot('Show What a Pass Changed');
    if (snapshot) await compare(snapshot.index - 1, snapshot.index);
  });
  server.command('slir.compareSnapshots', async (node?: PassNode, selected: readonly PassNode[] = []) => {
    const chosen = (selected.length === 2 ? selected : [node]).filter(isSnapshot);
    const first = chosen[0] ?? (await pickSnapshot('Compare Snapshots: the first'));
    const second = first && (chosen[1] ?? (await pickSnapshot(`Compare ${passLabel(first)} with`)));
    if (first && second) await compare(Math.min(first.index, second.index), Math.max(first.index, second.index));
  });
  server.command('slir.follow', async () => {
    const followed = await server.askWithProgress(
      'Following through the passes',
      'slir/follow',
      server.at(activeEditor()),
    );
    if (!followed) throw new Error('Put the cursor in a function or type that has a name, or on a use of one.');
    return browseSteps(
      `${followed.name}, through the passes`,
      followed.steps.map((step) => ({ step, note: step.event === 'changes' ? undefined : step.event })),
    );
  });
}
