/** VS Code moves the cursor and the scroll to the end of whatever a reload replaces. This puts them back. */
import {
  Range,
  Selection,
  TextEditorRevealType,
  window,
  workspace,
  type Position,
  type TextDocument,
  type TextEditor,
} from 'vscode';
import { SnapshotsRequest, type SnapshotEntry } from '../../server/src/protocol/dumps';
import type { Parts } from './parts';
import { isFile, onReloaded } from './reloads';
import { editorsOf, type Server } from './server';
import { columnOf } from './tabs';

/** A view may have come out the same, and then the editor reports no change. */
const RELOAD_PATIENCE_MS = 3000;

/** The editor reports where it has moved to a moment after the change itself. */
const SETTLE_MS = 100;

type Snapshots = readonly SnapshotEntry[];

interface Place {
  readonly cursor: Position;
  readonly top: number;
}

interface Bookmark extends Place {
  /** Those of the text in which the place was noted. */
  readonly snapshots: Promise<Snapshots> | undefined;
  /** Where the cursor waits for a snapshot that is not written yet. */
  waitsAt?: Position;
}

const placeIn = ({ selection, visibleRanges }: TextEditor): Place => ({
  cursor: selection.active,
  top: visibleRanges[0]?.start.line ?? 0,
});

/** The lines that VS Code leaves above one that it reveals at the top. */
function marginAbove(document: TextDocument): number {
  const settings = workspace.getConfiguration('editor', document);
  const sticky = settings.get('stickyScroll.enabled') ? settings.get('stickyScroll.maxLineCount', 0) : 0;
  return Math.max(sticky, settings.get('cursorSurroundingLines', 0));
}

/** `newLine` says what each line has become. */
function putBack(editor: TextEditor, place: Place, newLine: (line: number) => number): void {
  const cursor = editor.document.validatePosition(place.cursor.with({ line: newLine(place.cursor.line) }));
  if (!editor.selection.active.isEqual(cursor)) editor.selection = new Selection(cursor, cursor);
  // What is left of a text that has become much shorter is a message, and is read from its start.
  const top = newLine(place.top) < editor.document.lineCount - 1 ? newLine(place.top) : 0;
  const line = top && top + marginAbove(editor.document);
  if (top !== placeIn(editor).top) editor.revealRange(new Range(line, 0, line, 0), TextEditorRevealType.AtTop);
}

const snapshotAt = (line: number, snapshots: Snapshots): SnapshotEntry | undefined =>
  snapshots.findLast((snapshot) => snapshot.line - 1 <= line);

/** The line of the new dump that is as far into the same snapshot as `line` was in the old. */
function sameLine(line: number, old: Snapshots, now: Snapshots): number {
  const before = snapshotAt(line, old);
  const after = now.find(({ name }) => name === before?.name);
  if (!before || !after) return line;
  const nextHeader = now[after.index]?.line ?? Infinity;
  return Math.min(line - before.line + after.line, nextHeader - 2);
}

function isWritten(line: number, old: Snapshots, now: Snapshots): boolean {
  const before = snapshotAt(line, old);
  return now.some(({ name, isCutOff }) => name === before?.name && !isCutOff);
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
      setTimeout(resolve, SETTLE_MS);
    }
  });
}

/** While its file is being written, a view is one line that says why it cannot be shown, and an empty one. */
const MESSAGE_LINES = 2;
const placesOutOfReach = new WeakMap<TextEditor, Place>();

/** For a view that is about to be reloaded. A diff goes to its top, since its changes may now be anywhere. */
export async function keepPlaceIn(editor: TextEditor): Promise<void> {
  const place = placesOutOfReach.get(editor) ?? placeIn(editor);
  await nextChange(editor.document);
  if (editor.document.lineCount <= MESSAGE_LINES) placesOutOfReach.set(editor, place);
  else placesOutOfReach.delete(editor);
  const isDiff = columnOf(editor.document.uri) === undefined;
  putBack(editor, place, (line) => (isDiff ? 0 : line));
}

