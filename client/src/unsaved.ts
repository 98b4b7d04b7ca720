/** Tells the server of unsaved changes that outlast a reload of the window, a rename or the server itself. */
import { workspace, type TextDocument } from 'vscode';
import { Unsaved } from '../../server/src/protocol/views';
import type { Parts } from './parts';
import { isFile } from './reloads';

export function reportUnsaved({ server }: Parts): void {
  function report(document: TextDocument): void {
    if (isFile(document) && document.isDirty)
      void server.client.sendNotification(Unsaved.method, { uri: document.uri.toString() });
  }
  server.client.middleware.didOpen = async (document, next) => {
    await next(document);
    report(document);
  };
  server.own(
    // That a document has become dirty comes as an event with no changes.
    workspace.onDidChangeTextDocument(
      ({ document, contentChanges }) => contentChanges.length === 0 && report(document),
    ),
  );
}
