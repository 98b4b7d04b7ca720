/** The one table of opcodes, which the verifier, dead-code removal and the editor all read. */
import { DECORATIONS } from './decorations';
import { EFFECTS, PURE, TERMINATORS } from './instructions';
import { LAYOUTS } from './layouts';
import { TYPES } from './types';
import { UNDESCRIBED } from './undescribed';

export type OpcodeKind = 'instruction' | 'terminator' | 'type' | 'decoration';

/** A `block` is jumped to; a `structure` block only records where a construct ends or continues. */
export type Sort = 'value' | 'type' | 'key' | 'block' | 'structure' | 'capability' | 'stage' | 'matrixLayout';

export interface Operand {
  readonly name: string;
  readonly sort: Sort;
  readonly count: 'one' | 'optional' | 'many';
}

export interface Opcode {
  readonly name: string;
  readonly kind: OpcodeKind;
  /** It may go when nothing uses its result. */
  readonly pure: boolean;
  /** Undefined for an opcode that is known by name only. */
  readonly operands: readonly Operand[] | undefined;
  readonly summary: string | undefined;
  /** How many operands it needs, and where those that repeat begin. */
  readonly least: number;
  readonly repeatsFrom: number | undefined;
}

/**
 * `opcode(a, b: sort, c?, d...)` to a sentence. `?` marks an optional operand; those marked `...`
 * repeat, as a group, any number of times.
 */
export type Descriptions = Readonly<Record<string, string>>;

function parseOperand(text: string): Operand {
  const [, name = '', mark, sort = 'value'] = /^(\w+)(\?|\.\.\.)?(?:: (\w+))?$/.exec(text) ?? [];
  return { name, sort: sort as Sort, count: mark === undefined ? 'one' : mark === '?' ? 'optional' : 'many' };
}

const described = (kind: OpcodeKind, pure: boolean, descriptions: Descriptions): Opcode[] =>
  Object.entries(descriptions).map(([signature, summary]) => {
    const [name = '', list] = signature.split(/[()]/);
    const operands = list?.split(', ').map(parseOperand) ?? [];
    const least = operands.filter(({ count }) => count === 'one').length;
    const repeats = operands.findIndex(({ count }) => count === 'many');
    return { name, kind, pure, operands, summary, least, repeatsFrom: repeats < 0 ? undefined : repeats };
  });

const named = (kind: OpcodeKind, pure: boolean, names: string): Opcode[] =>
  names
    .split(/\s+/)
    .map((name) => ({ name, kind, pure, operands: undefined, summary: undefined, least: 0, repeatsFrom: undefined }));

export const OPCODES: ReadonlyMap<string, Opcode> = new Map(
  [
    ...named('decoration', true, UNDESCRIBED.decorations),
    ...named('type', true, UNDESCRIBED.types),
    ...named('instruction', true, UNDESCRIBED.pure),
    ...named('instruction', false, UNDESCRIBED.effects),
    ...described('decoration', true, DECORATIONS),
    ...described('type', true, TYPES),
    ...described('instruction', true, { ...PURE, ...LAYOUTS }),
    ...described('instruction', false, EFFECTS),
    ...described('terminator', false, TERMINATORS),
  ].map((opcode) => [opcode.name, opcode]),
);

export const opcodeNamed = (name: string): Opcode | undefined => OPCODES.get(name);

/** What the operand at `index` is for, following the repeats. */
export function operandAt(opcode: Opcode | undefined, index: number): Operand | undefined {
  const { operands, repeatsFrom } = opcode ?? {};
  if (!operands || repeatsFrom === undefined || index < repeatsFrom) return operands?.[index];
  return operands[repeatsFrom + ((index - repeatsFrom) % (operands.length - repeatsFrom))];
}

export const isLabel = (operand: Operand | undefined): operand is Operand =>
  operand?.sort === 'block' || operand?.sort === 'structure';

export const spellOperand = ({ name, count }: Operand): string => name + { one: '', optional: '?', many: '…' }[count];

export const signatureOf = ({ name, operands = [] }: Opcode): string =>
  operands.length > 0 ? `${name}(${operands.map(spellOperand).join(', ')})` : name;
