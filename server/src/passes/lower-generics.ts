/**
 * Erases run-time types. An interface value becomes a tuple, `This` and associated types become
 * any-values, and each use of a run-time table goes through a dispatch function.
 */
import { ControlFlow } from '../analysis/control-flow';
import { Implementations } from '../analysis/implementations';
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { Op, opSet } from '../ir/opcodes';
import { retype } from '../ir/transform/retype';
import { rewrite } from '../ir/transform/rewrite';
import { isKind } from '../ir/types';
import { TypeLowering } from '../layout/lowered-type';
import { specializeGenerics } from './specialize-generics';
import type { PassContext } from './support/context';
import { reconcileTypes } from './support/generics/conversions';
import { Dispatchers } from './support/generics/dispatchers';
import { interfaceValueRules } from './support/generics/interface-values';
import { keepQueriesOpen } from './support/generics/type-queries';
import { lowerUnionCasts } from './support/generics/union-casts';
import type { Pass } from './support/pass';

/** These describe interfaces and types, and hold no value that could be erased. */
const DESCRIPTIONS = opSet(Op.interface_req_entry, Op.witness_table, Op.rtti_object);

export const lowerGenerics: Pass<'lower-generics'> = {
  name: 'lower-generics',
  needs: [specializeGenerics],
  preserves: [ControlFlow, Implementations],
  run,
};

function run(module: Module, context: PassContext): void {
  const layouts = context.layouts();
  const types = new TypeLowering<Inst>(layouts, module);
  const dispatchers = new Dispatchers(module, context, types);

  keepQueriesOpen(module, context, layouts);
  lowerUnionCasts(module);
  rewrite(module, {
    call: (inst, builder) => dispatchers.lowerCall(inst, builder),
    lookupWitness: (inst, builder) => dispatchers.lowerLookup(inst, builder),
  });
  dispatchers.removeSpentLookups();
  rewrite(module, interfaceValueRules(module, context, types, layouts));
  retype(module, {
    seeds: () =>
      module.withOpcode(Op.interface, Op.this_type, Op.associated_type, Op.lookupWitness, Op.Type, Op.type_t),
    // A value that is a type stays one. Only inside another type, such as a signature, does `Type` become a handle.
    change: (type) => (isKind(type) ? type : types.lower(type)),
    skips: (user) => DESCRIPTIONS.has(user.op),
  });
  reconcileTypes(module, context, layouts);
}
