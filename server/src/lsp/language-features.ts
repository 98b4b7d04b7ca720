/** Connects the standard requests to the features. */
import { setTimeout as delay } from 'node:timers/promises';
import {
  CodeActionKind,
  LSPErrorCodes,
  ResponseError,
  SemanticTokensRangeRequest,
  SemanticTokensRequest,
  TextDocumentSyncKind,
  type CodeLens,
  type ServerCapabilities,
  type TextDocumentIdentifier,
} from 'vscode-languageserver';
import type { Analysis } from '../features/analysis';
import { incomingCalls, outgoingCalls, prepareCallHierarchy } from '../features/call-hierarchy';
import { completion } from '../features/completion';
import { definition, typeDefinition } from '../features/definition';
import { foldingRanges } from '../features/folding';
import { formatting } from '../features/formatting';
import { hover } from '../features/hover';
import { implementations } from '../features/implementations';
import { inlayHints } from '../features/inlay-hints';
import { quickFixes } from '../features/quick-fixes';
import { highlights, references } from '../features/references';
import { prepareRename, rename } from '../features/rename';
import { runLenses } from '../features/run-lens';
import { selectionRange } from '../features/selection';
import { LEGEND, semanticTokens } from '../features/semantic-tokens';
import { signatureHelp } from '../features/signature-help';
import { outline, workspaceSymbols } from '../features/symbols';
import { VIEW_SCHEME } from '../protocol';
import { isLinked, isUnlinked, titleOf } from '../syntax/snapshot-index';
import type { Checker } from './checker';
import type { OpenDocument } from './open-document';
import type { Views } from './views';
import type { Workspace } from './workspace';

export const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  hoverProvider: true,
  definitionProvider: true,
  declarationProvider: true,
  typeDefinitionProvider: true,
  implementationProvider: true,
  referencesProvider: true,
  documentHighlightProvider: true,
  callHierarchyProvider: true,
  documentSymbolProvider: true,
  workspaceSymbolProvider: true,
  foldingRangeProvider: true,
  selectionRangeProvider: true,
  semanticTokensProvider: { legend: LEGEND, full: true, range: true },
  inlayHintProvider: true,
  completionProvider: { triggerCharacters: ['%', '[', '(', '='] },
  signatureHelpProvider: { triggerCharacters: ['(', ','] },
  renameProvider: { prepareProvider: true },
  documentFormattingProvider: true,
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
  codeLensProvider: {},
  workspace: { textDocumentContent: { schemes: [VIEW_SCHEME] } },
};

/** A hover waits for a lowering only of a snapshot so small that it will be done in a moment. */
const [QUICK_TO_LOWER, PATIENCE_MS] = [200_000, 2000];

const MAX_WORKSPACE_SYMBOLS = 2000;

