/** What one pass over a dump finds, without parsing: its snapshots, the compiler's messages, its target and release. */
import { countUpTo } from '../../base/collections';
import type { Span } from '../../base/diagnostic';
import { readDirective } from '../../syntax/directive';
import { defaultSnapshot, type SnapshotRange } from '../../syntax/snapshot-index';
import type { CompilerMessage } from '../../syntax/stream-text';
import type { Provenance } from '../../target/provenance';
import {
  choiceOfDirective,
  choiceOfProvenance,
  chooseTarget,
  type ChosenTarget,
  type TargetChoice,
} from '../../target/target';

export interface SnapshotSummary extends SnapshotRange {
  /** Of its header, counted from 1. */
  readonly line: number;
  /** Its text differs from that of the one before, or it is the first after another program. */
  readonly changed: boolean;
  /** slangc prints a snapshot after its pass, so these come before it. The last one also has those after it. */
  readonly messages: readonly CompilerMessage[];
  /** For an unlinked snapshot, the name of its module, if it exports anything. */
  readonly module: string | undefined;
  /** Of its program, or of the next one if it is unlinked. */
  readonly provenance: Provenance;
}

export interface Outline {
  /** The start of the file, where its directive is. */
  readonly head: string;
  /** In UTF-16 units, as every offset is. */
  readonly length: number;
  /** Never empty. */
  readonly snapshots: readonly SnapshotSummary[];
  /** The first line of each run of IR that lies between snapshots. */
  readonly strayIr: readonly Span[];
  /** Its lines have a log's prefix. */
  readonly isLog: boolean;
  /** Set if the file cannot be read as a dump: what it is, and what to do. */
  readonly whyNotIr: string | undefined;
}

/** Text between two snapshots counts as the earlier one's. */
export const snapshotAt = ({ snapshots }: Pick<Outline, 'snapshots'>, offset: number): SnapshotSummary =>
  snapshots[Math.max(0, countUpTo(snapshots, ({ start }) => start, offset) - 1)] as SnapshotSummary;

/** What the dump shows of the target and release of a snapshot, or of the default one. */
export function detectedChoice({ snapshots }: Outline, index?: number): TargetChoice {
  const snapshot = index === undefined ? defaultSnapshot(snapshots) : snapshots[index - 1];
  return choiceOfProvenance(snapshot?.provenance ?? {});
}

/** A command's choice beats the file's directive, which beats what the dump shows. */
export const chooseFor = (outline: Outline, given: TargetChoice = {}, index?: number): ChosenTarget =>
  chooseTarget(given, choiceOfDirective(readDirective(outline.head)), detectedChoice(outline, index));
