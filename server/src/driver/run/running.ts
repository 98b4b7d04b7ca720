/** Runs functions before and after our lowering, and finds the first of our passes that changes a result. */
import { hasEntryPoint } from '../../analysis/roots';
import type { Diagnostic } from '../../base/diagnostic';
import { Builder } from '../../ir/builder';
import type { Module } from '../../ir/module';
import { Op } from '../../ir/opcodes';
import { hasDecoration, innermostResult } from '../../ir/value';
import { hasExterns } from '../../layout/link-time';
import { passesThrough, type PassName } from '../../passes/pipeline';
import { IS_PROVISIONAL, isUnlinked } from '../../syntax/snapshot-index';
import { parseExcerpt, type Excerpt, type ParsedExcerpt } from '../excerpt';
import { conventionsOf, type Facts } from '../facts';
import { doubtsOfTables, lower, type Configuration } from '../lowering';
import { readSnapshot } from '../read';
import { gatherIdEvidence } from '../recorded-ids';
import { candidatesFor, type Call } from './call';
import { Runner, type Outcome } from './runner';

export interface Comparison {
  readonly before: Outcome;
  /** Absent if the run before lowering did not return. */
  after?: Outcome;
  changedBy?: PassName | undefined;
  /** Why the run's IDs and sizes may not be the shader's own. */
  readonly caveat?: string;
}

interface Compared {
  readonly comparisons: readonly Comparison[];
  readonly diagnostics: Diagnostic[];
}

interface Prepared {
  readonly runner: Runner;
  readonly caveat: string | undefined;
  /** The calls make more tables live than the entry point does. */
  readonly widens: boolean;
}

const MORE_LIVE_TABLES =
  'A function that is run from outside makes more tables live than the entry point does, which can change IDs and sizes.';

const liveTablesIn = (facts: Facts | undefined): number =>
  [...(facts?.byTable.values() ?? [])].filter(({ id }) => id !== undefined).length;

const hasTables = ({ globals }: Module): boolean =>
  globals.some((each) => innermostResult(each).op === Op.witness_table);

const USES_DEFAULTS = 'The run takes the defaults of extern constants and types, which linking may replace.';

/** A preview has lost its snapshot's label, and perhaps its tables and constants, but has the numbers that they gave. */
function doubtsOfLinking(snapshot: Excerpt, own: Module): string[] {
  const { origin } = snapshot;
  if (!isUnlinked(origin ?? snapshot)) return [];
  const module = origin ? readSnapshot(parseExcerpt(origin)).module : own;
  return [hasTables(module) ? IS_PROVISIONAL : [], hasExterns(module) ? USES_DEFAULTS : []].flat();
}

/** Every run takes the IDs of tables and the sizes of any-values from the lowering, so that all of them agree. */
export function runnerFor(snapshot: ParsedExcerpt, configuration: Configuration, calls: readonly Call[]): Prepared {
  const factsWith = (callees: readonly Call[]): Facts | undefined =>
    lower(snapshot, configuration, {
      passes: passesThrough('specialize-generics'),
      verifies: false,
      beforePasses: (module) => keepCallees(module, callees),
    }).facts;
  const facts = factsWith(calls);
  const { module } = readSnapshot(snapshot);
  gatherIdEvidence(module, snapshot);
  const liveTables = liveTablesIn(facts);
  const mayWiden = hasEntryPoint(module) && liveTables > 0 && calls.some((call) => call.function !== undefined);
  const widens = mayWiden && liveTables > liveTablesIn(factsWith([]));
  const caveats = [...doubtsOfTables(module, facts), ...doubtsOfLinking(snapshot, module), widens && MORE_LIVE_TABLES];
  return {
    runner: new Runner(module, configuration.target, facts && conventionsOf(facts)),
    caveat: caveats.filter(Boolean).join(' ') || undefined,
    widens,
  };
}

export function run(snapshot: ParsedExcerpt, configuration: Configuration, call: Call): Comparison {
  const { runner, caveat } = runnerFor(snapshot, configuration, [call]);
  return { before: runner.outcome(call, runner.source, { spent: 0 }), ...(caveat && { caveat }) };
}

/** Runs each call before lowering and after it. One whose result changes is run after every pass, to find which. */
export function compare(
  snapshot: ParsedExcerpt,
  configuration: Configuration,
  calls: readonly Call[],
  everyPass: boolean,
  { runner, caveat } = runnerFor(snapshot, configuration, calls),
): Compared {
  const budget = { spent: 0 };
  const comparisons: Comparison[] = calls.map((call) => ({
    before: runner.outcome(call, runner.source, budget),
    ...(caveat && { caveat }),
  }));
  const runAll = (module: Module, pass: PassName | undefined): void => {
    const shared = { spent: 0 };
    comparisons.forEach((comparison, at) => {
      if (comparison.before.kind !== 'returned') return;
      comparison.after = runner.outcome(calls[at] as Call, module, shared);
      if (!isSame(comparison.before, comparison.after)) comparison.changedBy ??= pass;
    });
  };
  const beforePasses = (module: Module): void => keepCallees(module, calls);
  const passByPass = (): Diagnostic[] =>
    lower(snapshot, configuration, { beforePasses, afterPass: (pass, module) => runAll(module, pass) }).diagnostics;
  if (everyPass) return { comparisons, diagnostics: passByPass() };
  const { module, diagnostics } = lower(snapshot, configuration, { beforePasses });
  runAll(module, undefined);
  if (comparisons.some(({ before, after }) => after && !isSame(before, after))) passByPass();
  return { comparisons, diagnostics };
}

const CERTAIN = { inexact: [], unknownId: undefined };

/** A pass may settle what was uncertain, as by zeroing memory, and that changes no result. */
const isSame = (a: Outcome, b: Outcome): boolean =>
  JSON.stringify({ ...a, ...CERTAIN }) === JSON.stringify({ ...b, ...CERTAIN });

/** A function that is run from outside is as good as exported, whether or not the entry point calls it. */
function keepCallees(module: Module, calls: readonly Call[]): void {
  for (const func of new Set(calls.flatMap((call) => candidatesFor(module, call.function)))) {
    if (!hasDecoration(func, Op.entryPoint)) Builder.atTop(module, func.origin).decorate(func, Op.hlslExport);
  }
}
