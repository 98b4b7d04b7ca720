/**
 * Schedules checks and publishes their diagnostics. Whatever changes a document or its target cancels
 * the check under way, and a cancelled check publishes nothing, so no diagnostic is ever stale.
 */
import { memo } from '../base/collections';
import type { Diagnostic } from '../base/diagnostic';
import {
  capped,
  checkChoices,
  checkCut,
  checkIsIr,
  checkOutline,
  checkSkippedRuns,
  checkText,
  uncheckedCut,
} from '../driver/check/text-checks';
import { parseExcerpt } from '../driver/excerpt';
import { toProtocol } from '../features/annotations/diagnostics';
import { inactiveCases } from '../features/annotations/inactive-cases';
import { isOtherVersion } from '../protocol/file-labels';
import { checkedSnapshots, type SnapshotRange } from '../syntax/snapshot-index';
import { isTooLarge } from '../syntax/snapshot-tree';
import { chooseTarget } from '../target/target';
import { prepareToCheck } from '../verify/names';
import type { OpenDocument } from './open-document';
import type { Sources } from './sources';
import { isPartial } from './view-uri';
import { Cancelled } from './worker-queue';
import type { Workspace } from './workspace';

/** How long typing must pause before the text is checked, and before the worker is started. */
const TEXT_DELAY_MS = 100;
const WORKER_DELAY_MS = 400;

/** How long the faults of a new document's text may wait for its lowering. */
const PATIENCE_MS = 3000;

const SLICE_MS = 5;
const ITEMS_IN_STEP = 16;

interface Round {
  readonly abort: AbortController;
  readonly timers: ReturnType<typeof setTimeout>[];
  /** By snapshot number. */
  readonly factsUnderWay: Map<number, Promise<void>>;
  failure?: string;
  /** The worker's findings include those of the text. */
  hasCheckedText?: boolean;
}

export class Checker {
  private readonly rounds = new Map<OpenDocument, Round>();

  constructor(
    private readonly workspace: Workspace,
    private readonly sources: Sources,
  ) {}

  /** On opening, on saving, and when the target changes. */
  checkNow(document: OpenDocument, textDelay = PATIENCE_MS): void {
    const round = this.restart(document);
    if (!document.isChecked) return;
    // The worker has to read the text anyway. Until there is typing to follow, this thread need not read it too.
    const isUntouched = document.edited.size === 0;
    const isStarted = this.findProblems(document, round, this.workspace.settings.lowerWhen !== 'never', isUntouched);
    this.later(round, isUntouched && isStarted ? textDelay : 0, () => this.publishWhenReady(document, round));
  }

  checkSoon(document: OpenDocument): void {
    const round = this.restart(document);
    if (!document.isChecked) return document.facts.clear();
    this.later(round, TEXT_DELAY_MS, () => this.publishWhenReady(document, round));
    this.later(round, WORKER_DELAY_MS, () => this.findProblems(document, round, this.lowersOnType(document), false));
  }

  lowersOnType({ uri, view }: OpenDocument): boolean {
    const { lowerWhen } = this.workspace.settings;
    // These change without ever being saved.
    const isUnsavable = view !== undefined || uri.startsWith('untitled:') || isOtherVersion(uri);
    return lowerWhen === 'onType' || (lowerWhen === 'onSave' && isUnsavable);
  }

  targetChanged(document: OpenDocument): void {
    document.facts.clear();
    document.problems = [];
    // What was found for the old target must not stay on show for as long as a lowering takes.
    this.checkNow(document, TEXT_DELAY_MS);
    this.workspace.refresh('inlayHint');
  }

  dispose(): void {
    for (const document of this.rounds.keys()) this.cancel(document);
  }

  forget(document: OpenDocument): void {
    this.cancel(document);
    if (document.isChecked) void this.workspace.connection.sendDiagnostics({ uri: document.uri, diagnostics: [] });
  }

  askForFacts(document: OpenDocument, snapshot: SnapshotRange): string {
    if (this.workspace.settings.lowerWhen === 'never')
      return 'only lowering can tell, and the setting slir.lowerWhen turns that off';
    if (isPartial(document.view)) return 'this view shows only a part of its module';
    const round = this.rounds.get(document) ?? this.restart(document);
    void memo(round.factsUnderWay, snapshot.index, async () => {
      const facts = await this.sources
        .excerpt(document, snapshot.index)
        .then((excerpt) => {
          const configuration = this.sources.configuration(document.uri, snapshot.index);
          return this.workspace.background.run('facts', { snapshot: excerpt, configuration }, round.abort.signal);
        })
        .catch((error: Error) => void (round.failure = error.message));
      if (!facts || round.abort.signal.aborted) return;
      document.facts.set(snapshot.index, { facts, version: document.text.version });
      this.workspace.refresh('inlayHint');
    });
    return round.failure ? `lowering failed, because ${round.failure}` : 'the lowering that will tell is still running';
  }

  factsUnderWay(document: OpenDocument, snapshot: SnapshotRange): Promise<void> | undefined {
    return document.facts.has(snapshot.index)
      ? undefined
      : this.rounds.get(document)?.factsUnderWay.get(snapshot.index);
  }

