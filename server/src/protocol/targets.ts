/** A file's target: what it is, and choosing another. */
import type { SnapshotInfo } from './dumps';
import { notification, request, type AtPosition, type InDocument } from './messages';

export interface TargetPick {
  readonly target: string;
  readonly profile?: string;
}

export interface SavedPick extends InDocument {
  readonly pick: TargetPick;
  /** The file's directive when the pick was made. The pick lapses when that changes. Empty until the file is read. */
  readonly directive: string;
}

export type Provenance = 'given' | 'detected' | 'assumed';

export interface Status {
  readonly target: string;
  readonly profile?: string;
  readonly capabilities: readonly string[];
  readonly assumed: boolean;
  /** The target and its profile, each with where it comes from. */
  readonly label: string;
  readonly targetSource: Provenance;
  /** The release of Slang. */
  readonly slang: string;
  readonly slangSource: Provenance;
  /** The target was set with `slir/setTarget`, and can be cleared with it. */
  readonly picked: boolean;
  /** The target that the dump shows it was compiled for. */
  readonly compiledFor?: string;
  /** Each says how a choice contradicts the dump. */
  readonly warnings: readonly string[];
  /** The one at the position, in a dump. */
  readonly snapshot?: SnapshotInfo & { readonly count: number; readonly linked: boolean };
  /** The file or document whose snapshots the Passes view should list. */
  readonly dump?: string;
  /** What must be said before a target is picked for this snapshot. */
  readonly caveat?: string;
  /** Why Problems lacks what only lowering finds: the file was edited since it was lowered, or lowering is off. */
  readonly unlowered?: 'edited' | 'off';
}

export interface TargetEntry {
  readonly name: string;
  readonly profiles: readonly string[];
}

export const StatusRequest = request<AtPosition, Status | null>('slir/status');

export const TargetsRequest = request<object, TargetEntry[]>('slir/targets');

export const SetTargetRequest = request<InDocument & { readonly pick: TargetPick | null }, null>('slir/setTarget');

export const PicksChanged = notification<{ readonly picks: readonly SavedPick[] }>('slir/picksChanged');
