/** Checks each `// run: %f(1, 2.5) == 7` of a snapshot, before lowering and after it. */
import { groupBy } from '../../base/collections';
import type { Diagnostic, Span } from '../../base/diagnostic';
import { LIMITS } from '../../base/limits';
import { abbreviate, withFullStop } from '../../base/text';
import { Stop } from '../../interpreter/datum';
import { CAUSES, isUndefined } from '../../interpreter/uncertainty';
import type { Excerpt, ParsedExcerpt } from '../excerpt';
import type { Configuration } from '../lowering';
import type { Call } from './call';
import { locateRunComments } from './locate-comments';
import type { Outcome, Runner } from './runner';
import { compare, runnerFor, type Comparison } from './running';

interface RunComment {
  readonly span: Span;
  readonly call: Call | undefined;
  readonly expected: string;
}

function readRunComments({ text, offset }: Excerpt): RunComment[] {
  return locateRunComments(text, offset).map(({ span, content }) => {
    const sides = text.slice(content.start - offset, content.end - offset).split('==');
    const [left = '', expected = ''] = sides.map((side) => side.trim());
    const [, name, args = ''] = /^([%\w.$]+) ?\((.*)\)$/.exec(left) ?? [];
    const isWellFormed = name !== undefined && expected !== '' && sides.length === 2;
    return { span, call: isWellFormed ? { function: name, args, buffers: [] } : undefined, expected };
  });
}

/** The arguments in the first run comment that calls a function by one of its `names`. */
export const argumentsInRunComment = (snapshot: Excerpt, names: readonly string[]): string | undefined =>
  readRunComments(snapshot).find(({ call }) => names.includes(call?.function ?? ''))?.call?.args;

interface Result {
  readonly runner: Runner;
  readonly comparison: Comparison;
  /** Another function's tables may have changed it. */
  readonly isEntangled: boolean;
}

const ENTANGLED = `The run comments call over ${LIMITS.runLowerings} functions, and so share one lowering. In it more tables are live than the entry point makes, so an ID or a size may not be what a run by itself gives.`;

/** The calls share one lowering, unless the tables that one function makes live could change what another gives. */
function runAll(
  snapshot: ParsedExcerpt,
  configuration: Configuration,
  calls: readonly Call[],
): Map<Call | undefined, Result> {
  if (calls.length === 0) return new Map();
  const prepared = runnerFor(snapshot, configuration, calls);
  const { runner, widens } = prepared;
  const groups = [...groupBy(calls, (call) => call.function).values()];
  const isEntangled = widens && groups.length > 1;
  if (isEntangled && groups.length <= LIMITS.runLowerings)
    return new Map(groups.flatMap((group) => [...runAll(snapshot, configuration, group)]));
  const { comparisons } = compare(snapshot, configuration, calls, false, prepared);
  return new Map(comparisons.map((comparison, at) => [calls[at], { runner, comparison, isEntangled }]));
}

/** Code that failed to lower cannot be held to a result, so `lowered` is false after an error. */
export function checkRunComments(
  snapshot: ParsedExcerpt,
  configuration: Configuration,
  lowered: boolean,
): Diagnostic[] {
  const all = readRunComments(snapshot);
  const comments = all.slice(0, LIMITS.runComments);
  const calls = comments.flatMap(({ call }) => call ?? []);
  const results = runAll(snapshot, configuration, calls);
  const found = comments.flatMap(({ span, call, expected }): Diagnostic[] => {
    const result = call && results.get(call);
    const fault = call && result ? judge(result.runner, call, expected, result.comparison, lowered) : MALFORMED;
    return fault ? [{ span, severity: 'error', ...fault }] : [];
  });
  const entangled = comments.find(({ call }) => results.get(call)?.isEntangled);
  if (entangled) found.push({ span: entangled.span, severity: 'warning', code: 'limit', message: ENTANGLED });
  const excess = all[LIMITS.runComments];
  const message = `A snapshot may have ${LIMITS.runComments} run comments. This one and those after it are not run.`;
  return excess ? [...found, { span: excess.span, severity: 'error', code: 'limit', message }] : found;
}

type Fault = Pick<Diagnostic, 'code' | 'message' | 'related'> & { readonly severity?: 'warning' };

const MALFORMED: Fault = {
  code: 'run-comment',
  message: "Expected a call and its result, as in '// run: %f(1, 2.5) == 7'.",
};

function judge(
  runner: Runner,
  call: Call,
  written: string,
  { before, after, changedBy, caveat }: Comparison,
  lowered: boolean,
): Fault | undefined {
  if (before.kind === 'refused')
    return { code: 'run-comment', message: `This cannot be run: ${withFullStop(before.reason)}` };
  let expected: string;
  try {
    expected = runner.canonicalResult(call, written);
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    return { code: 'run-comment', message: `The expected result cannot be read: ${withFullStop(error.message)}` };
  }
  const check = (outcome: Outcome, when: string): Fault | undefined => {
    if (outcome.kind !== 'returned')
      return {
        code: 'run-stopped',
        message: `The run stopped ${when}: ${outcome.reason}.`,
        related: outcome.frames.slice(0, 10),
      };
    const message = `Expected ${abbreviate(expected, 200)}, but got ${abbreviate(outcome.text, 200)} ${when}.${caveat ? ` ${caveat}` : ''}`;
    return outcome.text === expected ? undefined : { code: 'run-mismatch', message };
  };
  return (
    check(before, 'before lowering') ??
    (lowered && after ? check(after, `after lowering, from ${changedBy} on`) : undefined) ??
    byChance(before)
  );
}

function byChance(outcome: Outcome): Fault | undefined {
  const words = outcome.kind === 'returned' ? outcome.inexact.find(({ name }) => name === undefined)?.words : [];
  const cause = words?.map((word) => word.cause).find(isUndefined);
  if (!cause) return undefined;
  const message = `This may not hold on real hardware: the result depends on ${CAUSES[cause]}.`;
  return { severity: 'warning', code: 'run-undefined', message };
}
