/** A file that slangc writes again is reloaded and never saved, so the server is told of it as of a save. */
import { workspace, type TextDocument } from 'vscode';
import { DidSaveTextDocumentNotification } from 'vscode-languageclient';
import { VIEW_SCHEME } from '../../server/src/protocol/views';
import type { Parts } from './parts';
import { LANGUAGE } from './server';

/** A first keystroke is reported a moment before the document is marked as dirty. */
const SETTLE_MS = 200;

const isFile = ({ languageId, isUntitled, uri }: TextDocument): boolean =>
  languageId === LANGUAGE && !isUntitled && uri.scheme !== VIEW_SCHEME;

/** An undo back to the saved text counts as a reload too. */
export function treatReloadsAsSaves({ server }: Parts): void {
  /** Those that have changed since the server heard of a save. */
  const changed = new WeakSet<TextDocument>();
  server.own(
    workspace.onDidSaveTextDocument((document) => changed.delete(document)),
    // That a document is no longer dirty comes as an event of its own, with no changes.
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (!isFile(document)) return;
      if (contentChanges.length > 0) changed.add(document);
      const { version } = document;
      setTimeout(() => {
        if (document.version !== version || document.isDirty || !changed.delete(document)) return;
        const textDocument = { uri: document.uri.toString() };
        void server.client.sendNotification(DidSaveTextDocumentNotification.type, { textDocument });
      }, SETTLE_MS);
    }),
  );
}
