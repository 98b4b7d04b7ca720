/**
 * VS Code keeps a document for minutes after its last tab has closed, even if its file is deleted. The server is told
 * at once that it is closed, so that its problems go and its views are made from the disk.
 */
import { window, workspace, type TextDocument } from 'vscode';
import { DidCloseTextDocumentNotification, DidOpenTextDocumentNotification } from 'vscode-languageclient';
import type { Parts } from './parts';
import { editorOf, LANGUAGE } from './server';
import { hasTab, onTabsClosed } from './tabs';

const isShown = ({ uri }: TextDocument): boolean => hasTab(uri.toString()) || editorOf(uri) !== undefined;

export function closeFilesWithTheirTabs({ server }: Parts): void {
  const { client } = server;
  const closed = new Set<TextDocument>();

  function sendClose(document: TextDocument): void {
    const params = client.code2ProtocolConverter.asCloseTextDocumentParams(document);
    void client.sendNotification(DidCloseTextDocumentNotification.type, params);
  }

  function closeHidden(): void {
    for (const document of workspace.textDocuments) {
      if (document.languageId !== LANGUAGE || document.isDirty || isShown(document) || closed.has(document)) continue;
      closed.add(document);
      sendClose(document);
    }
  }

  function openShown(): void {
    for (const document of [...closed].filter(isShown)) {
      closed.delete(document);
      const params = client.code2ProtocolConverter.asOpenTextDocumentParams(document);
      void client.sendNotification(DidOpenTextDocumentNotification.type, params);
    }
  }

  onTabsClosed(server, closeHidden);
  // A server that is started anew is told of every document that VS Code has kept.
  server.onStarted(async () => {
    await client.start();
    closed.forEach(sendClose);
  });
  server.own(
    window.tabGroups.onDidChangeTabs(openShown),
    window.tabGroups.onDidChangeTabGroups(openShown),
    window.onDidChangeVisibleTextEditors(openShown),
    workspace.onDidCloseTextDocument((document) => closed.delete(document)),
  );
}
