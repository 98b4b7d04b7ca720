/** `slir check`: all the diagnostics of a file, from its text, the verifier, the passes and its run comments. */
import { memo } from '../../base/collections';
import type { Diagnostic } from '../../base/diagnostic';
import { Refusal } from '../../base/refusal';
import type { DispatchStyle } from '../../passes/support/context';
import { checkedSnapshots, pickSnapshot } from '../../syntax/snapshot-index';
import { isTooLarge } from '../../syntax/snapshot-tree';
import { SourceFile } from '../../syntax/source-file';
import type { ChosenTarget, TargetChoice } from '../../target/target';
import type { Dump } from '../dump/dump';
import { chooseFor, type Outline, type SnapshotSummary } from '../dump/outline';
import { outlineOf } from '../dump/scanner';
import { excerptOf, parseExcerpt, type Excerpt } from '../excerpt';
import { withIdRecord, withIdRecordIn } from '../recorded-ids';
import { ProblemFinder } from './problems';
import {
  capped,
  checkChoices,
  checkCut,
  checkOutline,
  checkSkippedRuns,
  notIr,
  tooLarge,
  uncheckedCut,
  type PlacedChoice,
} from './text-checks';

export interface CheckOptions {
  /** It overrules the file's directive, and what the dump shows. */
  readonly choice?: TargetChoice;
  readonly dispatch?: DispatchStyle;
  /** Only this one, by number, label or pass name. The default is each module, and each program once linked. */
  readonly snapshot?: string;
  /** Also verify every later snapshot, and report each fault at the pass that brought it. */
  readonly allSnapshots?: boolean;
}

export interface CheckResult {
  /** In the order of the file. */
  readonly diagnostics: Diagnostic[];
  /** What the programs were checked for, each different choice once. */
  readonly targets: ChosenTarget[];
}

export function check(text: string, options: CheckOptions = {}): CheckResult {
  const source = new SourceFile(text);
  const job = new Check(outlineOf(source), options);
  for (const snapshot of job.snapshots) {
    if (job.isFull) break;
    const excerpt = excerptOf(source, snapshot);
    job.add(snapshot, job.lowered.has(snapshot) ? withIdRecordIn(source, excerpt) : excerpt);
  }
  return job.result();
}

/** The same, holding one snapshot at a time. `onProgress` is given the fraction done. */
export async function checkDump(
  dump: Dump,
  options: CheckOptions = {},
  onProgress?: (fraction: number) => void,
): Promise<CheckResult> {
  const job = new Check(dump, options);
  for (const snapshot of job.snapshots) {
    if (job.isFull) break;
    const excerpt = await dump.excerpt(snapshot.index);
    job.add(snapshot, job.lowered.has(snapshot) ? await withIdRecord(dump, excerpt) : excerpt);
    onProgress?.(snapshot.end / dump.length);
  }
  return job.result();
}

class Check {
  /** Those whose text `add` must be given, in turn. */
  readonly snapshots: readonly SnapshotSummary[];
  /** Those of them that the passes run on. The others are only verified. */
  readonly lowered: ReadonlySet<SnapshotSummary>;
  /** One of them that is read only to judge its cut. */
  private readonly cut: SnapshotSummary | undefined;
  private readonly finder = new ProblemFinder({ otherTargets: [], lowers: true, checksText: true });
  /** Each different one once. */
  private readonly choices = new Map<string, PlacedChoice>();
  private readonly diagnostics: Diagnostic[];

  constructor(
    private readonly outline: Outline,
    private readonly options: CheckOptions,
  ) {
    const { snapshot: wanted, allSnapshots } = options;
    if (wanted !== undefined && allSnapshots) throw new Refusal('Ask for one snapshot or for all, not both.');
    const all = outline.whyNotIr ? [] : outline.snapshots;
    this.lowered = new Set(
      wanted === undefined || all.length === 0 ? checkedSnapshots(all) : [pickSnapshot(all, wanted)],
    );
    const isNeeded = (each: SnapshotSummary): boolean =>
      this.lowered.has(each) || (allSnapshots === true && (each.changed || each.unclosed));
    this.cut = uncheckedCut(all, all.filter(isNeeded));
    const needed = all.filter((each) => isNeeded(each) || each === this.cut);
    this.snapshots = needed.filter(({ body }) => !isTooLarge(body));
    const unread = needed.filter(({ body }) => isTooLarge(body)).map(({ body }) => tooLarge(body));
    const skipped = checkSkippedRuns(
      outline,
      [...this.lowered].map(({ index }) => index),
    );
    this.diagnostics = outline.whyNotIr ? notIr(outline.whyNotIr) : [...checkOutline(outline), ...skipped, ...unread];
  }

  /** Nothing that later snapshots have would be shown. */
  get isFull(): boolean {
    return this.finder.isFull;
  }

  add(snapshot: SnapshotSummary, excerpt: Excerpt): void {
    if (snapshot === this.cut) return void this.diagnostics.push(checkCut(parseExcerpt(excerpt)));
    const { choice, dispatch = 'switch' } = this.options;
    const chosen = chooseFor(this.outline, choice, snapshot.index);
    const configuration = { target: chosen.target, dispatch };
    if (!this.lowered.has(snapshot)) return this.finder.addLater(excerpt, configuration);
    this.finder.add(excerpt, configuration, {
      isLast: snapshot === this.snapshots.findLast((each) => each !== this.cut),
    });
    memo(this.choices, JSON.stringify(chosen), () => ({ chosen, start: snapshot.start }));
  }

  result(): CheckResult {
    const choices = [...this.choices.values()];
    const diagnostics = capped([
      ...this.diagnostics,
      ...checkChoices(this.outline, choices),
      ...this.finder.diagnostics,
    ]);
    return { diagnostics, targets: choices.map(({ chosen }) => chosen) };
  }
}
