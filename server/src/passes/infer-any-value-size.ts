/** Records the size of each interface that declares none, and checks that implementations can be packed. */
import { Builder } from '../ir/builder';
import type { Module } from '../ir/module';
import { rewrite } from '../ir/rewrite';
import { isLoweredInterface } from '../ir/types';
import { checkImplementations } from './check-implementations';
import type { PassContext } from './context';
import { foldTypeQuery } from './generics/type-queries';

export function inferAnyValueSize(module: Module, context: PassContext): void {
  const layouts = context.layouts();
  checkImplementations(module, context, layouts);
  for (const iface of module.globals.filter(isLoweredInterface)) {
    const room = layouts.rooms.ofInterface(iface);
    if (room.kind === 'room' && room.source === 'inferred') {
      Builder.atTop(module, iface.origin).decorate(iface, 'AnyValueSize', [module.integer(room.bytes)]);
    }
  }
  // The size of a type that holds an interface value could not be folded until now.
  rewrite(module, {
    sizeOf: (inst) => foldTypeQuery(module, inst, layouts),
    alignOf: (inst) => foldTypeQuery(module, inst, layouts),
  });
}
