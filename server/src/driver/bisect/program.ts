/** The bisection of one linked program: which snapshots to read, in what order, and what to report. */
import { Refusal } from '../../base/refusal';
import { abbreviate, oneLine } from '../../base/text';
import type { RecordedIds } from '../../ir/transform/recorded-ids';
import { passNameOf } from '../../syntax/snapshot-index';
import type { ChosenTarget, Target, TargetChoice } from '../../target/target';
import type { Dump } from '../dump/dump';
import { chooseFor, snapshotAt, type SnapshotSummary } from '../dump/outline';
import { opensDump } from '../dump/picked-passes';
import { recordedIdsOf, withIdRecord } from '../recorded-ids';
import { endingOf, type Ending } from './ending';
import {
  describeInterface,
  examine,
  followFunction,
  notRun,
  type Examination,
  type Proof,
  type SnapshotRequest,
} from './examine';
import { explain } from './explain';
import { FollowedFunction } from './followed-function';
import { History, type Finding } from './history';
import { chooseInputs, givenInputs, trialOf, type GivenBuffer, type Interface } from './inputs';
import type { Explanation, Fault, ProgramResult, RunInput, SnapshotResult, Verdict } from './result';
import { judge } from './verdict';

/** The parts of a bisection that take time. */
export const BISECTION_STEPS = { describeInterface, recordedIdsOf, followFunction, examine, explain };

type Steps = typeof BISECTION_STEPS;

export type StepRunners = {
  readonly [Name in keyof Steps]: (
    ...request: Parameters<Steps[Name]>
  ) => ReturnType<Steps[Name]> | Promise<ReturnType<Steps[Name]>>;
};

export interface BisectOptions {
  /** Overrules the dump's directive, and what the dump shows of its target. */
  readonly choice?: TargetChoice;
  /** In place of `choice`, for a caller that has its own way to choose: the target of a snapshot's program. */
  readonly targetOf?: (index: number | undefined) => ChosenTarget;
  /** From 1. Without it, every program is bisected. */
  readonly program?: number;
  /** Without it, the entry point runs. */
  readonly function?: string;
  /** Separated by commas. */
  readonly args?: string;
  /** Those that are left out are seeded. */
  readonly buffers?: readonly GivenBuffer[];
  readonly seed?: number;
  /** Lets the caller choose where the work is done. */
  readonly steps?: Partial<StepRunners>;
  readonly onSnapshot?: (result: SnapshotResult) => void;
}

/** The verdicts that compare what was run. The others may be about any part of the dump. */
const OF_RESULTS: readonly Verdict[] = ['clean', 'changed', 'uncertain'];

function flagsOf({ profile, capabilities, bufferLayout, matrixLayout }: Target): string[] {
  return [
    profile && `--profile ${profile}`,
    ...capabilities.map((capability) => `--capability ${capability}`),
    bufferLayout && `--buffer-layout ${bufferLayout}`,
    matrixLayout && `--matrix-layout ${matrixLayout}`,
  ].flatMap((flag) => flag || []);
}

/** A pass that writes slangc's own target or layout into the IR changes a run that was told another. */
const suspectChoices = ({ contradictions }: ChosenTarget): string[] =>
  contradictions
    .filter(({ key }) => key !== 'slang')
    .map(({ message }) => `${message} That alone may cause the difference.`);

export class ProgramBisection {
  private readonly steps: StepRunners;
  private readonly chosen: ChosenTarget;
  private recorded: RecordedIds | undefined;
  /** The first snapshot that has the function to be run, and what that takes. */
  private start: { readonly snapshot: SnapshotSummary; readonly takes: Interface } | undefined;
  private followed: FollowedFunction | undefined;

  constructor(
    private readonly dump: Dump,
    private readonly number: number,
    private readonly snapshots: readonly SnapshotSummary[],
    private readonly options: BisectOptions,
  ) {
    this.steps = { ...BISECTION_STEPS, ...options.steps };
    const index = snapshots[0]?.index;
    this.chosen = options.targetOf?.(index) ?? chooseFor(dump, options.choice, index);
  }

  /** Or why there is nothing to run. A function that is asked for by name may first appear in a later pass. */
  async findInterface(): Promise<Interface | string> {
    const whole = this.snapshots.filter(({ unclosed }) => !unclosed);
    const distinct = (whole.length > 0 ? whole : this.snapshots).filter(({ changed }) => changed);
    let reason: string | undefined;
    for (const snapshot of this.options.function === undefined ? distinct.slice(0, 1) : distinct) {
      // A copy, since each name in it is a slice that keeps the snapshot's whole text alive.
      const takes = structuredClone(await this.steps.describeInterface(await this.request(snapshot, [])));
      if (typeof takes !== 'string') return this.startAt(snapshot, takes);
      reason ??= takes;
    }
    return reason ?? 'the dump has no linked snapshot';
  }

  private startAt(snapshot: SnapshotSummary, takes: Interface): Interface {
    this.start = { snapshot, takes };
    const later = this.snapshots.slice(this.snapshots.indexOf(snapshot));
    if (this.options.function !== undefined)
      this.followed = new FollowedFunction(this.dump, this.steps.followFunction, later, takes.name);
    return takes;
  }

