/** The client's view of the server: typed requests, and commands that report their own failures. */
import {
  CancellationError,
  CancellationTokenSource,
  commands,
  EventEmitter,
  TabInputText,
  Uri,
  window,
  workspace,
  type CancellationToken,
  type Disposable,
  type ExtensionContext,
  type Position,
  type TextDocumentShowOptions,
  type TextEditor,
} from 'vscode';
import {
  ErrorCodes,
  LSPErrorCodes,
  ResponseError,
  State,
  WorkDoneProgress,
  type BaseLanguageClient,
} from 'vscode-languageclient';
import { filesLabel } from '../../server/src/protocol/file-labels';
import type { AtPosition, Notification, RefusalData, Request } from '../../server/src/protocol/messages';
import { VIEW_SCHEME, type DiffViews } from '../../server/src/protocol/views';
import { ProgressNotification } from './progress';

export const LANGUAGE = 'slir';

/** Notifications render `[text](link)`, and labels render `$(icon)`. Text from a file must do neither. */
export const inert = (text: string): string => text.replace(/(?<=[\]$])\(/g, '\u200b(');

export const workspaceFolders = (): string[] => workspace.workspaceFolders?.map(({ uri }) => uri.toString()) ?? [];

/** Of one file or view, or of the two files of a comparison. */
export function labelOf(...uris: readonly string[]): string {
  const [first = ''] = uris;
  if (first.startsWith(`${VIEW_SCHEME}:`)) return Uri.parse(first).path.replace(/.*\//, '');
  return filesLabel(uris, workspaceFolders());
}

export const IS_LOST = 'The language server has crashed, and was not started again. Reload the window.';

export function messageOf(error: unknown): string {
  if (error instanceof ResponseError && error.code === ErrorCodes.PendingResponseRejected)
    return 'The language server crashed while it worked on this.';
  return error instanceof Error ? error.message : String(error);
}

export const isOverLimit = (error: unknown): boolean =>
  error instanceof ResponseError && (error.data as RefusalData | undefined)?.isOverLimit === true;

const isCancellation = (error: unknown): boolean =>
  error instanceof CancellationError ||
  (error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled);

export class Server {
  /** By method. The language client itself keeps only one listener for each. */
  private readonly notifications = new Map<string, EventEmitter<unknown>>();
  private readonly lost = new EventEmitter<void>();
  private progressTokens = 0;
  private isDeactivating = false;
  /** The language client has given up on it. */
  isLost = false;

  constructor(
    readonly client: BaseLanguageClient,
    readonly context: ExtensionContext,
  ) {
    // A restart passes through a stop too, but leaves it at once.
    const check = (): void => {
      this.isLost = [State.Stopped, State.StartFailed].includes(client.state) && !this.isDeactivating;
      if (this.isLost) this.lost.fire();
    };
    this.own(
      this.lost,
      client.onDidChangeState(() => setTimeout(check)),
    );
  }

  stop(): Promise<void> {
    this.isDeactivating = true;
    return this.client.stop();
  }

  ask<Params, Result>(
    { method }: Request<Params, Result>,
    params: NoInfer<Params>,
    token?: CancellationToken,
  ): Promise<Result> {
    if (this.isLost) return Promise.reject(new Error(IS_LOST));
    return token ? this.client.sendRequest(method, params, token) : this.client.sendRequest(method, params);
  }

  /** A slow request shows a notification that can cancel it, with the progress that the server reports. */
  async askWithProgress<Params, Result>(
    title: string,
    request: Request<Params, Result>,
    params: NoInfer<Params>,
    cancellation = new CancellationTokenSource(),
  ): Promise<Result> {
    const workDoneToken = `slir-${++this.progressTokens}`;
    const notification = new ProgressNotification(inert(title), cancellation);
    const listener = this.client.onProgress(WorkDoneProgress.type, workDoneToken, (report) => {
      if (report.kind === 'report') notification.report(report.percentage, report.message && inert(report.message));
    });
    try {
      return await this.ask(request, { ...params, workDoneToken }, cancellation.token);
    } finally {
      for (const each of [listener, notification, cancellation]) each.dispose();
    }
  }

  on<Params>({ method }: Notification<Params>, listener: (params: Params) => unknown): void {
    const emitter = this.notifications.get(method) ?? new EventEmitter<unknown>();
    if (!this.notifications.has(method)) {
      this.notifications.set(method, emitter);
      this.own(this.client.onNotification(method, (params: unknown) => emitter.fire(params)));
    }
    this.own(emitter.event((params) => listener(params as Params)));
  }

  /** A server that has been started again watches no file until it is asked about one. */
  onStarted(listener: () => unknown): void {
    this.own(this.client.onDidChangeState(({ newState }) => newState === State.Running && listener()));
  }

  /** Nothing follows the files from then on, so a view must not keep what it shows. */
  onLost(listener: () => unknown): void {
    this.own(this.lost.event(listener));
  }

  onStartedOrLost(listener: () => unknown): void {
    this.onStarted(listener);
    this.onLost(listener);
  }

  answer<Params, Result>({ method }: Request<Params, Result>, handler: (params: Params) => Promise<Result>): void {
    this.own(this.client.onRequest(method, (params: Params): Promise<unknown> => handler(params)));
  }

  at({ document, selection }: TextEditor, { line, character }: Position = selection.active): AtPosition {
    return { uri: document.uri.toString(), position: { line, character } };
  }

  own(...disposables: Disposable[]): void {
    this.context.subscriptions.push(...disposables);
  }

  command<Args extends unknown[]>(id: string, action: (...args: Args) => unknown): void {
    this.own(
      commands.registerCommand(id, async (...args: Args) => {
        try {
          return await action(...args);
        } catch (error) {
          if (!isCancellation(error)) void window.showErrorMessage(inert(`Slang IR: ${messageOf(error)}`));
          return undefined;
        }
      }),
    );
  }
}

/** VS Code gives a file of over 50 MiB a tab, but shows extensions no editor for it. */
export function oversizedDump(): string | undefined {
  const input = window.tabGroups.activeTabGroup.activeTab?.input;
  if (window.activeTextEditor || !(input instanceof TabInputText)) return undefined;
  return input.uri.path.endsWith('.slir') ? input.uri.toString() : undefined;
}

export function activeEditor(): TextEditor {
  const editor = window.activeTextEditor;
  if (oversizedDump())
    throw new Error('VS Code has not handed this file over. If it is larger than 50 MiB, use "Open IR Dump…".');
  if (editor?.document.languageId !== LANGUAGE) throw new Error('Open a .slir file first.');
  return editor;
}

/** A document that is split has several. */
export const editorsOf = (uri: Uri): TextEditor[] =>
  window.visibleTextEditors.filter(({ document }) => document.uri.toString() === uri.toString());

/** The active editor if it shows `uri`, or else a visible one that does. */
export const editorOf = (uri: Uri | string): TextEditor | undefined =>
  [window.activeTextEditor, ...window.visibleTextEditors].find(
    (editor) => editor?.document.uri.toString() === uri.toString(),
  );

export async function showDiff(
  { before, after, subject, files }: DiffViews,
  options: TextDocumentShowOptions = { preview: true, preserveFocus: true },
): Promise<void> {
  // A dump that was opened with one click would give its tab to the diff, and lose its Problems.
  const { input, isPreview } = window.tabGroups.activeTabGroup.activeTab ?? {};
  if (isPreview && input instanceof TabInputText && files.includes(input.uri.toString()))
    await commands.executeCommand('workbench.action.keepEditor');
  const title = inert(`${subject} (${labelOf(...files)})`);
  await commands.executeCommand('vscode.diff', Uri.parse(before), Uri.parse(after), title, options);
}
