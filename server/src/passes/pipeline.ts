/** The passes, in order. */
import type { Module } from '../ir/module';
import { PassContext, type LoweringOptions, type Pass } from './support/context';
import { eliminateDeadCode } from './eliminate-dead-code';
import { lowerGenerics } from './lower-generics';
import { specializeDispatch } from './specialize-dispatch';
import { specializeGenerics } from './specialize-generics';
import { inferAnyValueSize } from './infer-any-value-size';
import { lowerBitCast } from './lower-bit-cast';
import { lowerOptionalType } from './lower-optional-type';
import { lowerResultType } from './lower-result-type';
import { lowerTuples } from './lower-tuples';
import { marshalAnyValues } from './marshal-any-values';
import { specializeTargetSwitch } from './specialize-target-switch';

const PASSES = {
  'specialize-target-switch': specializeTargetSwitch,
  'specialize-generics': specializeGenerics,
  'lower-result-type': lowerResultType,
  'lower-optional-type': lowerOptionalType,
  'infer-any-value-size': inferAnyValueSize,
  'lower-generics': lowerGenerics,
  'specialize-dispatch': specializeDispatch,
  'lower-tuples': lowerTuples,
  'marshal-any-values': marshalAnyValues,
  'lower-bit-cast': lowerBitCast,
  'eliminate-dead-code': eliminateDeadCode,
} satisfies Record<string, Pass>;

export type PassName = keyof typeof PASSES;

export const PASS_NAMES = Object.keys(PASSES) as readonly PassName[];

export const passesThrough = (last: PassName, passes = PASS_NAMES): PassName[] =>
  passes.slice(0, passes.indexOf(last) + 1);

export function runPasses(
  module: Module,
  options: LoweringOptions,
  passes: readonly PassName[] = PASS_NAMES,
  afterPass?: (name: PassName, context: PassContext) => void,
): PassContext {
  const context = new PassContext(module, options);
  passes.forEach((name, at) => {
    try {
      PASSES[name](module, context);
    } catch (error) {
      const message = `${name} failed, which is a fault in Slang IR: ${String(error)}`;
      context.report(module.globals[0] ?? module.root, 'error', { code: 'internal', message });
    }
    context.invalidate('code');
    // Whether a target switch is reached is known only once constants are folded.
    if (passes[at + 1] !== 'specialize-generics') context.settleFaults();
    afterPass?.(name, context);
  });
  return context;
}
