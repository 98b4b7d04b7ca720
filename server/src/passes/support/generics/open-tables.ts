/**
 * A lookup in a run-time table may give a table of an open instance, such as `IEquatable<This>`. What it finds are
 * tables of `IEquatable<A>` and `IEquatable<B>`, whose IDs would collide. So each gets a copy for the open instance,
 * and the lookup gets a requirement of its own, which leads to the copies.
 */
import { append, memo } from '../../../base/collections';
import { Builder } from '../../../ir/builder';
import { describe, displayName, identifier } from '../../../ir/describe';
import type { Inst } from '../../../ir/inst';
import type { Module } from '../../../ir/module';
import { Op, operandsOf, slotOf, type WithOp } from '../../../ir/opcodes';
import {
  concreteTypeOf,
  entriesOf,
  entryFor,
  interfaceOfTable,
  isLoweredInterface,
  isOpenInstance,
} from '../../../ir/types';
import type { Folding } from './folding';
import { isRunTimeTable } from './run-time-types';

interface Requirement {
  readonly original: Inst;
  readonly key: Inst;
  readonly instance: Inst;
}

export class OpenTables {
  /** By interface, and then by original key and open instance. */
  private readonly requirements = new Map<Inst, Map<string, Requirement>>();
  private readonly tables = new Map<Inst, Inst[]>();
  private readonly copies = new Map<string, Inst>();

  constructor(
    private readonly module: Module,
    private readonly folding: Folding,
    private readonly onCopy: (table: Inst) => void,
  ) {}

  addTable(table: Inst): void {
    const iface = interfaceOfTable(table);
    if (!iface) return;
    append(this.tables, iface, table);
    for (const requirement of this.requirements.get(iface)?.values() ?? []) this.meet(table, requirement);
  }

  redirect(lookup: WithOp<Inst, 'lookupWitness'>): void {
    const { table, key: original } = operandsOf(lookup);
    const [iface, instance] = [table, lookup].map((each) => interfaceOfTable(each));
    if (!iface || !instance || !isRunTimeTable(table)) return;
    if (!isOpenInstance(instance) || ![iface, instance].every(isLoweredInterface)) return;
    const requirements = memo(this.requirements, iface, () => new Map<string, Requirement>());
    const { key } = memo(requirements, `${original.id} ${instance.id}`, () => {
      const key = Builder.atTop(this.module, lookup.origin).key(identifier(displayName(original), 'open'));
      const requirement = { original, key, instance };
      for (const each of this.tables.get(iface) ?? []) this.meet(each, requirement);
      return requirement;
    });
    lookup.set(slotOf(Op.lookupWitness, 'key'), key);
  }

  private meet(table: Inst, { original, key, instance }: Requirement): void {
    const entry = entryFor<Inst>(table, original);
    if (!entry) return;
    const found = this.folding.evaluate(entry);
    const needsCopy = found.op === Op.witness_table && interfaceOfTable(found) !== instance;
    const value = needsCopy ? this.copyFor(instance, found) : found;
    new Builder(this.module, table, table.origin).effect(Op.witness_table_entry, [key, value]);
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
