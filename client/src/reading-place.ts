/** VS Code moves the cursor and the scroll to the end of whatever a reload replaces. This puts them back. */
import {
  Range,
  Selection,
  TextEditorRevealType,
  workspace,
  type TextDocument,
  type TextEditor,
  type Uri,
} from 'vscode';
import { SnapshotsRequest, type SnapshotEntry } from '../../server/src/protocol/dumps';
import { editorsOf, type Server } from './server';
import { columnOf } from './tabs';

/** A dump may have come out the same, and then the editor reports no change. */
const RELOAD_PATIENCE_MS = 3000;

/** The editor reports where it has moved to a moment after the change itself. */
const SETTLE_MS = 100;

const topLineOf = (editor: TextEditor): number => editor.visibleRanges[0]?.start.line ?? 0;

/** Notes the cursor and the first visible line. The result puts them back, given what each line has become. */
function notePlace(editor: TextEditor): (newLine: (line: number) => number) => Promise<void> {
  const { active } = editor.selection;
  const oldTop = topLineOf(editor);
  return async (newLine) => {
    await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
    const cursor = editor.document.validatePosition(active.with({ line: newLine(active.line) }));
    if (!editor.selection.active.isEqual(cursor)) editor.selection = new Selection(cursor, cursor);
    const top = newLine(oldTop);
    if (top !== topLineOf(editor)) editor.revealRange(new Range(top, 0, top, 0), TextEditorRevealType.AtTop);
  };
}

/** The line of the new dump that is as far into the same snapshot as `line` was in the old. */
function sameLine(line: number, old: readonly SnapshotEntry[], now: readonly SnapshotEntry[]): number {
  const before = old.findLast((snapshot) => snapshot.line - 1 <= line);
  const after = now.find(({ name }) => name === before?.name);
  if (!before || !after) return line;
  const nextHeader = now[after.index]?.line ?? Infinity;
  return Math.min(line - before.line + after.line, nextHeader - 2);
}

function nextChange(changing: TextDocument): Promise<void> {
  return new Promise((resolve) => {
    const listener = workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (document === changing && contentChanges.length > 0) finish();
    });
    const timer = setTimeout(finish, RELOAD_PATIENCE_MS);
    function finish(): void {
      listener.dispose();
      clearTimeout(timer);
      resolve();
    }
  });
}

/** For a document that is about to be reloaded. A diff goes to its top, since its changes may now be anywhere. */
export async function keepPlaceIn(editor: TextEditor): Promise<void> {
  const putBack = notePlace(editor);
  await nextChange(editor.document);
  const isDiff = columnOf(editor.document.uri) === undefined;
  await putBack((line) => (isDiff ? 0 : line));
}

/** `rewrite` replaces a dump. Its reader stays on the same line of the same pass. */
export async function keepingPlace(server: Server, dump: Uri, rewrite: () => Promise<void>): Promise<void> {
  const editors = editorsOf(dump);
  const [editor] = editors;
  if (!editor) return rewrite();
  const list = (): Promise<SnapshotEntry[]> => server.ask(SnapshotsRequest, { uri: dump.toString() });
  const old = await list();
  const places = editors.map(notePlace);
  await Promise.all([nextChange(editor.document), rewrite()]);
  const now = await list();
  await Promise.all(places.map((putBack) => putBack((line) => sameLine(line, old, now))));
}
