/**
 * Values as people write and read them: `7`, `2.5`, `true`, `[1, 2]`, `Hit{t: 1, id: 2}`, `none`,
 * `some(7)`, `ok(7)`, `error(7)`. An interface value is written as the value that it holds.
 */
import { describe, displayName } from '../ir/describe';
import { Op } from '../ir/opcodes';
import { fieldsOf, isInteger, scalarOf, type ScalarType } from '../ir/types';
import type { Value } from '../ir/value';
import { LIMITS } from '../base/limits';
import { abbreviate, listed, oneLine, plural } from '../base/text';
import { stop, VOID, type Aggregate, type Datum } from './datum';
import type { Machine } from './machine';
import { formatScalar, parseScalar, toInteger } from './scalars';
import { isAggregateType } from './types';

/** `word`, `word(parts)`, `word{parts}` or `[parts]`, not yet given a type. */
export interface Written {
  readonly word: string;
  readonly parts: readonly Written[] | undefined;
}

const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };

/** Reads values separated by commas. A field's name before a value is passed over: fields go in order. */
export function parseValues(text: string): Written[] {
  const tokens = text.match(/-?nan\(\w+\)|[\w.$%+-]+(?:<[^{}]*>)?|\S/g)?.reverse() ?? [];
  const unexpected = (): never =>
    stop(
      tokens.length > 0
        ? `'${oneLine(abbreviate(tokens.at(-1) ?? '', 40))}' is out of place`
        : 'the value ends too soon',
    );
  function list(closer: string | undefined, depth: number): Written[] {
    if (depth > LIMITS.nesting) stop(`the value nests over ${LIMITS.nesting} deep`);
    const values: Written[] = [];
    while (tokens.at(-1) !== closer) {
      if (values.length > 0 && tokens.at(-1) !== ',') unexpected();
      if (values.length > 0) tokens.pop();
      if (tokens.at(-2) === ':') tokens.length -= 2;
      const word = /^[\w.$%+-]/.test(tokens.at(-1) ?? '') ? (tokens.pop() ?? '') : '';
      const inner = Object.hasOwn(CLOSERS, tokens.at(-1) ?? '') ? CLOSERS[tokens.pop() ?? ''] : undefined;
      if (!word && !inner) unexpected();
      values.push({ word, parts: inner ? list(inner, depth + 1) : undefined });
    }
    tokens.pop();
    return values;
  }
  return list(undefined, 0);
}

export function toDatum(machine: Machine, written: Written, type: Value): Datum {
  const { word, parts } = written;
  const wrong = (): never =>
    stop(`${word ? `'${abbreviate(word, 40)}'` : 'a list'} is not a value of ${describe(type)}`);
  const inner = (index: number): Datum => {
    const side = type.operands[index] ?? wrong();
    return side.op === Op.Void && parts?.length === 0
      ? VOID
      : parts?.length === 1 && parts[0]
        ? toDatum(machine, parts[0], side)
        : wrong();
  };
  const scalar = scalarOf(type);
  if (scalar) return (!parts && inRange(word, scalar) && parseScalar(word, scalar)) || wrong();
  if (type.op === Op.Void && word === 'void') return VOID;
  if (type.op === Op.Optional)
    return { kind: 'optional', type, value: word === 'none' ? undefined : word === 'some' ? inner(0) : wrong() };
  if (type.op === Op.Result && (word === 'ok' || word === 'error')) {
    return { kind: 'result', type, isError: word === 'error', value: inner(Number(word === 'error')) };
  }
  if (type.op === Op.interface) return interfaceValue(machine, written, type);
  if (!isAggregateType(type) || !parts) return wrong();
  const { length } = machine.types.membersOf(type);
  if (parts.length !== length) stop(`${describe(type)} has ${plural(length, 'member')}, not ${parts.length}`);
  return machine.types.build(type, (member, at) => toDatum(machine, parts[at] as Written, member));
}

/** A literal in a dump wraps, but one that a person typed should mean what it says. */
function inRange(word: string, type: ScalarType): boolean {
  const scalar = isInteger(type) && /^-?\d{1,40}$/.test(word) ? parseScalar(word, type) : undefined;
  return !scalar || toInteger(scalar) === BigInt(word);
}

function interfaceValue(machine: Machine, written: Written, type: Value): Datum {
  const choices = machine.tables.tablesOf(type).map((table) => ({ kind: 'table', table }) as const);
  const names = choices.map((table) => describe(machine.tables.concreteTypeOf(table)));
  const table = choices[names.indexOf(written.word.replace(/^%/, ''))];
  if (!table)
    return stop(
      `a value of ${describe(type)} is written as ${
        listed(
          names.slice(0, 5).map((name) => `${name}{…}`),
          'or',
        ) || 'an implementation, and it has none'
      }`,
    );
  const concrete = machine.tables.concreteTypeOf(table);
  const [only] = written.parts ?? [];
  return {
    kind: 'interface',
    type,
    table,
    value: toDatum(machine, concrete.op === Op.struct || !only ? written : only, concrete),
  };
}

const fieldNames = ({ type }: Aggregate): string[] =>
  fieldsOf(type).map((field) => displayName(field.operands[0] ?? field));

function heldBy(machine: Machine, { table, value }: Extract<Datum, { kind: 'interface' }>): [Value, Datum] {
  const type = machine.tables.concreteTypeOf(table);
  return [type, machine.codec.conform(value, type)];
}

export function formatDatum(machine: Machine, datum: Datum): string {
  const format = (part: Datum): string => formatDatum(machine, part);
  switch (datum.kind) {
    case 'scalar':
      return formatScalar(datum);
    case 'aggregate': {
      const parts = datum.elements.map(format);
      const names = fieldNames(datum);
      if (datum.type.op !== Op.struct) return `[${parts.join(', ')}]`;
      return `${describe(datum.type)}{${parts.map((part, at) => `${names[at]}: ${part}`).join(', ')}}`;
    }
    case 'optional':
      return datum.value ? `some(${format(datum.value)})` : 'none';
    case 'result':
      return `${datum.isError ? 'error' : 'ok'}(${datum.value.kind === 'void' ? '' : format(datum.value)})`;
    case 'interface': {
      const [type, value] = heldBy(machine, datum);
      return type.op === Op.struct ? format(value) : `${describe(type)}(${format(value)})`;
    }
    case 'opaque':
      return `bytes(${machine.codec.encode(datum, 'stored').join(', ')})`;
    default:
      return datum.kind;
  }
}

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** A scalar that a JSON number cannot hold exactly is a string. */
export function toJson(machine: Machine, datum: Datum): Json {
  const json = (part: Datum): Json => toJson(machine, part);
  switch (datum.kind) {
    case 'void':
      return null;
    case 'scalar': {
      const text = formatScalar(datum);
      if (datum.type.kind === 'bool') return text === 'true';
      const isExact = isInteger(datum.type)
        ? Number.isSafeInteger(Number(text))
        : Number.isFinite(Number(text)) && text !== '-0';
      return isExact ? Number(text) : text;
    }
    case 'aggregate': {
      const parts = datum.elements.map(json);
      return datum.type.op === Op.struct
        ? Object.fromEntries(fieldNames(datum).map((name, at) => [name, parts[at] ?? null]))
        : parts;
    }
    case 'optional':
      return datum.value ? { some: json(datum.value) } : null;
    case 'result':
      return { [datum.isError ? 'error' : 'ok']: json(datum.value) };
    case 'interface': {
      const [type, value] = heldBy(machine, datum);
      return { [describe(type)]: json(value) };
    }
    default:
      return formatDatum(machine, datum);
  }
}
