/** The "Steps" view: a series of diffs, listed beside the one on show. */
import { commands, EventEmitter, ThemeIcon, TreeItem, window, type TreeDataProvider } from 'vscode';
import { FilesOfRequest, SourceChanged, StepsOfRequest, type Step } from '../../server/src/protocol/views';
import { Latest } from './latest';
import { sizeLabel } from './passes-view';
import { onRenamed } from './renames';
import { labelOf, inert, messageOf, showDiff, type Server } from './server';
import { isOnShow, onLastTabClosed } from './tabs';

interface Series {
  readonly title: string;
  readonly file: string;
  /** The address of one of its steps, from which the server can list them all again. */
  readonly uri: string;
}

const SERIES_KEY = 'steps.series';

export class StepsView implements TreeDataProvider<Step> {
  private readonly changed = new EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = window.createTreeView('slir.steps', { treeDataProvider: this });
  private readonly listing = new Latest();
  private series: Series | undefined;
  private steps: readonly Step[] = [];
  /** Listing takes as long as a lowering, so it waits until the view can be seen. */
  private isStale = false;

  constructor(private readonly server: Server) {
    server.own(
      this.view,
      this.changed,
      this.view.onDidChangeVisibility(() => this.isStale && this.list()),
    );
    server.on(SourceChanged, ({ uri }) => uri === this.series?.file && this.list());
    server.onStartedOrLost(() => this.series && this.list());
    onLastTabClosed(
      server,
      () => this.series?.file,
      () => this.set(undefined, []),
    );
    onRenamed(
      server,
      () => this.series?.uri,
      (uri) => this.moveTo(uri),
    );
    server.command('slir.showStep', (step: Step) => showDiff(step));
    void this.restore();
  }

  /** Reveals the view, and opens the first diff. */
  async show(title: string, steps: readonly Step[]): Promise<void> {
    const [first] = steps;
    if (!first) return;
    const [file = first.after] = await this.server.ask(FilesOfRequest, { uris: [first.after] });
    await this.set({ title, file, uri: first.after }, steps);
    // A tree is slow to reveal. After the diff, it would take the focus from a reader who had clicked there.
    await this.view.reveal(first, { focus: true });
    await showDiff(first);
  }

  getChildren(step?: Step): Step[] {
    return step ? [] : [...this.steps];
  }

  getParent(): undefined {
    return undefined;
  }

  getTreeItem(step: Step): TreeItem {
    const item = new TreeItem(inert(step.label));
    item.id = step.after;
    item.description = inert([step.note, !step.isCutOff && sizeLabel(step)].filter(Boolean).join('  '));
    item.iconPath = new ThemeIcon('diff');
    item.command = { title: 'Show the Diff', command: 'slir.showStep', arguments: [step] };
    return item;
  }

  private async restore(): Promise<void> {
    const series = this.server.context.workspaceState.get<Series>(SERIES_KEY);
    if (!series || !(await isOnShow(this.server, series.file)) || this.series) return;
    await this.set(series, []);
    await this.list();
  }

  private async moveTo(uri: string): Promise<void> {
    const [file = uri] = await this.server.ask(FilesOfRequest, { uris: [uri] });
    await this.set(this.series && { ...this.series, file, uri }, []);
    await this.list();
  }

  private async list(): Promise<void> {
    const { series } = this;
    const token = this.listing.begin();
    this.isStale = !this.view.visible;
    if (!series || this.isStale) return;
    try {
      const steps = await window.withProgress({ location: { viewId: 'slir.steps' } }, () =>
        this.server.ask(StepsOfRequest, { uri: series.uri }, token),
      );
      if (!token.isCancellationRequested) await this.set(series, steps, steps.length > 0 ? '' : 'No pass changes it.');
    } catch (error) {
      if (!token.isCancellationRequested) await this.set(series, [], messageOf(error));
    }
  }

  private async set(series: Series | undefined, steps: readonly Step[], remark = ''): Promise<void> {
    this.listing.cancel();
    this.series = series;
    this.steps = steps;
    this.isStale = false;
    this.view.description = series && labelOf(series.file);
    this.view.message = series && inert(remark ? `${series.title}: ${remark}` : `${series.title}.`);
    this.changed.fire(undefined);
    void this.server.context.workspaceState.update(SERIES_KEY, series);
    await commands.executeCommand('setContext', 'slir.hasSteps', series !== undefined);
  }
}
