/**
 * Reads values as people write them: `7`, `2.5`, `true`, `[1, 2]`, `Hit{t: 1, id: 2}`, `none`, `some(7)`,
 * `ok(7)`, `error(7)`. An interface value is written as the value that it holds.
 */
import { LIMITS } from '../base/limits';
import { abbreviate, didYouMean, listed, nearest, oneLine, plural } from '../base/text';
import { describe, displayName } from '../ir/describe';
import { is, Op, operandsOf } from '../ir/opcodes';
import { isInteger, type ScalarType } from '../ir/types';
import type { Value } from '../ir/value';
import { stop, VOID, type Datum } from './datum';
import type { Machine } from './machine';
import { keysOf } from './parameters';
import { parseScalar, toFloat, toInteger } from './scalars';
import { isAggregateType, scalarTypeOf } from './types';

/** `word`, `word(parts)`, `word{parts}` or `[parts]`, not yet given a type. */
export interface Written {
  readonly word: string;
  readonly parts: readonly Written[] | undefined;
  /** The name before a `:`. */
  readonly label: string | undefined;
}

const CLOSERS = new Map([
  ['(', ')'],
  ['[', ']'],
  ['{', '}'],
]);

const TOKEN = /-?nan\(\w+\)|[\w.$%+-]+(?:<[^{}]*>)?|\S/g;

const isWord = (token: string | undefined): boolean => /^[\w.$%+-]/.test(token ?? '');

const quoted = (word: string): string => `'${oneLine(abbreviate(word, 40))}'`;

/** Reads values separated by commas. */
export function parseValues(text: string): Written[] {
  const tokens = text.match(TOKEN)?.reverse() ?? [];
  const unexpected = (): never =>
    stop(tokens.length > 0 ? `${quoted(tokens.at(-1) ?? '')} is out of place` : 'the value ends too soon');
  function value(depth: number): Written {
    const label = tokens.at(-2) === ':' && isWord(tokens.at(-1)) ? tokens.splice(-2)[1] : undefined;
    const word = isWord(tokens.at(-1)) ? (tokens.pop() ?? '') : '';
    const closer = CLOSERS.get(tokens.at(-1) ?? '');
    if (!closer) return word ? { word, label, parts: undefined } : unexpected();
    tokens.pop();
    return { word, label, parts: list(closer, depth + 1) };
  }
  function list(closer: string | undefined, depth: number): Written[] {
    if (depth > LIMITS.nesting) stop(`the value nests over ${LIMITS.nesting} deep`);
    const values: Written[] = [];
    while (tokens.at(-1) !== closer) {
      if (values.length > 0 && tokens.at(-1) !== ',') unexpected();
      if (values.length > 0) tokens.pop();
      values.push(value(depth));
    }
    tokens.pop();
    return values;
  }
  return list(undefined, 0);
}

/** The types, fields or parameters that `word` names best: by `%name`, else by the source's name, else by bare name. */
function namedBy(word: string, values: readonly Value[]): Value[] {
  const bareWord = word.replace(/^%|\s/g, '');
  function isShownAs(value: Value): boolean {
    const shown = describe(value).replace(/^%|\s/g, '');
    // An instance of a generic may go without its arguments.
    return [shown, shown.replace(/<.*/, '')].includes(bareWord);
  }
  const tests = [({ name }: Value) => name === word, isShownAs, ({ name }: Value) => name?.slice(1) === bareWord];
  return tests.map((test) => values.filter(test)).find((found) => found.length > 0) ?? [];
}

/** Puts values in the order of their fields or parameters. Those with a name go by it, and the rest by position. */
export function inDeclaredOrder(values: readonly Written[], declared: readonly Value[], owner: string): Written[] {
  const ordered: Written[] = [];
  values.forEach((value, position) => {
    const { label } = value;
    const name = label === undefined ? declared[position] : namedBy(label, declared)[0];
    if (!name) {
      const hint = didYouMean(nearest(label ?? '', declared.map(displayName), 2));
      stop(`${owner} has nothing called ${quoted(label ?? '')}${hint && `.${hint}`}`);
    }
    const index = label === undefined ? position : declared.indexOf(name);
    if (ordered[index]) stop(`${displayName(name)} is given twice`);
    ordered[index] = value;
  });
  return ordered;
}

