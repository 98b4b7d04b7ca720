/** Structured and byte-address buffers. */
import { Op, operandsOf } from '../../ir/opcodes';
import type { Value } from '../../ir/value';
import { strideOf, type Layout } from '../../layout/layout';
import { elementOfBufferType } from '../buffer-types';
import { expect, pointerTo, stop, VOID, type Buffer, type Datum } from '../datum';
import { bytePointer, dimensionsOf, elementPointer } from '../library-call';
import { add } from '../numeric';
import type { Operations, Step } from '../operation';
import { BufferPlace } from '../places';
import { fromBits, INT, UINT } from '../scalars';
import { fromParts } from './aggregates';

const elementAt = (step: Step, { buffer, index }: { buffer: Value | undefined; index: Value | undefined }): Datum =>
  elementPointer(step, step.valueOf(buffer), step.valueOf(index));

/** A pointer to all of a buffer, as an array with no length. */
function pointerToArray(step: Step, buffer: Buffer, element: Layout): Datum {
  const type = step.types.evaluator.intern(Op.UnsizedArray, [element.type]);
  const array: Layout = { ...element, kind: 'sequence', type, element, count: 0, stride: strideOf(element), size: 0 };
  return pointerTo(new BufferPlace(step.codec, buffer, 0, array));
}

/** An append or consume buffer is its elements and its counter. Gives the element that the counter passes. */
function moveCounter(step: Step, buffer: Value | undefined, by: bigint): Datum {
  const [elements = VOID, counters = VOID] = expect(step.valueOf(buffer), 'aggregate').elements;
  const counter = elementPointer(step, counters, fromBits(INT, 0n));
  const before = expect(step.load(counter), 'scalar');
  const after = add(INT, before, fromBits(INT, by));
  step.store(counter, after);
  return elementPointer(step, elements, by > 0 ? before : after);
}

export const BUFFERS: Operations = {
  rwstructuredBufferGetElementPtr: (inst, step) => elementAt(step, operandsOf(inst)),
  structuredBufferLoad: (inst, step) => step.load(elementAt(step, operandsOf(inst))),
  rwstructuredBufferLoad: (inst, step) => step.load(elementAt(step, operandsOf(inst))),
  rwstructuredBufferStore: (inst, step) =>
    step.store(elementAt(step, operandsOf(inst)), step.valueOf(operandsOf(inst).value)),
  StructuredBufferAppend(inst, step) {
    const { buffer, value } = operandsOf(inst);
    step.store(moveCounter(step, buffer, 1n), step.valueOf(value));
  },
  StructuredBufferConsume: (inst, step) => step.load(moveCounter(step, operandsOf(inst).buffer, -1n)),
  StructuredBufferGetDimensions(inst, step) {
    const buffer = step.valueOf(operandsOf(inst).buffer);
    const { count, stride } = dimensionsOf(buffer.kind === 'aggregate' ? (buffer.elements[0] ?? buffer) : buffer);
    const parts = [count, stride].map((number) => fromBits(UINT, BigInt(number)));
    return fromParts(step, step.typeOf(inst.type), parts);
  },

  byteAddressBufferLoad(inst, step) {
    const { buffer, offset } = operandsOf(inst);
    return step.load(bytePointer(step, step.valueOf(buffer), step.valueOf(offset), step.typeOf(inst.type)));
  },
  byteAddressBufferStore(inst, step) {
    const { buffer, offset, alignment, value: last } = operandsOf(inst);
    // Some of slangc's passes leave the alignment out, and the value is then in its place.
    const value = step.valueOf(last ?? alignment);
    const type = step.types.typeOf(value) ?? step.typeOf((last ?? alignment)?.type);
    step.store(bytePointer(step, step.valueOf(buffer), step.valueOf(offset), type), value);
  },
  getEquivalentStructuredBuffer(inst, step) {
    const element = step.codec.layoutOf(elementOfBufferType(step.typeOf(inst.type)));
    return { ...expect(step.valueOf(operandsOf(inst).buffer), 'buffer'), element };
  },
  getStructuredBufferPtr(inst, step) {
    const buffer = expect(step.valueOf(operandsOf(inst).buffer), 'buffer');
    return pointerToArray(step, buffer, buffer.element ?? stop(`${buffer.name} is not a structured buffer`));
  },
  getUntypedBufferPtr(inst, step) {
    const word = step.codec.layoutOf(step.types.evaluator.intern(Op.UInt));
    return pointerToArray(step, expect(step.valueOf(operandsOf(inst).buffer), 'buffer'), word);
  },
};
