/** Draws the verdict on one program from its snapshots' results, and words it. */
import { plural } from '../../base/text';
import { passNameOf } from '../../syntax/snapshot-index';
import type { SnapshotSummary } from '../dump/outline';
import { isBracketed } from '../dump/picked-passes';
import type { Ending } from './ending';
import type { Finding, History } from './history';
import type { SnapshotResult, Verdict } from './result';

export interface Judgement {
  readonly verdict: Verdict;
  readonly summary: string;
  readonly notes: readonly string[];
  readonly snapshot?: SnapshotSummary;
  readonly finding?: Finding;
  readonly suspects: readonly number[];
  readonly suspectsUnseenPasses?: boolean;
}

type Labelled = Pick<SnapshotResult, 'index' | 'label'>;

export const passAt = ({ index, label }: Labelled): string =>
  label === undefined ? `snapshot ${index}` : `${passNameOf(label)} (snapshot ${index})`;

const DUMP_ALL = 'The dump has only some passes: use -dump-ir for all.';

const incomplete = (summary: string, ...notes: string[]): Judgement => ({
  verdict: 'incomplete',
  summary,
  notes,
  suspects: [],
});

/** How much of slangc's work on a program the dump shows. */
interface Extent {
  readonly lacksStart: boolean;
  readonly ending: Ending;
  readonly last: SnapshotSummary | undefined;
}

export function judge(history: History, own: readonly SnapshotSummary[], extent: Extent): Judgement {
  const { ending, last } = extent;
  const isPicked = last?.isPicked ?? false;
  const { blame, doubt } = history;
  const crash = last && crashOf(ending, last);
  // A pass that fails may leave its work half done, so in the last snapshot the crash is the cause.
  if (blame && !(crash && blame.snapshot === last)) {
    const judgement = ofFinding(blame, own, isPicked);
    const notes = [...judgement.notes, ...restoration(history, own), ...(crash ? [`Later, ${crash.summary}`] : [])];
    return { ...judgement, notes };
  }
  if (crash) return crash;
  // That may be the emitter's error or, in a log, the next compilation's.
  if (ending.kind === 'error' && ending.isAfterPasses)
    return incomplete(`slangc ran every pass, but an error follows: ${ending.message}`);
  if (ending.kind === 'error') return incomplete(`The shader does not compile: ${ending.message}`);
  const gap = gapIn(history);
  if (!doubt) return gap ?? clean(history, extent);
  const judgement = ofFinding(doubt, own, isPicked);
  return { ...judgement, notes: [...judgement.notes, ...(gap ? [gap.summary] : [])] };
}

function crashOf(ending: Ending, snapshot: SnapshotSummary): Judgement | undefined {
  const crashed = (summary: string, ...notes: string[]): Judgement => ({
    verdict: 'crashed',
    summary,
    notes,
    snapshot,
    suspects: [],
  });
  if (ending.kind === 'internal-error' && snapshot.isPicked)
    return crashed(
      `slangc failed in or after ${passAt(snapshot).replace(/^BEFORE /, '')}, the last that it printed. ${DUMP_ALL}`,
      ending.message,
    );
  if (ending.kind === 'internal-error') {
    return crashed(
      `slangc failed after ${passAt(snapshot)}, the last pass to finish: ${ending.message}`,
      'slangc prints a snapshot even when its pass fails, so the fault is in that pass or in what runs next.',
    );
  }
  if (ending.kind !== 'stopped') return undefined;
  return crashed(
    `slangc stopped in mid-pipeline, with no error. ${passAt(snapshot)} was the last pass to finish.`,
    snapshot.unclosed ? 'The dump ends inside that snapshot.' : 'The fault is in the pass that runs next.',
    'A dump that was cut short, or is still being written, looks the same.',
  );
}

