/** Running one function, before and after lowering. */
import type { Location } from 'vscode-languageserver';
import { request, type AtPosition, type InDocument } from './messages';

export interface RunTarget {
  readonly snapshot: number;
  readonly function: string;
  readonly label: string;
  readonly parameters: readonly string[];
  readonly buffers: readonly string[];
}

export interface RunParams extends InDocument, Pick<RunTarget, 'snapshot' | 'function'> {
  readonly args: string;
  readonly buffers: Readonly<Record<string, string>>;
  /** The words lie as the target lays its buffers out, and not in natural layout. */
  readonly targetLayout?: boolean;
}

export interface RunResult {
  readonly before: string;
  /** Absent if the run before lowering did not return. */
  readonly after?: string;
  readonly changedBy?: string;
  /** Why the shader's own result may be another. */
  readonly caveats: readonly string[];
  /** The above as a sentence, to follow the call. */
  readonly summary: string;
  /** The snapshot that ran, its file and its target. */
  readonly origin: string;
  /** Where a run stopped, innermost first. */
  readonly stack: readonly { readonly function: string; readonly location: Location }[];
}

export const RunTargetRequest = request<AtPosition, RunTarget | null>('slir/runTarget');

export const RunRequest = request<RunParams, RunResult>('slir/run');
