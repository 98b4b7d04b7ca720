/** The passes, in order. */
import type { Module } from '../ir/module';
import { eliminateDeadCode } from './eliminate-dead-code';
import { inferAnyValueSize } from './infer-any-value-size';
import { lowerBitCast } from './lower-bit-cast';
import { lowerGenerics } from './lower-generics';
import { lowerOptionalType } from './lower-optional-type';
import { lowerResultType } from './lower-result-type';
import { lowerTuples } from './lower-tuples';
import { marshalAnyValues } from './marshal-any-values';
import { specializeDispatch } from './specialize-dispatch';
import { specializeGenerics } from './specialize-generics';
import { specializeTargetSwitch } from './specialize-target-switch';
import { PassContext, type LoweringOptions } from './support/context';
import type { Pass } from './support/pass';
import { runInOrder } from './support/pass-manager';

const PIPELINE = [
  specializeTargetSwitch,
  specializeGenerics,
  lowerResultType,
  lowerOptionalType,
  inferAnyValueSize,
  lowerGenerics,
  specializeDispatch,
  lowerTuples,
  marshalAnyValues,
  lowerBitCast,
  eliminateDeadCode,
];

export type PassName = (typeof PIPELINE)[number]['name'];

export const PASS_NAMES: readonly PassName[] = PIPELINE.map(({ name }) => name);

export const passesThrough = (last: PassName, passes = PASS_NAMES): PassName[] =>
  passes.slice(0, passes.indexOf(last) + 1);

/** The passes that must run before sizes and IDs are known. */
export const SPECIALIZATION = PASS_NAMES.slice(0, PIPELINE.findIndex(({ specializes }) => specializes) + 1);

export function runPasses(
  module: Module,
  options: LoweringOptions,
  names: readonly PassName[] = PASS_NAMES,
  afterPass?: (name: PassName, context: PassContext, pass: Pass) => void,
): PassContext {
  const context = new PassContext(module, options);
  const passes = names.flatMap((name) => PIPELINE.filter((pass) => pass.name === name));
  runInOrder<PassName>(passes, module, context, (pass) => afterPass?.(pass.name, context, pass));
  return context;
}
