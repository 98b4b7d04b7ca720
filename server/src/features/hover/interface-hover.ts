/** Interfaces, witness tables and lookups: the numbers that a host needs, and where a call can go. */
import type { ImplementationFacts } from '../../driver/facts';
import { LOCAL_VALUES_DIFFER } from '../../driver/preview';
import { describe, displayName, keyOf } from '../../ir/describe';
import { Op } from '../../ir/opcodes';
import { entriesOf, interfaceOfTable, isLoweredInterface, isNoneTable, valueForKey } from '../../ir/types';
import type { Value } from '../../ir/value';
import type { Layout, Capacity, Unknown } from '../../layout/layout';
import { bytes } from '../../base/text';
import type { HoverContext } from './context';
import { code, codeList, plain, table, type Paragraphs } from './markdown';
import { fieldSegments, withPadding, type Segment } from './segments';
import { extentLine, capacityText, segmentTable } from './sizes';

const MAX_DRAWN = 3;

export function interfaceParagraphs(
  context: HoverContext,
  iface: Value,
  layout: Layout | Unknown,
  lowering: string | undefined,
): Paragraphs {
  const capacity = context.measure.layouts.capacities.ofInterface(iface);
  const implementations = context.measure.implementationsOf(iface);
  if (layout.kind === 'unknown' || capacity.kind === 'unknown')
    return [extentLine(layout), listImplementations(implementations, undefined)];
  const fields = layout.kind === 'record' ? layout.fields : [];
  const places = fields
    .map(({ name, offset, layout }) => `${code(name)} at ${offset} (${bytes(layout.size)})`)
    .join(', ');
  return [
    `Any-value: ${capacityText(capacity)}. Whole value: ${extentLine(layout)}`,
    'kind' in implementations ? undefined : drawImplementations(context, iface, implementations, capacity),
    listImplementations(implementations, capacity),
    lowering,
    context.draw([{ segments: fieldSegments(layout) }]),
    `${places}. The ID is the first word of ${code('witnessID')}. ${LOCAL_VALUES_DIFFER}`,
  ];
}

function listImplementations(
  implementations: readonly ImplementationFacts[] | Unknown,
  capacity: Capacity | undefined,
): string {
  if ('kind' in implementations) return `Implementations unknown: ${plain(implementations.reason)}.`;
  if (implementations.length === 0) return 'No type implements it here.';
  const rows = implementations.map((each) => [
    String(each.id ?? '*not live*'),
    code(each.typeLabel),
    String(each.size ?? '?'),
    fitText(each, capacity),
  ]);
  return table(['>ID', 'Implementation', '>Size', 'Fits'], rows);
}

function fitText({ fits, obstacle, size = 0 }: ImplementationFacts, capacity: Capacity | undefined): string {
  if (fits) return 'yes';
  if (obstacle || !capacity) return obstacle ? `**no**: ${plain(obstacle)}` : '?';
  return size > capacity.bytes ? `**no**: ${bytes(size - capacity.bytes)} over` : '**no**';
}

/** Those that overflow come first, since there may be room for only a few. */
function drawImplementations(
  context: HoverContext,
  iface: Value,
  implementations: readonly ImplementationFacts[],
  capacity: Capacity,
): string | undefined {
  const { evaluator, tree, views } = context.model;
  const drawn = implementations.toSorted((a, b) => Number(a.fits) - Number(b.fits)).slice(0, MAX_DRAWN);
  const rows = drawn.flatMap(({ type, typeLabel, size }) => {
    const definition = tree.globals.get(type)?.[0];
    const layout =
      definition && context.measure.layouts.of(evaluator.resolve(views.of(definition.item, definition.statement)));
    if (size === undefined) return [];
    const segments =
      layout && layout.kind !== 'unknown' ? fieldSegments(layout) : [{ offset: 0, size, label: typeLabel }];
    return {
      title: `${typeLabel} in the any-value of ${describe(iface)}`,
      segments: withPadding(segments, capacity.bytes),
    };
  });
  return rows.length > 0 ? context.draw(rows, capacity.bytes) : undefined;
}

