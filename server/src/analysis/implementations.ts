/**
 * Which types implement each interface, which of them are live, and the sizes and IDs that follow.
 * It is worked out once for a lowering. The passes and the editor both take their numbers from it.
 */
import { memo } from '../base/collections';
import { describe, keyOf } from '../ir/describe';
import type { Inst } from '../ir/inst';
import { Op } from '../ir/opcodes';
import {
  declaredIdOf,
  entriesOf,
  isLoweredInterface,
  isNoneTable,
  NONE_TABLE_ID,
  requirementsOf,
  valueForKey,
} from '../ir/types';
import type { Value } from '../ir/value';
import { associatedKey, DEFAULT_CAPACITY, type Associated, type Inference } from '../layout/any-value-size';
import { unknown, type Capacity, type Unknown } from '../layout/layout';
import { Layouts } from '../layout/layouts';
import { partsOf, type Part } from '../layout/parts';
import type { Target } from '../target/target';
import type { Reachability } from './reachability';

export class Implementations implements Inference {
  /** Each table outside generics, live or not, by interface. */
  readonly tables: ReadonlyMap<Inst, readonly Inst[]>;
  /** Every size inferred, by `keyOf` its interface or by `associatedKey`. */
  readonly inferred = new Map<string, Capacity | Unknown>();
  private readonly live = new Map<string, Inst[]>();
  private readonly ids = new Map<Inst, number>();
  private readonly layouts: Layouts;
  private readonly heldInterfaces = new Map<Value, Part[]>();
  private readonly heldAtAnyDepth = new Map<Value, Set<Value>>();

  /** `reach` is as it was once generics were specialized. */
  constructor(
    readonly reach: Reachability,
    target: Target,
  ) {
    this.tables = reach.tables;
    this.layouts = new Layouts(target, this);
    for (const [iface, tables] of this.tables) {
      const live = tables.filter((table) => reach.insts.has(table));
      this.live.set(keyOf(iface), live);
      this.assignIds(tables, live);
    }
    // Later passes rewrite the types and tables, so every size is settled now.
    for (const iface of this.tables.keys()) {
      if (!isLoweredInterface(iface)) continue;
      this.layouts.capacities.ofInterface(iface);
      for (const {
        operands: [key, type],
      } of requirementsOf(iface)) {
        if (type?.op !== Op.associated_type) continue;
        this.layouts.capacities.ofRequirement(iface, key);
        this.layouts.of(type);
      }
    }
  }

  liveTablesOf(iface: Value): readonly Inst[] {
    return this.live.get(keyOf(iface)) ?? [];
  }

  /** Only a live table has one. */
  idOf(table: Inst): number | undefined {
    return isNoneTable(table) ? NONE_TABLE_ID : this.ids.get(table);
  }

  ofInterface(iface: Value): Capacity | Unknown {
    return this.infer(keyOf(iface), iface, () =>
      this.liveTablesOf(iface)
        .map((table) => table.operand(0))
        .filter((type) => !this.partLeadingTo(iface, type)),
    );
  }

  ofAssociated(associated: Associated): Capacity | Unknown {
    const subject = 'type' in associated ? associated.type : associated.key;
    return this.infer(associatedKey(associated), subject, () =>
      ('type' in associated ? this.requirementsOfType(associated.type) : [associated]).flatMap(({ iface, key }) =>
        this.liveTablesOf(iface).flatMap((table) => valueForKey(entriesOf(table), key) ?? []),
      ),
    );
  }

  /** The interface value in `type` that is, or must have room for, a value of `iface`. */
  partLeadingTo(iface: Value, type: Value): Part | undefined {
    return this.interfacesIn(type).find((part) => this.interfacesUnder(part.type).has(iface));
  }

  private interfacesIn(type: Value): Part[] {
    return memo(this.heldInterfaces, type, () =>
      partsOf(type, this.layouts.evaluator).filter((part) => isLoweredInterface(part.type)),
    );
  }

  /** `outer`, and the interfaces on whose sizes its own depends. A declared size depends on none. */
  private interfacesUnder(outer: Value): ReadonlySet<Value> {
    return memo(this.heldAtAnyDepth, outer, () => {
      const found = new Set([outer]);
      for (const iface of found) {
        if (this.layouts.capacities.declaredBy(iface)) continue;
        for (const table of this.liveTablesOf(iface))
          for (const { type } of this.interfacesIn(table.operand(0))) found.add(type);
      }
      return found;
    });
  }

  private infer(key: string, subject: Value, candidates: () => Value[]): Capacity | Unknown {
    const known = this.inferred.get(key);
    if (known) return known;
    this.inferred.set(key, unknown(`the size of ${describe(subject)} depends on itself`));
    const capacity = this.largest(candidates());
    this.inferred.set(key, capacity);
    return capacity;
  }

  private largest(types: readonly Value[]): Capacity | Unknown {
    let bytes = 0;
    for (const type of types) {
      const layout = this.layouts.of(type);
      if (layout.kind === 'unknown') return layout;
      bytes = Math.max(bytes, layout.size);
    }
    return types.length > 0 ? { kind: 'capacity', bytes, source: 'inferred' } : DEFAULT_CAPACITY;
  }

  private requirementsOfType(type: Value): { iface: Value; key: Value }[] {
    return [...this.tables.keys()].flatMap((iface) =>
      requirementsOf(iface)
        .filter((entry) => entry.operand(1).op === type.op && keyOf(entry.operand(1)) === keyOf(type))
        .map((entry) => ({ iface, key: entry.operand(0) })),
    );
  }

  /** The IDs that decorations name are reserved first, even those of dead tables: a host may still send them. */
  private assignIds(tables: readonly Inst[], live: readonly Inst[]): void {
    const reserved = new Set(tables.map(declaredIdOf));
    let next = 0;
    for (const table of live) {
      while (reserved.has(next)) next++;
      this.ids.set(table, declaredIdOf(table) ?? next++);
    }
  }
}
