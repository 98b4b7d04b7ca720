/** A file that slangc writes again is reloaded and never saved. VS Code reports that as it does typing. */
import { workspace, type TextDocument } from 'vscode';
import { DidSaveTextDocumentNotification } from 'vscode-languageclient';
import { Reloaded, VIEW_SCHEME } from '../../server/src/protocol/views';
import type { Parts } from './parts';
import { LANGUAGE, type Server } from './server';

/** A first keystroke is reported a moment before the document is marked as dirty. */
const SETTLE_MS = 200;

export const isFile = ({ languageId, isUntitled, uri }: TextDocument): boolean =>
  languageId === LANGUAGE && !isUntitled && uri.scheme !== VIEW_SCHEME;

/** An undo back to the saved text counts as a reload too. */
export function onReloaded(server: Server, listener: (document: TextDocument, isUndo: boolean) => unknown): void {
  /** Those that have changed since they were saved or reloaded, each with whether an undo or a redo came last. */
  const changed = new WeakMap<TextDocument, boolean>();
  server.own(
    workspace.onDidSaveTextDocument((document) => changed.delete(document)),
    // That a document is no longer dirty comes as an event of its own, with no changes.
    workspace.onDidChangeTextDocument(({ document, contentChanges, reason }) => {
      if (!isFile(document)) return;
      if (contentChanges.length > 0) changed.set(document, reason !== undefined);
      const { version } = document;
      setTimeout(() => {
        const isUndo = changed.get(document) === true;
        if (document.version === version && !document.isDirty && changed.delete(document)) listener(document, isUndo);
      }, SETTLE_MS);
    }),
  );
}

export function reportReloads({ server }: Parts): void {
  onReloaded(server, (document, isUndo) => {
    const textDocument = { uri: document.uri.toString() };
    return isUndo
      ? server.client.sendNotification(DidSaveTextDocumentNotification.type, { textDocument })
      : server.client.sendNotification(Reloaded.method, textDocument);
  });
}