function ofFinding(finding: Finding, own: readonly SnapshotSummary[], isPicked: boolean): Judgement {
  const { status: verdict, snapshot, before, comparison } = finding;
  const since = verdict === 'invalid' ? finding.lastVerified : (before?.index ?? 0);
  const suspects = own.filter(({ index, changed }) => changed && index > since && index <= snapshot.index);
  const [first = snapshot] = suspects;
  const isUnseen =
    isPicked &&
    !isBracketed(
      own.find(({ index }) => index === since),
      snapshot,
    );
  let culprit = passAt(snapshot);
  if (isUnseen) culprit = `A pass between snapshot ${since} and ${passAt(snapshot)}`;
  else if (first !== snapshot)
    culprit = `One of ${suspects.length} passes, from ${passAt(first)} to ${passAt(snapshot)},`;
  const deeds = {
    invalid: 'made invalid IR',
    changed: 'changed the result',
    uncertain: `gave another result, which the dump cannot show to be wrong: ${comparison?.reason}`,
  };
  const skipped =
    first.index === snapshot.index - 1
      ? `Snapshot ${first.index} could not run, so its pass may be the culprit.`
      : `The snapshots from ${first.index} to ${snapshot.index - 1} could not run, so the culprit may be among them.`;
  return {
    verdict,
    snapshot,
    finding,
    summary: `${culprit} ${deeds[verdict]}.${isUnseen ? ` ${DUMP_ALL}` : ''}`,
    notes: first === snapshot ? [] : [skipped],
    suspects: suspects.map(({ index }) => index),
    ...(isUnseen && { suspectsUnseenPasses: true }),
  };
}

function restoration({ restoredAt }: History, own: readonly SnapshotSummary[]): string[] {
  const restorer = own.find(({ index }) => index === restoredAt);
  return restorer ? [`${passAt(restorer)} brings the earlier result back, so the compiled shader may be right.`] : [];
}

const hasRun = ({ status }: SnapshotResult): boolean => status !== 'skipped';

/** Why too little ran for an all-clear, if so. */
function gapIn({ results, missing, lastRun, overrun, changedVariable }: History): Judgement | undefined {
  const present = results.filter(({ index }) => !missing.has(index));
  const [first] = present;
  const firstRun = present.find(hasRun);
  if (!lastRun || !first || !firstRun)
    return incomplete(
      `No snapshot could run: ${(first ?? results[0])?.reason ?? 'the dump has none from after linking'}.`,
    );
  if (lastRun.execution.outputs.length === 0)
    return incomplete('There is no result to compare: the shader has no buffers, and returns nothing.');
  const afterLastRun = present.find(({ index }) => index > lastRun.index);
  const gaps = [
    ...(first === firstRun ? [] : [`nothing before ${passAt(firstRun)} could run (${first.reason})`]),
    ...(afterLastRun ? [`nothing from ${passAt(afterLastRun)} on could run (${afterLastRun.reason})`] : []),
    ...(overrun ? [`snapshot ${overrun.index} goes outside a buffer (${overrun.reason})`] : []),
    ...(changedVariable ? [`the function writes the global variable ${changedVariable}, which is not compared`] : []),
  ];
  if (gaps.length > 0) return incomplete(`The snapshots that ran agree, but ${gaps.join(', and ')}.`);
  return present.length === 1 ? incomplete(`There is nothing to compare ${passAt(first)} with.`) : undefined;
}

function clean({ results, missing, lastRun }: History, { lacksStart, ending, last }: Extent): Judgement {
  const gone = results.find(({ index }) => missing.has(index) && index > (lastRun?.index ?? 0));
  const first = results.find(hasRun);
  const late = first === results[0] ? undefined : first;
  const since = lacksStart ? first : late;
  const bounds = [since && `after ${passAt(since)} `, gone && `before ${passAt(gone)} `].filter(Boolean).join('and ');
  const notes = [
    ...(late ? [`Up to ${passAt(late)}, passes were not judged: ${results[0]?.reason}.`] : []),
    ...(gone ? [`From ${passAt(gone)} on, passes were not judged: ${gone.reason}.`] : []),
  ];
  const agreement = `${plural(results.filter(hasRun).length, 'snapshot')} agree`;
  const skipped = results.filter((result) => !hasRun(result) && !missing.has(result.index)).length;
  const rest = skipped > 0 ? `, and ${skipped} between them did not run` : '';
  const scope = lacksStart || ending.kind === 'partial' ? " The dump does not show slangc's whole pipeline." : '';
  const summary = last?.isPicked
    ? `${agreement} on this input${rest}. ${DUMP_ALL}`
    : `No pass ${bounds}changed the result on this input: ${agreement}${rest}.${scope}`;
  return { verdict: 'clean', summary, notes, suspects: [] };
}