  /** Returns false if there is nothing for the worker to read. */
  private findProblems(document: OpenDocument, round: Round, lowers: boolean, wantsText: boolean): boolean {
    const { workspace, sources } = this;
    const { uri, source } = document;
    if (document.isRefusal || document.dump.whyNotIr) return false;
    const covered = checkedSnapshots(source.snapshots);
    const snapshots = covered.filter(({ body }) => !isTooLarge(body));
    const checksText = wantsText && snapshots.length === covered.length;
    const configuration = sources.configuration(uri);
    const others = workspace.settings.otherTargets.map((choice) =>
      chooseTarget({ ...choice, slang: configuration.target.release }),
    );
    const otherTargets = others.filter(({ unknown }) => unknown.length === 0).map(({ target }) => target);
    const excerpts = snapshots.map(async ({ index }) => ({
      ...(await sources.excerpt(document, index)),
      target: sources.target(uri, index).target,
    }));
    const done = Promise.all(excerpts)
      .then((all) => {
        const request = { snapshots: all, configuration, otherTargets, lowers, checksText };
        return workspace.background.run('problems', request, round.abort.signal);
      })
      .catch((error: Error) => {
        if (!(error instanceof Cancelled)) round.failure = error.message;
        return undefined;
      })
      .then((problems) => {
        if (round.abort.signal.aborted) return;
        document.problems = problems?.diagnostics ?? [failure(round.failure ?? 'it was cancelled')];
        round.hasCheckedText = checksText && problems !== undefined;
        for (const [index, facts] of problems?.facts ?? [])
          document.facts.set(index, { facts, version: document.text.version });
        if (lowers) document.dropStaleFacts();
        this.publish(document, round);
        if (lowers) workspace.refresh('inlayHint');
      })
      .catch((error: unknown) => workspace.logFailure(error));
    if (lowers) for (const { index } of snapshots) round.factsUnderWay.set(index, done);
    return true;
  }

  /** The first check of a large file reads all of it. That is done in slices, with requests answered in between. */
  private publishWhenReady(document: OpenDocument, round: Round): void {
    if (round.hasCheckedText) return;
    const items = document.snapshotsToCheck().flatMap((snapshot) => document.source.treeOf(snapshot).items);
    const slice = (from: number): void => {
      if (round.hasCheckedText) return;
      let at = from;
      for (const end = performance.now() + SLICE_MS; at < items.length && performance.now() < end; at += ITEMS_IN_STEP)
        items.slice(at, at + ITEMS_IN_STEP).forEach(prepareToCheck);
      if (at < items.length) this.later(round, 0, () => slice(at));
      else this.publish(document, round);
    };
    slice(0);
  }

  private publish(document: OpenDocument, round: Round): void {
    const { doc, uri, text } = document;
    const notIr = checkIsIr(document.dump, !uri.startsWith('untitled:') && !document.mayDifferFromDisk);
    const snapshots = notIr.length > 0 ? [] : document.snapshotsToCheck();
    document.published = notIr.length > 0 ? notIr : capped([...this.textFaults(document, round), ...document.problems]);
    // Problems would list them under the file's own name, as if they were the file's.
    const listed = isOtherVersion(uri) ? [] : document.published;
    const diagnostics = [
      ...listed.map((diagnostic) => toProtocol(doc, diagnostic)),
      ...snapshots.flatMap((snapshot) => inactiveCases(doc, doc.modelOf(snapshot))),
    ];
    void this.workspace.connection.sendDiagnostics({ uri, version: text.version, diagnostics });
  }

  /** Those that the worker has not reported. */
  private textFaults(document: OpenDocument, { hasCheckedText }: Round): Diagnostic[] {
    const { uri, dump, source } = document;
    const snapshots = document.snapshotsToCheck();
    const cut = uncheckedCut(source.snapshots, snapshots);
    const choices = snapshots.map(({ index, start }) => ({ chosen: this.sources.target(uri, index), start }));
    return [
      ...checkChoices(dump, [{ chosen: this.sources.target(uri), start: 0 }, ...choices]),
      ...checkOutline(dump),
      ...(cut ? [checkCut(parseExcerpt(document.excerpt(cut.index), source.treeOf(cut)))] : []),
      ...checkSkippedRuns(dump),
      ...(hasCheckedText ? [] : checkText(source, snapshots)),
    ];
  }

  private later(round: Round, milliseconds: number, action: () => void): void {
    const guarded = (): void => {
      try {
        action();
      } catch (error) {
        this.workspace.logFailure(error);
      }
    };
    round.timers.push(setTimeout(guarded, milliseconds));
  }

  private restart(document: OpenDocument): Round {
    this.cancel(document);
    const round = { abort: new AbortController(), timers: [], factsUnderWay: new Map() };
    this.rounds.set(document, round);
    return round;
  }

  private cancel(document: OpenDocument): void {
    const round = this.rounds.get(document);
    round?.abort.abort();
    round?.timers.forEach(clearTimeout);
    this.rounds.delete(document);
  }
}

const failure = (why: string): Diagnostic => ({
  span: { start: 0, end: 0 },
  severity: 'error',
  code: 'lowering-failed',
  message: `This file could not be checked, because ${why}. The next save tries again.`,
});
