/** Connects the standard requests to the features. */
import {
  CodeActionKind,
  MessageType,
  CodeActionTriggerKind,
  LSPErrorCodes,
  ResponseError,
  SemanticTokensRangeRequest,
  SemanticTokensRequest,
  TextDocumentSyncKind,
  type CodeLens,
  type Hover,
  type ServerCapabilities,
  type TextDocumentIdentifier,
} from 'vscode-languageserver';
import { linkedFrom } from '../driver/dump/outline';
import { inlayHints } from '../features/annotations/inlay-hints';
import { runLenses } from '../features/annotations/run-lens';
import { LEGEND, semanticTokens } from '../features/annotations/semantic-tokens';
import { completion } from '../features/editing/completion';
import { formatting } from '../features/editing/formatting';
import { quickFixes } from '../features/editing/quick-fixes';
import { prepareRename, rename } from '../features/editing/rename';
import { signatureHelp } from '../features/editing/signature-help';
import { hover } from '../features/hover';
import {
  actionsOfKinds,
  completionFor,
  hoverFor,
  signatureHelpFor,
  symbolsFor,
} from '../features/model/client-support';
import type { DocumentModel } from '../features/model/document-model';
import { definition, typeDefinition } from '../features/navigation/definition';
import { foldingRanges } from '../features/navigation/folding';
import { implementations } from '../features/navigation/implementations';
import { highlights, references } from '../features/navigation/references';
import { selectionRange } from '../features/navigation/selection';
import { outline, workspaceSymbols } from '../features/navigation/symbols';
import { isOtherVersion } from '../protocol/file-labels';
import { VIEW_SCHEME } from '../protocol/views';
import { titleOf } from '../syntax/snapshot-index';
import type { OpenDocument } from './open-document';
import { withValidPositions } from './positions';
import type { Services } from './services';
import type { Sources } from './sources';
import { isPartial } from './view-uri';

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
  completionProvider: { triggerCharacters: ['%', '[', '(', '{', '='] },
  signatureHelpProvider: { triggerCharacters: ['(', ','] },
  renameProvider: { prepareProvider: true },
  documentFormattingProvider: true,
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
  codeLensProvider: {},
  workspace: {
    workspaceFolders: { supported: true, changeNotifications: true },
    textDocumentContent: { schemes: [VIEW_SCHEME] },
    fileOperations: { didRename: { filters: [{ pattern: { glob: '**' } }] } },
  },
};

/** A hover waits for a lowering only of a snapshot so small that it will be done in a moment. */
const QUICK_TO_LOWER = 200_000;
const PATIENCE_MS = 2000;

const MAX_WORKSPACE_SYMBOLS = 2000;

const LACKS_PLACES = 'This diff shows only a part of its snapshot, so the list lacks what is in the rest.';

