/** The lowered IR beside its source, the link between their lines, and the lowering step by step. */
import {
  commands,
  OverviewRulerLane,
  TextEditorRevealType,
  ThemeColor,
  Uri,
  ViewColumn,
  window,
  type Location,
  type TextEditor,
} from 'vscode';
import { VIEW_SCHEME, type Step, type TargetPick } from '../../server/src/protocol';
import { activeEditor, inert, LANGUAGE, showDiff, type Server } from './server';
import type { StatusBar } from './status-bar';

interface PreviewOptions {
  readonly pick?: TargetPick;
  readonly snapshot?: number;
}

const isPreview = ({ document: { uri } }: TextEditor): boolean =>
  uri.scheme === VIEW_SCHEME && uri.path.startsWith('/lowered/');

const editorOf = (uri: Uri | string | undefined): TextEditor | undefined =>
  [window.activeTextEditor, ...window.visibleTextEditors].find(
    (editor) => editor?.document.uri.toString() === uri?.toString(),
  );

export function registerPreview(server: Server, statusBar: StatusBar): void {
  const highlight = window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new ThemeColor('editor.wordHighlightStrongBackground'),
    overviewRulerColor: new ThemeColor('editorOverviewRuler.wordHighlightStrongForeground'),
    overviewRulerLane: OverviewRulerLane.Center,
  });

  async function openPreview(source: Uri | string | undefined, options: PreviewOptions): Promise<void> {
    const editor = source === undefined ? activeEditor() : editorOf(source);
    const place = editor ? server.at(editor) : { uri: String(source), position: { line: 0, character: 0 } };
    const uri = await server.ask('slir/preview', { ...place, pick: options.pick, snapshot: options.snapshot });
    const viewColumn = window.visibleTextEditors.find(isPreview)?.viewColumn ?? ViewColumn.Beside;
    await window.showTextDocument(Uri.parse(uri), { viewColumn, preserveFocus: true, preview: false });
  }

  async function highlightLoweredLines(source: TextEditor): Promise<void> {
    const previews = window.visibleTextEditors.filter(isPreview);
    if (previews.length === 0 || source.document.languageId !== LANGUAGE || isPreview(source)) return;
    const { selection } = source;
    const range = server.client.code2ProtocolConverter.asRange(selection);
    const found = await server
      .ask('slir/loweredRanges', { uri: source.document.uri.toString(), range })
      .catch(() => []);
    if (!source.selection.isEqual(selection)) return;
    for (const preview of previews) {
      const ranges = (found.find(({ uri }) => uri === preview.document.uri.toString())?.ranges ?? []).map((each) =>
        server.client.protocol2CodeConverter.asRange(each),
      );
      preview.setDecorations(highlight, ranges);
      if (ranges[0]) preview.revealRange(ranges[0], TextEditorRevealType.InCenterIfOutsideViewport);
    }
  }

  server.own(
    highlight,
    window.onDidChangeTextEditorSelection(({ textEditor }) => highlightLoweredLines(textEditor)),
  );
  server.command('slir.preview', (source?: Uri | string, options: PreviewOptions = {}) => openPreview(source, options));
  server.command('slir.lowerToTarget', async (given?: TargetPick) => {
    const editor = activeEditor();
    const pick = given?.target ? given : await statusBar.pickTarget(editor, 'Lower to Target');
    if (pick) await openPreview(editor.document.uri, { pick });
  });
  server.command('slir.goToSource', async () => {
    const { document, selection } = activeEditor();
    const [origin] = await commands.executeCommand<Location[]>(
      'vscode.executeDeclarationProvider',
      document.uri,
      selection.active,
    );
    if (!origin)
      return window.setStatusBarMessage('This line has no source, or the source was edited since its last save.', 5000);
    return window.showTextDocument(origin.uri, {
      selection: origin.range,
      viewColumn: editorOf(origin.uri)?.viewColumn ?? ViewColumn.One,
    });
  });
  server.command('slir.showSteps', async () => {
    const steps = await server.askWithProgress(
      'Lowering step by step',
      'slir/loweringSteps',
      server.at(activeEditor()),
    );
    if (steps.length === 0) return window.showInformationMessage('No pass changes anything here.');
    return browseSteps(
      'Lowering, step by step',
      steps.map((step) => ({ step })),
    );
  });
}

/** Moving through the list shows each diff, and accepting one leaves it open. */
export function browseSteps(title: string, entries: readonly { step: Step; note?: string }[]): Thenable<unknown> {
  const items = entries.map(({ step, note }) => ({
    label: inert(step.label),
    description: `${note ? `${note}  ` : ''}+${step.added} −${step.removed}`,
    step,
  }));
  return window.showQuickPick(items, {
    title: inert(title),
    placeHolder: 'The passes that changed something. Move through them to see each diff.',
    ignoreFocusOut: true,
    onDidSelectItem: (item) => showDiff((item as (typeof items)[number]).step),
  });
}
