/**
 * What the server offers beyond standard LSP. `docs/protocol.md` describes it. The client imports this
 * file and nothing else of the server's, so it holds only names and shapes.
 */
import type { Location, Position, Range } from 'vscode-languageserver';

/** The scheme of the read-only documents that the server provides. */
export const VIEW_SCHEME = 'slir-view';

export interface InitializationOptions {
  /** The client shows images in hovers. */
  readonly pictures?: boolean;
  readonly settings?: unknown;
}

export interface TargetPick {
  readonly target: string;
  readonly profile?: string;
}

interface InDocument {
  readonly uri: string;
}

interface AtPosition extends InDocument {
  readonly position: Position;
}

export interface SnapshotInfo {
  readonly index: number;
  readonly label?: string;
}

export interface Status {
  readonly target: string;
  readonly profile?: string;
  readonly capabilities: readonly string[];
  readonly assumed: boolean;
  /** The one at the position, in a dump. */
  readonly snapshot?: SnapshotInfo & { readonly count: number; readonly linked: boolean };
  /** The file or document whose snapshots the Passes view should list. */
  readonly dump?: string;
  /** What must be said before a target is picked for this snapshot. */
  readonly caveat?: string;
}

export interface SnapshotEntry extends SnapshotInfo {
  readonly line: number;
  readonly changed: boolean;
  readonly messages: readonly { readonly severity: 'error' | 'warning'; readonly text: string }[];
}

/** Two read-only documents to show as a diff. */
export interface DiffViews {
  readonly before: string;
  readonly after: string;
  readonly title: string;
}

export interface Step extends DiffViews {
  readonly label: string;
  readonly added: number;
  readonly removed: number;
}

export interface Followed {
  readonly name: string;
  readonly steps: readonly (Step & SnapshotInfo & { readonly event: 'appears' | 'changes' | 'vanishes' })[];
}

export interface RunTarget {
  readonly snapshot: number;
  readonly function: string;
  readonly label: string;
  readonly parameters: readonly string[];
  readonly buffers: readonly string[];
}

export interface RunResult {
  readonly before: string;
  /** Absent if the run before lowering did not return. */
  readonly after?: string;
  readonly changedBy?: string;
  /** Where a run stopped, innermost first. */
  readonly stack: readonly { readonly function: string; readonly location: Location }[];
}

/** Each method, with its parameters and its result. */
export interface Requests {
  'slir/status': [AtPosition, Status | null];
  'slir/targets': [object, { readonly name: string; readonly profiles: readonly string[] }[]];
  'slir/setTarget': [InDocument & { readonly pick: TargetPick | null }, null];
  'slir/preview': [AtPosition & { readonly pick?: TargetPick; readonly snapshot?: number }, string];
  'slir/loweredRanges': [InDocument & { readonly range: Range }, { readonly uri: string; readonly ranges: Range[] }[]];
  'slir/loweringSteps': [AtPosition, Step[]];
  'slir/runTarget': [AtPosition, RunTarget | null];
  'slir/run': [
    InDocument &
      Pick<RunTarget, 'snapshot' | 'function'> & {
        readonly args: string;
        readonly buffers: Readonly<Record<string, string>>;
      },
    RunResult,
  ];
  'slir/snapshots': [InDocument & { readonly workDoneToken?: string | number }, SnapshotEntry[]];
  'slir/snapshotView': [InDocument & { readonly index: number }, string];
  'slir/diff': [InDocument & { readonly before: number; readonly after: number }, DiffViews];
  'slir/changeSize': [InDocument & { readonly index: number }, { readonly added: number; readonly removed: number }];
  'slir/follow': [AtPosition, Followed | null];
}

export type ParamsOf<Method extends keyof Requests> = Requests[Method][0];
export type ResultOf<Method extends keyof Requests> = Requests[Method][1];
