/**
 * The name by which slangc knows a table or a type in every snapshot. A declaration has it in a decoration.
 * An instance gets its generic's name, a `G`, and the SHA-1 of its arguments' names.
 */
import { sha1 } from '@noble/hashes/legacy';
import { bytesToHex } from '@noble/hashes/utils';
import { memo } from '../../base/collections';
import { byOpcode, is, match, Op, operandsOf } from '../opcodes';
import { bare } from '../types';
import { integerOf, linkageOf, nameHintOf, paramsOf, resultOfGeneric, type Value } from '../value';

const INSTANCE_SUFFIX = /G[\da-f]{40}$/;

/** How the shader's source spells these, which is how slangc names them in a digest. */
const SOURCE_NAMES = byOpcode({
  Bool: 'bool',
  Int8: 'int8_t',
  Int16: 'int16_t',
  Int: 'int',
  Int64: 'int64_t',
  IntPtr: 'intptr_t',
  UInt8: 'uint8_t',
  UInt16: 'uint16_t',
  UInt: 'uint',
  UInt64: 'uint64_t',
  UIntPtr: 'uintptr_t',
  Half: 'half',
  Float: 'float',
  Double: 'double',
});

const names = new WeakMap<Value, string | undefined>();

/** `value` is a declaration, an instance in any model, or an inline `specialize`. */
export function linkageNameOf(value: Value): string | undefined {
  return memo(names, value, () => {
    const { instance } = value;
    if (instance?.label !== undefined) return instanceLinkageName(instance.generic, instance.args);
    const specialize = value.form === 'inline' ? match(value, Op.specialize) : undefined;
    return specialize?.generic ? instanceLinkageName(specialize.generic, specialize.arguments) : linkageOf(value);
  });
}

export function instanceLinkageName(generic: Value, args: readonly Value[]): string | undefined {
  const prefix = linkageNameOf(generic);
  if (prefix === undefined) return undefined;
  const digested = keptArguments(generic, args).map(
    (arg) => (arg.op === Op.Enum ? undefined : linkageNameOf(arg)) ?? sourceName(arg),
  );
  return `${prefix}G${bytesToHex(sha1(digested.join('')))}`;
}

const usedParameters = new WeakMap<Value, ReadonlySet<Value>>();

/** Before it specializes, slangc drops the parameters that a generic struct does not use, unless that is all of them. */
function keptArguments(generic: Value, args: readonly Value[]): readonly Value[] {
  if (generic.op !== Op.generic || resultOfGeneric<Value>(generic)?.op !== Op.struct) return args;
  const params = paramsOf(generic.children[0]);
  const used = memo(usedParameters, generic, () => {
    // A generic that mentions itself finds this.
    usedParameters.set(generic, new Set(params));
    return valuesUsedIn(generic);
  });
  const kept = args.filter((_, at) => used.has(params[at] ?? generic));
  return kept.length > 0 ? kept : args;
}

function valuesUsedIn(generic: Value): Set<Value> {
  const used = new Set<Value>();
  const pending = [...generic.children];
  for (let value = pending.pop(); value; value = pending.pop()) {
    const inner = match(value, Op.specialize);
    const operands = inner?.generic ? keptArguments(inner.generic, inner.arguments) : value.operands;
    for (const operand of value.type ? [value.type, ...operands] : operands) {
      if (operand.form === 'inline' && !used.has(operand)) pending.push(operand);
      used.add(operand);
    }
    for (const child of value.children) pending.push(child);
  }
  return used;
}

/** The linkage name of the generic, if `name` is that of an instance. */
export const genericOfLinkageName = (name: string): string | undefined =>
  INSTANCE_SUFFIX.test(name) ? name.replace(INSTANCE_SUFFIX, '') : undefined;

/** Attributes are left out, so `Box<float>` and `Box<no_diff float>` have one name. */
function sourceName(written: Value | undefined): string {
  const value = bare(written);
  if (!value) return '';
  if (value.literal === 'void_constant') return 'void';
  if (value.literal !== undefined) return value.type ? String(signed(value) ?? value.literal) : value.literal;
  // slangc replaces an enum by its tag before it specializes.
  if (is(value, Op.Enum)) return SOURCE_NAMES.get(bare(operandsOf(value).tag)?.op ?? Op.Int) ?? '';
  if (value.form === 'inline' && is(value, Op.Vec, Op.Array)) {
    const { element, count } = operandsOf(value);
    return `${value.op === Op.Vec ? 'vector' : 'array'}<${sourceName(element)},${sourceName(count)}>`;
  }
  if (value.form === 'inline' && is(value, Op.Mat)) {
    const { element, rows, columns } = operandsOf(value);
    return `matrix<${[element, rows, columns].map(sourceName).join()}>`;
  }
  return SOURCE_NAMES.get(value.op) ?? nameHintOf(value) ?? '';
}

/** slangc holds every integer in 64 signed bits. */
function signed(literal: Value): bigint | undefined {
  const integer = integerOf(literal);
  return integer === undefined ? undefined : BigInt.asIntN(64, integer);
}
