/**
 * Decides which entries of an instantiated table are specialized: those that a run-time lookup can ask
 * for. Doing them all might never end, since the table of a derivative has that of the next derivative.
 */
import { append } from '../../../base/collections';
import type { Inst } from '../../../ir/inst';
import { Op } from '../../../ir/opcodes';
import { interfaceOfTable, isKind, isLoweredInterface } from '../../../ir/types';
import { isRunTimeTable } from './stand-ins';

export class TableEntries {
  private readonly wantedKeys = new Set<Inst>();
  private readonly waiting = new Map<Inst, Inst[]>();

  constructor(private readonly onWanted: (entry: Inst) => void) {}

  offer(entry: Inst): void {
    if (this.wantedKeys.has(entry.operand(0))) this.onWanted(entry);
    else append(this.waiting, entry.operand(0), entry);
  }

  /** `lookup` did not fold. One in an interface's own declaration never runs, and matters only for its type. */
  noteLookup(lookup: Inst): void {
    const table = lookup.operand(0);
    const key = lookup.operand(1);
    if (!isRunTimeTable(table) || !isLoweredInterface(interfaceOfTable(table))) return;
    if (table.op === Op.thisTypeWitness && !isKind(lookup.type)) return;
    this.wantedKeys.add(key);
    this.waiting.get(key)?.forEach(this.onWanted);
    this.waiting.delete(key);
  }

  removeUnwanted(): void {
    for (const entry of [...this.waiting.values()].flat()) entry.remove();
  }
}
