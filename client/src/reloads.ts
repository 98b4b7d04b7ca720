/** A file that slangc writes again is reloaded and never saved. VS Code reports that as it does typing. */
import { workspace, type TextDocument } from 'vscode';
import { DidSaveTextDocumentNotification } from 'vscode-languageclient';
import { VIEW_SCHEME } from '../../server/src/protocol/views';
import type { Parts } from './parts';
import { LANGUAGE, type Server } from './server';

/** A first keystroke is reported a moment before the document is marked as dirty. */
const SETTLE_MS = 200;

export const isFile = ({ languageId, isUntitled, uri }: TextDocument): boolean =>
  languageId === LANGUAGE && !isUntitled && uri.scheme !== VIEW_SCHEME;

/** An undo back to the saved text counts as a reload too. */
export function onReloaded(server: Server, listener: (document: TextDocument) => unknown): void {
  /** Those that have changed since they were saved or reloaded. */
  const changed = new WeakSet<TextDocument>();
  server.own(
    workspace.onDidSaveTextDocument((document) => changed.delete(document)),
    // That a document is no longer dirty comes as an event of its own, with no changes.
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (!isFile(document)) return;
      if (contentChanges.length > 0) changed.add(document);
      const { version } = document;
      setTimeout(() => {
        if (document.version === version && !document.isDirty && changed.delete(document)) listener(document);
      }, SETTLE_MS);
    }),
  );
}

export function treatReloadsAsSaves({ server }: Parts): void {
  onReloaded(server, ({ uri }) =>
    server.client.sendNotification(DidSaveTextDocumentNotification.type, { textDocument: { uri: uri.toString() } }),
  );
}
