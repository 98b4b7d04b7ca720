/** The address of a view names its file, so when that is renamed the view's tab is replaced by another. */
import { commands, TabInputTextDiff, Uri, window, type Tab } from 'vscode';
import {
  FilesOfRequest,
  FilesRenamed,
  RenamedRequest,
  VIEW_SCHEME,
  type Rename,
} from '../../server/src/protocol/views';
import type { Parts } from './parts';
import { editorOf, labelOf, inert } from './server';
import { allTabs, documentsIn } from './tabs';

export function moveViewsWithTheirFiles({ server }: Parts): void {
  /** As the title of a diff ends. */
  async function fileNamesOf(uris: readonly string[]): Promise<string> {
    const files = await server.ask(FilesOfRequest, { uris });
    return inert(` (${labelOf(...files)})`);
  }

  async function replace(tab: Tab, renames: readonly Rename[]): Promise<void> {
    const uris = documentsIn(tab);
    const renamed = await server.ask(RenamedRequest, { uris, renames });
    if (renamed.every((uri, at) => uri === uris[at])) return;
    const { viewColumn } = tab.group;
    const selection = editorOf(uris.at(-1) ?? '')?.selection;
    const options = { viewColumn, selection, preview: tab.isPreview, background: !tab.isActive, preserveFocus: true };
    const addresses = renamed.map((uri) => Uri.parse(uri));
    if (tab.input instanceof TabInputTextDiff) {
      const [oldNames, newNames] = await Promise.all([fileNamesOf(uris), fileNamesOf(renamed)]);
      const title = tab.label.replace(oldNames, () => newNames);
      await commands.executeCommand('vscode.diff', ...addresses, title, options);
    } else await commands.executeCommand('vscode.open', ...addresses, options);
    // Opening may have replaced the tab already, and makes new objects of the others.
    const isOld = (each: Tab): boolean =>
      each.group.viewColumn === viewColumn && documentsIn(each).join() === uris.join();
    await window.tabGroups.close(allTabs().filter(isOld), true);
  }

  server.on(FilesRenamed, async ({ renames }) => {
    const isView = (uri: string): boolean => uri.startsWith(`${VIEW_SCHEME}:`);
    for (const tab of allTabs())
      if (documentsIn(tab).length > 0 && documentsIn(tab).every(isView)) await replace(tab, renames);
  });
}
