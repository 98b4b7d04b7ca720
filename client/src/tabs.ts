/** Whether a file is still on show: in a tab of its own, or as a preview, a snapshot or a diff of it. */
import { TabInputText, TabInputTextDiff, window, type Tab, type Uri, type ViewColumn } from 'vscode';
import { FilesOfRequest } from '../../server/src/protocol/views';
import type { Server } from './server';

/** A tab that replaces another is reported just after the other has closed. */
const SETTLE_MS = 300;

function documentsIn({ input }: Tab): string[] {
  if (input instanceof TabInputText) return [input.uri.toString()];
  if (input instanceof TabInputTextDiff) return [input.original.toString(), input.modified.toString()];
  return [];
}

/** The column in which a document has a tab of its own, whether or not that is in front. */
export function columnOf(uri: Uri): ViewColumn | undefined {
  const shows = ({ input }: Tab): boolean => input instanceof TabInputText && input.uri.toString() === uri.toString();
  return window.tabGroups.all.find(({ tabs }) => tabs.some(shows))?.viewColumn;
}

export async function isOnShow(server: Server, file: string): Promise<boolean> {
  const uris = window.tabGroups.all.flatMap(({ tabs }) => tabs.flatMap(documentsIn));
  return (await server.ask(FilesOfRequest, { uris })).includes(file);
}

/** Calls `release` when the last tab of the file that `current` names has been closed. */
export function onLastTabClosed(server: Server, current: () => string | undefined, release: () => void): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  async function check(): Promise<void> {
    const file = current();
    if (file && !(await isOnShow(server, file)) && file === current()) release();
  }
  function checkSoon(closed: readonly unknown[]): void {
    if (closed.length === 0) return;
    clearTimeout(timer);
    timer = setTimeout(() => void check(), SETTLE_MS);
  }
  server.own(
    window.tabGroups.onDidChangeTabs(({ closed }) => checkSoon(closed)),
    window.tabGroups.onDidChangeTabGroups(({ closed }) => checkSoon(closed)),
  );
}
