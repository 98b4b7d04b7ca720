/** Shows a place in a document, in the tab that already has it. That may be one side of a diff. */
import {
  commands,
  Selection,
  TabInputTextDiff,
  TextEditorRevealType,
  Uri,
  window,
  workspace,
  type Range,
  type Tab,
  type TextEditor,
  type ViewColumn,
} from 'vscode';
import type { Parts } from './parts';
import { editorOf, editorsOf } from './server';
import { allTabs, documentsIn } from './tabs';

/** By document. One that is split is shown where the user last was in it. */
const lastColumns = new Map<string, ViewColumn | undefined>();

export function rememberSplits({ server }: Parts): void {
  const remember = (editor: TextEditor | undefined): unknown =>
    editor && lastColumns.set(editor.document.uri.toString(), editor.viewColumn);
  remember(window.activeTextEditor);
  server.own(
    window.onDidChangeActiveTextEditor(remember),
    workspace.onDidCloseTextDocument(({ uri }) => lastColumns.delete(uri.toString())),
  );
}

export function tabOf(uri: string): Tab | undefined {
  const tabs = allTabs().filter((tab) => documentsIn(tab).includes(uri));
  const inFront = tabs.filter(({ isActive }) => isActive);
  const lastUsed = inFront.find(({ group }) => group.viewColumn === lastColumns.get(uri));
  return inFront.find(({ group }) => group.isActive) ?? lastUsed ?? inFront[0] ?? tabs[0];
}

export interface ShowOptions {
  /** Where to open the document if no tab has it. */
  readonly viewColumn: ViewColumn;
  readonly preserveFocus?: boolean;
}

export async function showPlace(uri: string, { start }: Range, options: ShowOptions): Promise<TextEditor | undefined> {
  const tab = tabOf(uri);
  const selection = new Selection(start, start);
  if (!options.preserveFocus || !editorOf(uri)) {
    const where = { ...options, viewColumn: tab?.group.viewColumn ?? options.viewColumn, preview: tab?.isPreview };
    // The selection goes with the opening, since setting it afterwards could undo a quick click.
    if (!(tab?.input instanceof TabInputTextDiff))
      return window.showTextDocument(Uri.parse(uri), { ...where, selection });
    const wasInActiveGroup = tab.group.isActive;
    await commands.executeCommand('vscode.diff', tab.input.original, tab.input.modified, tab.label, where);
    // In the active group the diff takes the focus in any case, and would give it to its right side.
    if ((!options.preserveFocus || wasInActiveGroup) && uri === tab.input.original.toString())
      await commands.executeCommand('workbench.action.compareEditor.focusSecondarySide');
  }
  const editor =
    editorsOf(Uri.parse(uri)).find(({ viewColumn }) => viewColumn === tab?.group.viewColumn) ?? editorOf(uri);
  if (editor) {
    editor.selection = selection;
    editor.revealRange(selection, TextEditorRevealType.InCenterIfOutsideViewport);
  }
  return editor;
}
