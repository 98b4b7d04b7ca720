/** The snapshots of a dump, and what changed between them. */
import { request, type AtPosition, type InDocument } from './messages';
import type { DiffViews, Step } from './views';

/** VS Code stops colouring a file above this many bytes, so a larger dump is shown a snapshot at a time. */
export const MAX_WHOLE_DUMP = 20 * 1024 * 1024;

export interface SnapshotInfo {
  readonly index: number;
  readonly label?: string;
}

export interface CompilerMessage {
  readonly severity: 'error' | 'warning';
  readonly text: string;
  /** In the shader, counted from 1. */
  readonly place?: { readonly file: string; readonly line: number; readonly column?: number };
}

export interface SnapshotEntry extends SnapshotInfo {
  /** What to call it: its pass or its module. No two snapshots of a dump have the same. */
  readonly name: string;
  readonly line: number;
  readonly changed: boolean;
  /** The snapshot that it was made from, or 0. */
  readonly predecessor: number;
  /** The text ends inside it, so what it lacks need not have been removed. */
  readonly isCutOff: boolean;
  /** The dump leaves out passes before it, whose work is part of its change. */
  readonly followsUnseenPasses?: boolean;
  readonly messages: readonly CompilerMessage[];
}

export interface ChangeSize {
  readonly added: number;
  readonly removed: number;
}

export interface Followed {
  readonly name: string;
  readonly steps: readonly (Step &
    SnapshotInfo & { readonly event: 'appears' | 'changes' | 'vanishes'; readonly derived: boolean })[];
}

type OfSnapshot = InDocument & { readonly index: number };

export const SnapshotsRequest = request<InDocument, SnapshotEntry[]>('slir/snapshots');

export const SnapshotViewRequest = request<OfSnapshot, string>('slir/snapshotView');

export const DiffRequest = request<InDocument & { readonly before: number; readonly after: number }, DiffViews>(
  'slir/diff',
);

export const ChangeSizeRequest = request<OfSnapshot, ChangeSize>('slir/changeSize');

export const FollowRequest = request<AtPosition, Followed | null>('slir/follow');

/** What slangc said in a file on disk, which need not have any IR. */
export const CompilerOutputRequest = request<
  InDocument,
  { readonly hasIr: boolean; readonly messages: CompilerMessage[] }
>('slir/compilerOutput');