export function provideLanguageFeatures(workspace: Workspace, checker: Checker, views: Views): void {
  const { connection, documents } = workspace;
  const { languages } = connection;

  /** The connection answers a handler's exception with an error, and goes on. */
  const inDocument =
    <Params extends { textDocument: TextDocumentIdentifier }, Result>(
      answer: (analysis: Analysis, params: Params, document: OpenDocument) => Result,
    ) =>
    (params: Params): Result | null => {
      const document = documents.get(params.textDocument.uri);
      return document ? answer(document.analysis, params, document) : null;
    };
  const inEditable: typeof inDocument = (answer) => (params) =>
    documents.get(params.textDocument.uri)?.view ? null : inDocument(answer)(params);

  connection.onHover(
    inDocument(async (analysis, { position }, document) => {
      const [snapshot, { version }] = [analysis.source.snapshotAt(analysis.offsetAt(position)), document.text];
      const asked = document.timesAskedForFacts;
      const answer = hover(analysis, position, workspace.showsPictures);
      const facts = document.timesAskedForFacts > asked ? checker.factsUnderWay(document, snapshot) : undefined;
      if (!facts || snapshot.end - snapshot.start > QUICK_TO_LOWER) return answer;
      await Promise.race([facts, delay(PATIENCE_MS, undefined, { ref: false })]);
      return document.text.version === version ? hover(analysis, position, workspace.showsPictures) : answer;
    }),
  );
  connection.onDefinition(inDocument((analysis, { position }) => definition(analysis, position)));
  // What a lowered line was made from is its declaration, so that any editor can jump back.
  connection.onDeclaration(
    inDocument((analysis, { position }, { uri, view }) =>
      view?.kind === 'lowered' ? views.originOf(uri, position) : definition(analysis, position),
    ),
  );
  connection.onTypeDefinition(inDocument((analysis, { position }) => typeDefinition(analysis, position)));
  connection.onImplementation(inDocument((analysis, { position }) => implementations(analysis, position)));
  connection.onReferences(
    inDocument((analysis, { position, context }) => references(analysis, position, context.includeDeclaration)),
  );
  connection.onDocumentHighlight(inDocument((analysis, { position }) => highlights(analysis, position)));
  languages.callHierarchy.onPrepare(inDocument((analysis, { position }) => prepareCallHierarchy(analysis, position)));
  languages.callHierarchy.onIncomingCalls(({ item }) =>
    inDocument((analysis) => incomingCalls(analysis, item))({ textDocument: item }),
  );
  languages.callHierarchy.onOutgoingCalls(({ item }) =>
    inDocument((analysis) => outgoingCalls(analysis, item))({ textDocument: item }),
  );
  connection.onDocumentSymbol(inDocument(outline));
  connection.onWorkspaceSymbol(({ query }) =>
    [...documents.values()]
      .filter(({ isChecked }) => isChecked)
      .flatMap(({ analysis }) => workspaceSymbols(analysis, query))
      .slice(0, MAX_WORKSPACE_SYMBOLS),
  );
  connection.onFoldingRanges(
    inDocument((analysis) => foldingRanges(analysis, workspace.client.textDocument?.foldingRange?.rangeLimit)),
  );
  connection.onSelectionRanges(
    inDocument((analysis, { positions }) => positions.map((position) => selectionRange(analysis, position))),
  );
  connection.onRequest(
    SemanticTokensRequest.type,
    inDocument((analysis) => semanticTokens(analysis) ?? null),
  );
  connection.onRequest(
    SemanticTokensRangeRequest.type,
    inDocument((analysis, { range }) => semanticTokens(analysis, range) ?? null),
  );
  languages.inlayHint.on(
    inDocument((analysis, { range }) => inlayHints(analysis, range, workspace.settings.inlayHints)),
  );
  connection.onCodeLens(
    inDocument((analysis, _, document) => [
      ...linkedSnapshotLens(workspace, document),
      ...(document.view && 'side' in document.view ? [] : runLenses(analysis)),
    ]),
  );

  connection.onCompletion(
    inEditable((analysis, { position }) => {
      const list = completion(analysis, position);
      const takesSnippets = workspace.client.textDocument?.completion?.completionItem?.snippetSupport;
      return takesSnippets ? list : { ...list, items: list.items.filter(({ insertTextFormat }) => !insertTextFormat) };
    }),
  );
  connection.onSignatureHelp(inDocument((analysis, { position }) => signatureHelp(analysis, position)));
  connection.onPrepareRename(inEditable((analysis, { position }) => prepareRename(analysis, position)));
  connection.onRenameRequest(
    inEditable((analysis, { position, newName }, { uri }) => {
      const edits = rename(analysis, position, newName);
      return typeof edits === 'string'
        ? new ResponseError<void>(LSPErrorCodes.RequestFailed, edits)
        : { changes: { [uri]: edits } };
    }),
  );
  connection.onDocumentFormatting(inEditable(formatting));
  connection.onCodeAction(inEditable((analysis, { range }, { published }) => quickFixes(analysis, range, published)));
}

/** The preview of an unlinked snapshot offers that of the linked program. */
function linkedSnapshotLens({ documents }: Workspace, { view, analysis }: OpenDocument): CodeLens[] {
  if (view?.kind !== 'lowered') return [];
  const snapshots = documents.get(view.source)?.source.snapshots ?? [];
  const [shown, linked] = [snapshots[view.snapshot - 1], snapshots.find(isLinked)];
  if (!shown || !linked || !isUnlinked(shown)) return [];
  const pick = view.choice?.target ? view.choice : undefined;
  const command = {
    title: `Lower the linked program instead: ${titleOf(linked)}`,
    command: 'slir.preview',
    arguments: [view.source, { snapshot: linked.index, pick }],
  };
  return [{ range: analysis.rangeOf({ start: 0, end: 0 }), command }];
}
