/** The kinds of buffer that a run can be given. */
import { is, Op, operandsOf } from '../ir/opcodes';
import type { Value } from '../ir/value';

const isByteAddressBuffer = (type: Value): boolean =>
  is(type, Op.ByteAddressBuffer, Op.RWByteAddressBuffer, Op.RasterizerOrderedByteAddressBuffer);

/** Undefined for anything but a structured buffer that can be indexed. */
export function elementOfBufferType(type: Value): Value | undefined {
  const isIndexed = is(type, Op.StructuredBuffer, Op.RWStructuredBuffer, Op.RasterizerOrderedStructuredBuffer);
  return isIndexed ? operandsOf(type).element : undefined;
}

export const isBufferType = (type: Value): boolean =>
  isByteAddressBuffer(type) || elementOfBufferType(type) !== undefined;

export const isWritableBuffer = (type: Value): boolean => !is(type, Op.StructuredBuffer, Op.ByteAddressBuffer);
