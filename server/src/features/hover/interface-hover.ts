/** Interfaces, witness tables and lookups: the numbers that a host needs, and where a call can go. */
import type { LocalForm } from '../../analysis/local-forms';
import { bytes } from '../../base/text';
import type { ImplementationFacts } from '../../driver/facts';
import { describe, displayName } from '../../ir/describe';
import { match, Op } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import {
  concreteTypeOf,
  entriesOf,
  interfaceOfTable,
  isLoweredInterface,
  isNoneTable,
  valueForKey,
} from '../../ir/types';
import { baseOf, type Value } from '../../ir/value';
import type { Capacity, Layout, Unknown } from '../../layout/layout';
import type { Measure, ShownIdSource } from '../model/measure';
import { entriesOfLookup, genericImplementations, satisfiers } from '../navigation/implementations';
import type { HoverContext } from './context';
import { code, codeList, lines, plain, table, type Paragraphs } from './markdown';
import { fieldSegments, withPadding, type Segment } from './segments';
import { capacityText, extentLine, segmentTable } from './sizes';

const MAX_DRAWN = 3;

const ID_SOURCES: Record<ShownIdSource, string> = {
  pinned: 'pinned at link time, or declared by this file',
  recorded: 'recorded by the dump',
  predicted: "predicted from the order of the module's tables",
  'as lowered': 'as lowered. The source says whether it is pinned, recorded or predicted',
};

const TWO_FORMS =
  'A value in a buffer has the stored form. One that the shader makes or loads is local: a 4-byte tag and the largest type that can reach it.';

/** Nothing tells for sure whether a text has lowered dispatches, which go by numbers and refer to no table. */
const NOT_LIVE =
  'No live code here refers to it, so lowering this text would leave it out of the inferred size and of new dispatches.';

const UNSEEN = '*an instance of a generic*';

const WHERE_THE_ID_IS = `The ID is the first word of ${code('witnessID')}.`;

/** The sizes take two lines and the IDs come next, so that they show without scrolling. */
export function interfaceParagraphs(
  context: HoverContext,
  iface: Value,
  layout: Layout | Unknown,
  showsLocal: boolean,
): Paragraphs {
  const { measure } = context;
  const capacity = measure.layouts.capacities.ofInterface(iface);
  const implementations = measure.implementationsOf(iface);
  if (layout.kind === 'unknown' || capacity.kind === 'unknown') return [extentLine(layout), idTable(context, iface)];
  const local = showsLocal ? measure.largestLocalForm(iface) : undefined;
  const hasLocalForms = measure.layouts.target.release !== '2025.23';
  const fields = layout.kind === 'record' ? layout.fields : [];
  const places = fields.map(({ name, offset, layout }) => `${code(name)} at ${offset} (${bytes(layout.size)})`);
  return [
    lines(
      `Stored: ${extentLine(layout)}. Any-value: ${capacityText(capacity, measure)}`,
      local && `Local: ${localText(local)}`,
    ),
    idTable(context, iface),
    'kind' in implementations ? undefined : drawImplementations(context, iface, implementations, capacity),
    context.draw([{ segments: fieldSegments(layout) }]),
    `${places.join(', ')}. ${WHERE_THE_ID_IS}`,
    showsLocal && hasLocalForms && TWO_FORMS,
  ];
}

function localText(form: LocalForm | Unknown): string {
  if (form.kind === 'unknown') return `**size unknown**: ${plain(form.reason)}`;
  const types = codeList(form.types.map(({ label }) => label)) || 'nothing';
  const choice = form.mayBeNone ? `${types} or none` : types;
  const contents = form.tagSize > 0 ? `a ${form.tagSize}-byte tag and one of ${choice}` : `just ${choice}`;
  return `**${bytes(form.size)}**, ${contents}`;
}

