/** What slangc 2026 makes of interface values. A tagged union is an aggregate of a table's tag and an any-value. */
import { describe } from '../../ir/describe';
import { is, Op, operandsOf } from '../../ir/opcodes';
import { pointeeOf } from '../../ir/types';
import type { Value } from '../../ir/value';
import { aggregate, expect, placeOf, pointerTo, stop, type Datum, type InterfaceValue, type Table } from '../datum';
import type { Operations, Step } from '../operation';
import { View } from '../places';
import { fromBits, UINT } from '../scalars';
import { NO_IMPLEMENTATION } from '../tables';
import { setOfTag } from '../tags';
import { packed } from './casts';
import { lookUp } from './interfaces';

const asTable = (table: Value | undefined): Table => ({ kind: 'table', table });

const tablesOfUnion = (step: Step, type: Value): readonly Value[] => setOfTag(step.types.membersOf(type)[0]);

/** An ID that no table of the set has goes to the table with the largest. */
function tagForId(step: Step, set: readonly Value[], id: number): Datum {
  const idOf = (table: Value): number => step.tables.idOf(asTable(table));
  const tables = set.filter((element) => is(element, Op.witness_table)).sort((a, b) => idOf(a) - idOf(b));
  const table = tables.find((each) => idOf(each) === id) ?? tables.at(-1);
  return step.tags.of(table ?? stop(NO_IMPLEMENTATION));
}

const elementWithTag = (step: Step, tag: Value | undefined): Value | undefined =>
  step.tags.elementWith(step.indexOf(step.valueOf(tag)), setOfTag(tag?.type));

/** An interface value that was loaded from a buffer. */
export function toTaggedUnion(step: Step, { table, value }: InterfaceValue, type: Value): Datum {
  return aggregate(type, [tagForId(step, tablesOfUnion(step, type), step.tables.idOf(table)), packed(value)]);
}

function opened(step: Step, union: Datum): { tag: Datum; value: Datum; type: Value } {
  const { type, elements } = expect(union, 'aggregate');
  const [tag, value] = elements;
  return tag && value && is(type, Op.TaggedUnionType)
    ? { tag, value, type }
    : stop(`${describe(type)} is not a tagged union`);
}

function tableOf(step: Step, union: Datum): Value | undefined {
  const { tag, type } = opened(step, union);
  return step.tags.elementWith(step.indexOf(tag), tablesOfUnion(step, type));
}

export const TAGGED_UNIONS: Operations = {
  MakeTaggedUnion(inst, step) {
    const { tableTag, value } = operandsOf(inst);
    return aggregate(step.typeOf(inst.type), [step.valueOf(tableTag), packed(step.valueOf(value))]);
  },
  GetTagFromTaggedUnion: (inst, step) => opened(step, step.valueOf(operandsOf(inst).union)).tag,
  GetValueFromTaggedUnion: (inst, step) => opened(step, step.valueOf(operandsOf(inst).union)).value,
  // slangc does not store a type's tag. It is only ever passed on to `MakeTaggedUnion`, which drops it.
  GetTypeTagFromTaggedUnion: (inst, step) => step.types.zero(step.typeOf(inst.type), 'undefined'),
  CastInterfaceToTaggedUnionPtr(inst, step) {
    const pointer = step.valueOf(operandsOf(inst).pointer);
    // What is loaded from a buffer is converted when it takes the type of its load.
    if (pointer.kind === 'buffer') return pointer;
    const type = step.typeOf(pointeeOf(step.typeOf(inst.type)));
    const view = new View(step.codec, placeOf(pointer), type, {
      read: (stored) => toTaggedUnion(step, expect(stored, 'interface'), type),
      write: (union, old) => ({
        ...expect(old, 'interface'),
        table: asTable(tableOf(step, union)),
        value: opened(step, union).value,
      }),
    });
    return pointerTo(view);
  },

  GetTagOfElementInSet: (inst, step) => step.tags.of(step.typeOf(operandsOf(inst).element)),
  GetTagForSuperSet: (inst, step) => step.valueOf(operandsOf(inst).tag),
  GetTagForSubSet: (inst, step) => step.valueOf(operandsOf(inst).tag),
  GetTagForMappedSet(inst, step) {
    const { tag, key } = operandsOf(inst);
    const entry = lookUp(step, asTable(elementWithTag(step, tag)), key);
    if (entry.kind === 'absent') return fromBits(UINT, 0n);
    return step.tags.of(entry.kind === 'table' ? (entry.table ?? inst) : expect(entry, 'static').value);
  },
  GetElementFromTag: (inst, step) =>
    step.valueOf(elementWithTag(step, operandsOf(inst).tag) ?? stop('no element of the set has this tag')),
  GetTagFromSequentialID: (inst, step) =>
    tagForId(step, setOfTag(inst.type), step.indexOf(step.valueOf(operandsOf(inst).id)) >>> 0),
  GetSequentialIDFromTag(inst, step) {
    const table = elementWithTag(step, operandsOf(inst).tag);
    return fromBits(UINT, BigInt(is(table, Op.witness_table) ? step.tables.idOf(asTable(table)) : 0));
  },
};
