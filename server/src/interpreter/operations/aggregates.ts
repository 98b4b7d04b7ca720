/** Making and taking apart structs, tuples, arrays, vectors, matrices, Optionals and Results. */
import { describe } from '../../ir/describe';
import { Op } from '../../ir/opcodes';
import { elementOperands } from '../../ir/types';
import { plural } from '../../base/text';
import { expect, scalarsIn, stop, type Aggregate, type Datum } from '../datum';
import type { Operation, Step } from '../operation';
import { fromBoolean, toInteger } from '../scalars';

/** The place that a key or an index names in `container`. */
export function indexIn(step: Step, container: Aggregate, selector: Datum): number {
  if (selector.kind === 'static') return step.types.fieldIndex(container.type, selector.value);
  const index = toInteger(expect(selector, 'scalar'));
  const { length } = container.elements;
  return index >= 0n && index < length
    ? Number(index)
    : stop(`index ${index} is out of range for ${plural(length, 'element')}`);
}

export const elementOf = (step: Step, container: Aggregate, selector: Datum): Datum =>
  container.elements[indexIn(step, container, selector)] as Datum;

/** Writes the elements of a swizzle's source to the places that its indices name. */
export function scatter(step: Step, into: Aggregate): Aggregate {
  const source = step.arg(1);
  const indices = step.args(2);
  const values = indices.length > 1 ? expect(source, 'aggregate').elements : [source];
  indices.forEach(
    (index, at) =>
      (into.elements[indexIn(step, into, index)] = step.types.copy(values[at] ?? stop('the source is too short'))),
  );
  return into;
}

function fromParts(step: Step, parts: readonly Datum[]): Aggregate {
  const wanted = step.types.membersOf(step.type()).length;
  if (parts.length !== wanted)
    stop(`${describe(step.type())} has ${plural(wanted, 'member')}, but this gives ${parts.length}`);
  return step.types.build(step.type(), (_, at) => parts[at] as Datum);
}

const fromArgs: Operation = (step) => fromParts(step, step.args());
const element: Operation = (step) => elementOf(step, expect(step.arg(0), 'aggregate'), step.arg(1));
const zero: Operation = (step) => step.types.zero(step.type());
const copyOfFirst = (step: Step): Aggregate => expect(step.types.copy(step.arg(0)), 'aggregate');

const result =
  (isError: boolean): Operation =>
  (step) => ({ kind: 'result', type: step.type(), isError, value: step.arg(0) });

const sideOfResult =
  (wantsError: boolean): Operation =>
  (step) => {
    const { isError, value } = expect(step.arg(0), 'result');
    return isError === wantsError
      ? value
      : { kind: 'absent', why: `the Result holds ${isError ? 'an error' : 'no error'}` };
  };

export const AGGREGATES: Readonly<Record<string, Operation>> = {
  makeStruct: fromArgs,
  makeTuple: (step) =>
    fromParts(
      step,
      elementOperands(step.inst).map((element) => step.arg(step.inst.operands.indexOf(element))),
    ),
  makeValuePack: fromArgs,
  makeArray: fromArgs,
  makeArrayFromElement: (step) => step.types.build(step.type(), () => step.arg(0)),
  makeVector: (step) => fromParts(step, step.args().flatMap(scalarsIn)),
  makeMatrix(step) {
    const scalars = step.args().flatMap(scalarsIn).reverse();
    return step.types.build(step.type(), (row) =>
      step.types.build(row, () => scalars.pop() ?? stop('the matrix has too few elements')),
    );
  },
  defaultConstruct: zero,
  LoadFromUninitializedMemory: zero,
  Poison: zero,
  globalConstant: (step) =>
    step.inst.operands.length > 0 ? step.arg(0) : stop('this constant has its value in another module'),
  get_field: element,
  getElement: element,
  getTupleElement: element,
  swizzle(step) {
    const source = step.arg(0);
    const picked = step
      .args(1)
      .map((index) => (source.kind === 'scalar' ? source : elementOf(step, expect(source, 'aggregate'), index)));
    return picked.length === 1 && step.type().op !== Op.Vec ? picked[0] : fromParts(step, picked);
  },
  swizzleSet: (step) => scatter(step, copyOfFirst(step)),
  updateElement(step) {
    const updated = copyOfFirst(step);
    const path = step.args(2);
    const owner = path
      .slice(0, -1)
      .reduce<Aggregate>((outer, selector) => expect(elementOf(step, outer, selector), 'aggregate'), updated);
    owner.elements[indexIn(step, owner, path.at(-1) ?? stop('the path is empty'))] = step.arg(1);
    return updated;
  },
  makeOptionalValue: (step) => ({ kind: 'optional', type: step.type(), value: step.arg(0) }),
  makeOptionalNone: zero,
  optionalHasValue: (step) => fromBoolean(expect(step.arg(0), 'optional').value !== undefined),
  getOptionalValue: (step) => expect(step.arg(0), 'optional').value ?? zero(step),
  makeResultValue: result(false),
  makeResultError: result(true),
  isResultError: (step) => fromBoolean(expect(step.arg(0), 'result').isError),
  getResultValue: sideOfResult(false),
  getResultError: sideOfResult(true),
};
