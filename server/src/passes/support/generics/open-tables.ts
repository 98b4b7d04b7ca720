/**
 * A lookup in a run-time table may give a table of an open instance, such as `IEquatable<This>`. What it finds are
 * tables of `IEquatable<A>` and `IEquatable<B>`, whose IDs would collide. So each gets a copy for the open instance,
 * and the lookup gets a requirement of its own, which leads to the copies.
 */
import { memo } from '../../../base/collections';
import { Builder } from '../../../ir/builder';
import { describe, displayName, identifier } from '../../../ir/describe';
import type { Inst } from '../../../ir/inst';
import type { Module } from '../../../ir/module';
import { Op, operandsOf, slotOf, type WithOp } from '../../../ir/opcodes';
import { concreteTypeOf, entriesOf, interfaceOfTable, isLoweredInterface, isOpenInstance } from '../../../ir/types';
import type { AddedRequirements } from './added-requirements';
import type { Folding } from './folding';
import { isRunTimeTable } from './run-time-types';

export class OpenTables {
  private readonly copies = new Map<string, Inst>();

  constructor(
    private readonly module: Module,
    private readonly folding: Folding,
    private readonly requirements: AddedRequirements,
    private readonly onCopy: (table: Inst) => void,
  ) {}

  redirect(lookup: WithOp<Inst, 'lookupWitness'>): void {
    const { table, key: original } = operandsOf(lookup);
    const [iface, instance] = [table, lookup].map((each) => interfaceOfTable(each));
    if (!iface || !instance || !isRunTimeTable(table)) return;
    if (!isOpenInstance(instance) || ![iface, instance].every(isLoweredInterface)) return;
    const key = this.requirements.keyFor(iface, lookup, {
      identity: `table ${instance.id}`,
      name: identifier(displayName(original), 'open'),
      derive: (entry) => {
        const found = this.folding.evaluate(entry);
        const needsCopy = found.op === Op.witness_table && interfaceOfTable(found) !== instance;
        return needsCopy ? this.copyFor(instance, found) : found;
      },
    });
    lookup.set(slotOf(Op.lookupWitness, 'key'), key);
  }

  private copyFor(instance: Inst, table: Inst): Inst {
    return memo(this.copies, `${instance.id} ${table.id}`, () => {
      const top = Builder.atTop(this.module, table.origin);
      const name = identifier(describe(concreteTypeOf(table)), 'as', describe(instance));
      const copy = top.container(Op.witness_table, name, this.module.intern(Op.witness_table_t, [instance]));
      copy.setOperands(table.operands);
      for (const { operands } of entriesOf(table)) top.in(copy).effect(Op.witness_table_entry, operands);
      this.onCopy(copy);
      return copy;
    });
  }
}
