/** The text of a module between two of our passes. */
import { Implementations } from '../analysis/implementations';
import type { Module } from '../ir/module';
import { Op } from '../ir/opcodes';
import { printModule } from '../ir/text/printer';
import { declareId } from '../ir/transform/declare-id';
import { isLoweredInterface } from '../ir/types';
import type { PassContext } from '../passes/support/context';

/** IDs are dealt at specialization and written only later. Read again without them, the text would get others. */
export function printWithIds(module: Module, context: PassContext): string {
  const implementations = context.analysis(Implementations);
  const tables = [...implementations.tables].flatMap(([iface, own]) => (isLoweredInterface(iface) ? own : []));
  const marked = tables.filter((table) => !table.removed && declareId(module, table, implementations.idOf(table)));
  const { text } = printModule(module);
  for (const table of marked) table.dropDecorations(({ op }) => op === Op.SequentialIDDecoration);
  return text;
}
