/** What each field may hold. It has one set for all values of its struct. */
import { memo } from '../../base/collections';
import type { Inst } from '../../ir/inst';
import { operandsOf, type WithOp } from '../../ir/opcodes';
import { bare, fieldsOf, heldTypes, pointeeOf } from '../../ir/types';
import type { Possibilities, PossibilitySets } from './possibilities';

export class Fields<Reader> {
  private readonly written = new Map<Inst, Possibilities>();
  private readonly readers = new Map<Inst, Set<Reader>>();
  /** The types whose fields are in doubt already. */
  private readonly exposed = new Set<Inst>();

  /** A reader is put in `pending` when its field gains a possibility. */
  constructor(
    private readonly flow: { readonly sets: PossibilitySets; carries(type: Inst | undefined): boolean },
    private readonly pending: Set<Reader>,
  ) {}

  of(field: Inst): Possibilities {
    return this.written.get(field) ?? this.flow.sets.empty;
  }

  watch(field: Inst, reader: Reader): void {
    memo(this.readers, field, () => new Set<Reader>()).add(reader);
  }

  write(field: Inst, more: Possibilities): void {
    const merged = this.flow.sets.union(this.of(field), more);
    if (merged === this.of(field)) return;
    this.written.set(field, merged);
    for (const reader of this.readers.get(field) ?? []) this.pending.add(reader);
  }

  /** Adds `doubt` to every field that `values` hold or point at. */
  expose(values: readonly Inst[], doubt: Possibilities): void {
    const types = values.map(({ type }) => type);
    for (const each of types) {
      const type = bare(pointeeOf(each) ?? each);
      if (!type || this.exposed.has(type)) continue;
      this.exposed.add(type);
      types.push(...heldTypes<Inst>(type));
      for (const field of fieldsOf(type)) {
        types.push(operandsOf(field).type);
        if (this.flow.carries(operandsOf(field).type)) this.write(field, doubt);
      }
    }
  }
}

export function findField(type: Inst | undefined, key: Inst): WithOp<Inst, 'field'> | undefined {
  const struct = bare(type);
  return struct && fieldsOf(struct).find((field) => operandsOf(field).key === key);
}
