/** The "Passes" view: the snapshots of the current dump, each with the size of its change. */
import {
  commands,
  EventEmitter,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  window,
  workspace,
  type TreeDataProvider,
} from 'vscode';
import {
  ChangeSizeRequest,
  SnapshotsRequest,
  type ChangeSize,
  type CompilerMessage,
  type SnapshotEntry,
} from '../../server/src/protocol/dumps';
import { SourceChanged } from '../../server/src/protocol/views';
import { Latest } from './latest';
import { onRenamed } from './renames';
import { labelOf, inert, messageOf, oversizedDump, type Server } from './server';
import type { StatusBar } from './status-bar';
import { hasUnseenEdits, isOnShow, onLastTabClosed } from './tabs';

export type PassNode = SnapshotEntry | CompilerMessage;

/** What another feature has to say of one snapshot. */
export interface Mark {
  readonly icon: string;
  readonly color?: string;
  readonly text?: string;
  readonly tooltip?: string;
  /** Listed even if its pass changed nothing. */
  readonly isPinned?: boolean;
}

interface Marks {
  readonly bySnapshot: Map<number, Mark>;
  verdict?: string;
}

/** VS Code redraws a tree only when its changes pause, so sizes and marks are shown in batches. */
const BATCH_MS = 500;

const DUMP_KEY = 'passes.dump';
const UNCHANGED_KEY = 'passes.showsUnchanged';

export const passLabel = ({ index, name }: SnapshotEntry): string => inert(`${index}  ${name}`);

export const sizeLabel = ({ added, removed }: ChangeSize): string => `+${added} −${removed}`;

const iconFor = (severity: CompilerMessage['severity']): ThemeIcon =>
  new ThemeIcon(severity, new ThemeColor(`list.${severity}Foreground`));

export class PassesView implements TreeDataProvider<PassNode> {
  private readonly changed = new EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly listed = new EventEmitter<void>();
  readonly onListed = this.listed.event;
  private readonly view = window.createTreeView('slir.passes', { treeDataProvider: this, canSelectMany: true });
  dump: string | undefined;
  private snapshots: readonly SnapshotEntry[] = [];
  private sizes = new Map<number, ChangeSize | 'unknown'>();
  /** By dump, so that a look at another dump does not lose them. */
  private readonly marks = new Map<string, Marks>();
  /** Why the dump cannot be listed. */
  private failure: string | undefined;
  private showsUnchanged = false;
  private batch: ReturnType<typeof setTimeout> | undefined;
  private readonly listing = new Latest();
  private readonly measuring = new Latest();

  constructor(
    private readonly server: Server,
    private readonly statusBar: StatusBar,
  ) {
    server.own(
      this.view,
      this.changed,
      this.listed,
      statusBar.onStatus(({ dump }) => dump && dump !== this.dump && this.list(dump)),
      this.view.onDidChangeVisibility(() => this.measure()),
      // The dump's label is its path from a folder of the workspace.
      workspace.onDidChangeWorkspaceFolders(() => this.redraw()),
      window.tabGroups.onDidChangeTabs(() => this.showHeading()),
    );
    server.on(SourceChanged, ({ uri, change }) => {
      this.clearMarks(uri);
      if (uri === this.dump && change === 'text') void this.list(uri);
    });
    server.onStartedOrLost(() => this.dump && this.list(this.dump));
    onLastTabClosed(
      server,
      () => this.dump,
      () => this.show(undefined, []),
    );
    onRenamed(
      server,
      () => this.dump,
      (dump) => this.list(dump),
    );
    server.command('slir.showUnchangedPasses', () => this.setShowsUnchanged(true));
    server.command('slir.hideUnchangedPasses', () => this.setShowsUnchanged(false));
    void this.restore();
  }

  currentDump(): string {
    if (!this.dump) throw new Error('Open a dump with several snapshots first.');
    return this.dump;
  }

  /** For a command that names no dump: that of the active editor, though it was opened a moment ago. */
  async activeDump(): Promise<string> {
    const oversized = oversizedDump();
    await (oversized ? this.open(oversized) : this.statusBar.settle());
    return this.currentDump();
  }

  /** Lists a dump, and reveals the view. The server reads the file itself, so its size does not matter. */
  async open(dump: string): Promise<readonly SnapshotEntry[]> {
    const snapshots = await this.server.askWithProgress(`Indexing ${labelOf(dump)}`, SnapshotsRequest, { uri: dump });
    this.show(dump, snapshots);
    await commands.executeCommand('slir.passes.focus');
    return snapshots;
  }

  mark(dump: string, index: number, mark: Mark): void {
    this.marksOf(dump).bySnapshot.set(index, mark);
    this.redrawSoon();
  }

  setVerdict(dump: string, verdict: string): void {
    this.marksOf(dump).verdict = verdict;
    this.redraw();
  }

  clearMarks(dump: string): void {
    if (this.marks.delete(dump)) this.redraw();
  }

  getChildren(node?: PassNode): PassNode[] {
    if (node) return 'messages' in node ? [...node.messages] : [];
    return this.snapshots.filter((snapshot) => this.showsUnchanged || this.isNotable(snapshot));
  }

