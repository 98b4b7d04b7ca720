/** The opcode table: every family of opcodes, numbered in turn. An unknown opcode gets the next free number. */
import { Flag, type Definition } from './definition';
import { DEFINITIONS } from './families';
import { parseSignature, type Signature } from './signature';

export type OpcodeKind = keyof typeof DEFINITIONS;

/**
 * Opcodes of our own, which no text can spell: a constant, a name that nothing defines, and the place of a
 * run-time witness table in a callee that is being specialized.
 */
const INTERNAL = ['Literal', 'Undefined', 'TablePlaceholder'] as const;

export type Definitions = typeof DEFINITIONS.decoration &
  typeof DEFINITIONS.type &
  typeof DEFINITIONS.instruction &
  typeof DEFINITIONS.terminator &
  Record<(typeof INTERNAL)[number], Definition<''>>;

export type OpName = keyof Definitions;

declare const opName: unique symbol;

/** An integer. Its type carries the name, so that `tsc` knows which operands it has. */
export type Opcode<Name extends string = string> = number & { readonly [opName]: Name };

export interface OpcodeInfo extends Signature {
  readonly op: Opcode;
  readonly name: string;
  readonly kind: OpcodeKind;
  readonly flags: number;
  readonly summary: string;
  readonly olderSpellings: readonly string[];
}

/** The flags that every opcode of a kind has. */
const IMPLIED_FLAGS: Record<OpcodeKind, number> = {
  decoration: Flag.Pure,
  type: Flag.Pure,
  instruction: 0,
  terminator: Flag.Strict,
};

function numberOpcodes(): OpcodeInfo[] {
  const opcodes: OpcodeInfo[] = [];
  for (const kind of Object.keys(DEFINITIONS) as OpcodeKind[]) {
    for (const [name, { signature, summary, flags, olderSpellings }] of Object.entries<Definition>(DEFINITIONS[kind])) {
      opcodes.push({
        op: opcodes.length as Opcode,
        name,
        kind,
        flags: flags | IMPLIED_FLAGS[kind],
        summary,
        olderSpellings,
        ...parseSignature(signature),
      });
    }
  }
  return opcodes;
}

/** The opcodes of Slang, by number. */
export const OPCODES: readonly OpcodeInfo[] = numberOpcodes();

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
  for (const name of INTERNAL) Object.defineProperty(all, name, { value: opcodeFor(`<${name.toLowerCase()}>`) });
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
