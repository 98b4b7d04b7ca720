import { Builder } from '../builder';
import type { Inst } from '../inst';
import type { Module } from '../module';
import { Op } from '../opcodes';
import { declaredIdOf } from '../types';

/** Writes a witness table's ID into the IR, unless it has one there. Returns whether it did. */
export function declareId(module: Module, table: Inst, id: number | undefined): boolean {
  if (id === undefined || declaredIdOf(table) !== undefined) return false;
  Builder.atTop(module, table.origin).decorate(table, Op.SequentialIDDecoration, [module.integer(id, Op.UInt)]);
  return true;
}
