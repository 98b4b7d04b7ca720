/** Names and types as people read them: `Circle.$init`, `Vec(UInt, 2)`, `Box<Float>`. */
import { abbreviate, oneLine } from '../base/text';
import { match, Op, opcodeName } from './opcodes';
import { bare, concreteTypeOf, interfaceOfTable } from './types';
import { baseOf, innermostResult, nameHintOf, type Value } from './value';

const MAX_LENGTH = 200;

/** Spells an inline value out, up to a length: types share their parts, so the whole text may be huge. */
function spell(root: Value): string {
  let text = '';
  const write = (value: Value): void => {
    if (value.form !== 'inline') return void (text += leafName(value));
    text += value.literal ?? opcodeName(value.op);
    if (value.operands.length === 0) return;
    text += '(';
    for (const [at, operand] of value.operands.entries()) {
      if (text.length > MAX_LENGTH) return;
      if (at > 0) text += ', ';
      write(bare(operand));
    }
    text += ')';
  };
  write(bare(root));
  return abbreviate(text, MAX_LENGTH);
}

/** The name in the shader's source, or else the `%name` without its `%`. */
export function displayName(value: Value): string {
  const named = value.instance?.label ?? nameHintOf(value) ?? nameHintOf(innermostResult(value));
  return named ?? abbreviate(bareName(value.name ?? '') || opcodeName(value.op), MAX_LENGTH);
}

export function describe(value: Value | undefined): string {
  if (!value) return '_';
  return oneLine(value.form === 'inline' ? spell(value) : leafName(value));
}

/** An associated type is known by its requirement, since the lookup itself has only a number. */
function leafName(value: Value): string {
  const key = match(value, Op.lookupWitness)?.key;
  return displayName(key ?? value);
}

export const describeTable = (table: Value): string =>
  `${describe(concreteTypeOf(table))} : ${describe(interfaceOfTable(table))}`;

const isTable = (value: Value): boolean => interfaceOfTable(innermostResult(baseOf(value))) !== undefined;

/** `args` are the generic's arguments, themselves already specialized. */
export function instanceLabel(generic: Value, args: readonly Value[]): string {
  const shown = args.filter((arg) => !isTable(arg)).map(describe);
  return abbreviate(`${displayName(generic)}<${shown.join(', ')}>`, MAX_LENGTH);
}

/** A `%name` made of these words. */
export function identifier(...words: string[]): string {
  const joined = words.join('_').replace(/[\W_]+/g, '_');
  return `%${joined.slice(0, 60).replace(/^_|_$/g, '')}`;
}

/** A numbered name keeps its `%`, or it would read as a number. */
export const bareName = (name: string): string => name.replace(/^%(?=\D)/, '');
