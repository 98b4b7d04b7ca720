/** Generics, witness tables and interface values, before slangc or our passes lower them. */
import { describe, describeTable } from '../../ir/describe';
import { is, Op, operandsOf } from '../../ir/opcodes';
import { entriesOf, valueForKey } from '../../ir/types';
import type { Value } from '../../ir/value';
import { absent, expect, type Datum, type InterfaceValue, type Table } from '../datum';
import type { Operations, Step } from '../operation';
import { fromBits, fromBoolean, UINT } from '../scalars';
import { NO_IMPLEMENTATION } from '../tables';

/** The entry, or why there is none. A lookup in the "none" table must not fail before its guard runs. */
export function lookUp(step: Step, { table, whyMissing = NO_IMPLEMENTATION }: Table, key: Value | undefined): Datum {
  if (!table) return absent(whyMissing);
  const entry = valueForKey(entriesOf(table), key);
  return entry ? step.valueOf(entry) : absent(`the table ${describeTable(table)} has no entry for ${describe(key)}`);
}

function concreteValue(step: Step, { table, value }: InterfaceValue): Datum {
  return table.table ? step.codec.conform(value, step.tables.concreteTypeOf(table)) : value;
}

const opened = (step: Step, operand: Value | undefined): InterfaceValue => expect(step.valueOf(operand), 'interface');

const makeExistential: Operations['makeExistential'] & Operations['makeExistentialWithRTTI'] = (inst, step) => ({
  kind: 'interface',
  type: step.typeOf(inst.type),
  table: expect(step.valueOf(operandsOf(inst).table), 'table'),
  value: step.valueOf(operandsOf(inst).value),
});

export const INTERFACES: Operations = {
  witness_table: (table) => ({ kind: 'table', table }),
  TypeEqualityWitness: (table) => ({ kind: 'table', table }),
  specialize: (inst, step) => step.valueOf(step.specialization(inst.operands)),
  lookupWitness(inst, step) {
    const { table, key } = operandsOf(inst);
    // Inside an interface, a lookup stands for a run-time type, and names no table.
    if (is(table, Op.thisTypeWitness)) return { kind: 'static', value: inst };
    const datum = step.valueOf(table);
    if (datum.kind === 'static' && is(datum.value, Op.lookupWitness, Op.param)) return { kind: 'static', value: inst };
    return datum.kind === 'absent' ? datum : lookUp(step, expect(datum, 'table'), key);
  },
  GetSequentialID: (inst, step) =>
    fromBits(UINT, BigInt(step.tables.idOf(expect(step.valueOf(operandsOf(inst).table), 'table')))),
  IsType(inst, step) {
    const { valueTable, typeTable } = operandsOf(inst);
    const actual = expect(step.valueOf(valueTable), 'table');
    return fromBoolean(step.tables.areSame(actual, expect(step.valueOf(typeTable), 'table')));
  },

  makeExistential,
  makeExistentialWithRTTI: makeExistential,
  createExistentialObject(inst, step) {
    const { id, payload } = operandsOf(inst);
    const type = step.typeOf(inst.type);
    const table = step.tables.withId(type, step.indexOf(step.valueOf(id)) >>> 0);
    const content = step.codec.encode(step.valueOf(payload), 'stored', payload?.type && step.typeOf(payload.type));
    return { kind: 'interface', type, table, value: { kind: 'opaque', content } };
  },
  extractExistentialValue: (inst, step) => concreteValue(step, opened(step, operandsOf(inst).interfaceValue)),
  getValueFromBoundInterface: (inst, step) => concreteValue(step, opened(step, operandsOf(inst).bound)),
  wrapExistential: (inst, step) => step.valueOf(operandsOf(inst).value),
  extractExistentialWitnessTable: (inst, step) => opened(step, operandsOf(inst).interfaceValue).table,
  extractExistentialType(inst, step) {
    const { table } = opened(step, operandsOf(inst).interfaceValue);
    // slangc drops the tables before it drops this, and then needs it only to name the payload's type.
    if (!table.table) return absent(table.whyMissing ?? NO_IMPLEMENTATION);
    return { kind: 'static', value: step.tables.concreteTypeOf(table) };
  },
};