export function provideLanguageFeatures({ workspace, sources, previews, checker, commands }: Services): void {
  const { connection, documents } = workspace;
  const { languages } = connection;

  /** The connection answers a handler's exception with an error, and goes on. */
  const inDocument =
    <Params extends { textDocument: TextDocumentIdentifier }, Result>(
      answer: (doc: DocumentModel, params: Params, document: OpenDocument) => Result | Promise<Result>,
    ) =>
    async (params: Params): Promise<Result | null> => {
      const { uri } = params.textDocument;
      const file = documents.get(uri)?.view?.source;
      // A view's target is its file's, which may be being read. One that cannot be read says so in the view.
      if (file && !sources.outline(file)) await sources.dump(file).catch(() => undefined);
      const document = documents.get(uri);
      if (!document) return null;
      return workspace.using(document, () => answer(document.doc, withValidPositions(params), document));
    };
  const inEditable: typeof inDocument = (answer) => async (params) =>
    documents.get(params.textDocument.uri)?.view ? null : inDocument(answer)(params);

  /** An editor shows a list of places as if it were complete. */
  const inWholeSnapshot: typeof inDocument = (answer) => (params) => {
    if (isPartial(documents.get(params.textDocument.uri)?.view)) workspace.tell(LACKS_PLACES, MessageType.Warning);
    return inDocument(answer)(params);
  };

  connection.onHover(
    inDocument(async (doc, { position }, document) => {
      const snapshot = doc.source.snapshotAt(doc.offsetAt(position));
      const { version } = document.text;
      const asked = document.timesAskedForFacts;
      const now = (): Hover | undefined =>
        hoverFor(workspace.client, hover(doc, position, workspace.options.pictures === true));
      const answer = now();
      const facts = document.timesAskedForFacts > asked ? checker.factsUnderWay(document, snapshot) : undefined;
      if (!facts || snapshot.end - snapshot.start > QUICK_TO_LOWER) return answer;
      await Promise.race([facts, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
      return document.text.version === version ? now() : answer;
    }),
  );
  connection.onDefinition(inDocument((doc, { position }) => definition(doc, position)));
  // What a lowered line was made from is its declaration, so that any editor can jump back.
  connection.onDeclaration(
    inDocument(async (doc, { position }, { uri, view }) => {
      if (view?.kind !== 'lowered') return definition(doc, position);
      const origin = await previews.originOf(uri, position);
      return typeof origin === 'string' ? null : origin;
    }),
  );
  connection.onTypeDefinition(inDocument((doc, { position }) => typeDefinition(doc, position)));
  connection.onImplementation(inWholeSnapshot((doc, { position }) => implementations(doc, position)));
  connection.onReferences(
    inWholeSnapshot((doc, { position, context }) => references(doc, position, context.includeDeclaration)),
  );
  connection.onDocumentHighlight(inDocument((doc, { position }) => highlights(doc, position)));
  connection.onDocumentSymbol(inDocument((doc, _, { uri }) => symbolsFor(workspace.client, uri, outline(doc))));
  connection.onWorkspaceSymbol(({ query }) =>
    [...documents.values()]
      .filter(({ isChecked, uri }) => isChecked && !isOtherVersion(uri))
      .flatMap(({ doc }) => workspaceSymbols(doc, query))
      .slice(0, MAX_WORKSPACE_SYMBOLS),
  );
  connection.onFoldingRanges(
    inDocument((doc) => foldingRanges(doc, workspace.client.textDocument?.foldingRange?.rangeLimit)),
  );
  connection.onSelectionRanges(
    inDocument((doc, { positions }) => positions.map((position) => selectionRange(doc, position))),
  );
  connection.onRequest(
    SemanticTokensRequest.type,
    inDocument((doc) => semanticTokens(doc) ?? null),
  );
  connection.onRequest(
    SemanticTokensRangeRequest.type,
    inDocument((doc, { range }) => semanticTokens(doc, range) ?? null),
  );
  languages.inlayHint.on(inDocument((doc, { range }) => inlayHints(doc, range, workspace.settings.inlayHints)));
  connection.onCodeLens(
    inDocument((doc, _, document) => [
      ...linkedSnapshotLens(sources, document),
      ...(document.view?.side ? [] : runLenses(doc)),
    ]),
  );

  connection.onCompletion(
    inEditable((doc, { position }) => completionFor(workspace.client, completion(doc, position))),
  );
  connection.onSignatureHelp(
    inDocument((doc, { position }) => signatureHelpFor(workspace.client, signatureHelp(doc, position))),
  );
  connection.onPrepareRename(
    inEditable((doc, { position }) => {
      const range = prepareRename(doc, position);
      return typeof range === 'string' ? new ResponseError<void>(LSPErrorCodes.RequestFailed, range) : range;
    }),
  );
  connection.onRenameRequest(
    inEditable((doc, { position, newName }, { uri }) => {
      const edits = rename(doc, position, newName);
      return typeof edits === 'string'
        ? new ResponseError<void>(LSPErrorCodes.RequestFailed, edits)
        : { changes: { [uri]: edits } };
    }),
  );
  connection.onDocumentFormatting(inEditable(formatting));
  connection.onCodeAction(
    inDocument((doc, { range, context }, document) => {
      const fixes = document.view ? [] : quickFixes(doc, range, document.published);
      const wantsAll = context?.triggerKind === CodeActionTriggerKind.Invoked;
      const actions = wantsAll ? [...fixes, ...commands.actionsAt(document, range.start)] : fixes;
      return actionsOfKinds(context?.only, actions);
    }),
  );
}

/** The preview of an unlinked snapshot offers that of the linked program. */
function linkedSnapshotLens(sources: Sources, { view, doc }: OpenDocument): CodeLens[] {
  if (view?.kind !== 'lowered') return [];
  const dump = sources.outline(view.source);
  const linked = dump && linkedFrom(dump, sources.snapshotShownBy(view));
  if (!linked) return [];
  const command = {
    title: `Lower the linked program instead: ${titleOf(linked)}`,
    command: 'slir.preview',
    arguments: [view.source, { snapshot: linked.index }],
  };
  return [{ range: doc.rangeOf({ start: 0, end: 0 }), command }];
}
