/** Digests of what goes into each function and what comes out, to tell which one ran differently in two snapshots. */
import { memo } from '../base/collections';
import { displayName } from '../ir/describe';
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

/** One round of FNV-1a. */
export const mix = (digest: number, word: number): number => Math.imul(digest ^ word, 0x01000193) >>> 0;

/** Only the scalars count, since passes change the types that hold them. */
export function digestOf(digest: number, datum: Datum): number {
  switch (datum.kind) {
    case 'scalar':
      if (datum.type.size < 8) return mix(digest + 1, Number(datum.bits));
      return mix(mix(digest + 1, Number(datum.bits & 0xffffffffn)), Number(datum.bits >> 32n));
    case 'aggregate':
      return datum.elements.reduce(digestOf, digest);
    case 'optional':
    case 'result':
    case 'interface':
      return datum.value ? digestOf(digest, datum.value) : digest;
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
