/** Layouts for the editor. They are computed from the syntax tree; what must be inferred comes from the last lowering. */
import type { Erased } from '../../analysis/implementations';
import type { LocalForm } from '../../analysis/local-forms';
import type { IdSource } from '../../analysis/table-ids';
import { memo } from '../../base/collections';
import {
  capacityIn,
  entryIn,
  implementationIn,
  implementationsIn,
  localFormOfInterface,
  localFormOfValue,
  unseenIdsIn,
  type Facts,
  type ImplementationFacts,
} from '../../driver/facts';
import { doubtFromText } from '../../driver/layout/specialized';
import { describe } from '../../ir/describe';
import type { Value } from '../../ir/value';
import { DEFAULT_CAPACITY, type Associated, type Inference } from '../../layout/any-value-size';
import { unknown, type Capacity, type Unknown } from '../../layout/layout';
import { Layouts } from '../../layout/layouts';
import { dependsOnExtern, hasExterns } from '../../layout/link-time';
import { ParameterIndex } from '../../layout/parameters/parameter-index';
import { Placements } from '../../layout/parameters/placement';
import { isUnlinked } from '../../syntax/snapshot-index';
import type { TargetName } from '../../target/capabilities';
import type { DocumentModel, KnownFacts } from './document-model';
import type { SnapshotModel } from './snapshot-model';

export type ShownIdSource = IdSource | 'as lowered';

export type Caveat =
  'stale' | 'provisional' | 'from partial IR' | 'from IR with errors' | 'may be too small' | 'until linked';

const indexes = new WeakMap<SnapshotModel, ParameterIndex>();
const doubts = new WeakMap<SnapshotModel, string[]>();

/** Make one for each answer, since it remembers whether that answer used a lowering. */
export class Measure implements Inference {
  readonly layouts: Layouts;
  readonly placements: Placements;
  private readonly isUnlinked: boolean;
  /** The answer looked for the buffers that hold a type, in a text that leaves them out. */
  mayLackBuffers = false;
  private mayBeTooSmall = false;
  private mayBeReplaced = false;
  private consulted: KnownFacts | string | undefined;

  constructor(
    private readonly doc: DocumentModel,
    private readonly model: SnapshotModel,
  ) {
    const { range, evaluator } = model;
    this.isUnlinked = doc.host.isUnlinked?.(range) ?? isUnlinked(range);
    this.layouts = new Layouts(doc.host.target(range), this, evaluator);
    const compilation = {
      compiledFor: doc.host.compiledFor?.(range),
      settledFor: doc.host.settledFor?.(range),
      isUnlinked: this.isUnlinked,
      isReordered: doc.host.isReordered,
    };
    this.placements = new Placements(this.layouts, compilation);
  }

  /** With the options that picking that target would give it, as in the memory layout. */
  placementsOn(name: TargetName): Placements {
    return this.placements.on(this.doc.host.targetIfPicked(this.model.range, name));
  }

  get parameters(): ParameterIndex {
    this.mayLackBuffers = this.doc.host.isPartial === true;
    return memo(indexes, this.model, () => new ParameterIndex(this.model, this.model.evaluator));
  }

  /** Why a struct that is found in no buffer may be in one all the same. */
  get doubtsAboutBuffers(): string[] {
    const { tree, range } = this.model;
    return memo(doubts, this.model, () =>
      [doubtFromText({ tree, unclosed: range.unclosed }) ?? [], this.parameters.doubt ?? []].flat(),
    );
  }

  /** The answer gives numbers for this type, as it is written. */
  noteType(type: Value | undefined): void {
    const { doc, model } = this;
    this.mayBeReplaced ||=
      doc.host.hidesExterns?.() === true ||
      (this.isUnlinked && hasExterns(model) && dependsOnExtern([type, type && model.evaluator.resolve(type)]));
  }

