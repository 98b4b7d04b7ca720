/** The commands that open a dump, move among its snapshots, and compare them. */
import { Range, TextEditorRevealType, Uri, window, workspace } from 'vscode';
import {
  DiffRequest,
  FollowRequest,
  SnapshotsRequest,
  SnapshotViewRequest,
  type SnapshotEntry,
} from '../../server/src/protocol/dumps';
import type { Parts } from './parts';
import { passLabel, type PassNode } from './passes-view';
import { activeEditor, LANGUAGE, showDiff, type Server } from './server';
import { columnOf, hasTab } from './tabs';

const isSnapshot = (node: unknown): node is SnapshotEntry =>
  typeof node === 'object' && node !== null && 'index' in node;

export async function openDump({ server, passes }: Parts, file: Uri): Promise<void> {
  const [first] = await passes.open(file.toString());
  if (first) await goTo(server, file.toString(), first);
}

/** Within the dump's own document if the editor has it, and otherwise as a document of its own. */
async function goTo(server: Server, dump: string, { index, line }: SnapshotEntry): Promise<void> {
  const document = workspace.textDocuments.find(({ uri }) => uri.toString() === dump);
  if (document?.languageId !== LANGUAGE || !hasTab(dump)) {
    await window.showTextDocument(Uri.parse(await server.ask(SnapshotViewRequest, { uri: dump, index })));
    return;
  }
  const selection = new Range(line - 1, 0, line - 1, 0);
  const editor = await window.showTextDocument(document, { selection, viewColumn: columnOf(document.uri) });
  editor.revealRange(selection, TextEditorRevealType.AtTop);
}

function remarkOn({ isCutOff, changed }: SnapshotEntry): string | undefined {
  if (isCutOff) return 'cut off';
  return changed ? undefined : 'no change';
}

export function registerDumpCommands(parts: Parts): void {
  const { server, passes, steps } = parts;

  async function pickSnapshot(title: string): Promise<SnapshotEntry | undefined> {
    const snapshots = await server.ask(SnapshotsRequest, { uri: await passes.activeDump() });
    const items = snapshots.map((snapshot) => ({
      label: passLabel(snapshot),
      description: remarkOn(snapshot),
      snapshot,
    }));
    return (await window.showQuickPick(items, { title }))?.snapshot;
  }

  /** The dump may have been written again while the user was picking, and then a number means another pass. */
  async function current({ name }: SnapshotEntry): Promise<SnapshotEntry> {
    const snapshots = await server.ask(SnapshotsRequest, { uri: passes.currentDump() });
    const found = snapshots.find((each) => each.name === name);
    if (!found) throw new Error(`The dump no longer has ${name}.`);
    return found;
  }

  async function compare(one: SnapshotEntry, other?: SnapshotEntry): Promise<unknown> {
    const { index, predecessor } = await current(one);
    const otherIndex = other ? (await current(other)).index : predecessor;
    const [before, after] = [Math.min(index, otherIndex), Math.max(index, otherIndex)];
    return showDiff(await server.ask(DiffRequest, { uri: passes.currentDump(), before, after }));
  }

  server.command('slir.openDump', async (given?: Uri) => {
    const file = given ?? (await window.showOpenDialog({ title: 'Open IR Dump', openLabel: 'Open' }))?.[0];
    if (file) await openDump(parts, file);
  });
  server.command('slir.goToSnapshot', async (node?: PassNode) => {
    const snapshot = isSnapshot(node) ? node : await pickSnapshot('Go to Snapshot');
    if (snapshot) await goTo(server, passes.currentDump(), await current(snapshot));
  });
  server.command('slir.diffWithPrevious', async (node?: PassNode) => {
    const snapshot = isSnapshot(node) ? node : await pickSnapshot('Show What a Pass Changed');
    if (snapshot) await compare(snapshot);
  });
  server.command('slir.compareSnapshots', async (node?: PassNode, selected: readonly PassNode[] = []) => {
    const chosen = (selected.length === 2 ? selected : [node]).filter(isSnapshot);
    const first = chosen[0] ?? (await pickSnapshot('Compare Snapshots: the first'));
    const second = first && (chosen[1] ?? (await pickSnapshot(`Compare ${passLabel(first)} with`)));
    if (first && second) await compare(first, second);
  });
  server.command('slir.follow', async () => {
    const place = server.at(activeEditor());
    const followed = await server.askWithProgress('Following through the passes', FollowRequest, place);
    if (!followed) throw new Error('Put the cursor in a function or type that has a name, or on a use of one.');
    if (followed.steps.length === 0) throw new Error(`No snapshot of the dump has ${followed.name}.`);
    await steps.show(`The passes that changed ${followed.name}`, followed.steps);
  });
}
