/** The lowered IR beside its source, the link between their lines, and the lowering step by step. */
import {
  OverviewRulerLane,
  TextEditorRevealType,
  ThemeColor,
  Uri,
  ViewColumn,
  window,
  workspace,
  type TextEditor,
} from 'vscode';
import {
  LoweredRangesRequest,
  LoweringStepsRequest,
  OriginRequest,
  PreviewRequest,
  type PreviewOptions,
} from '../../server/src/protocol/lowering';
import type { TargetPick } from '../../server/src/protocol/targets';
import { VIEW_SCHEME } from '../../server/src/protocol/views';
import type { Parts } from './parts';
import { activeEditor, editorOf, LANGUAGE } from './server';
import { columnOf } from './tabs';
import { selectTarget } from './target-picker';

const isPreview = ({ document: { uri } }: TextEditor): boolean =>
  uri.scheme === VIEW_SCHEME && uri.path.startsWith('/lowered/');

export function registerPreview({ server, steps }: Parts): void {
  const highlight = window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new ThemeColor('editor.wordHighlightStrongBackground'),
    overviewRulerColor: new ThemeColor('editorOverviewRuler.wordHighlightStrongForeground'),
    overviewRulerLane: OverviewRulerLane.Center,
  });

  async function openPreview(source?: Uri | string, { pick, snapshot }: PreviewOptions = {}): Promise<void> {
    const editor = source === undefined ? activeEditor() : editorOf(source);
    const place = editor ? server.at(editor) : { uri: String(source), position: { line: 0, character: 0 } };
    const uri = Uri.parse(await server.ask(PreviewRequest, { ...place, pick, snapshot }));
    const viewColumn = columnOf(uri) ?? window.visibleTextEditors.find(isPreview)?.viewColumn ?? ViewColumn.Beside;
    await window.showTextDocument(uri, { viewColumn, preserveFocus: true, preview: false });
  }

  async function highlightLoweredLines(source: TextEditor): Promise<void> {
    const previews = window.visibleTextEditors.filter(isPreview);
    if (previews.length === 0 || source.document.languageId !== LANGUAGE || isPreview(source)) return;
    const { code2ProtocolConverter, protocol2CodeConverter } = server.client;
    const { selection } = source;
    const params = { uri: source.document.uri.toString(), range: code2ProtocolConverter.asRange(selection) };
    const found = await server.ask(LoweredRangesRequest, params).catch(() => []);
    if (!source.selection.isEqual(selection)) return;
    for (const preview of previews) {
      const lowered = found.find(({ uri }) => uri === preview.document.uri.toString())?.ranges ?? [];
      const ranges = lowered.map((range) => protocol2CodeConverter.asRange(range));
      preview.setDecorations(highlight, ranges);
      if (ranges[0]) preview.revealRange(ranges[0], TextEditorRevealType.InCenterIfOutsideViewport);
    }
  }

  server.own(
    highlight,
    window.onDidChangeTextEditorSelection(({ textEditor }) => highlightLoweredLines(textEditor)),
    window.onDidChangeActiveTextEditor((editor) => editor && highlightLoweredLines(editor)),
    // Once a preview or its source has changed, the highlighted lines are no longer the right ones.
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (document.languageId !== LANGUAGE || contentChanges.length === 0) return;
      for (const preview of window.visibleTextEditors.filter(isPreview)) preview.setDecorations(highlight, []);
    }),
  );
  server.command('slir.preview', openPreview);
  server.command('slir.lowerToTarget', async (given?: TargetPick) => {
    const editor = activeEditor();
    if (await selectTarget(server, editor, 'Lower to Target', given)) await openPreview(editor.document.uri);
  });
  server.command('slir.goToSource', async () => {
    const origin = await server.ask(OriginRequest, server.at(activeEditor()));
    const { uri, range } = server.client.protocol2CodeConverter.asLocation(origin);
    await window.showTextDocument(uri, { selection: range, viewColumn: columnOf(uri) ?? ViewColumn.One });
  });
  server.command('slir.showSteps', async () => {
    const found = await server.askWithProgress(
      'Lowering step by step',
      LoweringStepsRequest,
      server.at(activeEditor()),
    );
    const [first] = found;
    if (first) await steps.show(`The lowering${first.snapshot ? ` of ${first.snapshot}` : ''}, step by step`, found);
    else void window.showInformationMessage('No pass changes anything here.');
  });
}
