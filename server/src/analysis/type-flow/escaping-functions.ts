/** The functions that may be called where the type-flow analysis cannot tell the callee. */
import type { Inst } from '../../ir/inst';
import type { Module } from '../../ir/module';
import { is, Op, operandsOf } from '../../ir/opcodes';
import { bare } from '../../ir/types';
import type { Reachability } from '../reachability';

/** Those that are passed, stored, selected or differentiated, by name or as a method that was looked up. */
export function escapingFunctions(module: Module, reach: Reachability): Inst[] {
  const isEscape = (user: Inst, value: Inst): boolean =>
    (user.form === 'inline' || reach.insts.has(user)) &&
    (is(user, Op.call) ? operandsOf(user).arguments.includes(value) : user.op !== Op.witness_table_entry);
  return module
    .withOpcode(Op.func, Op.lookupWitness)
    .filter((value) => reach.insts.has(value) && bare(value.type)?.op === Op.Func)
    .filter((value) => value.uses.some(({ user }) => isEscape(user, value)))
    .flatMap((value) => (is(value, Op.lookupWitness) ? methodsFor(operandsOf(value).key, reach) : [value]));
}

/** What any live table has for `key`. */
export const methodsFor = (key: Inst, reach: Reachability): Inst[] =>
  key.uses.flatMap(({ user }) =>
    is(user, Op.witness_table_entry) && reach.insts.has(user) ? [operandsOf(user).value] : [],
  );
