/** Where liveness starts. */
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { opcodeNamed } from '../ir/opcodes';
import { hasDecoration, innermostResult } from '../ir/value';

const DECLARATIONS = new Set(['func', 'witness_table', 'struct', 'class', 'interface', 'global_var', 'global_param']);

const isMarked = (global: Inst, ...marks: string[]): boolean =>
  hasDecoration(global, ...marks) || (global.op === 'generic' && hasDecoration(innermostResult(global), ...marks));

export const hasEntryPoint = (module: Module): boolean =>
  module.globals.some((global) => isMarked(global, 'entryPoint'));

/** With no entry point, whatever the source declares may be used from outside. An unknown opcode may do anything. */
export function rootsOf(module: Module): Inst[] {
  const isLibrary = !hasEntryPoint(module);
  return module.globals.filter(
    (global) =>
      isMarked(global, 'entryPoint', 'keepAlive', 'hlslExport') ||
      (!global.generated && (!opcodeNamed(global.op) || (isLibrary && DECLARATIONS.has(innermostResult(global).op)))),
  );
}
