/** Questions about types. */
import { describe } from '../../ir/describe';
import { is, Op, operandsOf } from '../../ir/opcodes';
import { isInteger, isKind, isOpenType, SCALAR_TYPES, type ScalarType } from '../../ir/types';
import type { Value } from '../../ir/value';
import { strideOf } from '../../layout/layout';
import { partsOf } from '../../layout/parts';
import type { SizeAndAlignment } from '../../layout/rules';
import { sizeAndAlignment } from '../../layout/size-of';
import { stop, type Datum } from '../datum';
import type { Operations, Step } from '../operation';
import { fromBits, fromBoolean, INT } from '../scalars';
import { elementsOfPack } from './packs';

/** The type that an operand is, or has. */
function subject(step: Step, operand: Value | undefined): Value {
  // A poison value is there only for its type, which may be too large to make a value of.
  const datum = is(operand, Op.Poison) ? undefined : step.valueOf(operand);
  if (datum?.kind === 'absent' && isKind(operand?.type)) stop(datum.why);
  const type = datum?.kind === 'static' ? datum.value : typeOfValue(step, operand, datum);
  const isOpen = partsOf(type, step.types.evaluator).some((part) => isOpenType(part.type));
  return isOpen ? stop(`which type ${describe(type)} stands for is not known here`) : type;
}

/** `true` and `false` are printed without a type. */
const typeOfValue = (step: Step, operand: Value | undefined, datum: Datum | undefined): Value =>
  step.typeOf(operand?.type ?? (datum && step.types.typeOf(datum)));

const integer = (value: number): Datum => fromBits(INT, BigInt(value));

function measure(step: Step, { type, rules }: { type: Value | undefined; rules: Value | undefined }): SizeAndAlignment {
  const measured = subject(step, type);
  const result = sizeAndAlignment(step.tables.layouts, measured, rules && step.typeOf(rules));
  return result.kind === 'unknown' ? stop(`the size of ${describe(measured)} is unknown: ${result.reason}`) : result;
}

const naturalStride = (step: Step, operand: Value | undefined): number =>
  strideOf(step.codec.layoutOf(subject(step, operand)));

/** Of a vector or a matrix, these ask about its element. */
function hasElement(step: Step, operand: Value | undefined, holds: (scalar: ScalarType) => boolean): Datum {
  const type = subject(step, operand);
  const element = is(type, Op.Vec, Op.Mat) ? operandsOf(type).element : type;
  const scalar = element && SCALAR_TYPES.get(element.op);
  return fromBoolean(scalar !== undefined && holds(scalar));
}

export const TYPE_QUERIES: Operations = {
  sizeOf: (inst, step) => integer(measure(step, operandsOf(inst)).size),
  alignOf: (inst, step) => integer(measure(step, operandsOf(inst)).alignment),
  getNaturalStride: (inst, step) => integer(naturalStride(step, operandsOf(inst).type)),
  getNaturalAlignment(inst, step) {
    const stride = naturalStride(step, operandsOf(inst).type);
    return integer(stride & -stride);
  },
  countOf(inst, step) {
    const { subject: counted } = operandsOf(inst);
    const elements = elementsOfPack(step, step.valueOf(counted)) ?? step.types.membersOf(subject(step, counted));
    return integer(elements.length);
  },
  GetArrayLength: (inst, step) => integer(step.types.membersOf(subject(step, operandsOf(inst).array)).length),

  TypeEquals: (inst, step) => fromBoolean(subject(step, operandsOf(inst).a) === subject(step, operandsOf(inst).b)),
  IsBool: (inst, step) => hasElement(step, operandsOf(inst).value, ({ kind }) => kind === 'bool'),
  IsInt: (inst, step) => hasElement(step, operandsOf(inst).value, isInteger),
  IsSignedInt: (inst, step) => hasElement(step, operandsOf(inst).value, ({ kind }) => kind === 'signed'),
  IsUnsignedInt: (inst, step) => hasElement(step, operandsOf(inst).value, ({ kind }) => kind === 'unsigned'),
  IsFloat: (inst, step) => hasElement(step, operandsOf(inst).value, ({ kind }) => kind === 'float'),
  IsHalf: (inst, step) => hasElement(step, operandsOf(inst).value, ({ op }) => op === Op.Half),
  IsCoopFloat: (inst, step) =>
    hasElement(step, operandsOf(inst).value, ({ kind }) => kind === 'float' || kind === 'storage'),
};
