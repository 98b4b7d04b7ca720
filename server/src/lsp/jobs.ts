/** The work that may take long, and so is done in a worker thread. Requests and results are plain data. */
import { isError, type Diagnostic } from '../base/diagnostic';
import { Refusal } from '../base/refusal';
import { listedUpTo } from '../base/text';
import type { ChangeSize } from '../diff/align';
import { lower, run, type LowerResult } from '../driver';
import { BISECTION_STEPS } from '../driver/bisect/program';
import { findProblems } from '../driver/check/problems';
import { diffTexts, measureChange, type Sides } from '../driver/diff/changes';
import { parseExcerpt, type Excerpt } from '../driver/excerpt';
import { extractFunction } from '../driver/extract';
import { factsOf } from '../driver/lowering';
import { renderPreview } from '../driver/preview';
import { faultsOfOrigin, hasSyntaxErrors } from '../driver/read';
import type { Call } from '../driver/run/runner';
import type { Comparison } from '../driver/run/running';
import type { Work } from '../driver/selection';
import { LAYOUT_JOBS } from './layout-jobs';
import { READING_JOBS } from './reading-jobs';

const HAS_SYNTAX_ERRORS = 'The snapshot has syntax errors, so what this calls may not be as you meant it.';

/** Equal results before and after lowering would else read as an all-clear. */
function errorsCaveat(diagnostics: readonly Diagnostic[]): string | undefined {
  const codes = [...new Set(diagnostics.filter(isError).map(({ code }) => code))];
  if (codes.length === 0) return undefined;
  // Problems has only a warning for code that no entry point reaches.
  return `With this function counted as reachable, the snapshot has errors: ${listedUpTo(codes, 3)}.`;
}

const stagesOf = (work: Work): LowerResult['stages'] => lower(work, { keepsStages: true }).stages;

export const JOBS = {
  ...BISECTION_STEPS,
  ...LAYOUT_JOBS,
  problems: findProblems,
  facts: factsOf,
  hasSyntaxErrors: (snapshot: Excerpt) => hasSyntaxErrors(parseExcerpt(snapshot)),
  preview: renderPreview,
  extract: extractFunction,
  steps: (request: Work): (ChangeSize & { pass: string })[] =>
    stagesOf(request)
      .filter(({ before, after }) => before !== after)
      .map(({ pass, before, after }) => ({ pass, ...measureChange(before, after) }))
      .filter(({ added, removed }) => added + removed > 0),
  step(request: Work & { pass: string }): Sides {
    const stage = stagesOf(request).find(({ pass }) => pass === request.pass);
    if (!stage) throw new Refusal(`the lowering does not get as far as ${request.pass}`);
    const { before, after } = diffTexts(stage);
    // Its tab outlives an edit that leaves the pass nothing to do.
    const remark = before === after ? `// ${request.pass} changes nothing here.\n` : '';
    return { before: remark + before, after: remark + after };
  },
  run(request: Work & { call: Call }): Comparison | undefined {
    // The editor offers to run only a function that has no syntax error, and shows those of the others.
    const { before, after, changedBy, caveat, diagnostics } = run(request, request.call, {
      compare: 'lowered',
      despiteSyntaxErrors: true,
    });
    const isDamaged = [...diagnostics, ...faultsOfOrigin(request.snapshot)].some(({ code }) => code === 'syntax');
    const caveats = [isDamaged ? HAS_SYNTAX_ERRORS : errorsCaveat(diagnostics), caveat].filter(Boolean);
    return before && { before, after, changedBy, caveat: caveats.join(' ') || undefined };
  },
  ...READING_JOBS,
  change: ({ before, after }: Sides) => measureChange(before, after),
};

export type JobName = keyof typeof JOBS;
export type JobRequest<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[0];
export type JobResult<Name extends JobName> = ReturnType<(typeof JOBS)[Name]>;

/** Runs the job that a message from `WorkerQueue` names. A refusal is an answer; any other error ends the thread. */
export function runJob({ name, request }: { name: JobName; request: never }): unknown {
  try {
    return JOBS[name](request);
  } catch (error) {
    if (error instanceof Refusal) return { refusedBecause: error.message };
    throw error;
  }
}
