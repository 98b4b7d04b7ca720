/** When a file's text or target changes, brings everything that shows the file up to date. Nothing else does. */
import { Refusal } from '../base/refusal';
import type { Dump } from '../driver/dump/dump';
import { isOtherVersion, workingCopyOf } from '../protocol/file-labels';
import type { TargetPick } from '../protocol/targets';
import { FilesRenamed, SourceChanged, type Rename } from '../protocol/views';
import { choiceOfDirective } from '../target/directives';
import { chooseTarget } from '../target/target';
import type { Checker } from './checker';
import type { OpenDocument } from './open-document';
import { choiceOfPick } from './picks';
import type { Previews } from './previews';
import type { Settings } from './settings';
import type { Sources } from './sources';
import { fileOf } from './view-uri';
import type { Views } from './views';
import type { Workspace } from './workspace';

/** How long typing, or the writing of a file, must pause. */
const PAUSE_MS = 300;

/** An editor reports no change to the target of a link, or in a folder that was removed and made again. */
const POLL_MS = 2000;

const GIT_RENEWAL_MS = 60_000;

export class Changes {
  /** By file. */
  private readonly timers = new Map<string, ReturnType<typeof setTimeout>>();
  /** The target that each document was last checked and annotated for. */
  private readonly targets = new WeakMap<OpenDocument, string>();
  private readonly poll = setInterval(() => this.lookForChanges(), POLL_MS);
  private readonly gitRenewal = setInterval(() => this.renewGitWatches(), GIT_RENEWAL_MS);

  constructor(
    private readonly workspace: Workspace,
    private readonly sources: Sources,
    private readonly views: Views,
    private readonly checker: Checker,
    previews: Previews,
  ) {
    previews.onRender = (file) => this.lowerIfEdited(file);
    sources.picks.onEnd = (file) => this.afterPause(`pick ${file}`, () => this.retargetVersions(file));
    sources.disk.onChange = (file) => {
      // The editor has its own text of an open file, and says when it has reloaded that.
      if (!workspace.documents.has(file)) this.textChanged(file);
    };
  }

  opened(document: OpenDocument): void {
    const { uri, view } = document;
    this.checker.checkNow(document);
    this.targets.set(document, this.targetOf(document));
    if (view) this.views.refreshIfForgotten(uri);
    if (view) return this.afterReading(this.sources.dump(view.source), () => this.retarget(view.source));
    // An editor reloads a file that has no tab only if it is watched.
    this.compareWithDisk(uri);
    if (uri.startsWith('untitled:')) return this.textChanged(uri);
    this.views.refresh(uri);
    // It may come with unsaved edits, as after a reload of the window.
    this.sources.disk
      .wasReadAs(uri, document.source.original)
      .then((isSame) => isSame || this.textChanged(uri))
      .catch((error: unknown) => this.workspace.logFailure(error));
  }

  edited(document: OpenDocument): void {
    document.awaitsSave = !document.view && !this.checker.lowersOnType(document);
    this.checker.checkSoon(document);
    this.sources.disk.dropIndex(document.uri);
    if (!document.view) this.afterPause(document.uri, () => this.typingPaused(document));
  }

  saved(document: OpenDocument): void {
    document.mayDifferFromDisk = false;
    if (this.cancelPause(document.uri)) this.typingPaused(document);
    this.lower(document);
  }

  /** It is checked as if it had just been opened. */
  reloaded(document: OpenDocument): void {
    document.forgetEdits();
    this.saved(document);
  }

  /** Its edits were made before it was opened here, as before a reload of the window. */
  foundUnsaved(document: OpenDocument): void {
    if (document.edited.size === 0) this.checkUnsaved(document);
  }

  closed(document: OpenDocument): void {
    const { uri, view } = document;
    this.checker.forget(document);
    if (view) return this.views.forget(uri);
    // The next untitled document may be given the same name.
    const isUntitled = uri.startsWith('untitled:');
    if (isUntitled) this.sources.picks.setAside(uri);
    // From now on its views are made from the disk.
    if (this.cancelPause(uri) || document.mayDifferFromDisk || isUntitled) this.textChanged(uri);
    else this.reread(uri);
    if (isOtherVersion(uri)) this.compareWithDisk(uri);
  }

  changedOnDisk(uri: string): void {
    for (const file of this.sources.disk.watched(uri)) this.lookSoon(file);
  }

  renamed(renames: readonly Rename[]): void {
    for (const file of renames.flatMap((rename) => this.sources.picks.move(rename))) this.targetChanged(file);
    this.workspace.notify(FilesRenamed, { renames });
  }

  pickTarget(version: string, pick: TargetPick | null): void {
    const file = workingCopyOf(version, this.workspace.folders);
    const [wrong] = pick ? chooseTarget(choiceOfPick(pick)).unknown : [];
    if (wrong) throw new Refusal(wrong.message);
    // An empty file has no directive, so one that is then pasted in ends the pick.
    if (pick) this.sources.picks.set(file, pick, this.sources.directiveOf(file, choiceOfDirective(undefined)));
    else this.sources.picks.clear(file);
    this.targetChanged(file);
  }

  settingsChanged(old: Settings): void {
    const { settings, documents } = this.workspace;
    const lowering = ({ choice, dispatch }: Settings): string => JSON.stringify([choice, dispatch]);
    for (const file of documents.keys()) this.lowerIfEdited(file);
    if (lowering(old) === lowering(settings)) return documents.forEach((each) => this.checker.targetChanged(each));
    for (const file of this.filesInUse()) this.targetChanged(file);
  }

