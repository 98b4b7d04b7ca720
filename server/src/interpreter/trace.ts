/** Digests of what goes into each function and what comes out, to tell which one ran differently in two snapshots. */
import { memo } from '../base/collections';
import { describe, describeTable, displayName } from '../ir/describe';
import { Op } from '../ir/opcodes';
import { linkageOf, type Value } from '../ir/value';
import { isBytes } from './bytes';
import type { Datum } from './datum';

export interface FunctionTrace {
  /** Its `%name`. */
  readonly name: string;
  /** Its name in the source. */
  readonly label: string;
  readonly linkage: string | undefined;
  calls: number;
  /** A digest of its arguments, of what it read outside its own variables, and of what its callees gave it. */
  inputs: number;
  /** A digest of its results, of what it wrote outside its own variables, and of what it passed to its callees. */
  outputs: number;
}

/** A product carries bits only upward, so the shift brings them down again. Otherwise two wrong signs would cancel. */
export function mix(digest: number, word: number): number {
  const product = Math.imul((digest ^ word) + 0x811c9dc5, 0x9e3779b1);
  const again = Math.imul(product ^ (product >>> 15), 0x9e3779b1);
  return (again ^ (again >>> 16)) >>> 0;
}

const names = new WeakMap<Value, number>();

/** The same in every snapshot, so it leaves out the numbers that slangc deals afresh. */
export const digestOfName = (value: Value): number =>
  memo(names, value, () => {
    const name = value.op === Op.witness_table ? describeTable(value) : describe(value);
    return new TextEncoder().encode(name.replace(/%\d+/g, '')).reduce(mix, 0);
  });

/** The scalars count, and which case or implementation holds them. Their types do not, since passes change those. */
export function digestOf(digest: number, datum: Datum): number {
  switch (datum.kind) {
    case 'scalar':
      if (datum.type.size < 8) return mix(digest, Number(datum.bits));
      return mix(mix(digest, Number(datum.bits & 0xffffffffn)), Number(datum.bits >> 32n));
    case 'aggregate':
      return datum.elements.reduce(digestOf, digest);
    case 'optional':
      return datum.value ? digestOf(digest, datum.value) : mix(digest, 1);
    case 'result':
      return digestOf(datum.isError ? mix(digest, 1) : digest, datum.value);
    case 'interface':
      return digestOf(digestOf(digest, datum.table), datum.value);
    case 'table':
      return mix(digest, datum.table ? digestOfName(datum.table) : (datum.id ?? 0));
    case 'pointer':
      return datum.place?.offset ? mix(digest, datum.place.offset) : digest;
    case 'opaque':
      return isBytes(datum.content) ? datum.content.data.reduce(mix, digest) : digestOf(digest, datum.content);
    default:
      return digest;
  }
}

export class Trace {
  private readonly byName = new Map<string, FunctionTrace>();

  /** In the order of their first calls. The instances of a generic count as one function. */
  get functions(): FunctionTrace[] {
    return [...this.byName.values()];
  }

  of(func: Value): FunctionTrace {
    const name = func.name ?? '';
    return memo(this.byName, name, () => ({
      name,
      label: displayName(func),
      linkage: linkageOf(func),
      calls: 0,
      inputs: 0,
      outputs: 0,
    }));
  }
}
