/** The server's state: the connection, the settings, the open documents and the workers. */
import type { ClientCapabilities, Connection } from 'vscode-languageserver';
import type { Configuration } from '../driver/lowering';
import { Refusal } from '../base/refusal';
import type { TargetChoice } from '../target/target';
import type { OpenDocument } from './open-document';
import { readSettings, type Settings } from './settings';
import { fileNameOf } from './view-uri';
import { WorkerQueue } from './worker-queue';

export class Workspace {
  readonly documents = new Map<string, OpenDocument>();
  /** Two threads, so that what the user waits for does not queue behind a check. Each starts when first needed. */
  readonly background: WorkerQueue;
  readonly foreground: WorkerQueue;
  settings: Settings = readSettings(undefined);
  client: ClientCapabilities = {};
  showsPictures = false;

  constructor(
    readonly connection: Connection,
    workerScript: string,
  ) {
    this.background = new WorkerQueue(workerScript);
    this.foreground = new WorkerQueue(workerScript);
  }

  opened(uri: string): OpenDocument {
    const document = this.documents.get(uri);
    if (!document) throw new Refusal(`${fileNameOf(uri)} is not open`);
    return document;
  }

  configurationOf(document: OpenDocument, override?: TargetChoice): Configuration {
    return { target: document.chosen(override).target, dispatch: this.settings.dispatch };
  }

  /** Has the editor ask again for what it shows, if it can. */
  refresh(...kinds: ('inlayHint' | 'codeLens' | 'foldingRange')[]): void {
    for (const kind of kinds) {
      if (this.client.workspace?.[kind]?.refreshSupport)
        this.connection.sendRequest(`workspace/${kind}/refresh`).catch(() => undefined);
    }
  }

  logFailure(error: unknown): void {
    this.connection.console.error(error instanceof Error ? (error.stack ?? error.message) : String(error));
  }
}
