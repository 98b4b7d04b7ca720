/** Requirements that specialization adds to an interface. Each of its tables meets them, whenever that table is made. */
import { append, memo } from '../../../base/collections';
import { Builder } from '../../../ir/builder';
import type { Inst } from '../../../ir/inst';
import type { Module } from '../../../ir/module';
import { Op, operandsOf, type WithOp } from '../../../ir/opcodes';
import { entryFor, interfaceOfTable } from '../../../ir/types';

/** What stands in for the requirement that a lookup names. */
interface Variant {
  /** Equal for the lookups that share it. */
  readonly identity: string;
  readonly name: string;
  /** A table's entry for it, from its entry for the original. */
  readonly derive: (entry: Inst) => Inst | undefined;
}

export class AddedRequirements {
  private readonly keys = new Map<string, Inst>();
  /** These two are by interface. */
  private readonly tables = new Map<Inst, Inst[]>();
  private readonly meeters = new Map<Inst, ((table: Inst) => void)[]>();

  constructor(private readonly module: Module) {}

  addTable(table: Inst): void {
    const iface = interfaceOfTable(table);
    if (!iface) return;
    append(this.tables, iface, table);
    for (const meet of this.meeters.get(iface) ?? []) meet(table);
  }

  keyFor(iface: Inst, lookup: WithOp<Inst, 'lookupWitness'>, { identity, name, derive }: Variant): Inst {
    const { key: original } = operandsOf(lookup);
    return memo(this.keys, `${iface.id} ${original.id} ${identity}`, () => {
      const key = Builder.atTop(this.module, lookup.origin).key(name);
      const meet = (table: Inst): void => {
        const entry = entryFor<Inst>(table, original);
        const value = entry && derive(entry);
        if (value) new Builder(this.module, table, table.origin).effect(Op.witness_table_entry, [key, value]);
      };
      append(this.meeters, iface, meet);
      for (const table of this.tables.get(iface) ?? []) meet(table);
      return key;
    });
  }
}