  getTreeItem(node: PassNode): TreeItem {
    if (!('messages' in node))
      return Object.assign(new TreeItem(inert(node.text)), { iconPath: iconFor(node.severity), tooltip: node.text });
    const mark = this.markOf(node);
    const state = node.messages.length > 0 ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.None;
    const item = new TreeItem(passLabel(node), state);
    item.id = `${this.dump} ${node.name}`;
    item.description = inert([this.describeChange(node), mark?.text].filter(Boolean).join('  '));
    item.tooltip = [`Snapshot ${node.index}, at line ${node.line}`, mark?.tooltip].filter(Boolean).join('\n');
    item.iconPath = this.iconOf(node);
    item.contextValue = 'snapshot';
    item.command = { title: 'Compare with the Snapshot Before', command: 'slir.diffWithPrevious', arguments: [node] };
    return item;
  }

  private async restore(): Promise<void> {
    const { workspaceState } = this.server.context;
    this.setShowsUnchanged(workspaceState.get(UNCHANGED_KEY, false));
    const dump = workspaceState.get<string>(DUMP_KEY);
    if (dump && (await isOnShow(this.server, dump)) && !this.dump) await this.list(dump);
  }

  private async list(dump: string): Promise<void> {
    if (dump !== this.dump) this.show(dump, []);
    const token = this.listing.begin();
    try {
      const snapshots = await window.withProgress({ location: { viewId: 'slir.passes' } }, () =>
        this.server.ask(SnapshotsRequest, { uri: dump }, token),
      );
      if (!token.isCancellationRequested) this.show(dump, snapshots);
    } catch (error) {
      if (!token.isCancellationRequested) this.show(dump, [], messageOf(error));
    }
  }

  private show(dump: string | undefined, snapshots: readonly SnapshotEntry[], failure?: string): void {
    this.listing.cancel();
    this.dump = dump;
    this.snapshots = snapshots;
    this.failure = failure;
    this.sizes = new Map();
    void this.server.context.workspaceState.update(DUMP_KEY, dump);
    void commands.executeCommand('setContext', 'slir.hasDump', dump !== undefined);
    this.listed.fire();
    this.redraw();
    void this.measure();
  }

  private redrawSoon(): void {
    this.batch ??= setTimeout(() => this.redraw(), BATCH_MS);
  }

  private redraw(): void {
    clearTimeout(this.batch);
    this.batch = undefined;
    this.showHeading();
    this.changed.fire(undefined);
  }

  private showHeading(): void {
    const { dump, failure } = this;
    const name = dump && `${labelOf(dump)}${hasUnseenEdits(dump) ? ', as saved' : ''}`;
    // The name is not the view's description, which VS Code hides when the view is alone in the side bar.
    const remarks = [failure, this.marks.get(dump ?? '')?.verdict].filter(Boolean).join(' ');
    this.view.message = inert(name ? [name, remarks].filter(Boolean).join(': ') : '');
  }

  private marksOf(dump: string): Marks {
    const marks = this.marks.get(dump) ?? { bySnapshot: new Map() };
    this.marks.set(dump, marks);
    return marks;
  }

  private markOf({ index }: SnapshotEntry): Mark | undefined {
    return this.marks.get(this.dump ?? '')?.bySnapshot.get(index);
  }

  private iconOf(snapshot: SnapshotEntry): ThemeIcon {
    const mark = this.markOf(snapshot);
    if (mark) return new ThemeIcon(mark.icon, mark.color === undefined ? undefined : new ThemeColor(mark.color));
    const worst = snapshot.messages.find(({ severity }) => severity === 'error') ?? snapshot.messages[0];
    if (worst) return iconFor(worst.severity);
    return new ThemeIcon(this.isUnchanged(snapshot) ? 'dash' : 'diff');
  }

  private describeChange(snapshot: SnapshotEntry): string {
    if (snapshot.isCutOff) return 'cut off';
    if (this.isUnchanged(snapshot)) return 'no change';
    const size = this.sizes.get(snapshot.index);
    if (size === undefined) return '…';
    if (size === 'unknown') return '?';
    return snapshot.followsUnseenPasses ? `${sizeLabel(size)} with earlier passes` : sizeLabel(size);
  }

  private isNotable(snapshot: SnapshotEntry): boolean {
    return snapshot.messages.length > 0 || this.markOf(snapshot)?.isPinned === true || !this.isUnchanged(snapshot);
  }

  /** A pass that only renumbered or reordered changed the text, and nothing else. */
  private isUnchanged({ index, changed, isCutOff }: SnapshotEntry): boolean {
    if (isCutOff) return false;
    const size = this.sizes.get(index);
    return !changed || (typeof size === 'object' && size.added + size.removed === 0);
  }

  private setShowsUnchanged(shows: boolean): void {
    this.showsUnchanged = shows;
    void this.server.context.workspaceState.update(UNCHANGED_KEY, shows);
    void commands.executeCommand('setContext', 'slir.showsUnchangedPasses', shows);
    this.redraw();
  }

  /** Fills the sizes in one by one, and only while they can be seen. */
  private async measure(): Promise<void> {
    const token = this.measuring.begin();
    const { dump: uri, sizes } = this;
    for (const snapshot of this.snapshots) {
      if (!uri || !this.view.visible || !snapshot.changed || sizes.has(snapshot.index)) continue;
      const size = await this.server
        .ask(ChangeSizeRequest, { uri, index: snapshot.index }, token)
        .catch(() => 'unknown' as const);
      if (token.isCancellationRequested) return;
      sizes.set(snapshot.index, size);
      this.redrawSoon();
    }
    if (this.batch) this.redraw();
  }
}
