/** The "Passes" view: the snapshots of the current dump, each with the size of its change. */
import {
  CancellationTokenSource,
  commands,
  EventEmitter,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  Uri,
  window,
  workspace,
  type TextDocument,
  type TreeDataProvider,
} from 'vscode';
import type { SnapshotEntry } from '../../server/src/protocol';
import { inert, type Server } from './server';
import type { StatusBar } from './status-bar';

type Message = SnapshotEntry['messages'][number];
export type PassNode = SnapshotEntry | Message;

export const passLabel = ({ index, label }: SnapshotEntry): string =>
  inert(label?.replace(/^AFTER /, '') ?? `snapshot ${index}`);

const iconFor = (severity: Message['severity']): ThemeIcon =>
  new ThemeIcon(severity, new ThemeColor(`list.${severity}Foreground`));

export class PassesView implements TreeDataProvider<PassNode> {
  private readonly changed = new EventEmitter<PassNode | undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = window.createTreeView('slir.passes', { treeDataProvider: this, canSelectMany: true });
  dump: string | undefined;
  snapshots: readonly SnapshotEntry[] = [];
  private sizes = new Map<number, { added: number; removed: number } | 'unknown'>();
  private showsUnchanged = false;
  private measuring: CancellationTokenSource | undefined;

  constructor(
    private readonly server: Server,
    statusBar: StatusBar,
  ) {
    server.own(
      this.view,
      this.changed,
      statusBar.onStatus(({ dump }) => dump && dump !== this.dump && this.list(dump)),
      workspace.onDidSaveTextDocument((document) => this.reload(document)),
      this.view.onDidChangeVisibility(() => this.measure()),
    );
    server.command('slir.showUnchangedPasses', () => this.setShowsUnchanged(true));
    server.command('slir.hideUnchangedPasses', () => this.setShowsUnchanged(false));
  }

  reload({ uri }: TextDocument): void {
    if (uri.toString() === this.dump) void this.list(this.dump);
  }

  private async list(uri: string): Promise<void> {
    const snapshots = await this.server.ask('slir/snapshots', { uri }).catch(() => undefined);
    if (snapshots) this.show(uri, snapshots);
  }

  show(dump: string, snapshots: readonly SnapshotEntry[]): void {
    [this.dump, this.snapshots, this.sizes] = [dump, snapshots, new Map()];
    this.view.description = Uri.parse(dump).path.split('/').at(-1);
    void commands.executeCommand('setContext', 'slir.hasDump', true);
    this.changed.fire(undefined);
    void this.measure();
  }

  getChildren(node?: PassNode): PassNode[] {
    if (node) return 'messages' in node ? [...node.messages] : [];
    return this.snapshots.filter(
      (snapshot) => this.showsUnchanged || snapshot.messages.length > 0 || !this.isUnchanged(snapshot),
    );
  }

  getTreeItem(node: PassNode): TreeItem {
    if (!('messages' in node))
      return Object.assign(new TreeItem(inert(node.text)), { iconPath: iconFor(node.severity), tooltip: node.text });
    const size = this.sizes.get(node.index);
    const worst = node.messages.find(({ severity }) => severity === 'error') ?? node.messages[0];
    const item = new TreeItem(
      `${node.index}  ${passLabel(node)}`,
      worst ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.None,
    );
    item.id = `${this.dump} ${node.index}`;
    item.description = this.isUnchanged(node)
      ? 'no change'
      : typeof size === 'object'
        ? `+${size.added} −${size.removed}`
        : size
          ? '?'
          : '…';
    item.tooltip = `Snapshot ${node.index}, at line ${node.line}`;
    item.iconPath = worst ? iconFor(worst.severity) : new ThemeIcon(this.isUnchanged(node) ? 'dash' : 'diff');
    item.contextValue = 'snapshot';
    item.command = { title: 'Compare with the Snapshot Before', command: 'slir.diffWithPrevious', arguments: [node] };
    return item;
  }

  /** A pass that only renumbered or reordered changed the text, and nothing else. */
  private isUnchanged({ index, changed }: SnapshotEntry): boolean {
    const size = this.sizes.get(index);
    return !changed || (typeof size === 'object' && size.added + size.removed === 0);
  }

  private setShowsUnchanged(shows: boolean): void {
    this.showsUnchanged = shows;
    void commands.executeCommand('setContext', 'slir.showsUnchangedPasses', shows);
    this.changed.fire(undefined);
  }

  /** Fills the sizes in one by one, and only while they can be seen. */
  private async measure(): Promise<void> {
    this.measuring?.cancel();
    const { token } = (this.measuring = new CancellationTokenSource());
    const { dump: uri, sizes } = this;
    for (const snapshot of this.snapshots) {
      if (!uri || !this.view.visible || !snapshot.changed || sizes.has(snapshot.index)) continue;
      const size = await this.server
        .ask('slir/changeSize', { uri, index: snapshot.index }, token)
        .catch(() => 'unknown' as const);
      if (token.isCancellationRequested) return;
      sizes.set(snapshot.index, size);
      this.changed.fire(this.isUnchanged(snapshot) ? undefined : snapshot);
    }
  }
}
