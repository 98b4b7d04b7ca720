/** The commands that go from a dump to its shader and back, and that hide debug instructions. */
import {
  commands,
  OverviewRulerLane,
  ThemeColor,
  Uri,
  ViewColumn,
  window,
  workspace,
  type Disposable,
  type TextDocument,
  type TextEditor,
} from 'vscode';
import type { AtPosition } from '../../server/src/protocol/messages';
import { InstructionsOfLineRequest, ShaderSourceRequest, ToggleDebugRequest } from '../../server/src/protocol/reading';
import { onCursorMoved } from './cursor';
import type { Parts } from './parts';
import { showPlace, tabOf } from './places';
import { cursorOf } from './reading-place';
import { activeEditor, labelOf, inert, LANGUAGE, showDiff, workspaceFolders } from './server';

const MESSAGE_MS = 8000;

/** A shader's line, the dump in which its instructions are highlighted, and the message that counts them. */
interface Highlighted {
  readonly document: TextDocument;
  readonly line: number;
  readonly dump: string;
  readonly message: Disposable;
}

const isIr = (editor: TextEditor | undefined): editor is TextEditor => editor?.document.languageId === LANGUAGE;

const hasUnsavedChanges = (uri: string | undefined): boolean =>
  workspace.textDocuments.some((document) => document.isDirty && document.uri.toString() === uri);

export function registerDebugInfo({ server }: Parts): void {
  const { asRange } = server.client.protocol2CodeConverter;
  const highlight = window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new ThemeColor('editor.findMatchHighlightBackground'),
    overviewRulerColor: new ThemeColor('editorOverviewRuler.findMatchForeground'),
    overviewRulerLane: OverviewRulerLane.Center,
  });

  /** Where the user last was in a dump, which says what the current snapshot is. */
  let last: TextEditor | undefined;
  let highlighted: Highlighted | undefined;
  function clearHighlight(): void {
    for (const editor of window.visibleTextEditors) editor.setDecorations(highlight, []);
    highlighted?.message.dispose();
    highlighted = undefined;
  }
  function remember(editor: TextEditor | undefined): void {
    if (isIr(editor)) last = editor;
  }
  remember(window.activeTextEditor);

  async function currentPlace(): Promise<AtPosition> {
    const hasTab = last && tabOf(last.document.uri.toString());
    const editor = hasTab ? last : window.visibleTextEditors.find(isIr);
    if (!editor) throw new Error('Go to a dump of this shader first, and put the cursor in a snapshot.');
    return server.at(editor, await cursorOf(server, editor));
  }

  server.own(
    highlight,
    onCursorMoved(remember),
    window.onDidChangeTextEditorSelection(({ textEditor: { document, selection } }) => {
      if (document === highlighted?.document && selection.active.line !== highlighted.line) clearHighlight();
    }),
    window.tabGroups.onDidChangeTabs(
      () => highlighted && !tabOf(highlighted.document.uri.toString()) && clearHighlight(),
    ),
    workspace.onDidChangeTextDocument(({ document }) => {
      if (document === highlighted?.document || document.uri.toString() === highlighted?.dump) clearHighlight();
    }),
  );

  // A context menu passes the document's `Uri`, and the graph a place.
  server.command('slir.goToShaderSource', async (given?: AtPosition | Uri) => {
    const place = given && 'position' in given ? given : server.at(activeEditor());
    const folders = workspaceFolders();
    const { file, embedded, range, caveat } = await server.ask(ShaderSourceRequest, { ...place, folders });
    const uri = hasUnsavedChanges(file) ? (embedded ?? file) : (file ?? embedded);
    await showPlace(uri as string, asRange(range), { viewColumn: ViewColumn.Beside });
    const reason = uri === embedded && 'This is the text that the dump embeds. The file is missing or has changed.';
    const message = [caveat, reason].filter(Boolean).join(' ');
    if (message) window.setStatusBarMessage(inert(message), MESSAGE_MS);
  });

  server.command('slir.showInstructionsOfLine', async () => {
    const source = window.activeTextEditor;
    if (!source || isIr(window.activeTextEditor)) throw new Error('Put the cursor on a line of the shader.');
    const { document, selection } = source;
    const shader = { path: document.uri.path, text: document.getText(), line: selection.active.line };
    const place = await currentPlace();
    await workspace.openTextDocument(Uri.parse(place.uri));
    const ranges = (await server.ask(InstructionsOfLineRequest, { ...place, shader })).map((range) => asRange(range));
    clearHighlight();
    const [first] = ranges;
    if (!first) {
      const message = `No instruction in this snapshot of ${labelOf(place.uri)} comes from line ${shader.line + 1}.`;
      return void window.showInformationMessage(inert(message));
    }
    const editor = await showPlace(place.uri, first, { viewColumn: ViewColumn.Beside, preserveFocus: true });
    editor?.setDecorations(highlight, ranges);
    // Some may be out of sight, or folded away in a diff.
    const count = ranges.reduce((sum, { start, end }) => sum + 1 + end.line - start.line, 0);
    const message = window.setStatusBarMessage(
      `Line ${shader.line + 1} became ${count} line${count > 1 ? 's' : ''} of IR.`,
      MESSAGE_MS,
    );
    highlighted = { document, line: shader.line, dump: Uri.parse(place.uri).toString(), message };
  });

  server.command('slir.toggleDebugInstructions', async () => {
    const result = await server.ask(ToggleDebugRequest, server.at(activeEditor()));
    if ('uri' in result) {
      const selection = asRange(result.range);
      // The dump's own tab must outlast the view, so that toggling again can return to it.
      await commands.executeCommand('workbench.action.keepEditor');
      return void (await window.showTextDocument(Uri.parse(result.uri), { selection }));
    }
    await showDiff(result, {});
  });
}
