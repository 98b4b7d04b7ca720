/**
 * What only a lowering knows, as plain data that can leave a worker. The functions here look a value up in it,
 * whichever model of the snapshot the value comes from. It must be resolved.
 */
import { identityOfErased, Implementations, type Erased } from '../analysis/implementations';
import { keepLargest, LocalForms, type LocalForm } from '../analysis/local-forms';
import type { IdSource } from '../analysis/table-ids';
import { describe, displayName } from '../ir/describe';
import { identityOf, type Identities, type Identity } from '../ir/identity';
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { is, Op, operandsOf } from '../ir/opcodes';
import { concreteTypeOf, entriesOf, isLoweredInterface } from '../ir/types';
import type { Value } from '../ir/value';
import type { Capacity, Unknown } from '../layout/layout';
import type { Layouts } from '../layout/layouts';
import { partsOf, unpackableKind } from '../layout/parts';
import type { PassContext } from '../passes/support/context';

export interface ImplementationFacts {
  /** Of the table. */
  readonly identity: Identity;
  readonly typeLabel: string;
  /** Only a live table has one. */
  readonly id: number | undefined;
  /** The one that is pinned or recorded for a table that is not live. */
  readonly reservedId: number | undefined;
  /** Of whichever it has. */
  readonly idSource: IdSource | undefined;
  /** What lowered code uses for `id`. They differ only where slangc gives two tables one ID. */
  readonly dispatchId: number | undefined;
  /** A dispatch sends it any ID that no table has. */
  readonly isDefault: boolean;
  readonly size: number | undefined;
  /** Undefined if its size or the any-value's is unknown, and nothing else keeps it out. */
  readonly fits: boolean | undefined;
  /** Why its size is unknown, or why a value of the interface cannot hold it whatever its size. */
  readonly reason: string | undefined;
  /** By key, the display name of what meets that requirement. */
  readonly entryLabels: ReadonlyMap<Identity, string>;
}

interface LocalFormFacts {
  readonly byInterface: ReadonlyMap<Identity, LocalForm | Unknown>;
  /** By where a value's origin starts. The instances of a generic share it, and the largest is kept. */
  readonly byOrigin: ReadonlyMap<number, LocalForm | Unknown>;
}

/** How far the snapshot is the program that was meant. */
export interface Soundness {
  /** It is a fragment or is cut off, so these are facts of a part of the program. */
  readonly isPartial: boolean;
  /** A syntax error or an undefined name may have hidden a table or a write. */
  readonly isDamaged: boolean;
}

export interface Facts extends Soundness {
  readonly identities: Identities;
  readonly inferredSizes: ReadonlyMap<Identity, Capacity | Unknown>;
  readonly byInterface: ReadonlyMap<Identity, readonly ImplementationFacts[]>;
  /** Empty for a release of Slang that has no local form. */
  readonly localForms: LocalFormFacts;
  readonly unseenIds: ReadonlyMap<Identity, readonly number[]>;
  readonly byTable: ReadonlyMap<Identity, ImplementationFacts>;
}

/** The numbers that a lowering chose, so that runs before it and after it can be compared. */
export interface Conventions {
  idOf(table: Value): number | undefined;
  /** Whether a dispatch sends `table` the IDs that no table has. */
  isDefault(table: Value): boolean;
  unseenIdsOf(iface: Value): readonly number[];
  capacityOf(erased: Erased): Capacity | Unknown | undefined;
}

export const implementationsIn = (facts: Facts, iface: Value): readonly ImplementationFacts[] | undefined =>
  facts.byInterface.get(identityOf(facts.identities, iface));

export const implementationIn = (facts: Facts, table: Value): ImplementationFacts | undefined =>
  facts.byTable.get(identityOf(facts.identities, table));

/** The IDs of the conformances that were linked, but that the snapshot does not show: instances of generic tables. */
export const unseenIdsIn = (facts: Facts, iface: Value): readonly number[] =>
  facts.unseenIds.get(identityOf(facts.identities, iface)) ?? [];

export const entryIn = (facts: Facts, implementation: ImplementationFacts, key: Value): string | undefined =>
  implementation.entryLabels.get(identityOf(facts.identities, key));

export const capacityIn = (facts: Facts, erased: Erased): Capacity | Unknown | undefined =>
  facts.inferredSizes.get(identityOfErased(facts.identities, erased));

/** The largest value of `iface` that the shader makes itself, if it makes any. */
export const localFormOfInterface = (facts: Facts, iface: Value): LocalForm | Unknown | undefined =>
  facts.localForms.byInterface.get(identityOf(facts.identities, iface));

