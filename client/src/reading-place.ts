/** Keeps the reader's place in a dump that is written again: the same line of the same pass. */
import { Position, Range, Selection, TextEditorRevealType, workspace, type Uri } from 'vscode';
import { SnapshotsRequest, type SnapshotEntry } from '../../server/src/protocol/dumps';
import { editorOf, type Server } from './server';

/** The dump may have come out the same, and then the editor reports no change. */
const RELOAD_PATIENCE_MS = 3000;

/** The line of the new dump that is as far into the same snapshot as `line` was in the old. */
function sameLine(line: number, old: readonly SnapshotEntry[], now: readonly SnapshotEntry[]): number {
  const was = old.findLast((snapshot) => snapshot.line - 1 <= line);
  const is = now.find(({ name }) => name === was?.name);
  if (!was || !is) return line;
  const nextHeader = now[is.index]?.line ?? Infinity;
  return Math.min(line - was.line + is.line, nextHeader - 2);
}

function nextReload(dump: Uri): Promise<void> {
  return new Promise((resolve) => {
    const listener = workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (document.uri.toString() === dump.toString() && contentChanges.length > 0) finish();
    });
    const timer = setTimeout(finish, RELOAD_PATIENCE_MS);
    function finish(): void {
      listener.dispose();
      clearTimeout(timer);
      resolve();
    }
  });
}

/** `rewrite` replaces the file. If an editor shows it, its cursor and its first visible line are put back. */
export async function keepingPlace(server: Server, dump: Uri, rewrite: () => Promise<void>): Promise<void> {
  const editor = editorOf(dump);
  if (!editor) return rewrite();
  const list = (): Promise<SnapshotEntry[]> => server.ask(SnapshotsRequest, { uri: dump.toString() });
  const old = await list();
  const { active } = editor.selection;
  const top = editor.visibleRanges[0]?.start.line ?? 0;
  const reloaded = nextReload(dump);
  await rewrite();
  await reloaded;

  const now = await list();
  const cursor = new Position(sameLine(active.line, old, now), active.character);
  const newTop = sameLine(top, old, now);
  editor.selection = new Selection(cursor, cursor);
  editor.revealRange(new Range(newTop, 0, newTop, 0), TextEditorRevealType.AtTop);
}
