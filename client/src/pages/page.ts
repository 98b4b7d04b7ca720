/** The extension's side of a webview page: its panel, its security policy, and loading what it shows. */
import {
  env,
  TabInputWebview,
  Uri,
  ViewColumn,
  window,
  type CancellationToken,
  type Tab,
  type Webview,
  type WebviewPanel,
} from 'vscode';
import type { InDocument } from '../../../server/src/protocol/messages';
import { Latest } from '../latest';
import { onRenamed } from '../renames';
import { inert, messageOf, type Server } from '../server';
import { allTabs } from '../tabs';
import type { FromPage, ToPage } from './messages';

export interface PageDefinition<State, Content, Action> {
  /** The folder of its script. Its view type is `slir.NAME`. */
  readonly name: string;
  title(state: State): string;
  /** An error's message is shown in place of the page. */
  load(state: State, token: CancellationToken): Promise<Content>;
  act(action: Action, state: State): unknown;
}

/** While the user types, a page waits this long for the next keystroke. */
const REFRESH_DELAY_MS = 250;

/** There is one panel for each kind of page. `State` must be JSON. */
export class Page<State extends InDocument, Content, Action> {
  private open: { readonly panel: WebviewPanel; state: State } | undefined;
  private readonly loading = new Latest();
  private timer: ReturnType<typeof setTimeout> | undefined;
  private readonly viewType: string;
  /** If the extension host was restarted without a reload, the page's tab is still there, and dead. */
  private hasOrphan: boolean;

  constructor(
    private readonly server: Server,
    private readonly definition: PageDefinition<State, Content, Action>,
  ) {
    this.viewType = `slir.${definition.name}`;
    const { workspaceState } = server.context;
    this.hasOrphan = workspaceState.get(`${this.viewType}.window`) === env.sessionId;
    server.onStarted(() => this.replaceOrphan());
    server.own(
      window.tabGroups.onDidChangeTabs(() => this.replaceOrphan()),
      window.registerWebviewPanelSerializer(this.viewType, {
        deserializeWebviewPanel: async (panel) => {
          const state = this.savedState;
          if (state && !this.open) this.adopt(panel, state);
          else panel.dispose();
        },
      }),
    );
    onRenamed(
      server,
      () => this.savedState?.uri,
      (uri) => {
        const state = { ...(this.savedState as State), uri };
        return this.open ? this.update(state) : workspaceState.update(this.viewType, state);
      },
    );
  }

  /** Undefined while the page is closed. */
  get state(): State | undefined {
    return this.open?.state;
  }

  /** After a reload, a page that is behind another tab has only this, until it is first shown. */
  private get savedState(): State | undefined {
    return this.server.context.workspaceState.get<State>(this.viewType);
  }

  /** Opens the page beside the active editor, or brings it to the front. */
  show(state: State, preserveFocus = false, viewColumn = ViewColumn.Beside): void {
    if (this.open) {
      this.open.panel.reveal(undefined, preserveFocus);
      return this.update(state);
    }
    const oldTab = this.findTab();
    const place = { viewColumn, preserveFocus };
    const title = this.definition.title(state);
    this.adopt(window.createWebviewPanel(this.viewType, title, place, { enableFindWidget: true }), state);
    if (oldTab) void window.tabGroups.close(oldTab, true);
  }

  /** Changes what an open page shows. */
  update(state: State): void {
    if (!this.open) return;
    this.open.state = state;
    this.open.panel.title = this.definition.title(state);
    this.save();
    void this.load();
  }

  /** Loads the page again soon, since its source has changed. */
  refresh(): void {
    this.stopLoading();
    this.timer = setTimeout(() => void this.load(), REFRESH_DELAY_MS);
  }

  private findTab(): Tab | undefined {
    return allTabs().find(({ input }) => input instanceof TabInputWebview && input.viewType.endsWith(this.viewType));
  }

  /** Only once it is in front, since a new panel cannot open behind another tab. */
  private replaceOrphan(): void {
    const state = this.savedState;
    const orphan = this.hasOrphan ? this.findTab() : undefined;
    if (state && orphan?.isActive) this.show(state, !orphan.group.isActive, orphan.group.viewColumn);
  }

  private adopt(panel: WebviewPanel, state: State): void {
    const folder = Uri.joinPath(this.server.context.extensionUri, 'dist', 'pages');
    this.open = { panel, state };
    this.hasOrphan = false;
    this.save();
    panel.title = this.definition.title(state);
    panel.webview.options = { enableScripts: true, localResourceRoots: [folder] };
    panel.webview.html = html(panel.webview, folder, this.definition.name);
    panel.webview.onDidReceiveMessage((message: FromPage<Action>) => this.receive(message));
    panel.onDidDispose(() => {
      this.stopLoading();
      this.open = undefined;
    });
  }

  /** A hidden page is destroyed, and says that it is ready each time that it comes back. */
  private async receive(message: FromPage<Action>): Promise<void> {
    if (message.kind === 'ready') return this.load();
    try {
      if (this.open) await this.definition.act(message.action, this.open.state);
    } catch (error) {
      void window.showErrorMessage(inert(`Slang IR: ${messageOf(error)}`));
    }
  }

  private async load(): Promise<void> {
    this.stopLoading();
    if (!this.open?.panel.visible) return;
    const { panel, state } = this.open;
    const token = this.loading.begin();
    let message: ToPage<Content>;
    try {
      message = { kind: 'content', content: await this.definition.load(state, token) };
    } catch (error) {
      message = { kind: 'failure', message: messageOf(error) };
    }
    if (!token.isCancellationRequested) await panel.webview.postMessage(message);
  }

  /** Not in the webview's own state, which a hidden page cannot set. */
  private save(): void {
    const { workspaceState } = this.server.context;
    void workspaceState.update(this.viewType, this.state);
    void workspaceState.update(`${this.viewType}.window`, env.sessionId);
  }

  private stopLoading(): void {
    clearTimeout(this.timer);
    this.loading.cancel();
  }
}

/** It holds nothing from the user's file. The page may run only its own script, and fetch only its own styles. */
function html(webview: Webview, folder: Uri, name: string): string {
  const address = (file: string): string => webview.asWebviewUri(Uri.joinPath(folder, file)).toString();
  const nonce = crypto.randomUUID();
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="stylesheet" href="${address(`${name}.css`)}">
  </head>
  <body>
    <main><p role="status">Loading…</p></main>
    <script nonce="${nonce}" src="${address(`${name}.js`)}"></script>
  </body>
</html>`;
}
