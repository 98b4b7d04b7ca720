/**
 * Decides which entries of an instantiated table are specialized: those that a run-time lookup can ask
 * for. Doing them all might never end, since the table of a derivative has that of the next derivative.
 */
import { append } from '../../../base/collections';
import type { Inst } from '../../../ir/inst';
import { match, Op, operandsOf, type WithOp } from '../../../ir/opcodes';
import { interfaceOfTable, isKind, isLoweredInterface } from '../../../ir/types';
import { isRunTimeTable } from './run-time-types';

export class TableEntries {
  private readonly wantedKeys = new Set<Inst>();
  private readonly waiting = new Map<Inst, Inst[]>();

  constructor(private readonly onWanted: (entry: Inst) => void) {}

  offer(entry: Inst): void {
    const key = match(entry, Op.witness_table_entry)?.key;
    if (!key || this.wantedKeys.has(key)) this.onWanted(entry);
    else append(this.waiting, key, entry);
  }

  /** `lookup` did not fold, so any table of its interface may be asked for its key. */
  noteLookup(lookup: WithOp<Inst, 'lookupWitness'>): void {
    const { table, key } = operandsOf(lookup);
    if (!isRunTimeTable(table) || !isLoweredInterface(interfaceOfTable(table))) return;
    // A lookup in an interface's own declaration never runs, so it matters only if it gives a type.
    if (table.op === Op.thisTypeWitness && !isKind(lookup.type)) return;
    this.wantedKeys.add(key);
    this.waiting.get(key)?.forEach(this.onWanted);
    this.waiting.delete(key);
  }

  removeUnwanted(): void {
    for (const entry of [...this.waiting.values()].flat()) entry.remove();
  }
}
