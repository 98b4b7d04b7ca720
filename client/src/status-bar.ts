/** The current file's target and release, the snapshot at the cursor, and whether Problems is complete. */
import { EventEmitter, languages, StatusBarAlignment, ThemeColor, window, workspace } from 'vscode';
import { StatusRequest, type Provenance, type Status } from '../../server/src/protocol/targets';
import { SourceChanged } from '../../server/src/protocol/views';
import { Latest } from './latest';
import { inert, IS_LOST, LANGUAGE, type Server } from './server';

const DELAY_MS = 60;

const EXPLANATIONS: Record<Provenance, string> = {
  given: 'given by you, by the directive or by the settings',
  detected: 'detected from the dump',
  assumed: 'assumed, since the file does not show it',
};

const UNLOWERED: Record<NonNullable<Status['unlowered']>, { text: string; tooltip: string }> = {
  edited: {
    text: '$(history) Save to lower',
    tooltip:
      'Until you save, Problems lacks what lowering and run comments find, and a preview is of the earlier text.',
  },
  off: {
    text: '$(circle-slash) Not lowered',
    tooltip:
      'Problems lacks what lowering and run comments find, since the setting slir.lowerWhen is never. A preview follows only on a save.',
  },
};

export class StatusBar {
  private readonly changed = new EventEmitter<Status>();
  readonly onStatus = this.changed.event;
  private readonly target = window.createStatusBarItem('slir.target', StatusBarAlignment.Right, 101);
  private readonly snapshot = window.createStatusBarItem('slir.snapshot', StatusBarAlignment.Right, 102);
  private readonly unlowered = window.createStatusBarItem('slir.unlowered', StatusBarAlignment.Right, 103);
  private readonly lost = window.createStatusBarItem('slir.lost', StatusBarAlignment.Right, 104);
  private readonly asking = new Latest();
  private isDue = false;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly server: Server) {
    Object.assign(this.target, { name: 'Slang IR Target', command: 'slir.selectTarget' });
    this.snapshot.name = 'Slang IR Snapshot';
    this.unlowered.name = 'Slang IR Lowering';
    Object.assign(this.lost, {
      name: 'Slang IR Server',
      text: '$(error) Slang IR has stopped',
      tooltip: `No file is being checked. ${IS_LOST}`,
      backgroundColor: new ThemeColor('statusBarItem.errorBackground'),
      command: 'workbench.action.reloadWindow',
    });
    const update = (): void => {
      this.isDue = true;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.refresh(), DELAY_MS);
    };
    server.own(
      this.target,
      this.snapshot,
      this.unlowered,
      this.lost,
      this.changed,
      // Whatever lowers a file publishes its problems.
      languages.onDidChangeDiagnostics(update),
      window.onDidChangeActiveTextEditor(update),
      window.onDidChangeTextEditorSelection(update),
      workspace.onDidOpenTextDocument(update),
      workspace.onDidChangeTextDocument(({ document }) => document === window.activeTextEditor?.document && update()),
    );
    server.on(SourceChanged, update);
    server.onStartedOrLost(update);
    // Problems empties then, which must not look like an all-clear.
    server.onLost(() => this.lost.show());
    update();
  }

  /** A command may come before the file that was just opened has been asked about. */
  async settle(): Promise<void> {
    while (this.isDue) {
      clearTimeout(this.timer);
      await this.refresh();
    }
  }

  private async refresh(): Promise<void> {
    const token = this.asking.begin();
    const editor = window.activeTextEditor;
    const isIr = editor?.document.languageId === LANGUAGE;
    const status = isIr ? await this.server.ask(StatusRequest, this.server.at(editor)).catch(() => null) : null;
    if (token.isCancellationRequested || editor !== window.activeTextEditor) return;
    this.isDue = false;
    this.showTarget(status);
    this.showSnapshot(status?.snapshot);
    if (status?.unlowered) Object.assign(this.unlowered, UNLOWERED[status.unlowered]).show();
    else this.unlowered.hide();
    if (status) this.changed.fire(status);
  }

  private showTarget(status: Status | null): void {
    if (!status) return this.target.hide();
    const { target, profile, targetSource, slang, slangSource, capabilities, warnings } = status;
    const options = [...(profile ? [profile] : []), ...capabilities];
    const isContradicted = warnings.length > 0;
    const icon = isContradicted ? 'warning' : 'target';
    this.target.text = `$(${icon}) ${status.label} · ${slang} (${slangSource})`;
    this.target.backgroundColor = isContradicted ? new ThemeColor('statusBarItem.warningBackground') : undefined;
    this.target.tooltip = [
      ...warnings,
      `The target is ${target}: ${EXPLANATIONS[targetSource]}.`,
      ...(options.length > 0 ? [`It is given ${options.join(' + ')}. No dump shows a profile or a capability.`] : []),
      `The release is Slang ${slang}: ${EXPLANATIONS[slangSource]}.`,
      'Click to change the target of this file.',
    ].join('\n');
    this.target.show();
  }

  private showSnapshot(snapshot: Status['snapshot']): void {
    if (!snapshot) return this.snapshot.hide();
    const { index, count, label = '', linked } = snapshot;
    this.snapshot.text = `$(layers) ${index}/${count} ${inert(label)}`;
    const description = `The snapshot at the cursor, ${linked ? 'linked' : 'not linked yet'}.`;
    // The Passes view does not list a file of one snapshot, so the command would offer those of another file.
    const hasOthers = count > 1;
    this.snapshot.tooltip = hasOthers ? `${description} Click to go to another.` : description;
    this.snapshot.command = hasOthers ? 'slir.goToSnapshot' : undefined;
    this.snapshot.show();
  }
}