  /** `interfaces` are those of all the programs that are bisected. */
  async run(interfaces: readonly Interface[]): Promise<ProgramResult> {
    const ending = endingOf(this.snapshots, this.dump);
    if (this.start)
      this.recorded = await this.steps.recordedIdsOf(
        await withIdRecord(this.dump, await this.dump.excerpt(this.start.snapshot.index)),
      );
    const inputs = await this.inputs(interfaces);
    const history = new History(this.start?.takes.shapes ?? []);
    for (const snapshot of this.snapshots) {
      const result = await this.judgeSnapshot(history, snapshot, inputs, ending);
      this.options.onSnapshot?.(result);
    }
    this.recorded = undefined;
    const last =
      this.snapshots.at(-1) ?? (ending.kind === 'internal-error' ? snapshotAt(this.dump, ending.offset) : undefined);
    const lacksStart = opensDump(this.dump, this.snapshots[0]);
    const { finding, snapshot, ...judgement } = judge(history, this.snapshots, { lacksStart, ending, last });
    const outputs = history.lastRun?.execution.outputs ?? [];
    const buffers = outputs.filter(({ role }) => role === 'buffer');
    const { function: name, args = '' } = this.options;
    const call = name === undefined ? 'the entry point' : `${name}(${args})`;
    const isOnFunction = name !== undefined && OF_RESULTS.includes(judgement.verdict);
    const scope = isOnFunction ? ` The verdict is on ${oneLine(abbreviate(call, 80))} alone.` : '';
    const printing = judgement.verdict === 'clean' && this.start?.takes.prints ? ' Printed text is not compared.' : '';
    const { target, targetSource, slangSource } = this.chosen;
    return {
      program: this.number,
      ...judgement,
      summary: judgement.summary + scope + printing,
      notes: [...(finding?.comparison ? suspectChoices(this.chosen) : []), ...judgement.notes],
      snapshot: snapshot?.index,
      pass: snapshot?.label && passNameOf(snapshot.label),
      target: target.name,
      targetSource,
      slang: target.release,
      slangSource,
      flags: flagsOf(target),
      baseline: finding?.comparison && finding.before?.index,
      words: finding?.comparison?.words ?? [],
      faults: await Promise.all(finding?.faults.map((fault) => this.located(fault)) ?? []),
      ...(finding ? await this.explanation(finding) : { functions: [], globals: [], shown: [], others: [], diff: [] }),
      call,
      inputs,
      buffers: Object.fromEntries(buffers.map((output) => [output.name, output.words])),
      inexact: history.inexactWords(),
      returned: outputs.find(({ role }) => role === 'result')?.text,
      snapshots: history.results,
    };
  }

  private async judgeSnapshot(
    history: History,
    snapshot: SnapshotSummary,
    inputs: readonly RunInput[],
    ending: Ending,
  ): Promise<SnapshotResult> {
    // Passes go on after an error, with IR that nobody will use.
    if (ending.kind === 'error' && snapshot.index >= ending.index)
      return history.skip(snapshot, 'slangc has reported an error');
    if (!snapshot.changed) return history.repeat(snapshot);
    const examination = await this.examine(snapshot, inputs);
    const { execution } = examination;
    const wasAskedFor = this.options.function !== undefined || this.options.args !== undefined;
    if (execution.kind === 'missing' && this.start && snapshot.index < this.start.snapshot.index) {
      const reason = 'no function of this name takes these arguments yet';
      return history.judge(snapshot, { ...examination, execution: { ...execution, reason } });
    }
    if (execution.kind !== 'refused' || !wasAskedFor || !this.start) return history.judge(snapshot, examination);
    if (snapshot === this.start.snapshot) throw new Refusal(`cannot run this: ${execution.reason}`);
    // With other parameters it is another function, as when an entry point's inputs become globals.
    return history.judge(snapshot, { ...examination, execution: { ...execution, kind: 'missing' } });
  }

  private async inputs(interfaces: readonly Interface[]): Promise<RunInput[]> {
    const { start, options } = this;
    if (!start) return [];
    // The first snapshot may hold something that the interpreter can run only once it is lowered.
    const probes = new Set([start.snapshot, this.snapshots.at(-1) ?? start.snapshot]);
    const given = givenInputs(start.takes, interfaces, options.buffers ?? []);
    return chooseInputs(start.takes, given, options.seed ?? 1, async (inputs) => {
      for (const snapshot of probes) {
        const { execution } = await this.examine(snapshot, inputs);
        if (execution.kind === 'returned') return trialOf(execution);
        if (execution.isEndless) probes.delete(snapshot);
      }
      return 'fails';
    });
  }

  /** A snapshot that is past a limit is skipped like any other that cannot run. */
  private async examine(snapshot: SnapshotSummary, inputs: readonly RunInput[]): Promise<Examination> {
    try {
      return await this.steps.examine(await this.request(snapshot, inputs));
    } catch (error) {
      if (error instanceof Refusal) return notRun(error.message);
      throw error;
    }
  }

  private async request({ index }: SnapshotSummary, buffers: readonly RunInput[]): Promise<SnapshotRequest> {
    return {
      followed: await this.followed?.nameIn(index),
      excerpt: await this.dump.excerpt(index),
      target: this.chosen.target,
      recorded: this.recorded,
      call: { function: this.options.function, args: this.options.args ?? '', buffers },
    };
  }

  private async located({ span, code, message, instruction }: Proof): Promise<Fault> {
    const { line } = await this.dump.place(span.start);
    return { code, message, line, instruction };
  }

  private async explanation({ snapshot, faults, before, after }: Finding): Promise<Explanation> {
    return this.steps.explain({
      before: await this.dump.excerpt(faults.length > 0 || !before ? snapshot.index - 1 : before.index),
      after: await this.dump.excerpt(snapshot.index),
      traces: { before: before?.execution.functions ?? [], after: after?.functions ?? [] },
      faults: faults.map(({ span }) => span),
    });
  }
}
