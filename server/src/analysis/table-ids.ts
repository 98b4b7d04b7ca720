/** Deals the IDs of one interface's witness tables as slangc does. */
import { memo } from '../base/collections';
import { linkageNameOf } from '../ir/evaluate/linkage';
import type { Inst } from '../ir/inst';
import { Op } from '../ir/opcodes';
import { isConformance, type RecordedIds } from '../ir/transform/recorded-ids';
import { declaredIdOf, interfaceOfTable } from '../ir/types';
import { hasDecoration, innermostResult, linkageOf } from '../ir/value';

/** Given in the source or on the command line, found in the dump, or worked out here. */
export type IdSource = 'pinned' | 'recorded' | 'predicted';

export interface SourcedId {
  /** The one that slangc gives. */
  readonly id: number;
  readonly source: IdSource;
}

export interface TableId extends SourcedId {
  /**
   * The one that lowered code dispatches on. It differs only where slangc gives two tables one ID, as it does
   * to `Box<float>` and `Box<no_diff float>`.
   */
  readonly dispatchId: number;
}

/** What the rest of the dump says about IDs. */
export interface IdEvidence {
  readonly recorded?: RecordedIds;
  /** The generic tables that have an instance which this snapshot does not show. */
  readonly unseen: readonly Inst[];
}

export interface DealtIds {
  readonly byTable: ReadonlyMap<Inst, TableId>;
  /** Those that are pinned or recorded, whether or not their tables are live. */
  readonly known: ReadonlyMap<Inst, SourcedId | undefined>;
  /** Those that belong to tables which this snapshot does not show. */
  readonly unseen: readonly number[];
}

/** slangc puts each instance at the start of the module, so the last that it makes comes first. */
export function inSlangOrder(tables: readonly Inst[]): Inst[] {
  const instances = tables.filter(({ instance }) => instance);
  return [...instances.reverse(), ...tables.filter(({ instance }) => !instance)];
}

/** `live` is in slangc's order. The IDs of dead tables are reserved too, since a host may still send them. */
export function dealIds(iface: Inst, tables: readonly Inst[], live: readonly Inst[], evidence: IdEvidence): DealtIds {
  const { recorded } = evidence;
  const known = new Map(tables.map((table) => [table, knownId(table, recorded)]));
  const shown = new Set([...known.values()].map((each) => each?.id));
  const recordedIds = recorded?.idsOfInterface.get(linkageNameOf(iface) ?? '') ?? [];
  const reserved = new Set([...shown, ...recordedIds]);
  let next = 0;
  function fresh(): number {
    while (reserved.has(next)) next++;
    return next++;
  }

  const unseenTables = evidence.unseen.filter((generic) => interfaceOfTable(innermostResult(generic)) === iface);
  const unclaimed = recorded ? recordedIds.filter((id) => !shown.has(id)) : unseenTables.map(fresh);
  /** An instance whose recorded name cannot be worked out most likely has a recorded ID that is left over. */
  const predict = (table: Inst): number => (recorded && table.instance ? unclaimed.shift() : undefined) ?? fresh();
  const byName = new Map<string | Inst, SourcedId>();
  const dealt = live.map((table) => {
    const name = (table.instance && linkageNameOf(table)) ?? table;
    return {
      table,
      ...memo(byName, name, () => known.get(table) ?? { id: predict(table), source: 'predicted' as const }),
    };
  });

  const byTable = new Map<Inst, TableId>();
  const taken = new Set<number>();
  for (const { table, id, source } of dealt) {
    const isShared = taken.has(id) && declaredIdOf(table) === undefined;
    byTable.set(table, { id, source, dispatchId: isShared ? fresh() : id });
    taken.add(id);
  }
  return { byTable, known, unseen: unseenTables.length > 0 ? unclaimed : [] };
}

function knownId(table: Inst, recorded: RecordedIds | undefined): SourcedId | undefined {
  const declared = declaredIdOf(table);
  if (declared !== undefined) return { id: declared, source: isPinned(table, recorded) ? 'pinned' : 'recorded' };
  const id = recorded?.ids.get(linkageNameOf(table) ?? '');
  return id === undefined ? undefined : { id, source: 'recorded' };
}

/** In a dump, only a table that the host asked for can be pinned. slangc decorates the others itself, late. */
function isPinned(table: Inst, recorded: RecordedIds | undefined): boolean {
  const name = linkageOf(table);
  if (name === undefined) return true;
  if (recorded?.pinned) return recorded.pinned.has(name);
  return isConformance(table) || hasDecoration(table, Op.hlslExport);
}
