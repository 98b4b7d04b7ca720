/** What the standard library sees of the call whose body it stands in for. */
import type { Value } from '../ir/value';
import { strideOf } from '../layout/layout';
import type { Target } from '../target/target';
import { expect, pointerTo, type Datum } from './datum';
import type { Step } from './operation';
import { BufferPlace, elementOfBuffer, lengthOf } from './places';
import type { Types } from './types';

export interface LibraryCall {
  readonly func: Value;
  /** An `out` parameter is a pointer. */
  readonly args: readonly Datum[];
  /** The function's, or that of the `SPIRVAsm` instruction. */
  readonly resultType: Value;
  readonly target: Target;
  readonly types: Types;
  valueOf(operand: Value): Datum;
  typeOf(type: Value): Value;
  load(pointer: Datum): Datum;
  store(pointer: Datum, value: Datum): void;
  bitCast(value: Datum, type: Value): Datum;
  elementPointer(buffer: Datum, index: Datum): Datum;
  bytePointer(buffer: Datum, offset: Datum, type: Value): Datum;
  /** A byte-address buffer counts bytes. */
  dimensionsOf(buffer: Datum): { count: number; stride: number };
  /** By its HLSL name, such as `SV_GroupIndex`. */
  systemValue(name: string): readonly number[] | undefined;
  /** The thread waits for its group once this instruction is done. */
  barrier(): void;
}

export const elementPointer = (step: Step, buffer: Datum, index: Datum): Datum =>
  pointerTo(elementOfBuffer(step.codec, expect(buffer, 'buffer'), step.indexOf(index)));

export const bytePointer = (step: Step, buffer: Datum, offset: Datum, type: Value): Datum =>
  pointerTo(new BufferPlace(step.codec, expect(buffer, 'buffer'), step.indexOf(offset), step.codec.layoutOf(type)));

export function dimensionsOf(datum: Datum): { count: number; stride: number } {
  const buffer = expect(datum, 'buffer');
  return { count: lengthOf(buffer), stride: buffer.element ? strideOf(buffer.element) : 1 };
}

export function libraryCall(step: Step, func: Value, args: readonly Datum[], resultType: Value): LibraryCall {
  return {
    func,
    args,
    resultType,
    target: step.target,
    types: step.types,
    valueOf: (operand) => step.valueOf(operand),
    typeOf: (type) => step.typeOf(type),
    load: (pointer) => step.load(pointer),
    store: (pointer, value) => step.store(pointer, value),
    bitCast: (value, type) => step.codec.bitCast(value, type),
    elementPointer: (buffer, index) => elementPointer(step, buffer, index),
    bytePointer: (buffer, offset, type) => bytePointer(step, buffer, offset, type),
    dimensionsOf,
    systemValue: (name) => step.systemValue(name),
    barrier: () => step.barrier(),
  };
}
