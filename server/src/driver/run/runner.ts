/** One call of one function, at any stage of our lowering, with its arguments and results as text. */
import { groupBy } from '../../base/collections';
import type { Note } from '../../base/diagnostic';
import { listedUpTo, plural } from '../../base/text';
import { stop, Stop, type Cause } from '../../interpreter/datum';
import type { Input } from '../../interpreter/host';
import { inputsOf, invoke, type Inputs } from '../../interpreter/invocation';
import { Machine } from '../../interpreter/machine';
import { parseValues, toDatum, unlabelled } from '../../interpreter/notation';
import { argumentsTakenBy } from '../../interpreter/parameters';
import { formatDatum, type Json } from '../../interpreter/presentation';
import type { Conventions } from '../../interpreter/tables';
import type { Budget } from '../../interpreter/types';
import { CAUSES } from '../../interpreter/uncertainty';
import { describe, displayName } from '../../ir/describe';
import type { Inst } from '../../ir/inst';
import type { Module } from '../../ir/module';
import type { Value } from '../../ir/value';
import type { Target } from '../../target/target';
import { argumentsOf, buffersOf, findFunction, type Call } from './call';
import { inexactWords, presentOutputs, resultTypeOf, type Output } from './outputs';

export { parseWords, type Call } from './call';

export interface Inexact {
  /** A buffer's or a parameter's, or undefined for the result. */
  readonly name: string | undefined;
  readonly words: readonly { readonly index: number; readonly cause: Cause }[];
}

export interface Returned {
  readonly kind: 'returned';
  readonly text: string;
  readonly json: Json;
  /** The `out` and `inout` parameters. */
  readonly written: readonly { name: string; text: string; json: Json }[];
  readonly buffers: readonly { name: string; words: number[]; text: string }[];
  /** What real hardware may compute otherwise. */
  readonly inexact: readonly Inexact[];
  /** The first ID that the run met and no table has, such as "ID 4 of ILight". */
  readonly unknownId?: string;
}

export type Outcome =
  | Returned
  /** `refused` is a call that is itself wrong: no such function, or arguments that do not suit it. */
  | { readonly kind: 'stopped' | 'refused'; readonly reason: string; readonly frames: readonly Note[] };

export function summarize(outcome: Outcome): string {
  if (outcome.kind !== 'returned') return `${outcome.kind}: ${outcome.reason}`;
  const effects = [...outcome.written, ...outcome.buffers].map(({ name, text }) => `${name} = ${text}`);
  const isOnlyEffects = outcome.text === 'void' && effects.length > 0;
  return (isOnlyEffects ? effects : [outcome.text, ...effects]).join('; ');
}

const MAX_LISTED_WORDS = 8;

/** A sentence for each output, and each reason why real hardware may compute it otherwise. */
export function describeInexact({ inexact, unknownId }: Returned): string[] {
  const ofWords = inexact.flatMap(({ name = 'the result', words }) =>
    [...groupBy(words, ({ cause }) => cause)].map(([cause, affected]) => {
      const indices = listedUpTo(
        affected.map(({ index }) => String(index)),
        MAX_LISTED_WORDS,
      );
      const subject =
        affected.length === 1 ? `Word ${indices} of ${name} depends` : `Words ${indices} of ${name} depend`;
      return `${subject} on ${CAUSES[cause]}.`;
    }),
  );
  const ofId = `No table has ${unknownId}. This run sends it to the last table, and slangc may send it to another.`;
  return unknownId === undefined ? ofWords : [...ofWords, ofId];
}

/** Reads arguments and results by the types of the source, whatever stage of lowering is run. */
export class Runner {
  constructor(
    readonly source: Module,
    private readonly target: Target,
    private readonly conventions: Conventions | undefined,
  ) {}

  outcome(call: Call, stage: Module, budget: Budget): Outcome {
    const { target } = this;
    let unknownId: string | undefined;
    const conventions = this.conventions && {
      ...this.conventions,
      onUnknownId: (iface: Value, id: number) => (unknownId ??= `ID ${id} of ${describe(iface)}`),
    };
    let kind: 'refused' | 'stopped' = 'refused';
    try {
      const reader = this.reader();
      const func = findFunction(this.source, call.function);
      const given = target.bufferLayout ?? (target.isMatrixLayoutDetected ? undefined : target.matrixLayout);
      const usesTargetLayout = call.usesTargetLayout ?? given !== undefined;
      const declared = inputsOf(reader, func, usesTargetLayout);
      const inputs = { ...inputsFor(reader, func, call, declared), usesTargetLayout };
      kind = 'stopped';
      const outputs = invoke(stage.globals, findFunction(stage, func.name), inputs, { target, conventions, budget });
      return { ...returned(presentOutputs(reader, func, declared, outputs)), ...(unknownId && { unknownId }) };
    } catch (error) {
      if (!(error instanceof Stop)) throw error;
      return { kind, reason: error.message, frames: error.frames };
    }
  }

  /** `text`, spelled as a result of the function would be, so that the two can be compared. Throws a `Stop`. */
  canonicalResult(call: Call, text: string): string {
    const reader = this.reader();
    const type = resultTypeOf(reader, findFunction(this.source, call.function));
    const [written, ...more] = unlabelled(parseValues(text), type);
    if (!written || more.length > 0) stop('expected one value');
    return formatDatum(reader, toDatum(reader, written, type));
  }

  private reader(): Machine {
    return new Machine(this.source.globals, { target: this.target, conventions: this.conventions });
  }
}

function inputsFor(
  reader: Machine,
  func: Inst,
  call: Call,
  declared: readonly Input[],
): Pick<Inputs, 'args' | 'buffers'> {
  const args = argumentsOf(reader, func, call.args);
  const buffers = buffersOf(call, declared);
  const params = argumentsTakenBy(func);
  const isGivenByName = (name: string): boolean => [...buffers.keys()].some((given) => given.split(/[.[]/)[0] === name);
  if (!args && !params.every(({ name }) => isGivenByName(name)))
    stop(`${displayName(func)} takes ${plural(params.length, 'argument')}, not 0`);
  return { args, buffers };
}

function returned(outputs: readonly Output[]): Returned {
  const withRole = (wanted: Output['role']): Output[] => outputs.filter(({ role }) => role === wanted);
  const [{ text, json }] = withRole('result') as [Output];
  const inexact = outputs.map((output) => ({
    name: output.role === 'result' ? undefined : output.name,
    words: inexactWords(output),
  }));
  return {
    kind: 'returned',
    text,
    json,
    written: withRole('parameter').map(({ name, text, json }) => ({ name, text, json })),
    buffers: withRole('buffer').map(({ name, words, text }) => ({ name, words, text })),
    inexact: inexact.filter(({ words }) => words.length > 0),
  };
}
