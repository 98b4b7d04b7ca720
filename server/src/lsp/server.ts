/** Puts the server together, and keeps its documents and settings in step with the editor's. */
import {
  DidChangeConfigurationNotification,
  MessageType,
  ShowMessageNotification,
  type Connection,
} from 'vscode-languageserver';
import { version } from '../../../package.json';
import type { InitializationOptions } from '../protocol';
import { readDirective } from '../syntax/directive';
import { choiceOfDirective } from '../target/target';
import { Checker } from './checker';
import { provideDumpRequests } from './dump-requests';
import { Dumps } from './dumps';
import { CAPABILITIES, provideLanguageFeatures } from './language-features';
import { provideLoweringRequests } from './lowering-requests';
import { OpenDocument, type DocumentHost } from './open-document';
import { complaintsAbout, readSettings } from './settings';
import { Views } from './views';
import { Workspace } from './workspace';

export function serve(connection: Connection, workerScript: string): Workspace {
  const workspace = new Workspace(connection, workerScript);
  const { documents } = workspace;
  const checker = new Checker(workspace);
  const dumps = new Dumps(workspace);
  const views = new Views(workspace, dumps);
  const host: DocumentHost = {
    // A part of a dump is for the target that the whole dump is for.
    weakerChoices: ({ view }) => [
      ...(view
        ? [documents.get(view.source)?.pick ?? {}, choiceOfDirective(readDirective(dumps.headOf(view.source)))]
        : []),
      workspace.settings.choice,
    ],
    askForFacts: (document, snapshot) => checker.askForFacts(document, snapshot),
  };

  function applySettings(section: unknown): void {
    const settings = readSettings(section);
    if (JSON.stringify(settings) === JSON.stringify(workspace.settings)) return;
    workspace.settings = settings;
    complain();
    for (const document of documents.values()) checker.targetChanged(document);
    views.refresh();
  }

  function complain(): void {
    for (const message of complaintsAbout(workspace.settings))
      void connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message });
  }

  function pullSettings(): void {
    // A client with no settings of its own answers null, which must not undo those it started us with.
    connection.workspace.getConfiguration('slir').then(
      (section: unknown) => section && applySettings(section),
      (error: unknown) => workspace.logFailure(error),
    );
  }

  connection.onInitialize(({ capabilities, initializationOptions }) => {
    const options = (initializationOptions ?? {}) as InitializationOptions;
    workspace.client = capabilities;
    workspace.showsPictures = options.pictures === true;
    workspace.settings = readSettings(options.settings);
    return { capabilities: CAPABILITIES, serverInfo: { name: 'slir', version } };
  });
  connection.onInitialized(() => {
    const { configuration, didChangeConfiguration } = workspace.client.workspace ?? {};
    if (didChangeConfiguration?.dynamicRegistration) {
      connection.client
        .register(DidChangeConfigurationNotification.type, { section: 'slir' })
        .catch((error: unknown) => workspace.logFailure(error));
    }
    complain();
    if (configuration) pullSettings();
  });
  connection.onDidChangeConfiguration(({ settings }) => {
    const pushed = (settings as { slir?: unknown } | null)?.slir;
    if (pushed) applySettings(pushed);
    else if (workspace.client.workspace?.configuration) pullSettings();
  });
  connection.onShutdown(() => [workspace.background, workspace.foreground].forEach((queue) => queue.dispose()));

  function close(uri: string): void {
    const document = documents.get(uri);
    if (!document) return;
    documents.delete(uri);
    checker.forget(document);
    views.forget(document);
  }

  connection.onDidOpenTextDocument(({ textDocument: { uri, version, text } }) => {
    close(uri);
    const document = new OpenDocument(uri, version, text, host);
    documents.set(uri, document);
    checker.checkNow(document);
    // After a restart, the editor may have restored a preview before its source.
    views.refresh(document);
  });
  connection.onDidChangeTextDocument(({ textDocument: { uri, version }, contentChanges }) => {
    const document = documents.get(uri);
    if (!document) return;
    document.applyChanges(contentChanges, version);
    checker.checkSoon(document);
  });
  connection.onDidSaveTextDocument(({ textDocument: { uri } }) => {
    const document = documents.get(uri);
    if (!document) return;
    checker.checkNow(document);
    views.refresh(document);
  });
  connection.onDidCloseTextDocument(({ textDocument: { uri } }) => close(uri));
  connection.workspace.textDocumentContent.on(async ({ uri }) => ({ text: await views.contentOf(uri) }));

  provideLanguageFeatures(workspace, checker, views);
  provideLoweringRequests(workspace, checker, views, dumps);
  provideDumpRequests(workspace, dumps);
  connection.listen();
  return workspace;
}
