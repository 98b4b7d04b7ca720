/** What a bisection finds. It is plain data, and `docs/bisect.md` describes its JSON. */
import type { NamePair } from '../../diff/identity';
import type { Source } from '../../target/target';

export type Verdict = 'changed' | 'invalid' | 'crashed' | 'uncertain' | 'incomplete' | 'clean';

/** `ran` is for the first snapshot that runs. Each later one is compared with the last that ran. */
export type SnapshotStatus = 'ran' | 'same' | 'changed' | 'uncertain' | 'invalid' | 'skipped';

export interface SnapshotResult {
  readonly index: number;
  readonly label: string | undefined;
  readonly status: SnapshotStatus;
  readonly reason?: string;
}

export interface WordChange {
  /** A buffer, an `out` parameter or the function's result. */
  readonly output: string;
  readonly index: number;
  readonly before: number;
  readonly after: number;
  /** The two words as the numbers that the shader takes them for. */
  readonly beforeText: string;
  readonly afterText: string;
  /** Why the dump cannot settle this word, if it cannot. */
  readonly doubt?: string;
}

export interface ShaderPlace {
  readonly file: string;
  readonly line: number;
  /** `a.slang:12`, or `near a.slang:12`. */
  readonly place: string;
  readonly text?: string;
}

/** An instruction that no correct pass makes. */
export interface Fault {
  readonly code: string;
  readonly message: string;
  readonly instruction: string;
  /** In the dump, from 1. */
  readonly line: number;
}

/** The part of a pass's change that bears on the verdict. */
export interface Explanation {
  /** The source names of the functions in `diff`. Empty if it shows the whole change. */
  readonly functions: readonly string[];
  /** The headings of the constants, variables and tables in `diff`, which the run may have used and the pass changed too. */
  readonly globals: readonly string[];
  /** Each of both: its name in `diff`, and its `%name` in each snapshot that has it. */
  readonly shown: readonly (NamePair & { readonly name: string })[];
  /** The other changed functions that ran. No difference was seen in them, which does not clear them. */
  readonly others: readonly string[];
  readonly diff: readonly string[];
  /** Of the first fault, or else of the first instruction in `diff`. */
  readonly source?: ShaderPlace;
}

export interface RunInput {
  readonly name: string;
  readonly words: readonly number[];
  readonly isSeeded: boolean;
}

export interface ProgramResult extends Explanation {
  readonly program: number;
  readonly verdict: Verdict;
  readonly snapshot?: number;
  readonly pass?: string;
  /** The verdict in a sentence. */
  readonly summary: string;
  /** What else limits or explains the verdict. */
  readonly notes: readonly string[];
  readonly target: string;
  readonly targetSource: Source;
  readonly slang: string;
  readonly slangSource: Source;
  /** The flags for the profile, capabilities and layouts that it ran with. */
  readonly flags: readonly string[];
  /** The snapshot that `snapshot` was compared with. */
  readonly baseline?: number;
  /** Every snapshot whose pass may be the culprit. There are several if some could not run. */
  readonly suspects: readonly number[];
  /** So may a pass that the dump leaves out. */
  readonly suspectsUnseenPasses?: boolean;
  readonly words: readonly WordChange[];
  readonly faults: readonly Fault[];
  /** What was run: `the entry point`, or a call such as `shade(2, 3)`. */
  readonly call: string;
  readonly inputs: readonly RunInput[];
  /** From the last snapshot that ran. */
  readonly buffers: Readonly<Record<string, readonly number[]>>;
  readonly inexact: Readonly<Record<string, readonly number[]>>;
  /** What the function that was asked for returned in that snapshot. */
  readonly returned?: string;
  readonly snapshots: readonly SnapshotResult[];
}

/** The program with the gravest verdict, with the snapshots of all programs. */
export interface Bisection extends ProgramResult {
  readonly programs: readonly ProgramResult[];
}

export const isBlame = (verdict: Verdict): boolean =>
  verdict === 'changed' || verdict === 'invalid' || verdict === 'crashed';
