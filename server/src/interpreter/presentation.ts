/** Values as text, in the notation that `notation.ts` reads, and as JSON. */
import { LIMITS } from '../base/limits';
import { describe, displayName } from '../ir/describe';
import { is, Op } from '../ir/opcodes';
import { bare, isInteger } from '../ir/types';
import type { Value } from '../ir/value';
import { stop, type Aggregate, type Datum, type InterfaceValue, type Scalar } from './datum';
import type { Machine } from './machine';
import { keysOf } from './parameters';
import { formatScalar } from './scalars';
import { isUnnumbered } from './tags';
import { isAggregateType } from './types';

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

const fieldNames = ({ type }: Aggregate): string[] => keysOf(type).map(displayName);

export const UNNUMBERED = 'unnumbered';

/** It is a tag, and has no number in the dump. */
export const isUnnumberedTag = (datum: Datum, type: Value | undefined): boolean =>
  is(bare(type), Op.SetTagType) && datum.kind === 'scalar' && isUnnumbered(datum);

/** The elements as `show` gives them, but for unnumbered tags. */
function shownElements<T>(
  { types }: Machine,
  { type, elements }: Aggregate,
  show: (element: Datum) => T,
): (T | string)[] {
  const members = isAggregateType(type) ? types.membersOf(type) : [];
  return elements.map((each, at) => (isUnnumberedTag(each, members[at]) ? UNNUMBERED : show(each)));
}

function heldBy(machine: Machine, { table, value }: InterfaceValue, depth: number): { type: Value; value: Datum } {
  const type = machine.tables.concreteTypeOf(table);
  // Each interface value is unpacked only here, so a type that holds its own interface would never end.
  if (depth > LIMITS.nesting) stop(`${describe(type)} contains itself, or nests over ${LIMITS.nesting} deep`);
  return { type, value: machine.codec.conform(value, type) };
}

export function formatDatum(machine: Machine, datum: Datum, depth = 0): string {
  const format = (part: Datum): string => formatDatum(machine, part, depth + 1);
  switch (datum.kind) {
    case 'scalar':
      return formatScalar(datum);
    case 'aggregate': {
      const parts = shownElements(machine, datum, format);
      if (!is(datum.type, Op.struct)) return `[${parts.join(', ')}]`;
      const fields = fieldNames(datum).map((name, at) => `${name}: ${parts[at]}`);
      return `${describe(datum.type)}{${fields.join(', ')}}`;
    }
    case 'optional':
      return datum.value ? `some(${format(datum.value)})` : 'none';
    case 'result':
      return `${datum.isError ? 'error' : 'ok'}(${datum.value.kind === 'void' ? '' : format(datum.value)})`;
    case 'interface': {
      if (!datum.table.table) return `unknown(${datum.table.id})`;
      const { type, value } = heldBy(machine, datum, depth);
      return is(type, Op.struct) ? format(value) : `${describe(type)}(${format(value)})`;
    }
    case 'opaque':
      return `bytes(${machine.codec.encode(datum).data.join(', ')})`;
    case 'pointer':
      return datum.place ? 'pointer' : 'null';
    default:
      return datum.kind;
  }
}

/** A scalar that a JSON number cannot hold exactly is a string. */
function scalarToJson(scalar: Scalar): Json {
  const text = formatScalar(scalar);
  if (scalar.type.kind === 'bool') return text === 'true';
  const fits = isInteger(scalar.type) ? Number.isSafeInteger : Number.isFinite;
  return fits(Number(text)) && text !== '-0' ? Number(text) : text;
}

export function toJson(machine: Machine, datum: Datum, depth = 0): Json {
  const json = (part: Datum): Json => toJson(machine, part, depth + 1);
  switch (datum.kind) {
    case 'void':
      return null;
    case 'scalar':
      return scalarToJson(datum);
    case 'aggregate': {
      const parts = shownElements(machine, datum, json);
      if (!is(datum.type, Op.struct)) return parts;
      return Object.fromEntries(fieldNames(datum).map((name, at) => [name, parts[at] ?? null]));
    }
    case 'optional':
      return datum.value ? { some: json(datum.value) } : null;
    case 'result':
      return { [datum.isError ? 'error' : 'ok']: json(datum.value) };
    case 'interface': {
      if (!datum.table.table) return formatDatum(machine, datum);
      const { type, value } = heldBy(machine, datum, depth);
      return { [describe(type)]: json(value) };
    }
    default:
      return formatDatum(machine, datum);
  }
}