/** A tab in the background has no editor, and gets a new one when it comes back. */
const leftAt = new WeakMap<TextDocument, Bookmark & { readonly version: number }>();

const snapshotsOf = (server: Server, { uri }: TextDocument): Promise<Snapshots> =>
  server.ask(SnapshotsRequest, { uri: uri.toString() }).catch(() => []);

/** The reader's place, though the editor may have gone to the background, and its file been written since. */
export async function cursorOf(server: Server, editor: TextEditor): Promise<Position> {
  const left = window.visibleTextEditors.includes(editor) ? undefined : leftAt.get(editor.document);
  if (!left) return editor.selection.active;
  const [old = [], now] = await Promise.all([left.snapshots, snapshotsOf(server, editor.document)]);
  return left.cursor.with({ line: sameLine(left.cursor.line, old, now) });
}

/** The reader of a dump stays on the same line of the same pass, though `2>` empties the file before slangc fills it. */
export function keepPlacesInFiles({ server }: Parts): void {
  const lists = new WeakMap<TextDocument, Promise<Snapshots>>();
  const bookmarks = new WeakMap<TextEditor, Bookmark>();
  let visible = window.visibleTextEditors;

  function list(document: TextDocument): Promise<Snapshots> {
    const snapshots = snapshotsOf(server, document);
    lists.set(document, snapshots);
    return snapshots;
  }

  function listVisible(): void {
    for (const { document } of window.visibleTextEditors) if (isFile(document)) void list(document);
  }

  function mark(editor: TextEditor): void {
    const earlier = bookmarks.get(editor);
    if (earlier && (earlier.waitsAt?.isEqual(editor.selection.active) ?? true)) earlier.waitsAt = undefined;
    else bookmarks.set(editor, { ...placeIn(editor), snapshots: lists.get(editor.document) });
  }

  async function restore(editor: TextEditor, listed: Promise<Snapshots>): Promise<void> {
    const { version } = editor.document;
    const bookmark = bookmarks.get(editor);
    const [old = [], now] = await Promise.all([bookmark?.snapshots, listed]);
    if (!bookmark || editor.document.version !== version) return;
    putBack(editor, bookmark, (line) => sameLine(line, old, now));
    if (isWritten(bookmark.cursor.line, old, now)) bookmarks.delete(editor);
    else bookmark.waitsAt = editor.selection.active;
  }

  function leave(editor: TextEditor): void {
    const { document } = editor;
    const place = bookmarks.get(editor) ?? { ...placeIn(editor), snapshots: lists.get(document) };
    if (!document.isDirty) leftAt.set(document, { ...place, version: document.version });
  }

  /** A cursor that is not where it was left has been sent somewhere, as by a click in Problems. */
  function comeBack(editor: TextEditor): void {
    const { document } = editor;
    const left = leftAt.get(document);
    leftAt.delete(document);
    if (!left || left.version === document.version || document.isDirty) return;
    setTimeout(() => {
      if (!editor.selection.active.isEqual(document.validatePosition(left.waitsAt ?? left.cursor))) return;
      bookmarks.set(editor, left);
      void restore(editor, list(document));
    }, SETTLE_MS);
  }

  server.onStarted(listVisible);
  server.own(
    window.onDidChangeVisibleTextEditors((editors) => {
      for (const editor of visible) if (isFile(editor.document) && !editors.includes(editor)) leave(editor);
      for (const editor of editors) if (!visible.includes(editor)) comeBack(editor);
      visible = editors;
      listVisible();
    }),
    workspace.onDidSaveTextDocument(listVisible),
    workspace.onDidChangeTextDocument(({ document, contentChanges, reason }) => {
      const isEdit = document.isDirty || reason !== undefined;
      for (const editor of isFile(document) ? editorsOf(document.uri) : []) {
        if (isEdit) bookmarks.delete(editor);
        else if (contentChanges.length > 0) mark(editor);
      }
    }),
  );
  onReloaded(server, (document) => {
    const listed = list(document);
    for (const editor of editorsOf(document.uri)) void restore(editor, listed);
  });
}
