/** One call of one function, at any stage of lowering, with its arguments and results as text. */
import { displayName, keyOf } from '../../ir/describe';
import type { Inst } from '../../ir/inst';
import type { Module } from '../../ir/module';
import { Op } from '../../ir/opcodes';
import { readModule } from '../../ir/text/reader';
import { bare } from '../../ir/types';
import { hasDecoration, type Value } from '../../ir/value';
import { stop, Stop } from '../../interpreter/datum';
import {
  buffersOf,
  invoke,
  lengthOfBuffer,
  parametersOf,
  type Inputs,
  type Outputs,
} from '../../interpreter/invocation';
import { Machine } from '../../interpreter/machine';
import { formatDatum, parseValues, toDatum, toJson, type Json } from '../../interpreter/notation';
import { FLOAT, parseScalar, UINT } from '../../interpreter/scalars';
import type { Conventions } from '../../interpreter/tables';
import type { Budget } from '../../interpreter/types';
import type { Note } from '../../base/diagnostic';
import { abbreviate, didYouMean, listed, nearest, oneLine, plural } from '../../base/text';
import type { ParsedExcerpt } from '../excerpt';
import type { Configuration } from '../lowering';

export interface Call {
  /** A `%name` or a source name. Without one, the entry point. */
  readonly function?: string;
  /** Separated by commas. */
  readonly args: string;
  readonly buffers: readonly { readonly name?: string; readonly words: readonly number[] }[];
}

export type Outcome =
  | {
      readonly kind: 'returned';
      readonly text: string;
      readonly json: Json;
      /** The `out` and `inout` parameters. */
      readonly written: readonly { name: string; text: string; json: Json }[];
      readonly buffers: readonly { name: string; words: number[]; text: string }[];
    }
  /** `refused` is a call that is itself wrong: no such function, or arguments that do not suit it. */
  | { readonly kind: 'stopped' | 'refused'; readonly reason: string; readonly frames: readonly Note[] };

export function summarize(outcome: Outcome): string {
  if (outcome.kind !== 'returned') return `${outcome.kind}: ${outcome.reason}`;
  const effects = [...outcome.written, ...outcome.buffers].map(({ name, text }) => `${name} = ${text}`);
  return [...(outcome.text === 'void' && effects.length > 0 ? [] : [outcome.text]), ...effects].join('; ');
}

export function candidatesFor(module: Module, name: string | undefined): Inst[] {
  const funcs = module.globals.filter((global) => global.op === Op.func && !global.generated);
  if (name === undefined) return funcs.filter((func) => hasDecoration(func, Op.entryPoint));
  const exact = funcs.filter((func) => func.name === name);
  const hinted = exact.length > 0 ? exact : funcs.filter((func) => displayName(func) === name);
  return hinted.length > 0 ? hinted : funcs.filter((func) => func.name === `%${name}`);
}

function findFunction(module: Module, name: string | undefined): Inst {
  const [only, ...others] = candidatesFor(module, name);
  if (only && others.length === 0) return only;
  if (only) return stop(`it could be ${listed([only, ...others].slice(0, 6).map(keyOf), 'or')}; name one of them`);
  if (name === undefined) return stop('there is no entry point; name a function to run');
  const names = module.globals.flatMap((global) =>
    global.op === Op.func ? (name.startsWith('%') ? keyOf(global) : displayName(global)) : [],
  );
  return stop(
    `there is no function ${oneLine(abbreviate(name, 80))}.${didYouMean(nearest(name, names, 2))}`.replace(/\.$/, ''),
  );
}

/** Reads arguments and results by the types of the source, whatever stage of lowering is run. */
export class Runner {
  readonly source: Module;

  constructor(
    snapshot: ParsedExcerpt,
    private readonly configuration: Configuration,
    private readonly conventions: Conventions | undefined,
  ) {
    this.source = readModule(snapshot.items()).module;
  }

  outcome(call: Call, stage: Module, budget: Budget): Outcome {
    let kind: 'refused' | 'stopped' = 'refused';
    try {
      const reader = this.machine(this.source);
      const func = findFunction(this.source, call.function);
      const inputs = this.inputs(reader, func, call);
      kind = 'stopped';
      const outputs = invoke(this.machine(stage, budget), stage.globals, findFunction(stage, func.name), inputs);
      return this.present(reader, func, outputs);
    } catch (error) {
      if (!(error instanceof Stop)) throw error;
      return { kind, reason: error.message, frames: error.frames };
    }
  }

