/** The opcode table: every family of opcodes, numbered in turn. An unknown opcode gets the next free number. */
import { DECORATIONS } from './decorations';
import { Flag, undescribed, type Definition } from './definition';
import { INSTRUCTIONS } from './instructions';
import { parseSignature, type Signature } from './signature';
import { TERMINATORS } from './terminators';
import { TYPES } from './types';

/** Opcodes of our own, which no text can spell. */
const INTERNAL = {
  /** A constant. */
  Literal: undescribed(),
  /** A name that nothing defines. */
  Undefined: undescribed(),
  /** The place of a run-time witness table, in a callee that is being specialized. */
  TablePlaceholder: undescribed(),
};

export type Definitions = typeof DECORATIONS &
  typeof TYPES &
  typeof INSTRUCTIONS &
  typeof TERMINATORS &
  typeof INTERNAL;

export type OpName = keyof Definitions;

declare const opName: unique symbol;

/** An integer. Its type carries the name, so that `tsc` knows which operands it has. */
export type Opcode<Name extends string = string> = number & { readonly [opName]: Name };

export type OpcodeKind = 'instruction' | 'terminator' | 'type' | 'decoration';

export interface OpcodeInfo extends Signature {
  readonly op: Opcode;
  readonly name: string;
  readonly kind: OpcodeKind;
  readonly flags: number;
  readonly summary: string | undefined;
  readonly olderSpellings: readonly string[];
}

const FAMILIES: readonly (readonly [OpcodeKind, Readonly<Record<string, Definition>>])[] = [
  ['decoration', DECORATIONS],
  ['type', TYPES],
  ['instruction', INSTRUCTIONS],
  ['terminator', TERMINATORS],
];

/** The opcodes of Slang, by number. */
export const OPCODES: readonly OpcodeInfo[] = FAMILIES.flatMap(([kind, family]) =>
  Object.entries(family).map(([name, definition]) => ({ kind, name, definition })),
).map(({ kind, name, definition: { signature, summary, flags, olderSpellings } }, number) => ({
  op: number as Opcode,
  name,
  kind,
  flags: kind === 'type' || kind === 'decoration' ? flags | Flag.Pure : flags,
  summary,
  olderSpellings,
  ...parseSignature(signature),
}));

const FLAGS = Uint32Array.from(OPCODES, ({ flags }) => flags);
const names = OPCODES.map(({ name }) => name);
const byName = new Map(
  OPCODES.flatMap(({ op, name, olderSpellings }) => [name, ...olderSpellings].map((spelling) => [spelling, op])),
);

/** The opcode that `spelling` means. Each unknown spelling gets a number of its own, good in this thread only. */
export function opcodeFor(spelling: string): Opcode {
  let op = byName.get(spelling);
  if (op === undefined) byName.set(spelling, (op = (names.push(spelling) - 1) as Opcode));
  return op;
}

function constants(): object {
  const all = {};
  // `defineProperty` keeps so large an object out of V8's slow dictionary mode.
  for (const { name, op } of OPCODES) Object.defineProperty(all, name, { value: op });
  for (const name of Object.keys(INTERNAL))
    Object.defineProperty(all, name, { value: opcodeFor(`<${name.toLowerCase()}>`) });
  return all;
}

export const Op = constants() as { readonly [Name in keyof Definitions]: Opcode<Name> };

export const opcodeName = (op: Opcode): string => names[op] as string;

/** Undefined for an unknown or internal opcode. */
export const infoOf = (op: Opcode): OpcodeInfo | undefined => (op < OPCODES.length ? OPCODES[op] : undefined);

/** Looks a spelling up without giving it a number, as suits a word that is still being typed. */
export function infoNamed(spelling: string): OpcodeInfo | undefined {
  const op = byName.get(spelling);
  return op === undefined ? undefined : infoOf(op);
}

/** Whether `op` has any of `flags`. An unknown opcode has none, and so is taken to have side effects. */
export const hasFlag = (op: Opcode, flags: number): boolean =>
  op < FLAGS.length && ((FLAGS[op] as number) & flags) !== 0;

export const opSet = (...ops: Opcode[]): ReadonlySet<Opcode> => new Set(ops);
