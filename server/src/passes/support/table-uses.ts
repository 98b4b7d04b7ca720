/** How reachable code uses each witness table, which decides whether a fault of its type is an error. */
import type { Reachability } from '../../analysis/reachability';
import { memo } from '../../base/collections';
import { LIMITS } from '../../base/limits';
import type { Inst } from '../../ir/inst';
import type { Module } from '../../ir/module';
import { match, Op, operandsOf, opSet, slotOf, type Opcode } from '../../ir/opcodes';
import { isConformance } from '../../ir/transform/recorded-ids';
import { bare, interfaceOfTable } from '../../ir/types';
import { paramsOf } from '../../ir/value';

const OPENS = opSet(
  Op.extractExistentialValue,
  Op.extractExistentialType,
  Op.extractExistentialWitnessTable,
  Op.DebugValue,
);

export class TableUses {
  private readonly inValues = new Set<Inst>();
  /** By interface, the tables of the values that go where their type can no longer be told. */
  private readonly mixed = new Map<Inst | undefined, Set<Inst>>();
  private readonly onlyOpened = new Map<Inst, boolean>();

  constructor(module: Module, reach: Reachability) {
    const reachable = (...ops: Opcode[]): Inst[] => module.withOpcode(...ops).filter((inst) => reach.insts.has(inst));
    for (const inst of module.withOpcode(Op.makeExistential, Op.makeExistentialWithRTTI))
      if (reach.insts.has(inst)) this.add(operandsOf(inst).table, !this.isOnlyOpened(inst, 0));

    const createdFromIds = new Set(reachable(Op.createExistentialObject).map(({ type }) => bare(type)));
    const opened = new Set(reachable(Op.extractExistentialWitnessTable).map((table) => interfaceOfTable(table)));
    for (const [iface, tables] of reach.tables) {
      const isLoaded = reach.fromOutside.has(iface) && opened.has(iface);
      for (const table of tables)
        if (createdFromIds.has(iface) || (isLoaded && isConformance(table))) this.add(table, true);
    }
  }

  /** Whether an interface value may have it. */
  makesValues(table: Inst): boolean {
    return this.inValues.has(table);
  }

  /** slangc checks the size of each table that it keeps, and keeps a `-conformance` even if nothing uses it. */
  isChecked(table: Inst): boolean {
    return this.makesValues(table) || isConformance(table);
  }

  /** slangc specializes a call that only one type can reach, and then packs nothing. */
  meetsAnotherType(table: Inst): boolean {
    const mixed = this.mixed.get(interfaceOfTable(table));
    return mixed !== undefined && mixed.has(table) && mixed.size > 1;
  }

  private add(table: Inst, isMixed: boolean): void {
    if (table.op !== Op.witness_table) return;
    this.inValues.add(table);
    if (isMixed) memo(this.mixed, interfaceOfTable(table), () => new Set()).add(table);
  }

  /** Whether the value is only taken apart, here or in the functions that it is passed to. */
  private isOnlyOpened(value: Inst, depth: number): boolean {
    if (depth > LIMITS.callDepth) return false;
    return memo(this.onlyOpened, value, () => {
      // A recursive call finds this.
      this.onlyOpened.set(value, true);
      return value.uses.every(({ user, slot }) => {
        if (OPENS.has(user.op)) return true;
        const entry = match(user, Op.call)?.callee.children[0];
        const param = paramsOf(entry)[slot - slotOf(Op.call, 'arguments')];
        return param !== undefined && this.isOnlyOpened(param, depth + 1);
      });
    });
  }
}
