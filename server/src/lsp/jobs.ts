/** The work that may take long, and so is done in a worker thread. Requests and results are plain data. */
import { Refusal } from '../base/refusal';
import { BISECTION_STEPS } from '../driver/bisect/program';
import { diffTexts, measureChange } from '../driver/diff/changes';
import { parseExcerpt, type Excerpt } from '../driver/excerpt';
import { extractFunction } from '../driver/extract';
import type { Facts } from '../driver/facts';
import { lower, type Configuration } from '../driver/lowering';
import { renderPreview, stagesOf } from '../driver/preview';
import { findProblems } from '../driver/check/problems';
import type { Call } from '../driver/run/runner';
import { compare, type Comparison } from '../driver/run/running';
import type { ChangeSize } from '../diff/align';
import { SPECIALIZATION } from '../passes/pipeline';
import { READING_JOBS } from './reading-jobs';
import { LAYOUT_JOBS } from './layout-jobs';

export interface Sides {
  readonly before: string;
  readonly after: string;
}

export interface Lowerable {
  readonly snapshot: Excerpt;
  readonly configuration: Configuration;
}

/** Each pass that changed something, with the text before it and after it. */
function transitions({ snapshot, configuration }: Lowerable): (Sides & { pass: string })[] {
  const stages = stagesOf(parseExcerpt(snapshot), configuration);
  return stages.flatMap(({ pass, text }, at) => {
    const before = stages[at - 1]?.text ?? text;
    return pass && before !== text ? { pass, before, after: text } : [];
  });
}

export const JOBS = {
  ...BISECTION_STEPS,
  ...LAYOUT_JOBS,
  problems: findProblems,
  facts: ({ snapshot, configuration }: Lowerable): Facts | undefined =>
    lower(parseExcerpt(snapshot), configuration, { passes: SPECIALIZATION, verifies: false }).facts,
  preview: renderPreview,
  extract: extractFunction,
  steps: (request: Lowerable): (ChangeSize & { pass: string })[] =>
    transitions(request)
      .map(({ pass, before, after }) => ({ pass, ...measureChange(before, after) }))
      .filter(({ added, removed }) => added + removed > 0),
  step: (request: Lowerable & { pass: string }): Sides =>
    diffTexts(transitions(request).find(({ pass }) => pass === request.pass) ?? { before: '', after: '' }),
  run: ({ snapshot, configuration, call }: Lowerable & { call: Call }): Comparison | undefined =>
    compare(parseExcerpt(snapshot), configuration, [call], false).comparisons[0],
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