  /** Why the answer's numbers may not be final. */
  get caveats(): Caveat[] {
    const known = typeof this.consulted === 'object' ? this.consulted : undefined;
    const all = [
      known?.stale && 'stale',
      known && this.isUnlinked && 'provisional',
      known?.facts.isPartial && 'from partial IR',
      known?.facts.isDamaged && 'from IR with errors',
      this.mayBeTooSmall && 'may be too small',
      this.mayBeReplaced && 'until linked',
    ] as const;
    return all.filter((caveat) => typeof caveat === 'string');
  }

  implementationsOf(iface: Value): readonly ImplementationFacts[] | Unknown {
    const known = this.known();
    if (typeof known === 'string') return unknown(known);
    const why = known.stale
      ? 'it is new since the last lowering'
      : `${describe(iface)} is generic, and these arguments are either unused or known only at run time`;
    return implementationsIn(known.facts, iface) ?? unknown(why);
  }

  /** Lowered text does not show which of the IDs in it were predicted. */
  idSourceOf({ idSource }: ImplementationFacts): ShownIdSource | undefined {
    return this.doc.host.isLowered && idSource && idSource !== 'predicted' ? 'as lowered' : idSource;
  }

  /** Nor which of its sizes were inferred, and nor does a late snapshot. */
  sourceOf({ source }: Capacity): Capacity['source'] | 'as lowered' | 'recorded' {
    if (source !== 'declared') return source;
    if (this.doc.host.isLowered) return 'as lowered';
    return this.doc.host.hasInferredSizes?.(this.model.range) ? 'recorded' : source;
  }

  /** False for a prediction that the snapshot itself may not share. */
  knowsIdOf({ idSource }: Pick<ImplementationFacts, 'idSource'>): boolean {
    return !this.doc.host.isReordered || idSource !== 'predicted';
  }

  implementationOf(table: Value): ImplementationFacts | undefined {
    return this.lookUp((facts) => implementationIn(facts, table));
  }

  entryOf(implementation: ImplementationFacts, key: Value): string | undefined {
    return this.lookUp((facts) => entryIn(facts, implementation, key));
  }

  unseenIdsOf(iface: Value): readonly number[] {
    return this.lookUp((facts) => unseenIdsIn(facts, iface)) ?? [];
  }

  /** The largest value of `iface` that the shader makes itself. */
  largestLocalForm(iface: Value): LocalForm | Unknown | undefined {
    return this.lookUp((facts) => localFormOfInterface(facts, iface));
  }

  /** Undefined if `value` has the stored form. */
  localFormOf(value: Value): LocalForm | Unknown | undefined {
    const known = this.known();
    if (typeof known === 'string') return unknown(known);
    return known.stale ? unknown('the file has changed since the last lowering') : localFormOfValue(known.facts, value);
  }

  ofInterface(iface: Value): Capacity | Unknown {
    return this.inferred(iface, iface);
  }

  ofAssociated(associated: Associated): Capacity | Unknown {
    return this.inferred(associated, 'iface' in associated ? associated.iface : undefined);
  }

  private inferred(erased: Erased, iface: Value | undefined): Capacity | Unknown {
    const capacity = this.lookUp((facts) => capacityIn(facts, erased)) ?? this.notInferred(iface);
    this.mayBeTooSmall ||= 'mayBeTooSmall' in capacity;
    return capacity;
  }

  /** An interface that the lowering saw, but inferred nothing for, has no tables. */
  private notInferred(iface: Value | undefined): Capacity | Unknown {
    const known = this.known();
    if (typeof known === 'string') return unknown(known);
    const implementations = iface ? this.implementationsOf(iface) : [];
    return 'kind' in implementations ? implementations : DEFAULT_CAPACITY;
  }

  private lookUp<T>(find: (facts: Facts) => T): T | undefined {
    const known = this.known();
    return typeof known === 'string' ? undefined : find(known.facts);
  }

  private known(): KnownFacts | string {
    return (this.consulted ??= this.doc.host.factsOf(this.model.range));
  }
}
