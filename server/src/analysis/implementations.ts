/**
 * Which types implement each interface, which of them are live, and the sizes and IDs that follow.
 * These are decisions as much as findings, so every pass that follows specialization preserves them.
 */
import { memo } from '../base/collections';
import { describe } from '../ir/describe';
import { identityOf, identityOfAll, newIdentities, type Identities, type Identity } from '../ir/identity';
import type { Inst } from '../ir/inst';
import { Op, operandsOf } from '../ir/opcodes';
import {
  bare,
  concreteTypeOf,
  entryFor,
  isLoweredInterface,
  isNoneTable,
  NONE_TABLE_ID,
  requirementsOf,
} from '../ir/types';
import type { Value } from '../ir/value';
import { DEFAULT_CAPACITY, type Associated, type Inference } from '../layout/any-value-size';
import { capacityFor, unknown, type Capacity, type Unknown } from '../layout/layout';
import { Layouts } from '../layout/layouts';
import { partsOf, type Part } from '../layout/parts';
import { Reachability } from './reachability';
import { dealIds, inSlangOrder, type SourcedId, type TableId } from './table-ids';
import type { TargetAnalyses } from './target-analyses';

/** What an any-value's size is inferred for: an interface, or an associated type. */
export type Erased = Value | Associated;

export function identityOfErased(identities: Identities, erased: Erased): Identity {
  if ('op' in erased) return identityOf(identities, erased);
  return identityOfAll(identities, 'type' in erased ? [erased.type] : [erased.iface, erased.key]);
}

export class Implementations implements Inference {
  readonly identities = newIdentities();
  /** As it was when this analysis ran. */
  readonly reach: Reachability;
  /** Each table outside generics, live or not, by interface. */
  readonly tables: ReadonlyMap<Inst, readonly Inst[]>;
  /** Every size inferred, by `identityOfErased`. */
  readonly inferred = new Map<Identity, Capacity | Unknown>();
  /** By interface, the IDs of the tables that the snapshot does not show. One that is made for a run-time type has none. */
  readonly unseenIds = new Map<Inst, readonly number[]>();
  private readonly live = new Map<Identity, Inst[]>();
  private readonly ids = new Map<Inst, TableId>();
  private readonly reservedIds = new Map<Inst, SourcedId | undefined>();
  private readonly layouts: Layouts;
  private readonly heldInterfaces = new Map<Value, Part[]>();
  private readonly heldAtAnyDepth = new Map<Value, Set<Value>>();

  constructor(analyses: TargetAnalyses) {
    this.reach = analyses.get(Reachability);
    this.tables = this.reach.tables;
    this.layouts = new Layouts(analyses.target, this);
    for (const [iface, tables] of this.tables) {
      const live = inSlangOrder(tables.filter((table) => this.reach.insts.has(table)));
      this.live.set(identityOf(this.identities, iface), live);
      const { byTable, known, unseen } = dealIds(
        iface,
        tables,
        live,
        isLoweredInterface(iface) ? analyses.idEvidence : { unseen: [] },
      );
      for (const [table, id] of byTable) this.ids.set(table, id);
      for (const [table, id] of known) if (!byTable.has(table)) this.reservedIds.set(table, id);
      if (unseen.length > 0) this.unseenIds.set(iface, unseen);
    }
    for (const made of analyses.module.withOpcode(Op.makeExistential, Op.makeExistentialWithRTTI)) {
      const isOpen = operandsOf(made).table.op === Op.specialize && this.reach.insts.has(made);
      if (isOpen && made.type) memo(this.unseenIds, bare(made.type), () => []);
    }
    // Later passes rewrite the types and tables, so every size is settled now.
    for (const iface of this.tables.keys()) if (isLoweredInterface(iface)) this.inferSizesOf(iface);
  }

  liveTablesOf(iface: Value): readonly Inst[] {
    return this.live.get(identityOf(this.identities, iface)) ?? [];
  }

  /** Only a live table has one. */
  tableIdOf(table: Inst): TableId | undefined {
    return this.ids.get(table);
  }

  /** The pinned or recorded ID of a table that is not live. */
  reservedIdOf(table: Inst): SourcedId | undefined {
    return this.reservedIds.get(table);
  }

  /** The number that lowered code dispatches on. */
  idOf(table: Inst): number | undefined {
    return isNoneTable(table) ? NONE_TABLE_ID : this.ids.get(table)?.dispatchId;
  }

  ofInterface(iface: Value): Capacity | Unknown {
    return this.infer(iface, iface, () => {
      const types = this.liveTablesOf(iface)
        .map((table) => concreteTypeOf(table))
        .filter((type) => !this.partLeadingTo(iface, type));
      return this.largest(types, [iface]);
    });
  }

  ofAssociated(associated: Associated): Capacity | Unknown {
    return this.infer(associated, 'type' in associated ? associated.type : associated.key, () => {
      const requirements = 'type' in associated ? this.requirementsOfType(associated.type) : [associated];
      const types = requirements.flatMap(({ iface, key }) =>
        this.liveTablesOf(iface).flatMap((table) => entryFor<Inst>(table, key) ?? []),
      );
      return this.largest(
        types,
        requirements.map(({ iface }) => iface),
      );
    });
  }

  /** The interface value in `type` that is a value of `iface`, or must be able to hold one. */
  partLeadingTo(iface: Value, type: Value): Part | undefined {
    return this.interfacesIn(type).find((part) => this.interfacesUnder(part.type).has(iface));
  }

  private inferSizesOf(iface: Inst): void {
    this.layouts.capacities.ofInterface(iface);
    for (const entry of requirementsOf(iface)) {
      const { key, requirement } = operandsOf(entry);
      if (requirement?.op !== Op.associated_type) continue;
      this.layouts.capacities.ofRequirement(iface, key);
      this.layouts.of(requirement);
    }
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
          for (const { type } of this.interfacesIn(concreteTypeOf(table))) found.add(type);
      }
      return found;
    });
  }

  private infer(erased: Erased, named: Value, compute: () => Capacity | Unknown): Capacity | Unknown {
    const identity = identityOfErased(this.identities, erased);
    return memo(this.inferred, identity, () => {
      this.inferred.set(identity, unknown(`the size of ${describe(named)} depends on itself`));
      return compute();
    });
  }

  /** `types` come from the tables of `interfaces`, of which the snapshot may not show all. */
  private largest(types: readonly Value[], interfaces: readonly Value[]): Capacity | Unknown {
    const largest = types.length > 0 ? capacityFor(types, (type) => this.layouts.of(type)) : DEFAULT_CAPACITY;
    const lacksOne = largest.kind === 'capacity' && interfaces.some((iface) => this.unseenIds.has(iface as Inst));
    return lacksOne ? { ...largest, mayBeTooSmall: true } : largest;
  }

  private requirementsOfType(type: Value): { iface: Value; key: Value }[] {
    const wanted = identityOf(this.identities, type);
    const isWanted = (requirement: Value | undefined): boolean =>
      requirement?.op === type.op &&
      identityOf(this.identities, this.layouts.evaluator.resolve(requirement)) === wanted;
    return [...this.tables.keys()].flatMap((iface) =>
      requirementsOf(iface)
        .filter((entry) => isWanted(operandsOf(entry).requirement))
        .map((entry) => ({ iface, key: operandsOf(entry).key })),
    );
  }
}