  /** `text`, spelled as a result of the function would be, so that the two can be compared. Throws a `Stop`. */
  canonicalResult(call: Call, text: string): string {
    const reader = this.machine(this.source);
    const [written, ...more] = parseValues(text);
    if (!written || more.length > 0) stop('expected one value');
    return formatDatum(
      reader,
      toDatum(reader, written, resultTypeOf(reader, findFunction(this.source, call.function))),
    );
  }

  private machine(module: Module, budget?: Budget): Machine {
    return new Machine(module.globals, this.configuration.target, this.conventions, budget);
  }

  private inputs(reader: Machine, func: Inst, call: Call): Inputs {
    const params = parametersOf(func).filter(({ role }) => role === 'argument');
    const written = parseValues(call.args);
    if (params.length !== written.length)
      stop(`${displayName(func)} takes ${plural(params.length, 'argument')}, not ${written.length}`);
    const args = written.map((value, at) => {
      const type = reader.evaluator.resolve(params[at]?.type ?? stop('a parameter has no type'));
      return reader.codec.encode(toDatum(reader, value, type), 'stored');
    });

    const declared = buffersOf(this.source.globals, func);
    const unnamed = declared.filter((buffer) => !call.buffers.some(({ name }) => isCalled(buffer, name)));
    const buffers = call.buffers.map(({ name, words }) => {
      const buffer = name === undefined ? unnamed.shift() : declared.find((each) => isCalled(each, name));
      if (!buffer)
        stop(
          `${name === undefined ? 'too many buffers' : `there is no buffer ${oneLine(name)}`}; the module has ${listed(declared.map(displayName)) || 'none'}`,
        );
      return [displayName(buffer), new Uint8Array(Uint32Array.from(words).buffer)] as const;
    });
    return { args, buffers: new Map(buffers) };
  }

  private present(reader: Machine, func: Inst, outputs: Outputs): Outcome {
    const show = (bytes: Uint8Array | undefined, type: Value): { text: string; json: Json } => {
      const datum = reader.codec.decode(bytes ?? new Uint8Array(), reader.evaluator.resolve(type), 'stored');
      return { text: formatDatum(reader, datum), json: toJson(reader, datum) };
    };
    const written = parametersOf(func)
      .filter(({ isWritten }) => isWritten)
      .map(({ name, type }, at) => ({ name, ...show(outputs.written[at], type ?? func) }));
    const declared = buffersOf(this.source.globals, func);
    const buffers = [...outputs.buffers].map(([name, bytes]) => {
      const element = bare(declared.find((buffer) => displayName(buffer) === name)?.type)?.operands[0] ?? func;
      const array = reader.evaluator.intern(Op.Array, [
        reader.evaluator.resolve(element),
        reader.evaluator.literal(String(lengthOfBuffer(reader.codec.layoutOf(element), bytes))),
      ]);
      return { name, words: [...new Uint32Array(bytes.slice().buffer)], text: show(bytes, array).text };
    });
    return { kind: 'returned', ...show(outputs.returned, resultTypeOf(reader, func)), written, buffers };
  }
}

const isCalled = (buffer: Value, name: string | undefined): boolean =>
  name === displayName(buffer) || name === buffer.name;

const resultTypeOf = (reader: Machine, func: Inst): Value =>
  reader.evaluator.resolve(func.type ?? func).operands[0] ?? stop(`${displayName(func)} has no function type`);

/** The words of a buffer, or what is wrong with them. A number with a point stands for its bits as a `Float`. */
export function parseWords(text: string): number[] | string {
  const words: number[] = [];
  for (const word of text.split(/[\s,]+/).filter(Boolean)) {
    const isInteger = /^-?\d+$|^0x[\da-f]+$/i.test(word);
    const scalar =
      isInteger && (Number(word) < -(2 ** 31) || Number(word) >= 2 ** 32)
        ? undefined
        : parseScalar(word, isInteger ? UINT : FLOAT);
    if (!scalar) return `'${oneLine(abbreviate(word, 40))}' is not a 32-bit word.`;
    words.push(Number(scalar.bits));
  }
  return words;
}
