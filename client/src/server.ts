/** The client's view of the server: typed requests, and commands that report their own failures. */
import {
  CancellationError,
  commands,
  ProgressLocation,
  Uri,
  window,
  type CancellationToken,
  type Disposable,
  type ExtensionContext,
  type Position,
  type TextEditor,
} from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import type { DiffViews, ParamsOf, Requests, ResultOf } from '../../server/src/protocol';

export const LANGUAGE = 'slir';

const REQUEST_CANCELLED = -32800;

/** Notifications render `[text](link)`, and labels render `$(icon)`. Text from a file must do neither. */
export const inert = (text: string): string => text.replace(/(?<=[\]$])\(/g, '\u200b(');

export class Server {
  constructor(
    readonly client: LanguageClient,
    readonly context: ExtensionContext,
  ) {}

  ask<Method extends keyof Requests>(
    method: Method,
    params: ParamsOf<Method>,
    token?: CancellationToken,
  ): Promise<ResultOf<Method>> {
    return token ? this.client.sendRequest(method, params, token) : this.client.sendRequest(method, params);
  }

  askWithProgress<Method extends keyof Requests>(
    title: string,
    method: Method,
    params: ParamsOf<Method>,
  ): Thenable<ResultOf<Method>> {
    return window.withProgress(
      { location: ProgressLocation.Notification, title: inert(title), cancellable: true },
      (_, token) => this.ask(method, params, token),
    );
  }

  at({ document, selection }: TextEditor, { line, character }: Position = selection.active): ParamsOf<'slir/status'> {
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
          const isCancelled =
            error instanceof CancellationError || (error as { code?: unknown }).code === REQUEST_CANCELLED;
          if (!isCancelled)
            void window.showErrorMessage(inert(`Slang IR: ${error instanceof Error ? error.message : String(error)}`));
          return undefined;
        }
      }),
    );
  }
}

export function activeEditor(): TextEditor {
  const editor = window.activeTextEditor;
  if (editor?.document.languageId !== LANGUAGE) throw new Error('Open a .slir file first.');
  return editor;
}

export const showDiff = ({ before, after, title }: DiffViews): Thenable<unknown> =>
  commands.executeCommand('vscode.diff', Uri.parse(before), Uri.parse(after), title, {
    preview: true,
    preserveFocus: true,
  });