/** `isInside` is true for a variable, an array or an `Optional` that holds such values. */
export function localValueParagraphs(
  context: HoverContext,
  iface: Value,
  form: LocalForm | Unknown,
  isInside: boolean,
): Paragraphs {
  const name = code(describe(iface));
  const stored = extentLine(context.measure.layouts.of(iface));
  if (form.kind === 'unknown')
    return [
      lines(`If this ${name} is local: ${localText(form)}`, `If it is stored: ${stored}`),
      idTable(context, iface),
    ];
  const rows = form.types.slice(0, MAX_DRAWN).map(({ label, size }) => {
    const tag = form.tagSize > 0 ? [{ offset: 0, size: form.tagSize, label: 'tag' }] : [];
    return { segments: withPadding([...tag, { offset: form.tagSize, size, label }], form.size) };
  });
  return [
    `${isInside ? 'It holds a' : 'A'} local ${name}: ${localText(form)}`,
    context.draw(rows),
    `slangc keeps only the types that can reach a value. Stored in a buffer, it would be ${stored}`,
  ];
}

const namesOf = (values: readonly Value[]): string => codeList([...new Set(values.map((each) => describe(each)))]);

/** The facts have only those instances of a generic table that specialization makes and keeps. */
function idTable(context: HoverContext, iface: Value): string {
  const generics = genericImplementations(context.model, iface);
  const rows = idRows(context, iface);
  if (generics.length === 0) return rows ?? 'No type implements it here.';
  const note = `Generic: ${namesOf(generics)}. Only an instance that live code needs at run time has an ID.`;
  return rows ? `${rows}\n\n${note}` : note;
}

function idRows({ measure }: HoverContext, iface: Value): string | undefined {
  const implementations = measure.implementationsOf(iface);
  if ('kind' in implementations) return `Implementations unknown: ${plain(implementations.reason)}.`;
  const capacity = measure.layouts.capacities.ofInterface(iface);
  function idCell(own: Pick<ImplementationFacts, 'id' | 'idSource'> & { reservedId?: number }): string {
    if (!measure.knowsIdOf(own)) return '?';
    return String(own.id ?? (own.reservedId === undefined ? '*not live*' : `${own.reservedId}, *no live reference*`));
  }
  const unseen = measure.unseenIdsOf(iface).map((id) => ({
    source: 'predicted',
    cells: [idCell({ id, idSource: 'predicted' }), UNSEEN, '?', '?'],
  }));
  const seen = implementations.map((each) => ({
    source: measure.idSourceOf(each),
    cells: [idCell(each), code(each.typeLabel), String(each.size ?? '?'), fitText(each, capacity)],
  }));
  const rows = [...unseen, ...seen];
  if (rows.length === 0) return undefined;
  const headings = ['Implementation', '>Size', 'Fits'];
  const [source, ...others] = new Set(rows.flatMap((row) => row.source ?? []));
  if (others.length > 0)
    return table(
      ['>ID', ...headings, 'The ID is'],
      rows.map((row) => [...row.cells, row.source ?? '']),
    );
  return table(
    [source ? `>ID (${source})` : '>ID', ...headings],
    rows.map(({ cells }) => cells),
  );
}

function fitText({ fits, reason, size = 0 }: ImplementationFacts, capacity: Capacity | Unknown): string {
  if (fits) return 'yes';
  if (reason) return `${fits === undefined ? 'unknown' : '**no**'}: ${plain(reason)}`;
  return capacity.kind === 'unknown' ? '?' : `**no**: ${bytes(size - capacity.bytes)} over`;
}

/** Only a few are drawn, so those that overflow come first. */
function drawImplementations(
  { model, measure, draw }: HoverContext,
  iface: Value,
  implementations: readonly ImplementationFacts[],
  capacity: Capacity,
): string | undefined {
  const drawn = implementations
    .toSorted((a, b) => Number(a.fits !== false) - Number(b.fits !== false))
    .slice(0, MAX_DRAWN);
  const tables = model.tables.filter((each) => !each.parent && interfaceOfTable(each) === iface);
  const rows = drawn.flatMap((implementation) => {
    const { typeLabel, size } = implementation;
    if (size === undefined) return [];
    const declared = tables.find((each) => measure.implementationOf(each) === implementation);
    const layout = measure.layouts.of(declared && concreteTypeOf(declared));
    const segments = layout.kind === 'unknown' ? [{ offset: 0, size, label: typeLabel }] : fieldSegments(layout);
    return {
      title: `${typeLabel} in the any-value of ${describe(iface)}`,
      segments: withPadding(segments, capacity.bytes),
    };
  });
  return rows.length > 0 ? draw(rows, capacity.bytes) : undefined;
}

