/** Puts the server together, and keeps its documents and settings in step with the editor's. */
import {
  DidChangeConfigurationNotification,
  MessageType,
  type Connection,
  type WorkspaceFoldersChangeEvent,
} from 'vscode-languageserver';
import { version } from '../../../package.json';
import type { InDocument } from '../protocol/messages';
import { Reloaded, Unsaved } from '../protocol/views';
import { Changes } from './changes';
import { Checker } from './checker';
import { Commands } from './commands';
import { FEATURES } from './features';
import { CAPABILITIES } from './language-features';
import { OpenDocument } from './open-document';
import { isRange } from './positions';
import { Previews } from './previews';
import type { Services } from './services';
import { complaintsAbout, readSettings } from './settings';
import { Sources } from './sources';
import { fileNameOf } from './view-uri';
import { Views } from './views';
import { Workspace, type ServerHost } from './workspace';

export function serve(connection: Connection, host: ServerHost): Workspace {
  const workspace = new Workspace(connection, host);
  const sources = new Sources(workspace);
  const views = new Views(workspace, sources);
  const checker = new Checker(workspace, sources);
  const previews = new Previews(workspace, sources, views);
  const services: Services = {
    workspace,
    sources,
    views,
    checker,
    previews,
    changes: new Changes(workspace, sources, views, checker, previews),
    commands: new Commands(workspace),
  };
  for (const provide of [followLifecycle, followDocuments, ...FEATURES]) provide(services);
  connection.listen();
  return workspace;
}

function followLifecycle({ workspace, sources, checker, changes, commands }: Services): void {
  const { connection } = workspace;

  function complain(): void {
    for (const message of complaintsAbout(workspace.settings)) workspace.tell(message, MessageType.Warning);
  }

  function applySettings(section: unknown): void {
    const settings = readSettings(section);
    const old = workspace.settings;
    if (JSON.stringify(settings) === JSON.stringify(old)) return;
    workspace.settings = settings;
    complain();
    changes.settingsChanged(old);
  }

  function pullSettings(): void {
    // A client with no settings of its own answers null, which must not undo those it started us with.
    connection.workspace.getConfiguration('slir').then(
      (section: unknown) => section && applySettings(section),
      (error: unknown) => workspace.logFailure(error),
    );
  }

  function changeFolders({ added, removed }: WorkspaceFoldersChangeEvent): void {
    const kept = workspace.folders.filter((folder) => !removed.some(({ uri }) => uri === folder));
    workspace.folders = [...kept, ...added.map(({ uri }) => uri)];
  }

  connection.onInitialize(({ capabilities, initializationOptions, workspaceFolders }) => {
    workspace.client = capabilities;
    workspace.folders = workspaceFolders?.map(({ uri }) => uri) ?? [];
    workspace.options = initializationOptions ?? {};
    workspace.settings = readSettings(workspace.options.settings);
    sources.picks.restore(workspace.options.picks);
    // A document is about to be opened, and its check need not wait for a thread to start.
    workspace.background.start();
    const executeCommandProvider = { commands: commands.offered().map(({ id }) => id), workDoneProgress: true };
    return { capabilities: { ...CAPABILITIES, executeCommandProvider }, serverInfo: { name: 'slir', version } };
  });
  connection.onInitialized(() => {
    const { configuration, didChangeConfiguration, workspaceFolders } = workspace.client.workspace ?? {};
    if (didChangeConfiguration?.dynamicRegistration) {
      connection.client
        .register(DidChangeConfigurationNotification.type, { section: 'slir' })
        .catch((error: unknown) => workspace.logFailure(error));
    }
    if (workspaceFolders) connection.workspace.onDidChangeWorkspaceFolders(changeFolders);
    complain();
    if (configuration) pullSettings();
  });
  connection.onDidChangeConfiguration(({ settings }) => {
    const pushed = (settings as { slir?: unknown } | null)?.slir;
    if (pushed) applySettings(pushed);
    else if (workspace.client.workspace?.configuration) pullSettings();
  });
  connection.onShutdown(() => {
    for (const each of [changes, checker, workspace]) each.dispose();
  });
}

function followDocuments({ workspace, sources, previews, checker, changes }: Services): void {
  const { connection, documents } = workspace;

  function close(uri: string): void {
    const document = documents.get(uri);
    if (!document) return;
    documents.delete(uri);
    previews.forget(uri);
    changes.closed(document);
  }

  connection.onDidOpenTextDocument(({ textDocument: { uri, version, text } }) => {
    close(uri);
    const document = new OpenDocument(uri, version, text, sources, checker.askForFacts.bind(checker));
    documents.set(uri, document);
    workspace.lastUsed = uri;
    changes.opened(document);
  });
  connection.onDidChangeTextDocument(({ textDocument: { uri, version }, contentChanges }) => {
    const document = documents.get(uri);
    if (!document) return;
    if (contentChanges.some((change) => 'range' in change && !isRange(change.range))) {
      const message = `An edit of ${fileNameOf(uri)} had no valid range, and was ignored. Close the file and open it again.`;
      return workspace.tell(message, MessageType.Error);
    }
    document.applyChanges(contentChanges, version);
    workspace.lastUsed = uri;
    changes.edited(document);
  });
  connection.onDidSaveTextDocument(({ textDocument: { uri } }) => {
    const document = documents.get(uri);
    if (document) changes.saved(document);
  });
  connection.onNotification(Reloaded.method, ({ uri }: InDocument) => {
    const document = documents.get(uri);
    if (document) changes.reloaded(document);
  });
  connection.onNotification(Unsaved.method, ({ uri }: InDocument) => {
    const document = documents.get(uri);
    if (document) changes.foundUnsaved(document);
  });
  connection.onDidCloseTextDocument(({ textDocument: { uri } }) => close(uri));
  connection.workspace.onDidRenameFiles(({ files }) => changes.renamed(files));
  connection.onDidChangeWatchedFiles((params) => params.changes.forEach(({ uri }) => changes.changedOnDisk(uri)));
}
