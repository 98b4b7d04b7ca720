/**
 * Schedules checks and publishes their diagnostics. Whatever changes a document or its target cancels
 * the check under way, and a cancelled check publishes nothing, so no diagnostic is ever stale.
 */
import { excerptOf } from '../driver/excerpt';
import { capped, checkIsIr, checkText } from '../driver/check/text-checks';
import { memo } from '../base/collections';
import { toProtocol } from '../features/annotations/diagnostics';
import { inactiveCases } from '../features/annotations/inactive-cases';
import { prepareToCheck } from '../verify/names';
import type { Diagnostic } from '../base/diagnostic';
import { checkedSnapshots, type SnapshotRange } from '../syntax/snapshot-index';
import { isTooLarge } from '../syntax/snapshot-tree';
import { chooseTarget } from '../target/target';
import type { OpenDocument } from './open-document';
import { Cancelled } from './worker-queue';
import type { Workspace } from './workspace';

/** How long typing must pause before the text is checked, and before the worker is. */
const TEXT_DELAY_MS = 100;
const WORKER_DELAY_MS = 400;

const SLICE_MS = 5;

interface Round {
  readonly abort: AbortController;
  readonly timers: NodeJS.Timeout[];
  /** By snapshot number. */
  readonly factsUnderWay: Map<number, Promise<void>>;
  failure?: string;
}

export class Checker {
  private readonly rounds = new Map<OpenDocument, Round>();

  constructor(private readonly workspace: Workspace) {}

  /** On opening, on saving, and when the target changes. */
  checkNow(document: OpenDocument): void {
    const round = this.restart(document);
    if (!document.isChecked) return;
    // A request that came with the document, such as a first hover, has the processor to itself.
    this.later(round, TEXT_DELAY_MS, () => {
      this.findProblems(document, round, this.workspace.settings.lowerWhen !== 'never');
      this.publishWhenReady(document, round);
    });
  }

  checkSoon(document: OpenDocument): void {
    const round = this.restart(document);
    if (!document.isChecked) return document.facts.clear();
    // These change without ever being saved.
    const isUnsavable = document.view !== undefined || document.uri.startsWith('untitled:');
    const { lowerWhen } = this.workspace.settings;
    const lowers = lowerWhen === 'onType' || (lowerWhen === 'onSave' && isUnsavable);
    this.later(round, TEXT_DELAY_MS, () => this.publishWhenReady(document, round));
    this.later(round, WORKER_DELAY_MS, () => this.findProblems(document, round, lowers));
  }

  targetChanged(document: OpenDocument): void {
    document.facts.clear();
    document.problems = [];
    this.checkNow(document);
    this.workspace.refresh('inlayHint');
  }

  forget(document: OpenDocument): void {
    this.cancel(document);
    if (document.isChecked) void this.workspace.connection.sendDiagnostics({ uri: document.uri, diagnostics: [] });
  }

  askForFacts(document: OpenDocument, snapshot: SnapshotRange): string {
    if (this.workspace.settings.lowerWhen === 'never')
      return 'only lowering can tell, and the setting slir.lowerWhen turns that off';
    if (document.view?.kind === 'diff' && document.view.selector) return 'this view shows only a part of its module';
    const round = this.rounds.get(document) ?? this.restart(document);
    void memo(round.factsUnderWay, snapshot.index, async () => {
      const request = {
        snapshot: excerptOf(document.source, snapshot),
        configuration: this.workspace.configurationOf(document),
      };
      const facts = await this.workspace.background
        .run('facts', request, round.abort.signal)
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

  private findProblems(document: OpenDocument, round: Round, lowers: boolean): void {
    const { workspace } = this;
    const snapshots = checkedSnapshots(document.source.snapshots).filter(({ body }) => !isTooLarge(body));
    if (checkIsIr(document.source.text).length > 0) return;
    const configuration = workspace.configurationOf(document);
    const others = workspace.settings.otherTargets.map((choice) =>
      chooseTarget({ ...choice, slang: configuration.target.release }),
    );
    const request = {
      snapshots: snapshots.map((snapshot) => excerptOf(document.source, snapshot)),
      configuration,
      otherTargets: others.filter(({ unknown }) => unknown.length === 0).map(({ target }) => target),
      lowers,
    };
    const done = workspace.background
      .run('problems', request, round.abort.signal)
      .catch((error: Error) => {
        if (!(error instanceof Cancelled)) round.failure = error.message;
        return { diagnostics: [failure(error.message)], facts: [] };
      })
      .then(({ diagnostics, facts }) => {
        if (round.abort.signal.aborted) return;
        document.problems = diagnostics;
        for (const [index, each] of facts) document.facts.set(index, { facts: each, version: document.text.version });
        this.publish(document);
        if (lowers) workspace.refresh('inlayHint');
      })
      .catch((error: unknown) => workspace.logFailure(error));
    if (lowers) for (const { index } of snapshots) round.factsUnderWay.set(index, done);
  }

  /** The first check of a large file reads all of it. That is done in slices, with requests answered in between. */
  private publishWhenReady(document: OpenDocument, round: Round): void {
    const items = document.snapshotsToCheck().flatMap((snapshot) => document.source.treeOf(snapshot).items);
    const slice = (from: number): void => {
      let at = from;
      for (const end = performance.now() + SLICE_MS; at < items.length && performance.now() < end; at += 16)
        items.slice(at, at + 16).forEach(prepareToCheck);
      if (at < items.length) this.later(round, 0, () => slice(at));
      else this.publish(document);
    };
    slice(0);
  }

  private publish(document: OpenDocument): void {
    const { doc, source, uri, text } = document;
    const foreign = checkIsIr(source.text);
    const snapshots = foreign.length > 0 ? [] : document.snapshotsToCheck();
    document.published =
      foreign.length > 0 ? foreign : capped([...checkText(source, document.chosen(), snapshots), ...document.problems]);
    const diagnostics = [
      ...document.published.map((diagnostic) => toProtocol(doc, diagnostic)),
      ...snapshots.flatMap((snapshot) => inactiveCases(doc, doc.modelOf(snapshot))),
    ];
    void this.workspace.connection.sendDiagnostics({ uri, version: text.version, diagnostics });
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
