/** An opcode's operands: their names, their sorts, and how many there may be. */

/** A `block` is jumped to. A `structure` block only records where a construct ends or continues. */
export type Sort = 'value' | 'type' | 'key' | 'block' | 'structure' | 'capability' | 'stage' | 'matrixLayout';

export interface Operand {
  readonly name: string;
  readonly sort: Sort;
  readonly count: 'one' | 'optional' | 'many';
}

export interface Signature {
  readonly operands: readonly Operand[];
  /** How many operands are required. */
  readonly least: number;
  /** The index of the first operand that repeats. */
  readonly repeatsFrom: number | undefined;
}

const COUNTS: Readonly<Record<string, Operand['count']>> = { '?': 'optional', '...': 'many' };

function parseOperand(text: string): Operand {
  const [, name = '', mark = '', sort = 'value'] = /^(\w+)(\?|\.\.\.)?(?:: (\w+))?$/.exec(text) ?? [];
  return { name, sort: sort as Sort, count: COUNTS[mark] ?? 'one' };
}

export function parseSignature(text: string): Signature {
  const operands = text ? text.split(', ').map(parseOperand) : [];
  const least = operands.filter(({ count }) => count === 'one').length;
  const repeats = operands.findIndex(({ count }) => count === 'many');
  return { operands, least, repeatsFrom: repeats < 0 ? undefined : repeats };
}

/** What the operand at `index` is for, following the repeats. */
export function operandAt(signature: Signature | undefined, index: number): Operand | undefined {
  const { operands, repeatsFrom } = signature ?? {};
  if (!operands || repeatsFrom === undefined || index < repeatsFrom) return operands?.[index];
  return operands[repeatsFrom + ((index - repeatsFrom) % (operands.length - repeatsFrom))];
}

export const isLabel = (operand: Operand | undefined): operand is Operand =>
  operand?.sort === 'block' || operand?.sort === 'structure';

export const spellOperand = ({ name, count }: Operand): string => name + { one: '', optional: '?', many: '…' }[count];

export const signatureOf = ({ name, operands }: Signature & { name: string }): string =>
  operands.length > 0 ? `${name}(${operands.map(spellOperand).join(', ')})` : name;
