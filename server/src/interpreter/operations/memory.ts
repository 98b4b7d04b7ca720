/** Variables, buffers, and pointers to their parts. */
import { describe } from '../../ir/describe';
import { pointeeOf } from '../../ir/types';
import { elementOf, indexIn, scatter } from './aggregates';
import { expect, stop, type Aggregate, type Datum, type Pointer } from '../datum';
import type { Operation, Step } from '../operation';

export const pointerTo = (datum: Datum): Pointer => ({ kind: 'pointer', cell: { datum }, path: [] });

export const pointee = ({ cell, path }: Pointer): Datum =>
  path.reduce(
    (outer: Datum, index) => expect(outer, 'aggregate').elements[index] ?? stop('the pointer outlived its target'),
    cell.datum,
  );

function overwrite({ cell, path }: Pointer, datum: Datum): void {
  const index = path.at(-1);
  if (index === undefined) cell.datum = datum;
  else expect(pointee({ kind: 'pointer', cell, path: path.slice(0, -1) }), 'aggregate').elements[index] = datum;
}

/** The aggregate in memory. Bytes of a run-time type take shape here, where a pointer first says which. */
function aggregateAt(step: Step): [Pointer, Aggregate] {
  const pointer = expect(step.arg(0), 'pointer');
  let datum = pointee(pointer);
  const type = datum.kind === 'opaque' ? pointeeOf(step.operandType(0)) : undefined;
  if (type) overwrite(pointer, (datum = step.types.copy(step.codec.conform(datum, type))));
  return [pointer, expect(datum, 'aggregate')];
}

const partPointer: Operation = (step) => {
  const [pointer, container] = aggregateAt(step);
  return { ...pointer, path: [...pointer.path, indexIn(step, container, step.arg(1))] };
};

function bufferPointer(step: Step): Pointer {
  const { cell } = expect(step.arg(0), 'buffer');
  return { kind: 'pointer', cell, path: [indexIn(step, expect(cell.datum, 'aggregate'), step.arg(1))] };
}

const bufferLoad: Operation = (step) =>
  step.types.copy(elementOf(step, expect(expect(step.arg(0), 'buffer').cell.datum, 'aggregate'), step.arg(1)));

export const MEMORY: Readonly<Record<string, Operation>> = {
  var: (step) =>
    pointerTo(step.types.zero(pointeeOf(step.type()) ?? stop(`${describe(step.type())} is not a pointer type`))),
  load: (step) => step.types.copy(pointee(expect(step.arg(0), 'pointer'))),
  store: (step) => overwrite(expect(step.arg(0), 'pointer'), step.types.copy(step.arg(1))),
  get_field_addr: partPointer,
  getElementPtr: partPointer,
  swizzledStore: (step) => void scatter(step, aggregateAt(step)[1]),
  rwstructuredBufferGetElementPtr: bufferPointer,
  structuredBufferLoad: bufferLoad,
  rwstructuredBufferLoad: bufferLoad,
  rwstructuredBufferStore: (step) => overwrite(bufferPointer(step), step.types.copy(step.arg(2))),
};
