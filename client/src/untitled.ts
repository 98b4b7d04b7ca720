/** Saving an untitled document renames it, but VS Code reports only that one document was saved and another closed. */
import { TextDocumentSaveReason, workspace, type TextDocument } from 'vscode';
import { DidRenameFilesNotification } from 'vscode-languageclient';
import type { Parts } from './parts';
import { LANGUAGE } from './server';
import { hasTab, isInActiveTab, onTabsClosed } from './tabs';

/** An untitled document that stays open for longer only had the same text as the file. */
const REPLACED_WITHIN_MS = 3000;

/** Saving may format the text. */
const wordsOf = (document: TextDocument): string => document.getText().replace(/\s/g, '');

/** A file with a tab may just have been saved from there, while a copy of it is open. */
const mayBeSavedAs = (document: TextDocument, file: TextDocument): boolean =>
  document.isUntitled &&
  document.languageId === LANGUAGE &&
  (isInActiveTab(document.uri.toString()) || !hasTab(file.uri.toString())) &&
  wordsOf(document) === wordsOf(file);

export function treatFirstSavesAsRenames({ server }: Parts): void {
  let candidates: { readonly oldUri: string; readonly newUri: string; readonly time: number }[] = [];
  const savedInPlace = new WeakSet<TextDocument>();

  server.own(
    workspace.onWillSaveTextDocument(({ document, reason }) => {
      // A slow save may end when another tab is active.
      if (reason !== TextDocumentSaveReason.Manual || isInActiveTab(document.uri.toString()))
        savedInPlace.add(document);
    }),
    workspace.onDidSaveTextDocument((saved) => {
      if (savedInPlace.delete(saved)) return;
      for (const each of workspace.textDocuments) {
        if (mayBeSavedAs(each, saved))
          candidates.push({ oldUri: each.uri.toString(), newUri: saved.uri.toString(), time: Date.now() });
      }
    }),
  );

  onTabsClosed(server, () => {
    const files = candidates
      .filter(({ oldUri, time }) => Date.now() - time < REPLACED_WITHIN_MS && !hasTab(oldUri))
      .map(({ oldUri, newUri }) => ({ oldUri, newUri }));
    candidates = [];
    if (files.length > 0) void server.client.sendNotification(DidRenameFilesNotification.type, { files });
  });
}
