/**
 * The read-only face of an instruction. The mutable IR and the editor's syntax tree both show it,
 * so layouts, names and types are worked out by one piece of code for both.
 */
import type { Span } from '../base/diagnostic';
import { abbreviate, oneLine, unquote } from '../base/text';
import type { Form } from '../syntax/tree';
import { Op, type Opcode } from './opcodes';

/** What a specialization is called: `key` is the same in every model, and `label` is for people. */
export interface InstanceName {
  readonly key: string;
  readonly label: string;
}

export interface Value {
  readonly op: Opcode;
  /** A folded value is written out wherever it is used, and has no name or parent. */
  readonly form: Form | 'inline';
  readonly name: string | undefined;
  readonly literal: string | undefined;
  readonly type: Value | undefined;
  readonly operands: readonly Value[];
  readonly decorations: readonly Value[];
  readonly children: readonly Value[];
  readonly parent: Value | undefined;
  /** The source text that this came from. */
  readonly origin: Span | undefined;
  readonly instance: InstanceName | undefined;
  /** What `operandsOf` gives for a required operand. Elsewhere, read operands by name. */
  operand(index: number): Value | undefined;
}

/** Makes folded values, in whichever model. */
export interface Interner<V extends Value> {
  intern(op: Opcode, operands?: readonly V[]): V;
  literal(text: string, type?: V): V;
}

export function decorationOf<V extends Value>(
  { decorations }: { decorations: readonly V[] },
  op: Opcode,
): V | undefined {
  for (let at = 0; at < decorations.length; at++) if (decorations[at]?.op === op) return decorations[at];
  return undefined;
}

export const hasDecoration = (value: Value, ...ops: Opcode[]): boolean => ops.some((op) => decorationOf(value, op));

export function integerOf(value: Value | undefined): bigint | undefined {
  const text = value?.literal;
  if (text === 'true' || text === 'false') return text === 'true' ? 1n : 0n;
  if (text === undefined || !/^-?(?:\d{1,40}|0x[\da-f]{1,32})$/i.test(text)) return undefined;
  return text.startsWith('-') ? -BigInt(text.slice(1)) : BigInt(text);
}

export function numberOf(value: Value | undefined): number | undefined {
  const integer = integerOf(value);
  return integer === undefined ? undefined : Number(integer);
}

export const stringOf = (value: Value | undefined): string | undefined =>
  value?.literal?.startsWith('"') ? unquote(value.literal) : undefined;

export const decorationNumber = (value: Value, op: Opcode): number | undefined =>
  numberOf(decorationOf(value, op)?.operands[0]);

export function nameHintOf(value: Value): string | undefined {
  const hint = stringOf(decorationOf(value, Op.nameHint)?.operands[0]);
  return hint ? oneLine(abbreviate(hint, 160)) : undefined;
}

export const linkageOf = (value: Value): string | undefined =>
  stringOf((decorationOf(value, Op.export) ?? decorationOf(value, Op.import))?.operands[0]);

export function isInside(value: Value, container: Value): boolean {
  for (let outer = value.parent; outer; outer = outer.parent) if (outer === container) return true;
  return false;
}

export function enclosing<V extends Value & { readonly parent: V | undefined }>(value: V, op: Opcode): V | undefined {
  let outer = value.parent;
  while (outer && outer.op !== op) outer = outer.parent;
  return outer;
}

type Parent<V> = { readonly children: readonly V[] };

export const blocksOf = <V extends Value>(code: Parent<V>): V[] =>
  code.children.filter((child) => child.form === 'block');

export function paramsOf<V extends Value>(block: Parent<V> | undefined): V[] {
  const end = block?.children.findIndex((child) => child.form !== 'param');
  return block?.children.slice(0, end === -1 ? undefined : end) ?? [];
}

/** What a generic yields. One with control flow of its own yields nothing that can be told in advance. */
export function resultOfGeneric<V extends Value & { readonly operands: readonly V[] }>(
  generic: Parent<Parent<V>>,
): V | undefined {
  const last = generic.children.length === 1 ? generic.children[0]?.children.at(-1) : undefined;
  return last?.op === Op.return_val ? last.operands[0] : undefined;
}

/** The function, struct or table inside any number of generics; anything else is returned as it is. */
export function innermostResult(value: Value): Value {
  let inner = value;
  for (;;) {
    const result: Value | undefined = inner.op === Op.generic ? resultOfGeneric<Value>(inner) : undefined;
    if (!result || !isInside(result, inner)) return inner;
    inner = result;
  }
}

/** The generic, or lookup, at the bottom of `specialize(specialize(…))`. */
export function baseOf<V extends Value & { readonly operands: readonly V[] }>(value: V): V {
  let base = value;
  while (base.op === Op.specialize && base.form === 'inline' && base.operands[0]) base = base.operands[0] as V;
  return base;
}
