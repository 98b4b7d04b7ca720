/** Whether a file is still on show: in a tab of its own, or as a preview, a snapshot or a diff of it. */
import { TabInputText, TabInputTextDiff, window, workspace, type Tab, type Uri, type ViewColumn } from 'vscode';
import { FilesOfRequest } from '../../server/src/protocol/views';
import { LANGUAGE, type Server } from './server';

/** A tab that replaces another is reported just after the other has closed. */
const SETTLE_MS = 300;

export const allTabs = (): Tab[] => window.tabGroups.all.flatMap(({ tabs }) => tabs);

export function documentsIn({ input }: Tab): string[] {
  if (input instanceof TabInputText) return [input.uri.toString()];
  if (input instanceof TabInputTextDiff) return [input.original.toString(), input.modified.toString()];
  return [];
}

/** The column in which a document has a tab of its own, whether or not that is in front. Of two, the active one. */
export function columnOf(uri: Uri): ViewColumn | undefined {
  const shows = ({ input }: Tab): boolean => input instanceof TabInputText && input.uri.toString() === uri.toString();
  const { activeTabGroup, all } = window.tabGroups;
  return [activeTabGroup, ...all].find(({ tabs }) => tabs.some(shows))?.viewColumn;
}

export const hasTab = (uri: string): boolean => allTabs().flatMap(documentsIn).includes(uri);

export function isInActiveTab(uri: string): boolean {
  const { activeTab } = window.tabGroups.activeTabGroup;
  return activeTab !== undefined && documentsIn(activeTab).includes(uri);
}

/** The server gets no edits of a file in another language mode, and VS Code hands over none of more than 50 MiB. */
export const hasUnseenEdits = (uri: string | undefined): boolean =>
  allTabs().some(({ isDirty, input }) => isDirty && input instanceof TabInputText && input.uri.toString() === uri) &&
  !workspace.textDocuments.some((document) => document.uri.toString() === uri && document.languageId === LANGUAGE);

export async function isOnShow(server: Server, file: string): Promise<boolean> {
  return (await server.ask(FilesOfRequest, { uris: allTabs().flatMap(documentsIn) })).includes(file);
}

export function onTabsClosed(server: Server, listener: () => unknown): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  function callSoon(closed: readonly unknown[]): void {
    if (closed.length === 0) return;
    clearTimeout(timer);
    timer = setTimeout(listener, SETTLE_MS);
  }
  server.own(
    window.tabGroups.onDidChangeTabs(({ closed }) => callSoon(closed)),
    window.tabGroups.onDidChangeTabGroups(({ closed }) => callSoon(closed)),
  );
}

/** Calls `release` when the last tab of the file that `current` names has been closed. */
export function onLastTabClosed(server: Server, current: () => string | undefined, release: () => void): void {
  onTabsClosed(server, async () => {
    const file = current();
    if (file && !(await isOnShow(server, file)) && file === current()) release();
  });
}
