/** Interface values, witness tables, any-values, casts of bits, and questions about types. */
import { describe, describeTable } from '../../ir/describe';
import { Op } from '../../ir/opcodes';
import { entriesOf, isRunTimeType, scalarOf, valueForKey } from '../../ir/types';
import type { Value } from '../../ir/value';
import { partsOf } from '../../layout/parts';
import { bytes } from '../../base/text';
import { expect, stop, type Datum, type Opaque } from '../datum';
import type { Operation, Step } from '../operation';
import { fromBits, fromBoolean, toInteger, UINT } from '../scalars';

const opened = (step: Step): Extract<Datum, { kind: 'interface' }> => expect(step.arg(0), 'interface');

const packed = (datum: Datum): Opaque => (datum.kind === 'opaque' ? datum : { kind: 'opaque', content: datum });

const makeExistential: Operation = (step) => ({
  kind: 'interface',
  type: step.type(),
  table: expect(step.arg(1), 'table'),
  value: step.arg(0),
});

function concreteValue(step: Step): Datum {
  const { table, value } = opened(step);
  return table.table ? step.codec.conform(value, step.tables.concreteTypeOf(table)) : value;
}

const reinterpret: Operation = (step) => {
  const value = step.arg(0);
  const type = step.type();
  if (type.op !== Op.AnyValueType) return isRunTimeType(type) ? value : step.codec.unpack(packed(value), type);
  const { size } = step.codec.layoutOf(type);
  const isCutShort = value.kind === 'opaque' && value.size !== undefined && value.size < size;
  // What an earlier, smaller any-value cut off must not come back.
  const content =
    isCutShort && value.content instanceof Uint8Array ? step.codec.encode(value, 'stored') : packed(value).content;
  return { kind: 'opaque', content, size };
};

/** The type that an operand is, or has. */
function subject(step: Step, index = 0): Value {
  const datum = step.arg(index);
  const type = datum.kind === 'static' ? datum.value : (step.operandType(index) ?? stop('the operand has no type'));
  const isOpen = partsOf(type, step.types.evaluator).some((part) => isRunTimeType(part.type));
  return isOpen ? stop(`which type ${describe(type)} stands for is not known here`) : type;
}

const integer = (step: Step, value: number): Datum => fromBits(scalarOf(step.type()) ?? UINT, BigInt(value));

export const INTERFACES: Readonly<Record<string, Operation>> = {
  makeExistential,
  makeExistentialWithRTTI: makeExistential,
  createExistentialObject(step) {
    const table = step.tables.withId(step.type(), Number(BigInt.asUintN(32, toInteger(expect(step.arg(0), 'scalar')))));
    const content = step.codec.encode(step.arg(1), 'stored', step.operandType(1));
    return { kind: 'interface', type: step.type(), table, value: { kind: 'opaque', content } };
  },
  extractExistentialValue: concreteValue,
  getValueFromBoundInterface: concreteValue,
  wrapExistential: (step) => step.arg(0),
  extractExistentialWitnessTable: (step) => opened(step).table,
  extractExistentialType: (step) => ({ kind: 'static', value: step.tables.concreteTypeOf(opened(step).table) }),
  GetSequentialID: (step) => integer(step, step.tables.idOf(expect(step.arg(0), 'table'))),
  IsType: (step) =>
    fromBoolean(step.tables.idOf(expect(step.arg(1), 'table')) === step.tables.idOf(expect(step.arg(3), 'table'))),

  packAnyValue: reinterpret,
  unpackAnyValue: reinterpret,
  reinterpret,
  bitCast(step) {
    const source = step.codec.encode(step.arg(0), 'rows', step.operandType(0));
    const { size } = step.codec.layoutOf(step.type());
    if (source.length !== size) stop(`a bit cast from ${bytes(source.length)} to ${bytes(size)}`);
    return step.codec.decode(source, step.type(), 'rows');
  },
  CastPtrToInt: (step) => integer(step, Number(step.codec.addressOf(step.arg(0)))),
  CastIntToPtr: (step) => step.codec.atAddress(expect(step.arg(0), 'scalar').bits),

  sizeOf: (step) => integer(step, step.codec.layoutOf(subject(step)).size),
  alignOf: (step) => integer(step, step.codec.layoutOf(subject(step)).alignment),
  TypeEquals: (step) => fromBoolean(subject(step, 0) === subject(step, 1)),
};

/** The entry, or why there is none. A lookup in the "none" table must not fail before its guard runs. */
export function lookUp(table: Datum, key: Value): Value | Datum {
  if (table.kind === 'absent') return table;
  const found = expect(table, 'table').table;
  const why = found
    ? `the table ${describeTable(found)} has no entry for ${describe(key)}`
    : 'the interface has no implementation';
  return (found && valueForKey(entriesOf(found), key)) ?? { kind: 'absent', why };
}
