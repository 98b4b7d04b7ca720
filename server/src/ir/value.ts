/**
 * The read-only interface of an instruction. The mutable IR and the editor's view of its syntax tree both
 * implement it, so one piece of code computes layouts, names and types for both.
 */
import type { Span } from '../base/diagnostic';
import { abbreviate, oneLine, unquote } from '../base/text';
import { UNPARSED } from '../syntax/snapshot-tree';
import type { Form } from '../syntax/tree';
import { is, Op, opcodeFor, operandsOf, slotOf, type Opcode } from './opcodes';

/** Where a value that was copied out of a generic came from. */
export interface Instance {
  readonly generic: Value;
  readonly args: readonly Value[];
  /** Such as `Box<Float>`. Only what the generic yields has one. */
  readonly label: string | undefined;
}

export interface Value {
  readonly op: Opcode;
  /** An inline value, such as a type or a constant, is printed in full at each use. It has no name or parent. */
  readonly form: Form | 'inline';
  readonly name: string | undefined;
  readonly literal: string | undefined;
  readonly type: Value | undefined;
  /** Such as `SpecConst`, written before a definition. */
  readonly rate?: Value | undefined;
  readonly operands: readonly Value[];
  readonly decorations: readonly Value[];
  readonly children: readonly Value[];
  readonly parent: Value | undefined;
  /** The source text that this came from. */
  readonly origin: Span | undefined;
  readonly instance: Instance | undefined;
  /** What `operandsOf` gives for a required operand. Elsewhere, read operands by name. */
  operand(index: number): Value | undefined;
}

/** Makes inline values. Equal ones are `===`. */
export interface Interner<V extends Value> {
  intern(op: Opcode, operands?: readonly V[]): V;
  literal(text: string, type?: V): V;
}

export function decorationOf<V extends Value, Name extends string>(
  { decorations }: { decorations: readonly V[] },
  op: Opcode<Name>,
): (V & { readonly op: Opcode<Name> }) | undefined {
  for (let at = 0; at < decorations.length; at++) {
    const decoration = decorations[at] as V;
    if (decoration.op === op) return decoration as V & { readonly op: Opcode<Name> };
  }
  return undefined;
}

export function hasDecoration({ decorations }: Value, ...ops: Opcode[]): boolean {
  for (let at = 0; at < decorations.length; at++) if (ops.includes((decorations[at] as Value).op)) return true;
  return false;
}

/** It was read from text with a syntax error, so it may lack parts. */
export const isUnparsed = (value: Value): boolean => hasDecoration(value, opcodeFor(UNPARSED));

/** The integer as it is spelled, not yet wrapped to its type. A `Bool` counts as 0 or 1. */
export function integerOf(value: Pick<Value, 'literal'> | undefined): bigint | undefined {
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

/** For a decoration whose only operand is a number. */
export const decorationNumber = (value: Value, op: Opcode): number | undefined =>
  numberOf(decorationOf(value, op)?.operand(0));

export function nameHintOf(value: Value): string | undefined {
  const decoration = decorationOf(value, Op.nameHint);
  const hint = decoration && stringOf(operandsOf(decoration).name);
  return hint ? oneLine(abbreviate(hint, 160)) : undefined;
}

/** The mangled name by which the linker knows `value`. */
export function linkageOf(value: Value): string | undefined {
  const linkage = decorationOf(value, Op.export) ?? decorationOf(value, Op.import);
  return linkage && stringOf(operandsOf(linkage).linkageName);
}

export function isInside(value: Value, container: Value): boolean {
  for (let outer = value.parent; outer; outer = outer.parent) if (outer === container) return true;
  return false;
}

/** The nearest ancestor with the opcode `op`. */
export function enclosing<V extends Value & { readonly parent: V | undefined }>(value: V, op: Opcode): V | undefined {
  let outer = value.parent;
  while (outer && outer.op !== op) outer = outer.parent;
  return outer;
}

const RETURNED = slotOf(Op.return_val, 'value');
const SPECIALIZED = slotOf(Op.specialize, 'generic');

type Parent<V> = { readonly children: readonly V[] };

export const blocksOf = <V extends Value>(code: Parent<V>): V[] =>
  code.children.filter((child) => child.form === 'block');

export function paramsOf<V extends Value>(block: Parent<V> | undefined): V[] {
  if (!block) return [];
  const { children } = block;
  let count = 0;
  while (count < children.length && (children[count] as V).form === 'param') count++;
  return children.slice(0, count);
}

/** What a generic returns. Undefined if it has several blocks, since the result then depends on its arguments. */
export function resultOfGeneric<V extends Value & { readonly operands: readonly V[] }>(
  generic: Parent<Parent<V>>,
): V | undefined {
  const last = generic.children.length === 1 ? generic.children[0]?.children.at(-1) : undefined;
  return is(last, Op.return_val) ? last.operands[RETURNED] : undefined;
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
  while (base.op === Op.specialize && base.form === 'inline' && base.operands[SPECIALIZED])
    base = base.operands[SPECIALIZED] as V;
  return base;
}

/** Whether a function is of Slang's own library. */
export const isOfCoreModule = (func: Value): boolean => linkageOf(func)?.startsWith('_S4core') ?? false;
