/**
 * Erases run-time types. An interface value becomes a tuple, `This` and associated types become
 * any-values, and each use of a run-time table goes through a dispatch function.
 */
import type { Inst } from '../../ir/inst';
import type { Module } from '../../ir/module';
import { retype } from '../../ir/retype';
import { rewrite } from '../../ir/rewrite';
import { isKind } from '../../ir/types';
import { TypeLowering } from '../../layout/lowered-type';
import type { PassContext } from '../context';
import { reconcileTypes } from './conversions';
import { Dispatchers } from './dispatchers';
import { interfaceValueRules } from './interface-values';
import { specializeGenerics } from './specialize-generics';

/** These describe interfaces and types, and hold no value that could be erased. */
const DESCRIPTIONS = new Set(['interface_req_entry', 'witness_table', 'rtti_object']);

export function lowerGenerics(module: Module, context: PassContext): void {
  if (!context.specialized) specializeGenerics(module, context);
  const layouts = context.layouts();
  const types = new TypeLowering<Inst>(layouts, module);
  const dispatchers = new Dispatchers(module, context, types);

  rewrite(module, {
    call: (inst, builder) => dispatchers.lowerCall(inst, builder),
    lookupWitness: (inst, builder) => dispatchers.lowerLookup(inst, builder),
  });
  dispatchers.removeSpentLookups();
  rewrite(module, interfaceValueRules(module, context, types, layouts));
  retype(module, {
    seeds: () => module.withOpcode('interface', 'this_type', 'associated_type', 'lookupWitness', 'Type', 'type_t'),
    // A value that is a type keeps its kind, but for a signature's parameter or result.
    change: (type) => (isKind(type) ? type : types.lower(type)),
    skips: (user) => DESCRIPTIONS.has(user.op),
  });
  reconcileTypes(module, context);
}
