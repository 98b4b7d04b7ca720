/** What a run leaves behind, as words and as text, and how two runs' words compare. */
import { readScalar, wordsOf } from '../../interpreter/bytes';
import { aggregate, stop, type Bytes, type Cause, type Datum, type Scalar } from '../../interpreter/datum';
import type { Input } from '../../interpreter/host';
import type { Outputs } from '../../interpreter/invocation';
import type { Machine } from '../../interpreter/machine';
import { parametersOf } from '../../interpreter/parameters';
import { lengthOf } from '../../interpreter/places';
import { formatDatum, isUnnumberedTag, toJson, UNNUMBERED, type Json } from '../../interpreter/presentation';
import { UINT } from '../../interpreter/scalars';
import { causeIn, isUndefined, maskOf, mayAgree } from '../../interpreter/uncertainty';
import { displayName } from '../../ir/describe';
import { match, Op } from '../../ir/opcodes';
import type { Value } from '../../ir/value';

export interface Output {
  readonly name: string;
  readonly role: 'buffer' | 'result' | 'parameter';
  readonly words: number[];
  readonly text: string;
  readonly json: Json;
  readonly bytes: Bytes;
}

export const resultTypeOf = (reader: Machine, func: Value): Value =>
  match(reader.types.resolve(func.type ?? func), Op.Func)?.result ?? stop(`${displayName(func)} has no function type`);

/** The result, then the parameters that are written through, then the buffers. `reader` knows their types. */
export function presentOutputs(reader: Machine, func: Value, inputs: readonly Input[], outputs: Outputs): Output[] {
  const present = (name: string, role: Output['role'], bytes: Bytes, datum: Datum): Output => ({
    name,
    role,
    words: wordsOf(bytes).map(({ bits }) => Number(bits)),
    text: formatDatum(reader, datum),
    json: toJson(reader, datum),
    bytes,
  });
  const decoded = (name: string, role: Output['role'], bytes: Bytes, written: Value | undefined): Output => {
    const type = reader.types.resolve(written);
    const datum = reader.codec.decode(bytes, type);
    const output = present(name, role, bytes, datum);
    return isUnnumberedTag(datum, type) ? { ...output, text: UNNUMBERED, json: UNNUMBERED } : output;
  };

  const written = parametersOf(func).filter(({ isWritten }) => isWritten);
  return [
    decoded('result', 'result', outputs.returned, resultTypeOf(reader, func)),
    ...written.flatMap(({ name, type }, at) => {
      const bytes = outputs.written[at];
      return bytes ? [decoded(name, 'parameter', bytes, type)] : [];
    }),
    ...[...outputs.buffers].map(([name, bytes]) => {
      const input = inputs.find((each) => each.name === name);
      return present(name, 'buffer', bytes, contentsOf(reader, bytes, input));
    }),
  ];
}

function contentsOf({ codec, evaluator }: Machine, bytes: Bytes, input: Input | undefined): Datum {
  const list = evaluator.intern(Op.UnsizedArray);
  const { layout, name = '', stride = 0 } = input ?? {};
  if (!layout || layout.elements > bytes.data.length + 1) return aggregate(list, wordsOf(bytes));
  if (input?.kind === 'uniform') return codec.read(bytes, 0, layout);
  const length = lengthOf({ kind: 'buffer', name, bytes, element: layout });
  return aggregate(
    list,
    Array.from({ length }, (_, at) => codec.read(bytes, at * stride, layout)),
  );
}

/** The words that real hardware may compute otherwise. */
export function inexactWords({ bytes }: Pick<Output, 'bytes'>): { index: number; cause: Cause }[] {
  if (bytes.uncertain.size === 0) return [];
  return wordsOf(bytes).flatMap((word, index) => {
    const cause = causeIn([word]);
    return cause ? [{ index, cause }] : [];
  });
}

export interface WordDifference {
  readonly index: number;
  readonly verdict: 'changed' | 'uncertain';
  readonly cause?: Cause;
}

/** The words that differ, or have become undefined. One has `changed` if no true value could account for both. */
export function compareWords(before: Output, after: Output): WordDifference[] {
  const length = Math.max(before.words.length, after.words.length);
  const hasUndefined = [...after.bytes.uncertain.values()].some(({ scalar }) => isUndefined(scalar.uncertainty?.cause));
  return Array.from({ length }, (_, index) => index).flatMap((index): WordDifference[] => {
    const isEqual = before.words[index] === after.words[index];
    if (isEqual && !hasUndefined) return [];
    const [a, b] = scalarsAt(index * UINT.size, before.bytes, after.bytes);
    if (isEqual) return hasBecomeUndefined(a, b) ? [{ index, verdict: 'uncertain', cause: causeIn([b]) }] : [];
    const cause = causeIn([a, b]);
    return [cause && mayAgree(a, b) ? { index, verdict: 'uncertain', cause } : { index, verdict: 'changed' }];
  });
}

/** A run takes zero for uninitialized memory, so a pass that drops a store of zero leaves the same bits. */
const hasBecomeUndefined = (before: Scalar, after: Scalar): boolean =>
  isUndefined(causeIn([after])) && (maskOf(after) & ~maskOf(before)) !== 0n;

/** The word at `offset` in each, or the 64-bit value that it is half of, which has the range. */
function scalarsAt(offset: number, a: Bytes, b: Bytes): [Scalar, Scalar] {
  const origins = [a, b].map(({ uncertain }) => uncertain.get(offset));
  const wide = origins.find((origin) => origin && origin.scalar.type.size > UINT.size);
  const start = wide?.start ?? offset;
  const type = wide?.scalar.type ?? UINT;
  return [readScalar(a, start, type), readScalar(b, start, type)];
}
