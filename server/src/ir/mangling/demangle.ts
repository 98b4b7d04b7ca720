/**
 * Decodes slangc's linkage names. The scheme puts nothing between one name or number and the next, so some names
 * can be read in several ways. Those, and the rarer forms of type, are not decoded.
 */
import {
  after,
  chain,
  either,
  joined,
  map,
  nothing,
  number,
  optional,
  repeated,
  said,
  sequence,
  word,
  type Parser,
} from './parsers';

const MAX_LENGTH = 600;
const MAX_STEPS = 50_000;

/**
 * Such as `core.dot<…>(vector<T0, N>, vector<T0, N>) -> T0`, where `T0` is the first generic parameter.
 * The value's name hint, if it has one, can settle which of several readings is meant.
 */
export function demangle(linkageName: string, nameHint?: string): string | undefined {
  if (linkageName.length > MAX_LENGTH) return undefined;
  // A generic's name may end in a digest of its constraints.
  const text = linkageName.replace(/^key_/, '').replace(/G[\da-f]{40}$/, '');
  const input = { text, steps: MAX_STEPS };
  const whole = symbol(input, 0).filter(({ end }) => end === text.length);
  if (input.steps < 0) return undefined;
  let readings = [...new Set(whole.map(({ value }) => value))];
  if (readings.length > 1 && nameHint) {
    const ownName = nameHint.split('.').at(-1);
    readings = readings.filter((reading) => ownNameIn(reading) === ownName);
  }
  return readings.length === 1 ? readings[0] : undefined;
}

/** The last name before the generic or ordinary parameters. */
const ownNameIn = (reading: string): string | undefined => /\.([^.(<]+)(?:<…>)?(?:$|\()/.exec(reading)?.[1];

/** A length and then that many characters. After an `R`, `_u` is an underscore and `_2Dx` is the byte 0x2D. */
const counted = (form: RegExp): Parser =>
  chain(number, (length) => ({ text }, at) => {
    const value = text.slice(at, at + length);
    return value.length === length && form.test(value) ? [{ value, end: at + length }] : [];
  });

const escapedName = after('R', () => map(counted(/^(?=.*_[\dA-F])(?:[a-zA-Z\d]|_u|_[\dA-F]{2}x)+$/), unescaped));

function unescaped(name: string): string {
  const utf8 = [...name.matchAll(/_u|_(..)x|./g)].map(([text, hex]) => (hex ? parseInt(hex, 16) : text.charCodeAt(0)));
  return new TextDecoder().decode(Uint8Array.from(utf8));
}

const identifier = either(counted(/^[a-zA-Z_]\w*$/), escapedName);

/** A module is named after its file, so it may start with a digit. */
const moduleName = either(counted(/^\w+$/), escapedName);

const BASIC_TYPES = word({
  V: 'void',
  b: 'bool',
  c: 'int8_t',
  s: 'int16_t',
  i: 'int',
  I: 'int64_t',
  C: 'uint8_t',
  S: 'uint16_t',
  u: 'uint',
  U: 'uint64_t',
  h: 'half',
  f: 'float',
  d: 'double',
  ip: 'intptr_t',
  up: 'uintptr_t',
});

const list = (parts: readonly string[]): string => parts.join(', ');

const countedTypes = (): Parser => chain(number, (count) => map(repeated(type, count, count), list));

const type: Parser = either(
  BASIC_TYPES,
  after('v', () => map(sequence([dimension, type]), ([count, element]) => `vector<${element}, ${count}>`)),
  after('m', () =>
    map(
      sequence([dimension, after('x', () => dimension), type]),
      ([rows, columns, element]) => `matrix<${element}, ${rows}, ${columns}>`,
    ),
  ),
  after('GP', () => map(number, (index) => `T${index}`)),
  after('t', () => map(namedType, (iface) => `${iface}.This`)),
  after('Tu', () => map(countedTypes(), (elements) => `Tuple<${elements}>`)),
  after('Tp', () => map(countedTypes(), (elements) => `(${elements})`)),
  after('Tx', () => map(type, (pattern) => `expand ${pattern}`)),
  after('Te', () => map(type, (pack) => `each ${pack}`)),
  after('Tm', () =>
    map(sequence([type, word({ '117NoDiffModifierVal': 'no_diff' })]), (parts) => parts.reverse().join(' ')),
  ),
  after('', () => namedType),
);

const constant = either(
  after('k', () => map(number, String)),
  after('K', () => identifier),
);

/** A length below 10 is a bare digit. */
const dimension = either(constant, word(Object.fromEntries([...'0123456789'].map((digit) => [digit, digit]))));

/** The count includes witnesses, which are not written. */
const genericArguments = after('G', () =>
  chain(number, (count) => map(repeated(either(type, constant), 1, count), (args) => `<${list(args)}>`)),
);

const genericParameters = after('g', () => {
  const parameter = either(word({ T: '', TP: '' }), joined(word({ v: '', VP: '' }), type));
  const constraint = after('C', () => joined(type, type, said(repeated(after('_', () => type)), '')));
  return said(
    chain(number, (count) => chain(repeated(parameter, 1, count), () => repeated(constraint))),
    '<…>',
  );
});

const generics = optional(either(genericArguments, genericParameters));

const parameter = joined(word({ i_: '', o_: 'out ', io_: 'inout ', r_: 'ref ', c_: '__constref ' }), type);

const parameters = after('p', () =>
  chain(number, (count) => after('p', () => map(repeated(parameter, count, count), (all) => `(${list(all)})`))),
);

/** The letters for `[mutating]`, `[Differentiable]` and their like. */
const attributes = said(sequence([...'mrfbn'].map((letter) => optional(word({ [letter]: '' })))), '');

const signature = joined(
  parameters,
  map(type, (result) => ` -> ${result}`),
  attributes,
);

/** A constructor has no result. An operator may be marked as prefix or postfix. */
const namedMember = chain(identifier, (name) => {
  const rest = name.endsWith('$init') ? joined(parameters, attributes) : optional(signature);
  return joined(said(nothing, `.${name}`), optional(word({ p: '', P: '' })), generics, rest);
});

/** Accessors, extensions and constraints have the empty name `0`, unless they are generic. */
const unnamed = either(word({ 0: '' }), genericArguments, genericParameters);

const accessor = joined(word({ '0Ag': '.get', '0As': '.set', '0Ar': '.ref' }), signature);

const extension = after('X', () =>
  joined(
    map(type, (extended) => `.(extension ${extended})`),
    said(repeated(after('I', () => type)), ''),
    unnamed,
  ),
);

/** `core` is a module, so it starts another name and continues none. */
const path = (member: Parser): Parser =>
  map(
    repeated((input, at) => (input.text.startsWith('4core', at) ? [] : member(input, at)), 1),
    (members) => members.join(''),
  );

const typeMember = joined(
  map(identifier, (name) => `.${name}`),
  optional(genericArguments),
);

/** Within a signature, a type is shown without its module. */
const namedType: Parser = map(joined(said(moduleName, ''), path(typeMember)), (name) => name.slice('.'.length));

const declaration = joined(moduleName, path(either(namedMember, accessor, extension)));

const constraint = joined(
  declaration,
  after('I', () => map(type, (base) => ` : ${base}`)),
  word({ 0: '' }),
);

const witness = after('W', () => map(sequence([type, type]), ([concrete, iface]) => `${concrete} : ${iface}`));

const symbol = after('_S', () =>
  either(joined(optional(word({ T: '', V: '', G: '' })), either(declaration, constraint)), witness),
);