export function tableParagraphs({ measure, model, draw }: HoverContext, witnessTable: Value): Paragraphs {
  if (isNoneTable(witnessTable))
    return ['The "none" table, for an optional constraint that is not met. Its ID is 0xFFFFFFFF.'];
  const iface = model.evaluator.resolve(interfaceOfTable(witnessTable) ?? witnessTable);
  const type = concreteTypeOf(witnessTable);
  const conformance = `${code(describe(type))} implements ${code(describe(iface))}.`;
  if (baseOf(iface).op === Op.Undefined) return [`${conformance} ID unknown: that interface is not defined here.`];
  if (!isLoweredInterface(iface)) return [`${conformance} That interface is never lowered, so the table needs no ID.`];

  const own = measure.implementationOf(witnessTable);
  const lead = `${conformance} ${idText(measure, own, iface)}`;
  const whole = measure.layouts.of(iface);
  const payload = measure.layouts.of(type);
  if (whole.kind !== 'record' || payload.kind === 'unknown')
    return [lead, extentLine(payload.kind === 'unknown' ? payload : whole)];

  const header = fieldSegments(whole).slice(0, -1);
  const start = whole.fields.at(-1)?.offset ?? 0;
  const held = fieldSegments(payload).map((segment): Segment => ({ ...segment, offset: start + segment.offset }));
  const segments = withPadding([...header, ...held], whole.size);
  return [
    lead,
    `Stored: ${extentLine(whole)}`,
    own && !own.fits && `Fits: ${fitText(own, measure.layouts.capacities.ofInterface(iface))}.`,
    draw([{ segments }], whole.size),
    segmentTable(segments),
    WHERE_THE_ID_IS,
  ];
}

function idText(measure: Measure, own: ImplementationFacts | undefined, iface: Value): string {
  const all = measure.implementationsOf(iface);
  if (!own) return `ID unknown: ${plain('kind' in all ? all.reason : 'only a specialization of it can have one')}.`;
  const id = own.id ?? own.reservedId;
  if (id === undefined) return `It has **no ID**. ${NOT_LIVE}`;
  if (!measure.knowsIdOf(own))
    return 'ID unknown: it follows the order of the tables, which this side of a diff changes. The snapshot has it.';
  const text = `**ID ${id}**, ${ID_SOURCES[measure.idSourceOf(own) ?? 'predicted']}.`;
  return own.id === undefined ? `${text} ${NOT_LIVE}` : text;
}

export function lookupParagraphs({ measure, model }: HoverContext, lookup: SyntaxView): Paragraphs {
  const { table: written, key } = match(lookup, Op.lookupWitness) ?? {};
  const source = written && model.evaluator.resolve(written);
  if (!source || !key) return [];
  if (source.op === Op.witness_table) {
    const entry = valueForKey(entriesOf(source), key);
    if (!entry) return [`Its table has no entry for ${code(displayName(key))}.`];
    return [`Its table is known, so it is ${code(describe(entry))}.`];
  }
  const iface = model.evaluator.resolve(interfaceOfTable(source) ?? source);
  if (!isLoweredInterface(iface)) return [];
  const implementations = measure.implementationsOf(iface);
  if ('kind' in implementations) return [`What it can reach is unknown: ${plain(implementations.reason)}.`];
  const reached = implementations.flatMap((implementation) => {
    const entry = measure.entryOf(implementation, model.evaluator.resolve(key));
    return entry === undefined ? [] : { ...implementation, entry };
  });
  const live = reached
    .filter(({ id }) => id !== undefined)
    .map((each) => [measure.knowsIdOf(each) ? String(each.id) : '?', code(each.typeLabel), code(each.entry)]);
  const unseen = measure
    .unseenIdsOf(iface)
    .map((id) => [measure.knowsIdOf({ idSource: 'predicted' }) ? String(id) : '?', UNSEEN, '?']);
  const others = reached.filter(({ id }) => id === undefined).map(({ entry }) => entry);
  const generic = satisfiers(entriesOfLookup(model, lookup).filter(({ parent }) => parent?.parent));
  return [
    live.length + unseen.length > 0
      ? table(['>ID', 'Implementation', 'Reaches'], [...unseen, ...live])
      : 'At run time it can reach nothing: no live table has this entry.',
    others.length > 0 && `Only through static specialization: ${codeList(others)}.`,
    generic.length > 0 && `In generic tables: ${namesOf(generic)}.`,
  ];
}
