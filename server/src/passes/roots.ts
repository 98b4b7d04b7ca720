/** Where liveness starts. */
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { opcodeNamed } from '../ir/opcodes';
import { innermostResult, type Value } from '../ir/value';

const DECLARATIONS = new Set(['func', 'witness_table', 'struct', 'class', 'interface', 'global_var', 'global_param']);

/** Tells the globals that have one of these decorations, or are generics that yield something which has. */
function markedBy(module: Module, ...marks: string[]): (global: Inst) => boolean {
  const marked = new Set<Value>(module.decoratedWith(...marks));
  return (global) => marked.has(global) || (global.op === 'generic' && marked.has(innermostResult(global)));
}

export const hasEntryPoint = (module: Module): boolean => module.globals.some(markedBy(module, 'entryPoint'));

/** With no entry point, whatever the source declares may be used from outside. An unknown opcode may do anything. */
export function rootsOf(module: Module): Inst[] {
  const isLibrary = !hasEntryPoint(module);
  const isMarked = markedBy(module, 'entryPoint', 'keepAlive', 'hlslExport');
  return module.globals.filter(
    (global) =>
      isMarked(global) ||
      (!global.generated && (!opcodeNamed(global.op) || (isLibrary && DECLARATIONS.has(innermostResult(global).op)))),
  );
}
