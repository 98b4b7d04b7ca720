/** Where liveness starts. */
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { infoOf, Op, opSet, type Opcode } from '../ir/opcodes';
import { innermostResult, type Value } from '../ir/value';

const DECLARATIONS = opSet(
  Op.func,
  Op.witness_table,
  Op.struct,
  Op.class,
  Op.interface,
  Op.global_var,
  Op.global_param,
);

/** Tests whether a global, or what it yields if it is a generic, has one of these decorations. */
function markedBy(module: Module, ...marks: Opcode[]): (global: Inst) => boolean {
  const marked = new Set<Value>(module.decoratedWith(...marks));
  return (global) => marked.has(global) || (global.op === Op.generic && marked.has(innermostResult(global)));
}

export const hasEntryPoint = (module: Module): boolean => module.globals.some(markedBy(module, Op.entryPoint));

/** With no entry point, whatever the source declares may be used from outside. An unknown opcode may do anything. */
export function rootsOf(module: Module): Inst[] {
  const isLibrary = !hasEntryPoint(module);
  const isMarked = markedBy(module, Op.entryPoint, Op.keepAlive, Op.hlslExport);
  return module.globals.filter(
    (global) =>
      isMarked(global) ||
      (!global.generated && (!infoOf(global.op) || (isLibrary && DECLARATIONS.has(innermostResult(global).op)))),
  );
}
