/** Gives a system value the type that a shader declares for it. */
import { displayName } from '../ir/describe';
import type { Value } from '../ir/value';
import { absent, stop, type Datum } from './datum';
import { cast } from './numeric';
import { holdsSystemValues, keysOf } from './parameters';
import { fromBits, UINT } from './scalars';
import { systemValueNameOf, systemValueOf, type Invocation } from './system-values';
import { isAggregateType, scalarTypeOf, type Types } from './types';

export const missing = (name: string): Datum => absent(`${name} comes from the host, and was given no value`);

/** The value of a parameter that is a system value, or a struct of them. */
export function threadValue(types: Types, declaration: Value, type: Value, invocation: Invocation | undefined): Datum {
  if (holdsSystemValues(type)) {
    const keys = keysOf(type);
    return types.build(type, (member, at) => threadValue(types, keys[at] as Value, member, invocation));
  }
  const name = systemValueNameOf(declaration);
  if (name === undefined) return missing(displayName(declaration));
  const parts = invocation && systemValueOf(name, invocation);
  if (!parts) return absent(`${name} has a value only in a thread`);
  const part = (element: Value, at: number): Datum => {
    const scalar = scalarTypeOf(element) ?? stop(`${name} must be a scalar or a vector`);
    return cast(fromBits(UINT, BigInt(parts[at] ?? 0)), scalar);
  };
  return isAggregateType(type) ? types.build(type, part) : part(type, 0);
}
