/** A file that slangc writes again is reloaded and never saved, so the server is told of it as of a save. */
import { workspace, type TextDocument } from 'vscode';
import { DidSaveTextDocumentNotification } from 'vscode-languageclient/node';
import { LANGUAGE, type Server } from './server';

/** A first keystroke is reported a moment before the document is marked as dirty. */
const SETTLE_MS = 200;

/** `onReload` also hears of an undo back to the saved text. */
export function treatReloadsAsSaves(server: Server, onReload: (document: TextDocument) => void): void {
  async function announce(document: TextDocument): Promise<void> {
    await server.client.sendNotification(DidSaveTextDocumentNotification.type, {
      textDocument: { uri: document.uri.toString() },
    });
    onReload(document);
  }

  server.own(
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (document.languageId !== LANGUAGE || document.uri.scheme !== 'file' || contentChanges.length === 0) return;
      const { version } = document;
      setTimeout(() => document.version === version && !document.isDirty && announce(document), SETTLE_MS);
    }),
  );
}