export function toDatum(machine: Machine, written: Written, type: Value): Datum {
  const { word, parts } = written;
  const wrong = (): never => stop(`${word ? quoted(word) : 'a list'} is not a value of ${describe(type)}`);
  const inner = (side: Value | undefined): Datum => {
    const [only, ...others] = unlabelled(parts ?? wrong(), type);
    if (!only && is(side, Op.Void)) return VOID;
    return side && only && others.length === 0 ? toDatum(machine, only, side) : wrong();
  };
  const scalar = scalarTypeOf(type);
  if (scalar) return (parts ? undefined : parseExactly(word, scalar)) ?? wrong();
  if (is(type, Op.Void)) return word === 'void' && !parts ? VOID : wrong();
  if (is(type, Op.Optional)) {
    if (word === 'none' && !parts) return { kind: 'optional', type, value: undefined };
    return word === 'some' ? { kind: 'optional', type, value: inner(operandsOf(type).value) } : wrong();
  }
  if (is(type, Op.Result) && (word === 'ok' || word === 'error')) {
    const { value, error } = operandsOf(type);
    return { kind: 'result', type, isError: word === 'error', value: inner(word === 'error' ? error : value) };
  }
  if (is(type, Op.interface)) return interfaceValue(machine, written, type);
  if (!isAggregateType(type) || !parts || (word && namedBy(word, [type]).length === 0)) return wrong();
  const { length } = machine.types.membersOf(type);
  if (parts.length !== length) stop(`${describe(type)} has ${plural(length, 'member')}, not ${parts.length}`);
  const ordered = is(type, Op.struct) ? inDeclaredOrder(parts, keysOf(type), describe(type)) : unlabelled(parts, type);
  return machine.types.build(type, (member, at) => toDatum(machine, ordered[at] as Written, member));
}

export function unlabelled(values: readonly Written[], type: Value): readonly Written[] {
  const label = values.find((value) => value.label !== undefined)?.label;
  return label === undefined ? values : stop(`${quoted(label)} names nothing in ${describe(type)}`);
}

/** A literal in a dump wraps, but one that a person typed must fit. In hexadecimal it may fill the sign bit. */
function parseExactly(word: string, type: ScalarType): Datum | undefined {
  const scalar = parseScalar(word, type);
  if (!scalar) return undefined;
  if (type.kind === 'float')
    return Math.abs(toFloat(scalar)) === Infinity && !word.endsWith('inf') ? undefined : scalar;
  if (word === 'true' || word === 'false') return scalar;
  const value = word.startsWith('-') ? -BigInt(word.slice(1)) : BigInt(word);
  const isBitPattern = isInteger(type) && /^0x/i.test(word);
  return (isBitPattern ? scalar.bits : toInteger(scalar)) === value ? scalar : undefined;
}

function interfaceValue(machine: Machine, written: Written, type: Value): Datum {
  const choices = machine.tables.tablesOf(type).map((declaration) => {
    const table = { kind: 'table', table: declaration } as const;
    return { table, concrete: machine.tables.concreteTypeOf(table) };
  });
  const types = namedBy(
    written.word,
    choices.map(({ concrete }) => concrete),
  );
  const named = choices.filter(({ concrete }) => types.includes(concrete));
  const [choice] = named;
  if (!choice || named.some(({ concrete }) => concrete !== choice.concrete)) {
    const forms = (choice ? named : choices).slice(0, 5).map(({ concrete }) => `${describe(concrete)}{…}`);
    return stop(
      `a value of ${describe(type)} is written as ${listed(forms, 'or') || 'an implementation, and it has none'}`,
    );
  }
  const { table, concrete } = choice;
  const [only, ...others] = written.parts ?? [];
  const isWrapped = !is(concrete, Op.struct) && only !== undefined && others.length === 0;
  return { kind: 'interface', type, table, value: toDatum(machine, isWrapped ? only : written, concrete) };
}
