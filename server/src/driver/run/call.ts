/** A call as a user gives it: a function's name, and its arguments and buffers as text and words. */
import { abbreviate, didYouMean, listed, nearest, oneLine, plural } from '../../base/text';
import { bytesOfWords } from '../../interpreter/bytes';
import { stop, type Bytes } from '../../interpreter/datum';
import type { Input } from '../../interpreter/host';
import type { Machine } from '../../interpreter/machine';
import { inDeclaredOrder, parseValues, toDatum, type Written } from '../../interpreter/notation';
import { argumentsTakenBy, parametersOf } from '../../interpreter/parameters';
import { FLOAT, parseScalar, toFloat, UINT } from '../../interpreter/scalars';
import { displayName } from '../../ir/describe';
import type { Inst } from '../../ir/inst';
import type { Module } from '../../ir/module';
import { is, Op } from '../../ir/opcodes';
import { hasDecoration, linkageOf, type Value } from '../../ir/value';

export interface Call {
  /** A `%name`, a source name or a linkage name. Without one, the entry point. */
  readonly function?: string | undefined;
  /** Separated by commas. */
  readonly args?: string | undefined;
  readonly buffers: readonly { readonly name?: string | undefined; readonly words: readonly number[] }[];
  /** Whether the words are laid out as the target's buffers are. By default they are only if the target names a layout. */
  readonly usesTargetLayout?: boolean | undefined;
}

const functionsIn = (module: Module): Inst[] =>
  module.globals.filter((global) => is(global, Op.func) && !global.generated);

export function candidatesFor(module: Module, name: string | undefined): Inst[] {
  const funcs = functionsIn(module);
  if (name === undefined) return funcs.filter((func) => hasDecoration(func, Op.entryPoint));
  const spellings = [(func: Inst) => func.name, displayName, (func: Inst) => func.name?.slice(1), linkageOf];
  const matches = spellings.map((spell) => funcs.filter((func) => spell(func) === name));
  return matches.find((found) => found.length > 0) ?? [];
}

export function findFunction(module: Module, name: string | undefined): Inst {
  const [only, ...others] = candidatesFor(module, name);
  if (only && others.length === 0) return only;
  if (only) {
    const names = [only, ...others].slice(0, 6).map((func) => func.name ?? '');
    return stop(`it could be ${listed(names, 'or')}; name one of them`);
  }
  if (name === undefined) return stop('there is no entry point; name a function to run');
  const names = functionsIn(module).map((func) => (name.startsWith('%') ? (func.name ?? '') : displayName(func)));
  const hint = didYouMean(nearest(name, names, 2));
  return stop(`there is no function ${oneLine(abbreviate(name, 80))}${hint && `.${hint}`}`);
}

const takesUniforms = (func: Value, written: readonly Written[]): boolean =>
  written.length === 0 && hasDecoration(func, Op.entryPoint);

/** Why `func` cannot be called with so many arguments, if it cannot. */
export function arityMismatch(func: Value, written: readonly Written[]): string | undefined {
  const { length } = argumentsTakenBy(func);
  if (length === written.length || takesUniforms(func, written)) return undefined;
  const mismatch = `${displayName(func)} takes ${plural(length, 'argument')}, not ${written.length}`;
  const hasOthers = written.length > length && parametersOf(func).length > length;
  return hasOthers ? `${mismatch}; the run itself supplies its thread IDs, buffers and out parameters` : mismatch;
}

/** Undefined for an entry point that is given none: its parameters are then uniforms, which go by name. */
export function argumentsOf(reader: Machine, func: Value, text = ''): Bytes[] | undefined {
  const written = parseValues(text);
  if (takesUniforms(func, written)) return undefined;
  const mismatch = arityMismatch(func, written);
  if (mismatch) stop(mismatch);
  const params = argumentsTakenBy(func);
  const declarations = params.map(({ declaration }) => declaration);
  return inDeclaredOrder(written, declarations, displayName(func)).map((value, at) =>
    reader.codec.encode(toDatum(reader, value, reader.types.resolve(params[at]?.type))),
  );
}

type NamedInput = Pick<Input, 'name' | 'kind' | 'alias'>;

/** Matches each of a call's buffers to an input. One with no name goes to the first buffer that is left. */
export function buffersOf(call: Call, inputs: readonly NamedInput[]): Map<string, Bytes> {
  const named = call.buffers.map(({ name }) => (name === undefined ? undefined : inputNamed(name, inputs)));
  const free = ['structured', 'bytes'].flatMap((kind) =>
    inputs.filter((each) => each.kind === kind && !named.includes(each)),
  );
  const buffers = new Map<string, Bytes>();
  call.buffers.forEach(({ words }, at) => {
    const { name } = named[at] ?? free.shift() ?? stop(`too many buffers; ${whatThereIs(inputs)}`);
    if (buffers.has(name)) stop(`the buffer ${name} is given twice`);
    buffers.set(name, bytesOfWords(words));
  });
  return buffers;
}

const whatThereIs = (inputs: readonly NamedInput[]): string =>
  `this function can be given ${listed(inputs.map(({ name }) => name)) || 'none'}`;

function inputNamed(name: string, inputs: readonly NamedInput[]): NamedInput {
  const found = inputs.find((input) => input.name === name) ?? inputs.find(({ alias }) => alias === name);
  if (found) return found;
  const sharers = inputs.filter((input) => input.name.startsWith(`${name}#`));
  const choices = sharers.map((input) => `${input.name} (${input.alias})`);
  if (sharers.length > 0)
    return stop(`the buffer ${oneLine(name)} could be ${listed(choices, 'or')}; name one of them`);
  return stop(`there is no buffer ${oneLine(name)}; ${whatThereIs(inputs)}`);
}

/** The words of a buffer, or what is wrong with them. A number with a point stands for its bits as a `Float`. */
export function parseWords(text: string): number[] | string {
  const words: number[] = [];
  for (const word of text.split(/[\s,]+/).filter(Boolean)) {
    const bits = parseWord(word);
    if (bits === undefined) return `'${oneLine(abbreviate(word, 40))}' is not a 32-bit word.`;
    words.push(Number(bits));
  }
  return words;
}

function parseWord(word: string): bigint | undefined {
  if (/^-?(?:\d+|0x[\da-f]+)$/i.test(word)) {
    const magnitude = Number(word.replace('-', ''));
    const fits = word.startsWith('-') ? magnitude <= 2 ** 31 : magnitude < 2 ** 32;
    return fits ? parseScalar(word, UINT)?.bits : undefined;
  }
  const float = parseScalar(word, FLOAT);
  const overflows = float && Math.abs(toFloat(float)) === Infinity && !word.endsWith('inf');
  return overflows ? undefined : float?.bits;
}
