/** Finding the pass that changed a shader's result. `docs/bisect.md` describes these. */
import { notification, request, type InDocument } from './messages';
import type { DiffViews } from './views';

export interface BisectInputs {
  /** Without it, the entry point runs. */
  readonly function?: string;
  /** Separated by commas. */
  readonly args?: string;
  /** Each buffer's words, as on the command line. Those that are left out are seeded. */
  readonly buffers?: Readonly<Record<string, string>>;
}

export interface JudgedSnapshot {
  readonly index: number;
  readonly status: 'ran' | 'same' | 'changed' | 'uncertain' | 'invalid' | 'skipped';
  readonly reason?: string;
}

export interface ProgramVerdict {
  readonly verdict: 'changed' | 'invalid' | 'crashed' | 'uncertain' | 'incomplete' | 'clean';
  readonly snapshot?: number;
  readonly pass?: string;
  readonly summary: string;
  /** The snapshots whose passes may be to blame: several, if some of them could not run. */
  readonly suspects: readonly number[];
  /** So may a pass that the dump leaves out. */
  readonly suspectsUnseenPasses?: boolean;
}

/** The gravest verdict of any program. Its summary speaks of the others too. */
export interface BisectResult extends ProgramVerdict {
  /** The dump that was bisected. */
  readonly uri: string;
  readonly programs: readonly ProgramVerdict[];
  /** The first fault, the first word that differs, or the words that an all-clear does not cover. */
  readonly evidence?: string;
  readonly snapshots: readonly JudgedSnapshot[];
  /** The words that each buffer started with. */
  readonly buffers: Readonly<Record<string, string>>;
  /** The change that the verdict is about. */
  readonly diff?: DiffViews;
  readonly text: string;
  readonly markdown: string;
}

export const BisectRequest = request<InDocument & BisectInputs, BisectResult>('slir/bisect');

/** Sent for each snapshot as it is judged. */
export const BisectProgress = notification<InDocument & JudgedSnapshot>('slir/bisectProgress');
