/** Layouts for the editor. Natural ones are computed here; what must be inferred comes from the last lowering. */
import type { ImplementationFacts } from '../../driver/facts';
import { describe, keyOf } from '../../ir/describe';
import type { Value } from '../../ir/value';
import { associatedKey, DEFAULT_CAPACITY, type Associated, type Inference } from '../../layout/any-value-size';
import { unknown, type Capacity, type Unknown } from '../../layout/layout';
import { Layouts } from '../../layout/layouts';
import { isUnlinked } from '../../syntax/snapshot-index';
import type { DocumentModel, KnownFacts } from './document-model';
import type { SnapshotModel } from './snapshot-model';

/** Good for one request, since it notes whether that request's answer leans on a lowering. */
export class Measure implements Inference {
  readonly layouts: Layouts;
  private consulted: KnownFacts | string | undefined;

  constructor(
    private readonly doc: DocumentModel,
    private readonly model: SnapshotModel,
  ) {
    this.layouts = new Layouts(doc.host.target(), this, model.evaluator);
  }

  /** Why the numbers from a lowering may not be final. Empty if none were used. */
  get caveats(): ('stale' | 'provisional')[] {
    if (typeof this.consulted !== 'object') return [];
    return [
      ...(this.consulted.stale ? ['stale' as const] : []),
      ...(isUnlinked(this.model.range) ? ['provisional' as const] : []),
    ];
  }

  implementationsOf(iface: Value): readonly ImplementationFacts[] | Unknown {
    const known = this.facts();
    if (typeof known === 'string') return unknown(known);
    const why = known.stale
      ? 'it is new since the last lowering'
      : `${describe(iface)} is generic, and not used with these arguments`;
    return known.facts.implementations.get(keyOf(iface)) ?? unknown(why);
  }

  ofInterface(iface: Value): Capacity | Unknown {
    return this.capacity(keyOf(iface), iface);
  }

  ofAssociated(associated: Associated): Capacity | Unknown {
    return this.capacity(associatedKey(associated), 'iface' in associated ? associated.iface : undefined);
  }

  /** An interface that the lowering knew, but inferred nothing for, has no tables. */
  private capacity(key: string, iface: Value | undefined): Capacity | Unknown {
    const known = this.facts();
    if (typeof known === 'string') return unknown(known);
    const implementations = iface ? this.implementationsOf(iface) : [];
    return known.facts.capacities.get(key) ?? ('kind' in implementations ? implementations : DEFAULT_CAPACITY);
  }

  private facts(): KnownFacts | string {
    return (this.consulted ??= this.doc.host.factsOf(this.model.range));
  }
}
