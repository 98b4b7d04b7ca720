/** Records the size of each interface that declares none, and checks that implementations can be packed. */
import { ControlFlow } from '../analysis/control-flow';
import { Implementations } from '../analysis/implementations';
import { Builder } from '../ir/builder';
import type { Module } from '../ir/module';
import { Op } from '../ir/opcodes';
import { rewrite } from '../ir/transform/rewrite';
import { isLoweredInterface } from '../ir/types';
import { checkImplementations } from './support/check-implementations';
import type { PassContext } from './support/context';
import { foldTypeQuery } from './support/generics/type-queries';
import type { Pass } from './support/pass';

export const inferAnyValueSize: Pass<'infer-any-value-size'> = {
  name: 'infer-any-value-size',
  preserves: [ControlFlow, Implementations],
  run,
};

function run(module: Module, context: PassContext): void {
  const layouts = context.layouts();
  checkImplementations(module, context, layouts);
  for (const iface of module.globals.filter(isLoweredInterface)) {
    const capacity = layouts.capacities.ofInterface(iface);
    // A default is recorded too where there are tables, or a size would be inferred from their lowered types.
    const hasTables = context.analysis(Implementations).liveTablesOf(iface).length > 0;
    if (capacity.kind === 'capacity' && capacity.source !== 'declared' && hasTables)
      Builder.atTop(module, iface.origin).decorate(iface, Op.AnyValueSize, [module.integer(capacity.bytes)]);
  }
  // The size of a type that holds an interface value could not be folded until now.
  rewrite(module, {
    sizeOf: (inst) => foldTypeQuery(module, inst, layouts),
    alignOf: (inst) => foldTypeQuery(module, inst, layouts),
  });
}
