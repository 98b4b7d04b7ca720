/** The server's state, and its side of the conversation with the client. */
import {
  LSPErrorCodes,
  MessageType,
  ResponseError,
  ShowMessageNotification,
  type CancellationToken,
  type ClientCapabilities,
  type Connection,
  type WorkDoneProgressParams,
  type WorkDoneProgressReporter,
} from 'vscode-languageserver';
import { OverLimit, Refusal } from '../base/refusal';
import type { Host } from '../host/host';
import type { InitializationOptions } from '../protocol/initialization';
import type { Notification, RefusalData, Request } from '../protocol/messages';
import { OutlineChanged } from '../protocol/views';
import type { OpenDocument } from './open-document';
import { withValidPositions } from './positions';
import { readSettings, type Settings } from './settings';
import { fileNameOf } from './view-uri';
import { Cancelled, WorkerQueue } from './worker-queue';

export interface ServerHost extends Host {
  /** Returns the address of a file that lasts as long as the server. Absent where there is no disk. */
  writeTemporary?(name: string, text: string): string;
}

/** One request that is being answered. */
export interface Call {
  readonly signal: AbortSignal;
  /** Does nothing unless the client asked for progress. */
  progress(fraction: number, message?: string): void;
}

type Refreshable = 'inlayHint' | 'codeLens' | 'foldingRange';

/** VS Code ignores a refresh of inlay hints until it has the answer to its first request for them, so each is repeated. */
const REPEAT_REFRESH_MS = 1000;

export class Workspace {
  readonly documents = new Map<string, OpenDocument>();
  /** Two threads, so that what the user waits for does not queue behind a check. */
  readonly background: WorkerQueue;
  readonly foreground: WorkerQueue;
  settings: Settings = readSettings(undefined);
  client: ClientCapabilities = {};
  options: InitializationOptions = {};
  folders: readonly string[] = [];
  /** The document that was last opened, edited or asked about. */
  lastUsed: string | undefined;
  private hintTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    readonly connection: Connection,
    readonly host: ServerHost,
  ) {
    this.background = new WorkerQueue(host);
    this.foreground = new WorkerQueue(host);
  }

  opened(uri: string): OpenDocument {
    const document = this.documents.get(uri);
    if (!document) throw new Refusal(`${fileNameOf(uri)} is not open`);
    return document;
  }

  /** Runs a request's work on an open document. */
  using<Result>(document: OpenDocument, work: () => Result): Result {
    this.lastUsed = document.uri;
    const result = work();
    this.refreshIfParsedMore(document);
    return result;
  }

  answer<Params extends object, Result>(
    { method }: Request<Params, Result>,
    handler: (params: Params, call: Call) => NoInfer<Result> | Promise<NoInfer<Result>>,
  ): void {
    this.connection.onRequest(method, (given: Params | undefined, token: CancellationToken): Promise<unknown> => {
      const params = withValidPositions(given ?? ({} as Params));
      const { workDoneToken } = params as WorkDoneProgressParams;
      const reporter = this.connection.window.attachWorkDoneProgress(workDoneToken);
      return this.respond(token, reporter, (call) => handler(params, call));
    });
  }

  /** Gives `work` its cancellation and its progress, and turns a refusal into an error for the user. */
  async respond<Result>(
    token: CancellationToken | undefined,
    reporter: WorkDoneProgressReporter,
    work: (call: Call) => Result | Promise<Result>,
  ): Promise<Result> {
    const abort = new AbortController();
    const subscription = token?.onCancellationRequested(() => abort.abort(new Cancelled()));
    if (token?.isCancellationRequested) abort.abort(new Cancelled());
    let reported = '0 ';
    function progress(fraction: number, message = ''): void {
      const percentage = Math.min(100, Math.floor(100 * fraction));
      if (reported !== `${percentage} ${message}`) reporter.report(percentage, message);
      reported = `${percentage} ${message}`;
    }

    reporter.begin('Slang IR', 0, undefined, true);
    try {
      return await work({ signal: abort.signal, progress });
    } catch (error) {
      if (error instanceof Cancelled) throw new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.');
      if (!(error instanceof Refusal)) throw error;
      const data: RefusalData = { isOverLimit: error instanceof OverLimit };
      throw new ResponseError(LSPErrorCodes.RequestFailed, error.message, data);
    } finally {
      reporter.done();
      subscription?.dispose();
    }
  }

  ask<Params, Result>({ method }: Request<Params, Result>, params: NoInfer<Params>): Promise<Result> {
    return this.connection.sendRequest(method, params);
  }

  /** A client that has not asked for our notifications would complain of them. */
  notify<Params>({ method }: Notification<Params>, params: NoInfer<Params>): void {
    if (this.options.notifications) void this.connection.sendNotification(method, params);
  }

  tell(message: string, type: MessageType = MessageType.Info): void {
    void this.connection.sendNotification(ShowMessageNotification.type, { type, message });
  }

  /** Has the editor ask again for what it shows, if it can. */
  refresh(...kinds: Refreshable[]): void {
    for (const kind of kinds) this.sendRefresh(kind);
    if (!kinds.includes('inlayHint')) return;
    clearTimeout(this.hintTimer);
    this.hintTimer = setTimeout(() => this.sendRefresh('inlayHint'), REPEAT_REFRESH_MS);
  }

  dispose(): void {
    clearTimeout(this.hintTimer);
    this.background.dispose();
    this.foreground.dispose();
  }

  /** A large dump has symbols, lenses and folds only in the snapshots that some request has parsed. */
  refreshIfParsedMore(document: OpenDocument): void {
    if (!document.hasParsedMore()) return;
    this.refresh('codeLens', 'foldingRange');
    if (document.doc.isLargeDump) this.notify(OutlineChanged, { uri: document.uri });
  }

  logFailure(error: unknown): void {
    this.connection.console.error(error instanceof Error ? (error.stack ?? error.message) : String(error));
  }

  private sendRefresh(kind: Refreshable): void {
    if (this.client.workspace?.[kind]?.refreshSupport)
      this.connection.sendRequest(`workspace/${kind}/refresh`).catch(() => undefined);
  }
}