export function tableParagraphs(context: HoverContext, witnessTable: Value): Paragraphs {
  const { measure, model } = context;
  if (isNoneTable(witnessTable))
    return ['The "none" table, for an optional constraint that is not met. Its ID is 0xFFFFFFFF.'];
  const iface = model.evaluator.resolve(interfaceOfTable(witnessTable) ?? witnessTable);
  const lead = `${code(describe(witnessTable.operands[0]))} implements ${code(describe(iface))}.`;
  if (!isLoweredInterface(iface)) return [`${lead} That interface is never lowered, so the table needs no ID.`];

  const implementations = measure.implementationsOf(iface);
  const own =
    'kind' in implementations ? undefined : implementations.find((each) => each.table === keyOf(witnessTable));
  const idLine = !own
    ? `ID unknown: ${plain('kind' in implementations ? implementations.reason : 'only a specialization of it can have one')}.`
    : own.id === undefined
      ? 'It has **no ID**: no live code refers to it, so it neither sizes the interface nor joins a dispatch.'
      : `**ID ${own.id}**.`;
  const whole = measure.layouts.of(iface);
  const payload = measure.layouts.of(witnessTable.operands[0]);
  if (whole.kind !== 'record' || payload.kind === 'unknown')
    return [`${lead} ${idLine}`, extentLine(payload.kind === 'unknown' ? payload : whole)];

  const header = fieldSegments(whole).slice(0, -1);
  const anyValue = whole.fields.at(-1);
  const held = fieldSegments(payload).map((segment): Segment => ({
    ...segment,
    offset: segment.offset + (anyValue?.offset ?? 0),
  }));
  const segments = withPadding([...header, ...held], whole.size);
  const capacity = anyValue?.layout.kind === 'anyValue' ? anyValue.layout.capacity : undefined;
  return [
    `${lead} ${idLine}`,
    `Whole value: ${extentLine(whole)}`,
    own && !own.fits && `Fits: ${fitText(own, capacity)}.`,
    context.draw([{ segments }], whole.size),
    segmentTable(segments),
    `The ID is the first word of ${code('witnessID')}. ${LOCAL_VALUES_DIFFER}`,
  ];
}

export function lookupParagraphs({ measure, model }: HoverContext, lookup: Value): Paragraphs {
  const [written, key] = lookup.operands;
  const source = written && model.evaluator.resolve(written);
  if (!source || !key) return [];
  if (source.op === Op.witness_table) {
    const entry = valueForKey(entriesOf(source), key);
    return [
      entry
        ? `Its table is known, so it is ${code(describe(entry))}.`
        : `Its table has no entry for ${code(displayName(key))}.`,
    ];
  }
  const iface = model.evaluator.resolve(interfaceOfTable(source) ?? source);
  if (!isLoweredInterface(iface)) return [];
  const implementations = measure.implementationsOf(iface);
  if ('kind' in implementations) return [`What it can reach is unknown: ${plain(implementations.reason)}.`];
  const reached = implementations.flatMap(({ id, typeLabel, entries }) => {
    const entry = entries.get(keyOf(key));
    return entry === undefined ? [] : { id, typeLabel, entry };
  });
  const live = reached
    .filter(({ id }) => id !== undefined)
    .map(({ id, typeLabel, entry }) => [String(id), code(typeLabel), code(entry)]);
  const others = reached.filter(({ id }) => id === undefined).map(({ entry }) => entry);
  return [
    live.length > 0
      ? table(['>ID', 'Implementation', 'Reaches'], live)
      : 'At run time it can reach nothing: no live table has this entry.',
    others.length > 0 && `Only through static specialization: ${codeList(others)}.`,
  ];
}