/** Undefined for a value in its stored form. It goes by position, so the text must not have changed. */
export const localFormOfValue = (facts: Facts, { origin }: Value): LocalForm | Unknown | undefined =>
  origin && facts.localForms.byOrigin.get(origin.start);

export const conventionsOf = (facts: Facts): Conventions => ({
  idOf: (table) => implementationIn(facts, table)?.dispatchId,
  isDefault: (table) => implementationIn(facts, table)?.isDefault ?? false,
  // A run may not find an instance that lowering made, and must not give its ID to another table.
  unseenIdsOf: (iface) => [
    ...unseenIdsIn(facts, iface),
    ...(implementationsIn(facts, iface) ?? []).flatMap(({ dispatchId }) => dispatchId ?? []),
  ],
  capacityOf: (erased) => capacityIn(facts, erased),
});

/** To be called once generics are specialized, and before any type is lowered. */
export function gatherFacts(module: Module, context: PassContext, soundness: Soundness): Facts {
  const analysis = context.analysis(Implementations);
  const { identities } = analysis;
  const layouts = context.layouts();
  const byInterface = new Map<Identity, ImplementationFacts[]>();
  for (const iface of module.globals.filter(isLoweredInterface)) {
    const tables = analysis.tables.get(iface) ?? [];
    const listed = tables.filter((table) => !table.generated || analysis.idOf(table) !== undefined);
    const facts = listed.map((table) => factsOfTable(table, iface, analysis, layouts));
    byInterface.set(identityOf(identities, iface), facts);
  }
  return {
    ...soundness,
    identities,
    inferredSizes: new Map(analysis.inferred),
    byInterface,
    localForms: gatherLocalForms(context, identities),
    unseenIds: new Map([...analysis.unseenIds].map(([iface, ids]) => [identityOf(identities, iface), ids])),
    byTable: new Map([...byInterface.values()].flat().map((facts) => [facts.identity, facts])),
  };
}

function gatherLocalForms(context: PassContext, identities: Identities): LocalFormFacts {
  const byInterface = new Map<Identity, LocalForm | Unknown>();
  const byOrigin = new Map<number, LocalForm | Unknown>();
  const hasInterfaces = [...context.analysis(Implementations).tables.keys()].some(isLoweredInterface);
  if (hasInterfaces && context.options.target.release !== '2025.23') {
    const { ofInterface, ofValue } = context.analysis(LocalForms);
    for (const [iface, form] of ofInterface) byInterface.set(identityOf(identities, iface), form);
    for (const [{ origin }, form] of ofValue) if (origin) keepLargest(byOrigin, origin.start, form);
  }
  return { byInterface, byOrigin };
}

function factsOfTable(table: Inst, iface: Inst, analysis: Implementations, layouts: Layouts): ImplementationFacts {
  const type = concreteTypeOf(table);
  const layout = layouts.of(type);
  const capacity = layouts.capacities.ofInterface(iface);
  const obstacle = obstacleOf(type, iface, analysis, layouts);
  const size = layout.kind === 'unknown' ? undefined : layout.size;
  const isSmallEnough = size === undefined || capacity.kind === 'unknown' ? undefined : size <= capacity.bytes;
  const dealt = analysis.tableIdOf(table);
  const reserved = analysis.reservedIdOf(table);
  return {
    identity: identityOf(analysis.identities, table),
    typeLabel: describe(type),
    id: dealt?.id,
    reservedId: reserved?.id,
    idSource: (dealt ?? reserved)?.source,
    dispatchId: dealt?.dispatchId,
    isDefault: table === analysis.liveTablesOf(iface).at(-1),
    size,
    fits: !obstacle && isSmallEnough,
    reason: obstacle ?? (layout.kind === 'unknown' ? layout.reason : undefined),
    entryLabels: new Map(
      // Of two with one key, a lookup finds the first.
      entriesOf(table)
        .toReversed()
        .map((entry) => [identityOf(analysis.identities, operandsOf(entry).key), labelOf(operandsOf(entry).value)]),
    ),
  };
}

function obstacleOf(type: Inst, iface: Inst, analysis: Implementations, layouts: Layouts): string | undefined {
  if (analysis.partLeadingTo(iface, type)) return 'it holds its own interface';
  for (const part of partsOf(type, layouts.evaluator)) {
    const kind = unpackableKind(part.type, layouts.target);
    if (kind) return `it holds ${kind}`;
  }
  return undefined;
}

function labelOf(value: Inst): string {
  if (is(value, Op.func, Op.generic)) return displayName(value);
  return describe(value.op === Op.witness_table ? concreteTypeOf(value) : value);
}
