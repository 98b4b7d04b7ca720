/** Bisects a dump for an editor. Each snapshot is read and run in a worker. */
import { Refusal } from '../base/refusal';
import { oneLine } from '../base/text';
import { bisect } from '../driver/bisect/bisect';
import type { GivenBuffer } from '../driver/bisect/inputs';
import { bisectionAsMarkdown, bisectionAsText, inexactCaveat, overallSummary } from '../driver/bisect/report';
import type { Bisection, ProgramResult } from '../driver/bisect/result';
import type { Dump } from '../driver/dump/dump';
import { detectedChoice, predecessorOf } from '../driver/dump/outline';
import { parseWords } from '../driver/run/call';
import {
  BisectProgress,
  BisectRequest,
  type BisectInputs,
  type BisectResult,
  type ProgramVerdict,
} from '../protocol/bisect';
import { fileLabel } from '../protocol/file-labels';
import type { DiffViews } from '../protocol/views';
import { isLinked, passNameOf } from '../syntax/snapshot-index';
import { chooseTarget, type ChosenTarget, type TargetChoice } from '../target/target';
import { diffViews } from './dump-views';
import type { Services } from './services';
import { fileNameOf, fileOf } from './view-uri';
import type { Call } from './workspace';

/** A client may send anything. */
const textIn = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

function givenBuffers(buffers: BisectInputs['buffers']): GivenBuffer[] {
  return Object.entries(buffers ?? {}).map(([name, text]) => {
    const words = parseWords(String(text));
    if (typeof words === 'string') throw new Refusal(`${oneLine(name)}: ${words}`);
    return { name, words };
  });
}

/** The globals that the report's diff has. */
function guiltyDiff(
  file: string,
  dump: Dump,
  { snapshot, baseline, verdict, diff, shown }: Bisection,
): DiffViews | undefined {
  if (snapshot === undefined || diff.length === 0) return undefined;
  const selectors = shown.map(({ name, ...exact }) => ({ name, exact }));
  const before = verdict === 'invalid' ? undefined : baseline;
  return diffViews(
    file,
    dump,
    before ?? predecessorOf(dump, snapshot),
    snapshot,
    shown.length > 0 ? selectors : undefined,
  );
}

function verdictOf(result: ProgramResult): ProgramVerdict {
  const { verdict, snapshot, pass, summary, suspects, suspectsUnseenPasses } = result;
  return { verdict, snapshot, pass, summary, suspects, suspectsUnseenPasses };
}

function evidenceOf({ faults: [fault], words: [word], program, programs }: Bisection): string | undefined {
  // It is shown after the verdicts of the other programs.
  const place = programs.length > 1 ? ` in program ${program}` : '';
  if (fault) return `Line ${fault.line}${place}: ${fault.message}`;
  if (!word) return undefined;
  const after = word.before === word.after ? 'an undefined value' : word.afterText;
  return `Word ${word.index} of ${word.output}${place} went from ${word.beforeText} to ${after}.`;
}

function inexactCaveatOfAll({ programs }: Bisection): string | undefined {
  const caveats = programs.flatMap((result) => {
    const caveat = inexactCaveat(result);
    return caveat ? `${programs.length > 1 ? `In program ${result.program}, ` : ''}${caveat}` : [];
  });
  return caveats.join(' ') || undefined;
}

/** Late snapshots run only with the target and matrix layout that they were compiled for, whichever the file has been given. */
function runnable(chosen: ChosenTarget, detected: TargetChoice): ChosenTarget {
  if (chosen.contradictions.every(({ key }) => key === 'slang')) return chosen;
  const { name, profile, capabilities, release, bufferLayout } = chosen.target;
  const matrixLayout = detected.matrixLayout ?? chosen.target.matrixLayout;
  const kept = chosen.contradictions.some(({ key }) => key === 'target') ? {} : { target: name, profile, capabilities };
  const slang = chosen.slangSource === 'given' ? release : undefined;
  return chooseTarget({ ...kept, slang, bufferLayout, matrixLayout }, detected);
}

export function provideBisect({ workspace, sources, views, commands }: Services): void {
  async function bisectFile(uri: string, inputs: BisectInputs, call: Call): Promise<BisectResult> {
    const { signal, progress } = call;
    const file = fileOf(uri);
    const dump = await sources.dump(file, call);
    const worker = workspace.foreground;
    const found = await bisect(dump, {
      targetOf: (index) => runnable(sources.target(file, index), detectedChoice(dump, index)),
      function: textIn(inputs.function),
      args: textIn(inputs.args),
      buffers: givenBuffers(inputs.buffers),
      steps: {
        describeInterface: (request) => worker.run('describeInterface', request, signal),
        recordedIdsOf: (request) => worker.run('recordedIdsOf', request, signal),
        followFunction: (request) => worker.run('followFunction', request, signal),
        examine: (request) => worker.run('examine', request, signal),
        explain: (request) => worker.run('explain', request, signal),
      },
      onSnapshot({ index, label, status, reason }) {
        signal.throwIfAborted();
        progress(index / dump.snapshots.length, passNameOf(label ?? ''));
        workspace.notify(BisectProgress, { uri: file, index, status, reason });
      },
    });
    await sources.confirmUnchanged(file, dump);
    function remarked<T extends ProgramResult>(result: T): T {
      const first = dump.snapshots.find(({ program }) => program === result.program);
      const { target, contradictions } = sources.target(file, first?.index);
      const remarks = [
        target.name !== result.target && `It ran as ${result.target}, since it was not compiled for ${target.name}.`,
        contradictions.some(({ key }) => key === 'matrix-layout') &&
          'It ran with the matrix layout that the dump shows, not the one that is set.',
      ];
      return { ...result, summary: [result.summary, ...remarks].filter(Boolean).join(' ') };
    }
    const bisection = { ...remarked(found), programs: found.programs.map(remarked) };
    return {
      uri: file,
      ...verdictOf(bisection),
      summary: overallSummary(bisection),
      programs: bisection.programs.map(verdictOf),
      evidence: evidenceOf(bisection) ?? inexactCaveatOfAll(bisection),
      snapshots: bisection.snapshots,
      buffers: Object.fromEntries(bisection.inputs.map(({ name, words }) => [name, words.join(',')])),
      diff: guiltyDiff(file, dump, bisection),
      text: bisectionAsText(bisection),
      markdown: bisectionAsMarkdown(bisection, fileLabel(file, workspace.folders)),
    };
  }

  workspace.answer(BisectRequest, (params, call) => bisectFile(params.uri, params, call));

  commands.add({
    id: 'slir.bisect',
    offer: ({ source }) =>
      source.snapshots.filter(isLinked).length > 1 ? 'Find the pass that changed the result' : undefined,
    async execute({ uri, options }, call) {
      const result = await bisectFile(uri, options, call);
      workspace.tell(`${result.verdict}: ${result.summary} Bisected ${fileNameOf(result.uri)}.`);
      await views.showText(`${fileNameOf(result.uri)}.report.md`, result.markdown);
      return result;
    },
  });
}
