/** The current target and the snapshot at the cursor, and the picker that changes the target. */
import { EventEmitter, StatusBarAlignment, window, workspace, type QuickPickItem, type TextEditor } from 'vscode';
import type { Status, TargetPick } from '../../server/src/protocol';
import { activeEditor, inert, LANGUAGE, type Server } from './server';

const DELAY_MS = 60;

export class StatusBar {
  private readonly changed = new EventEmitter<Status>();
  readonly onStatus = this.changed.event;
  /** The last one that the user picked, in any file. */
  lastPick: TargetPick | undefined;
  private readonly target = window.createStatusBarItem('slir.target', StatusBarAlignment.Right, 101);
  private readonly snapshot = window.createStatusBarItem('slir.snapshot', StatusBarAlignment.Right, 102);
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly server: Server) {
    Object.assign(this.target, { name: 'Slang IR Target', command: 'slir.selectTarget' });
    Object.assign(this.snapshot, { name: 'Slang IR Snapshot', command: 'slir.goToSnapshot' });
    const update = (): void => this.update();
    server.own(
      this.target,
      this.snapshot,
      this.changed,
      window.onDidChangeActiveTextEditor(update),
      window.onDidChangeTextEditorSelection(update),
      workspace.onDidOpenTextDocument(update),
      workspace.onDidSaveTextDocument(update),
      workspace.onDidChangeConfiguration(update),
      workspace.onDidChangeTextDocument(({ document }) => document === window.activeTextEditor?.document && update()),
    );
    server.command('slir.selectTarget', async (given?: TargetPick) => {
      const editor = activeEditor();
      const pick = given?.target ? given : await this.pickTarget(editor, 'Select Target');
      if (pick) await this.setTarget(editor.document.uri.toString(), pick);
    });
    update();
  }

  async setTarget(uri: string, pick: TargetPick): Promise<void> {
    await this.server.ask('slir/setTarget', { uri, pick });
    this.lastPick = pick;
    this.update();
  }

  async pickTarget(editor: TextEditor, title: string): Promise<TargetPick | undefined> {
    const [targets, status] = await Promise.all([
      this.server.ask('slir/targets', {}),
      this.server.ask('slir/status', this.server.at(editor)),
    ]);
    const mark = (label: string, isCurrent: boolean): QuickPickItem => ({
      label,
      description: isCurrent ? (status?.assumed ? 'assumed' : 'current') : undefined,
    });
    const choose = (items: QuickPickItem[], what: string): Thenable<QuickPickItem | undefined> =>
      window.showQuickPick(items, { title: `${title}: ${what}`, placeHolder: status?.caveat ?? `Pick a ${what}` });

    const target = (
      await choose(
        targets.map(({ name }) => mark(name, name === status?.target)),
        'target',
      )
    )?.label;
    const profiles = targets.find(({ name }) => name === target)?.profiles ?? [];
    if (!target || profiles.length === 0) return target ? { target } : undefined;
    const current = target === status?.target ? (status.profile ?? 'default') : undefined;
    const profile = (
      await choose(
        ['default', ...profiles].map((name) => mark(name, name === current)),
        'profile',
      )
    )?.label;
    return profile ? { target, profile: profile === 'default' ? undefined : profile } : undefined;
  }

  private update(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.refresh(), DELAY_MS);
  }

  private async refresh(): Promise<void> {
    const editor = window.activeTextEditor;
    const status =
      editor?.document.languageId === LANGUAGE
        ? await this.server.ask('slir/status', this.server.at(editor)).catch(() => null)
        : null;
    if (editor !== window.activeTextEditor) return;
    if (!status) this.target.hide();
    if (!status?.snapshot) this.snapshot.hide();
    if (!status) return;

    this.target.text = `$(target) ${[status.target, status.profile, status.assumed && '(assumed)'].filter(Boolean).join(' ')}`;
    this.target.tooltip = status.assumed
      ? 'A dump does not record its target, so this one is assumed. Click to choose.'
      : `The target that Slang IR lowers for${status.capabilities.map((name) => `, with ${name}`).join('')}. Click to change it.`;
    this.target.show();
    if (status.snapshot) {
      const { index, count, label = '', linked } = status.snapshot;
      this.snapshot.text = `$(layers) ${index}/${count} ${inert(label)}`;
      this.snapshot.tooltip = `The snapshot at the cursor, ${linked ? 'linked' : 'not linked yet'}. Click to go to another.`;
      this.snapshot.show();
    }
    this.changed.fire(status);
  }
}
