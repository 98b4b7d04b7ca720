/**
 * The facade: whole jobs, in the user's words. The command line, the server and the tests call it, and it is the
 * package's library entry, so what it exports is a promise to users. See `docs/library.md`.
 */
import { isError, type Diagnostic, type Note } from '../base/diagnostic';
import { Refusal } from '../base/refusal';
import { unifiedDiff } from '../diff/align';
import { printModule } from '../ir/text/printer';
import { PASS_NAMES, SPECIALIZATION, type PassName } from '../passes/pipeline';
import { SourceFile } from '../syntax/source-file';
import { alignTexts } from './diff/changes';
import { bytesInMemory, type ByteSource } from './dump/bytes';
import { dumpInEditor, dumpInFile, type Dump } from './dump/dump';
import { parseExcerpt, type Excerpt } from './excerpt';
import { reportLayouts, type LayoutReport } from './layout/report';
import { lower as runLowering } from './lowering';
import { textDiagnosticsOf } from './read';
import type { Call } from './run/call';
import { compare, run as runOnce, type Comparison } from './run/running';
import { printWithIds } from './stage-text';
import type { Selection, Work } from './selection';

export { Refusal } from '../base/refusal';
export { PASS_NAMES } from '../passes/pipeline';
export { bisect } from './bisect/bisect';
export { checkDump as check } from './check/check';
export { compareDumps } from './diff/compare-dumps';
export { select } from './selection';

export type { Diagnostic, Note, Span } from '../base/diagnostic';
export type { TargetChoice } from '../target/target';
export type { BisectOptions } from './bisect/bisect';
export type { Bisection } from './bisect/result';
export type { CheckOptions, CheckResult } from './check/check';
export type { Outcome } from './run/runner';
export type { SelectOptions } from './selection';
export type { ByteSource, Call, Dump, LayoutReport, PassName, Selection };

/** Finds a dump's snapshots. Each is read only when a job needs it, so a `ByteSource` may be of any size. */
export async function parse(input: string | Uint8Array | ByteSource): Promise<Dump> {
  if (typeof input === 'string') return dumpInEditor(new SourceFile(input));
  return dumpInFile(input instanceof Uint8Array ? bytesInMemory(input) : input);
}

export interface LowerOptions {
  /** Only these, in this order. */
  readonly passes?: readonly PassName[];
  /** Fill in `stages`. */
  readonly keepsStages?: boolean;
}

export interface LowerResult {
  readonly text: string;
  readonly diagnostics: Diagnostic[];
  /** What was left in place, and why. */
  readonly notes: Note[];
  /** The text before and after each pass, if that was asked for. */
  readonly stages: { readonly pass: PassName; readonly before: string; readonly after: string }[];
}

export function lower({ snapshot, configuration }: Work, { passes, keepsStages }: LowerOptions = {}): LowerResult {
  const unknown = passes?.find((pass) => !PASS_NAMES.includes(pass));
  if (unknown !== undefined) throw new Refusal(`There is no pass '${unknown}'.`);
  const stages: LowerResult['stages'] = [];
  let before = '';
  let hasIds = false;
  const lowering = runLowering(parseExcerpt(snapshot), configuration, {
    passes,
    gathersFacts: false,
    beforePasses(module) {
      if (keepsStages) before = printModule(module).text;
    },
    afterPass(pass, module, context) {
      if (!keepsStages) return;
      hasIds ||= pass === SPECIALIZATION.at(-1);
      const after = hasIds ? printWithIds(module, context) : printModule(module).text;
      stages.push({ pass, before, after });
      before = after;
    },
  });
  const diagnostics = [...lowering.textDiagnostics(), ...lowering.diagnostics];
  return { text: lowering.print().text, diagnostics, notes: lowering.leftovers(), stages };
}

/** `diagnostics` are those of the text: after a syntax error, the report may lack something. */
export function layout({ snapshot, configuration, chosen }: Selection): LayoutReport & { diagnostics: Diagnostic[] } {
  const parsed = parseExcerpt(snapshot);
  const { compiledFor, settledFor, hasInferredSizes } = chosen;
  const report = reportLayouts(parsed, { ...configuration, compiledFor, settledFor, hasInferredSizes });
  return { ...report, diagnostics: textDiagnosticsOf(parsed) };
}

export interface RunOptions {
  /** Run again after lowering, or after each of our passes, and name the first pass that changes the result. */
  readonly compare?: 'lowered' | 'every-pass';
  /** Run even if the parser had to skip some of the text, which might change the result. */
  readonly despiteSyntaxErrors?: boolean;
}

/** It has no outcome if a syntax error kept the run from starting. */
export interface RunResult extends Partial<Comparison> {
  /** Those of the text, and with `compare` the lowering's errors. */
  readonly diagnostics: Diagnostic[];
}

export function run({ snapshot, configuration }: Work, call: Call, options: RunOptions = {}): RunResult {
  const parsed = parseExcerpt(snapshot);
  const diagnostics = textDiagnosticsOf(parsed);
  const isDamaged = diagnostics.some(({ code }) => code === 'syntax' || code === 'limit');
  if (isDamaged && !options.despiteSyntaxErrors) return { diagnostics };
  if (!options.compare) return { diagnostics, ...runOnce(parsed, configuration, call) };
  const compared = compare(parsed, configuration, [call], options.compare === 'every-pass');
  const [comparison] = compared.comparisons;
  const errors = comparison?.before.kind === 'returned' ? compared.diagnostics.filter(isError) : [];
  return { ...comparison, diagnostics: [...diagnostics, ...errors] };
}

export interface DiffOptions {
  /** Only this function or type. */
  readonly function?: string;
  /** Compare debug instructions too. */
  readonly debugInfo?: boolean;
}

/** The lines of a unified diff. Renumbering and the order of globals are no change. */
export function diff(before: Pick<Excerpt, 'text'>, after: Pick<Excerpt, 'text'>, options: DiffOptions = {}): string[] {
  const name = options.function;
  const sections = alignTexts(before.text, after.text, name === undefined ? undefined : { name }, options);
  if (name !== undefined && sections.length === 0)
    throw new Refusal(`Neither snapshot has a function or type '${name}'.`);
  return unifiedDiff(sections);
}
