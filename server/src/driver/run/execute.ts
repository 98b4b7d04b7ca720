/** Runs one of slangc's snapshots as it stands, for comparison with the others. No pass of ours is involved. */
import type { Note } from '../../base/diagnostic';
import { LIMITS } from '../../base/limits';
import { bytesOfWords } from '../../interpreter/bytes';
import { Stop } from '../../interpreter/datum';
import type { Input } from '../../interpreter/host';
import * as invocation from '../../interpreter/invocation';
import { Machine, type MachineOptions } from '../../interpreter/machine';
import { Trace, type FunctionTrace } from '../../interpreter/trace';
import { describe, displayName } from '../../ir/describe';
import { linkageNameOf } from '../../ir/evaluate/linkage';
import type { Module } from '../../ir/module';
import { restoreConformances, type RecordedIds } from '../../ir/transform/recorded-ids';
import { linkageOf, type Value } from '../../ir/value';
import type { Target } from '../../target/target';
import { argumentsOf, candidatesFor, findFunction, type Call } from './call';
import { presentOutputs, type Output } from './outputs';

export { compareWords, inexactWords, type Output } from './outputs';
export type { FunctionTrace, Input };

export interface Program {
  readonly module: Module;
  readonly target: Target;
  readonly bufferLayout: 'natural' | 'target';
  /** The IDs that slangc deals later in the pipeline. */
  readonly recorded?: RecordedIds | undefined;
}

/** It holds no IR, so it can outlive its module. */
export type Execution =
  | {
      readonly kind: 'returned';
      readonly outputs: Output[];
      readonly functions: FunctionTrace[];
      /** The type of the function that ran. */
      readonly signature: string;
      /** The first access outside a buffer. Such writes were dropped, so agreement proves nothing about them. */
      readonly overrun: string | undefined;
      /** A global variable that it changed. Passes move and reshape those, so they are not compared. */
      readonly changedVariable: string | undefined;
    }
  /** `missing`: the snapshot has no such function. `refused`: the arguments do not suit it. */
  | {
      readonly kind: 'stopped' | 'refused' | 'missing';
      readonly reason: string;
      readonly frames: readonly Note[];
      /** It ran out of steps, and not for want of longer buffers. */
      readonly isEndless?: boolean;
    };

function optionsFor({ target, recorded }: Program): MachineOptions {
  const idOf = (table: Value): number | undefined => recorded?.ids.get(linkageNameOf(table) ?? '');
  const unseenIdsOf = (iface: Value): readonly number[] => recorded?.idsOfInterface.get(linkageOf(iface) ?? '') ?? [];
  return { target, stopsAtUndefined: false, conventions: { isSlangc: true, idOf, unseenIdsOf } };
}

const readerFor = (program: Program): Machine => new Machine(program.module.globals, optionsFor(program));

/** All that can be given words. Throws a `Stop` if there is no such function. */
export function inputsOf(program: Program, functionName?: string): Input[] {
  const func = findFunction(program.module, functionName);
  return invocation.inputsOf(readerFor(program), func, program.bufferLayout === 'target');
}

/** Throws a `Stop` if there is no such function. */
export function threadCountOf(program: Program, functionName?: string): number {
  const size = invocation.groupSizeOf(readerFor(program), findFunction(program.module, functionName));
  return size.reduce((a, b) => a * b);
}

/** Buffers go by the names that `inputsOf` gives. A later snapshot may have dropped one, which then keeps its words. */
export function execute(program: Program, call: Call): Execution {
  const { module, recorded } = program;
  if (recorded) restoreConformances(module, recorded);
  const usesTargetLayout = program.bufferLayout === 'target';
  let kind: Exclude<Execution['kind'], 'returned'> =
    candidatesFor(module, call.function).length > 0 ? 'refused' : 'missing';
  const budget = { spent: 0 };
  let overrun: string | undefined;
  try {
    const func = findFunction(module, call.function);
    const reader = readerFor(program);
    const args = argumentsOf(reader, func, call.args);
    kind = 'stopped';
    const buffers = new Map(call.buffers.map(({ name = '', words }) => [name, bytesOfWords(words)]));
    const trace = new Trace();
    const options = { ...optionsFor(program), trace, budget };
    const onOverrun = (reason: string): void => {
      overrun ??= reason;
    };
    const outputs = invocation.invoke(module.globals, func, { args, buffers, usesTargetLayout, onOverrun }, options);
    return {
      kind: 'returned',
      outputs: presentOutputs(reader, func, invocation.inputsOf(reader, func, usesTargetLayout), outputs),
      functions: trace.functions,
      signature: describe(func.type),
      overrun,
      changedVariable: outputs.changedVariable && displayName(outputs.changedVariable),
    };
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    const isEndless = budget.spent > LIMITS.interpreterSteps && overrun === undefined;
    return { kind, reason: error.message, frames: error.frames, ...(isEndless && { isEndless }) };
  }
}