  dispose(): void {
    clearInterval(this.poll);
    clearInterval(this.gitRenewal);
    this.timers.forEach((timer) => clearTimeout(timer));
  }

  /** A version that only the editor holds, such as the clipboard's, comes and goes with its tab. */
  private compareWithDisk(uri: string): void {
    this.sources.disk
      .look(uri)
      .then(({ hasChanged, bytes }) => (hasChanged || (!bytes && isOtherVersion(uri))) && this.textChanged(uri))
      .catch((error: unknown) => this.workspace.logFailure(error));
  }

  private lookForChanges(): void {
    this.sources.disk
      .changedFiles()
      .then((files) => files.forEach((file) => this.lookSoon(file)))
      .catch((error: unknown) => this.workspace.logFailure(error));
  }

  private renewGitWatches(): void {
    this.sources.disk.renewGitWatches().catch((error: unknown) => this.workspace.logFailure(error));
  }

  private lookSoon(file: string): void {
    const document = this.workspace.documents.get(file);
    if (document) document.mayDifferFromDisk = true;
    this.afterPause(`disk ${file}`, () => this.sources.disk.look(file));
  }

  /** Problems and the previews are made from the same text, whichever of them is asked for. */
  private lower(document: OpenDocument): void {
    document.awaitsSave = false;
    this.checker.checkNow(document);
    this.views.refresh(document.uri, ({ kind }) => kind === 'lowered');
  }

  private lowerIfEdited(file: string): void {
    const document = this.workspace.documents.get(file);
    if (document?.awaitsSave) this.lower(document);
  }

  private typingPaused(document: OpenDocument): void {
    document.settle();
    if (document.hasWideEdit) this.checkUnsaved(document);
    // A preview costs a lowering, so it waits for the save when Problems does.
    const lowers = this.checker.lowersOnType(document);
    this.views.refresh(document.uri, ({ kind }) => lowers || kind !== 'lowered');
    this.checkViews(document.uri);
    this.workspace.notify(SourceChanged, { uri: document.uri, change: 'text' });
    this.retarget(document.uri);
  }

  /** Where the edits do not show which snapshots they changed, the file does. */
  private checkUnsaved(document: OpenDocument): void {
    document.hasWideEdit = false;
    if (document.source.snapshots.length < 2) return;
    const { disk } = this.sources;
    this.afterReading(disk.dump(document.uri), async (saved) => {
      disk.dropIndex(document.uri);
      const hasMore = await document.markUnsaved(saved);
      if (!hasMore || this.workspace.documents.get(document.uri) !== document) return;
      if (document.awaitsSave) this.checker.checkSoon(document);
      else this.checker.checkNow(document);
    });
  }

  private textChanged(file: string): void {
    this.reread(file);
    this.workspace.notify(SourceChanged, { uri: file, change: 'text' });
  }

  private reread(file: string): void {
    this.views.refresh(file);
    if (!this.documentsOf(file).some(({ view }) => view)) return;
    this.afterReading(this.sources.dump(file), () => {
      this.checkViews(file);
      this.retarget(file);
    });
  }

  /** An open snapshot takes its target and its IDs from its file, so it is checked again even if its text is the same. */
  private checkViews(file: string): void {
    for (const document of this.documentsOf(file)) if (document.view) this.checker.targetChanged(document);
  }

  /** A file that cannot be read says so in its views. */
  private afterReading(reading: Promise<Dump>, action: (dump: Dump) => unknown): void {
    reading.then(action).catch((error: unknown) => error instanceof Refusal || this.workspace.logFailure(error));
  }

  /** A change of text may change the directive, or what the dump shows of its target. */
  private retarget(file: string): void {
    if (this.documentsOf(file).some((document) => this.targets.get(document) !== this.targetOf(document)))
      this.targetChanged(file);
  }

  private targetChanged(file: string): void {
    for (const document of this.documentsOf(file)) {
      this.targets.set(document, this.targetOf(document));
      document.awaitsSave = false;
      this.checker.targetChanged(document);
    }
    this.views.refresh(file, ({ kind }) => kind !== 'snapshot' && kind !== 'diff');
    this.workspace.notify(SourceChanged, { uri: file, change: 'target' });
    this.retargetVersions(file);
  }

  /** They share the file's pick. */
  private retargetVersions(file: string): void {
    for (const version of this.filesInUse())
      if (version !== file && workingCopyOf(version, this.workspace.folders) === file) this.targetChanged(version);
  }

  /** Those that are open, and those that a view or a page is made from. */
  private filesInUse(): Set<string> {
    return new Set([...this.workspace.documents.keys(), ...this.sources.disk.files()].map(fileOf));
  }

  private targetOf({ uri }: OpenDocument): string {
    return JSON.stringify(this.sources.target(uri));
  }

  private documentsOf(file: string): OpenDocument[] {
    return [...this.workspace.documents.values()].filter(({ uri, view }) => (view?.source ?? uri) === file);
  }

  private afterPause(key: string, action: () => unknown): void {
    this.cancelPause(key);
    const run = async (): Promise<void> => {
      this.timers.delete(key);
      await action();
    };
    this.timers.set(
      key,
      setTimeout(() => run().catch((error: unknown) => this.workspace.logFailure(error)), PAUSE_MS),
    );
  }

  /** Returns whether anything was waiting. */
  private cancelPause(key: string): boolean {
    clearTimeout(this.timers.get(key));
    return this.timers.delete(key);
  }
}
