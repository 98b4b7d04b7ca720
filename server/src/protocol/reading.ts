/** Reading a dump: its graphs, the shader's lines, and its comparison with another. */
import type { Location, Range } from 'vscode-languageserver';
import type { Graph } from './graph-shape';
import { request, type AtPosition, type InDocument } from './messages';
import type { DiffViews } from './views';

/** What a function is known by in other snapshots. */
export interface FunctionIdentity {
  readonly name: string;
  readonly linkage?: string;
  readonly signature?: string;
}

export interface GraphParams extends AtPosition {
  /** The function to take if `position` is in none, and just one in its snapshot fits. */
  readonly otherwise?: FunctionIdentity;
  /** As an earlier graph gave it. If `position` is no longer in this snapshot, `otherwise` is looked for there. */
  readonly snapshot?: string;
}

export interface ShownGraph extends Graph<Range> {
  readonly identity: FunctionIdentity;
  /** Why it may not be the function's whole graph. */
  readonly caveat?: string;
  /** The file, and its snapshot or diff. */
  readonly origin: string;
  /** Its name, in a document that has several. */
  readonly snapshot?: string;
}

/** Null outside any function that has blocks. */
export const GraphRequest = request<GraphParams, ShownGraph | null>('slir/graph');

export interface DumpComparison {
  /** The index in each dump of the first snapshots that differ, and their diff. */
  readonly first: (DiffViews & { readonly label?: string; readonly a: number; readonly b: number }) | null;
  /** In sentences. */
  readonly summary: string;
}

export const CompareDumpsRequest = request<InDocument & { readonly otherUri: string }, DumpComparison>(
  'slir/compareDumps',
);

export interface ShaderSource {
  readonly range: Range;
  /** The shader's file, if it is there and is not known to have changed. */
  readonly file?: string;
  /** A read-only document with the text that the dump embeds, if it does. */
  readonly embedded?: string;
  /** What the user should know before trusting the line. */
  readonly caveat?: string;
}

/** `folders` are searched for the shader, after the dump's own. */
export const ShaderSourceRequest = request<AtPosition & { readonly folders?: readonly string[] }, ShaderSource>(
  'slir/shaderSource',
);

/** `uri` and `position` pick the snapshot. The shader's `line` counts from 0. */
export const InstructionsOfLineRequest = request<
  AtPosition & { readonly shader: { readonly path: string; readonly text: string; readonly line: number } },
  Range[]
>('slir/instructionsOfLine');

/** The same place with debug instructions if it lacks them, and otherwise without. */
export const ToggleDebugRequest = request<AtPosition, Location | DiffViews>('slir/toggleDebugInstructions');
