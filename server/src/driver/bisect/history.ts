/** Judges a program's snapshots in turn. It keeps two runs and no IR, however many snapshots there are. */
import { memo } from '../../base/collections';
import { detached, plural } from '../../base/text';
import type { SnapshotSummary } from '../dump/outline';
import { inexactWords } from '../run/execute';
import { compareRuns, type Comparison, type Returned } from './comparison';
import type { Examination, Proof } from './examine';
import type { SnapshotResult } from './result';
import type { InputShape } from './seeding';

export interface Run {
  readonly index: number;
  readonly execution: Returned;
}

/** A snapshot that differs from the last that ran, or that brings faults. */
export interface Finding {
  readonly status: 'changed' | 'invalid' | 'uncertain';
  readonly snapshot: SnapshotSummary;
  readonly faults: readonly Proof[];
  /** The last snapshot before it that could be verified. */
  readonly lastVerified: number;
  readonly comparison: Comparison | undefined;
  readonly before: Run | undefined;
  readonly after: Returned | undefined;
}

export class History {
  readonly results: SnapshotResult[] = [];
  /** The snapshots that lack the function that is run. */
  readonly missing = new Set<number>();
  /** By output, the words that ever differed without proof. A folded constant hides that it was rounded. */
  private readonly doubtfulWords = new Map<string, Set<number>>();
  lastRun: Run | undefined;
  blame: Finding | undefined;
  doubt: Finding | undefined;
  /** The snapshot from which on the results are again those from before `blame`. */
  restoredAt: number | undefined;
  /** The first run that went outside a buffer. What such a shader does is up to the target. */
  overrun: { readonly index: number; readonly reason: string } | undefined;
  /** A global variable that some run changed. */
  changedVariable: string | undefined;
  private tookInterfaceValues = false;
  private lastVerified = 0;
  /** Undefined until a snapshot has been verified. */
  private faultKinds: Set<string> | undefined;

  constructor(private readonly shapes: readonly InputShape[]) {}

  skip({ index, label }: SnapshotSummary, reason: string | undefined): SnapshotResult {
    return this.record({ index, label, status: 'skipped', reason: reason && detached(reason) });
  }

  /** For a snapshot with the same text as the one before. */
  repeat(snapshot: SnapshotSummary): SnapshotResult {
    const { index, label } = snapshot;
    const previous = this.results.at(-1);
    if (this.lastVerified === previous?.index) this.lastVerified = index;
    if (previous && this.missing.has(previous.index)) this.missing.add(index);
    if (!this.lastRun || this.lastRun.index !== previous?.index) return this.skip(snapshot, previous?.reason);
    this.lastRun = { ...this.lastRun, index };
    return this.record({ index, label, status: 'same' });
  }

  judge(snapshot: SnapshotSummary, { faults: proofs, execution, takesInterfaceValues }: Examination): SnapshotResult {
    this.tookInterfaceValues ||= takesInterfaceValues === true;
    const { index, label } = snapshot;
    const { lastRun: before, lastVerified } = this;
    if (proofs) this.lastVerified = index;
    const after = execution.kind === 'returned' ? execution : undefined;
    const comparison = before && after && this.compare(before.execution, after);
    // The shader's own index may be out of range where nothing runs, or where the run stopped before too.
    const brokeTheRun = before?.index === lastVerified && comparison?.status !== 'same';
    const faults = proofs ? this.newFaults(proofs).filter(({ mayBeFolded }) => !mayBeFolded || brokeTheRun) : [];
    if (execution.kind === 'missing') this.missing.add(index);
    if (after) this.noteRun({ index, execution: after }, comparison);

    const status = faults.length > 0 ? 'invalid' : comparison?.status;
    if (status && status !== 'same') {
      const finding: Finding = { status, snapshot, faults, lastVerified, comparison, before, after };
      if (status === 'uncertain') this.doubt ??= finding;
      else this.blame ??= finding;
      const differing = `${plural(comparison?.words.length ?? 0, 'word')} changed`;
      return this.record({ index, label, status, reason: faults[0]?.message ?? comparison?.reason ?? differing });
    }
    if (execution.kind !== 'returned') return this.skip(snapshot, execution.reason);
    return this.record({ index, label, status: status ?? 'ran' });
  }

  /** By output of the last run, the words that real hardware may compute otherwise. */
  inexactWords(): Record<string, number[]> {
    const entries = (this.lastRun?.execution.outputs ?? []).map((output): [string, number[]] => {
      const indices = new Set([
        ...inexactWords(output).map(({ index }) => index),
        ...(this.doubtfulWords.get(output.name) ?? []),
      ]);
      return [output.name, [...indices].sort((a, b) => a - b)];
    });
    return Object.fromEntries(entries);
  }

  private compare(before: Returned, after: Returned): Comparison {
    const comparison = compareRuns(before, after, this.shapes);
    if (comparison.status === 'same' || !this.tookInterfaceValues) return comparison;
    const reason = 'the function takes or returns interface values, whose form is up to slangc';
    return { ...comparison, status: 'uncertain', reason };
  }

  /** Inlining and specialization copy a fault to new places, so only a new kind of fault is a pass's own. */
  private newFaults(faults: readonly Proof[]): Proof[] {
    const kindOf = ({ code, mayBeFolded }: Proof): string => `${code} ${mayBeFolded}`;
    const known = this.faultKinds;
    this.faultKinds = new Set([...(known ?? []), ...faults.map(kindOf)]);
    return known ? faults.filter((fault) => !known.has(kindOf(fault))) : [];
  }

  private noteRun(run: Run, comparison: Comparison | undefined): void {
    const original = this.blame?.status === 'changed' ? this.blame.before?.execution : undefined;
    if (original && comparison?.status !== 'same')
      this.restoredAt = this.compare(original, run.execution).status === 'same' ? run.index : undefined;
    for (const { output, index, doubt } of comparison?.words ?? [])
      if (doubt) memo(this.doubtfulWords, output, () => new Set()).add(index);
    const { overrun, changedVariable } = run.execution;
    this.changedVariable ??= changedVariable && detached(changedVariable);
    if (overrun) this.overrun ??= { index: run.index, reason: overrun };
    this.lastRun = run;
  }

  private record(result: SnapshotResult): SnapshotResult {
    this.results.push(result);
    return result;
  }
}
