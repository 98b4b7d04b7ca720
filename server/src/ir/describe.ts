/** Names and types as people read them: `Circle.$init`, `Vec(UInt, 2)`, `Box<Float>`. */
import { abbreviate, oneLine } from '../base/text';
import { match, Op, opcodeName } from './opcodes';
import { bare, concreteTypeOf, interfaceOfTable } from './types';
import { baseOf, innermostResult, nameHintOf, type Value } from './value';
import { memo } from '../base/collections';

const MAX_LENGTH = 200;

/** Spells an inline value out, up to a length: types share their parts, so the whole text may be huge. */
function spell(root: Value, leaf: (value: Value) => string | undefined, limit: number): string {
  let text = '';
  const write = (value: Value): void => {
    const whole = leaf(value);
    text += whole ?? opcodeName(value.op);
    if (whole !== undefined || value.operands.length === 0) return;
    text += '(';
    for (const [at, operand] of value.operands.entries()) {
      if (text.length > limit) return;
      if (at > 0) text += ', ';
      write(bare(operand));
    }
    text += ')';
  };
  write(bare(root));
  return oneLine(abbreviate(text, limit));
}

/** The name in the shader's source, or else the `%name` without its `%`. */
export function displayName(value: Value): string {
  const named = value.instance?.label ?? nameHintOf(value) ?? nameHintOf(innermostResult(value));
  return named ?? abbreviate(value.name?.replace(/^%(?=\D)/, '') || opcodeName(value.op), MAX_LENGTH);
}

export function describe(value: Value | undefined): string {
  if (!value) return '_';
  if (value.form !== 'inline') return oneLine(leafName(value));
  return spell(value, (part) => part.literal ?? (part.form === 'inline' ? undefined : leafName(part)), MAX_LENGTH);
}

/** An associated type is known by its requirement, since the lookup itself has only a number. */
function leafName(value: Value): string {
  const key = match(value, Op.lookupWitness)?.key;
  return displayName(key ?? value);
}

export const describeTable = (table: Value): string =>
  `${describe(concreteTypeOf(table))} : ${describe(interfaceOfTable(table))}`;

/** Identifies a type or table of one snapshot, in the editor's model and the lowering's alike. */
export function keyOf(value: Value): string {
  return spell(value, (part) => part.literal ?? instanceKey(part) ?? part.name, 5 * MAX_LENGTH);
}

const instanceKeys = new WeakMap<object, string>();

function instanceKey(value: Value): string | undefined {
  const { instance } = value;
  if (instance?.label === undefined) return undefined;
  const spelled = (): string => `specialize(${[instance.generic, ...instance.args].map(keyOf).join(', ')})`;
  return memo(instanceKeys, instance, () => abbreviate(spelled(), 5 * MAX_LENGTH));
}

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
