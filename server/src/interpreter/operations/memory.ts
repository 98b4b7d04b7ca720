/** Variables, and pointers to their parts. */
import { describe } from '../../ir/describe';
import { operandsOf } from '../../ir/opcodes';
import { pointeeOf } from '../../ir/types';
import type { Value } from '../../ir/value';
import { expect, placeOf, pointerTo, stop, type Datum } from '../datum';
import type { Operations, Step } from '../operation';
import { Variable } from '../places';
import { isAggregateType } from '../types';
import { indexIn, swizzleSources } from './aggregates';

function memberPointer(step: Step, pointer: Value | undefined, selector: Value | undefined): Datum {
  const place = placeOf(step.valueOf(pointer));
  if (!place.type) {
    // Bytes of a run-time type take shape here, where a pointer first says which type that is.
    const declared = pointeeOf(step.typeOf(pointer?.type));
    if (declared) place.store(step.codec.conform(place.load(), declared));
  }
  const type = place.type ?? expect(place.load(), 'aggregate').type;
  return pointerTo(place.member(indexIn(step, type, step.valueOf(selector))));
}

/** The same members under the names of another type, such as the one that spells out a buffer's layout. */
function retyped(step: Step, value: Datum, type: Value | undefined): Datum {
  if (value.kind !== 'aggregate' || !type || !isAggregateType(type)) return value;
  return step.types.build(type, (member, at) =>
    retyped(
      step,
      value.elements[at] ?? stop(`${describe(value.type)} has fewer members than ${describe(type)}`),
      member,
    ),
  );
}

export const MEMORY: Operations = {
  var(inst, step) {
    const type = step.typeOf(inst.type);
    const pointee = pointeeOf(type) ?? stop(`${describe(type)} is not a pointer type`);
    return pointerTo(new Variable(step.codec, step.types.zero(pointee, 'uninitialized'), step));
  },
  load: (inst, step) => step.load(step.valueOf(operandsOf(inst).pointer)),
  CUDA_LDG: (inst, step) => step.load(step.valueOf(operandsOf(inst).pointer)),
  store: (inst, step) => step.store(step.valueOf(operandsOf(inst).pointer), step.valueOf(operandsOf(inst).value)),
  copyLogical(inst, step) {
    const pointer = step.valueOf(operandsOf(inst).pointer);
    const source = step.valueOf(operandsOf(inst).source);
    step.store(pointer, retyped(step, source.kind === 'pointer' ? step.load(source) : source, placeOf(pointer).type));
  },
  swizzledStore(inst, step) {
    const { pointer, source, indices } = operandsOf(inst);
    const sources = swizzleSources(step.valueOf(source), indices.length);
    indices.forEach((index, at) => step.store(memberPointer(step, pointer, index), sources[at] as Datum));
  },
  matrixSwizzleStore(inst, step) {
    const { pointer, source, rows, columns } = operandsOf(inst);
    swizzleSources(step.valueOf(source), rows.length).forEach((value, at) => {
      const row = placeOf(memberPointer(step, pointer, rows[at]));
      step.store(pointerTo(row.member(step.indexOf(step.valueOf(columns[at])))), value);
    });
  },

  get_field_addr: (inst, step) => memberPointer(step, operandsOf(inst).pointer, operandsOf(inst).key),
  getElementPtr: (inst, step) => memberPointer(step, operandsOf(inst).pointer, operandsOf(inst).index),
  getOffsetPtr(inst, step) {
    const { pointer, offset } = operandsOf(inst);
    return pointerTo(placeOf(step.valueOf(pointer)).advance(step.indexOf(step.valueOf(offset))));
  },
  assumeAddress: (inst, step) => step.valueOf(operandsOf(inst).pointer),
  GetLegalizedSPIRVGlobalParamAddr(inst, step) {
    const value = step.valueOf(operandsOf(inst).parameter);
    return value.kind === 'pointer' ? value : pointerTo(new Variable(step.codec, value));
  },
};
