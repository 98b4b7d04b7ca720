/** Parameters, and the structs in buffers: the layout that each use has on the current target. */
import { groupBy, memo } from '../../base/collections';
import { bytes, grouped } from '../../base/text';
import type { Value } from '../../ir/value';
import { fieldsIn, isStored, moves, spacingOf, take, withGaps, type FieldPlace } from '../../layout/fields';
import { unknown, type Layout, type Unknown } from '../../layout/layout';
import type { Parameter } from '../../layout/parameters/parameters';
import type { TargetName } from '../../target/capabilities';
import { onOtherTargets, useIn, type SharedUse, type Use } from '../layout/uses';
import type { HoverContext } from './context';
import { code, codeList, lines, plain, table, type Paragraphs } from './markdown';
import { dataSegments } from './segments';

/** A hover compares and lists no more fields than this, and shows no more uses. */
const MAX_FIELDS = 1000;
const MAX_USES = 4;

export const placesIn = (layout: Layout): FieldPlace[] => take(fieldsIn(layout), MAX_FIELDS).map(({ place }) => place);

const knownPlaces = new WeakMap<Layout, Map<string, FieldPlace[]>>();

/** Two fields may have one name, and are then paired in order. One layout is compared with that of every other target. */
const byPath = (layout: Layout): Map<string, FieldPlace[]> =>
  memo(knownPlaces, layout, () => groupBy(placesIn(layout), ({ path }) => path));

/** A few words on how the fields of one type differ between two of its layouts, if they do. */
export function fieldDifference(from: Layout, to: Layout): string | undefined {
  const before = byPath(from);
  const pairs = [...byPath(to)].flatMap(([path, places]) =>
    places.map((place, at) => [place, before.get(path)?.[at] ?? place] as const),
  );
  if (pairs.some(([a, b]) => moves(a, b))) return 'fields move';
  return pairs.some(([a, b]) => isStored(a) !== isStored(b)) ? 'other fields take bytes' : undefined;
}

const TOO_MANY_FIELDS = unknown(`a hover compares only the first ${grouped(MAX_FIELDS)} fields`);

/** In place of an all-clear, for a layout whose fields were not all compared. */
export function unlessCompared(layout: Layout): Unknown | undefined {
  const count = [...byPath(layout).values()].reduce((sum, { length }) => sum + length, 0);
  return count < MAX_FIELDS ? undefined : TOO_MANY_FIELDS;
}

/** Such as "the constant buffer `settings`". */
export function holders({ parameters }: Pick<SharedUse, 'parameters'>): string {
  const [{ kind, label, buffer, declaration }] = parameters;
  // For a few passes, a snapshot for cpp declares its globals both as a global and as the entry point's parameter.
  const labels = new Set(parameters.map((parameter) => parameter.label));
  if (labels.size > 1) return codeList([...labels]);
  if (buffer?.members) return `the ${plain(label.slice(1, -1))}`;
  if (kind === 'pointer') return `the memory behind ${declaration ? code(label) : 'it'}`;
  return declaration ? `the ${kind} ${code(label)}` : `a ${kind}`;
}

export const ruleText = ({ measure }: HoverContext, { rules }: Use): string =>
  `**${rules.name}** layout on ${measure.layouts.target.name}`;

const sizeText = ({ layout, stride }: Use): string =>
  `**${bytes(layout.size)}**${stride === undefined ? '' : `, stride ${stride}`}`;

export function useLine(context: HoverContext, shared: SharedUse): string {
  const { use } = shared;
  if (use.kind === 'unknown') return `**Layout unknown** in ${holders(shared)}: ${plain(use.reason)}.`;
  return `${sizeText(use)} in ${holders(shared)} · ${ruleText(context, use)}`;
}

export const caveatLines = (use: Use | Unknown): string[] =>
  use.kind === 'use' ? use.caveats.map((caveat) => `*${plain(caveat)}*`) : [];

/** For a struct with no use, whose natural layout would otherwise read as its only one. */
export const hiddenUseLines = ({ measure }: HoverContext, uses: readonly SharedUse[]): string[] =>
  uses.length > 0 ? [] : measure.doubtsAboutBuffers.map((doubt) => `*${plain(doubt)}*`);

/** A few words on how another target differs, or none if it does not. */
export type Difference = string | Unknown | undefined;

/** One row for all other targets. */
export function differencesLine(differences: readonly [TargetName, Difference][]): string {
  const names = (targets: typeof differences): string => targets.map(([name]) => name).join(', ');
  const groups = groupBy(differences, ([, difference]) => difference);
  const parts = [...groups].flatMap(([words, targets]) =>
    typeof words === 'string' ? `${names(targets)} (${words})` : [],
  );
  const unknowns = differences.filter(([, difference]) => typeof difference === 'object');
  const reasons = new Set(
    differences.flatMap(([, difference]) => (typeof difference === 'object' ? difference.reason : [])),
  );
  const sentences = [
    parts.length > 0 && `Differs on ${parts.join('; ')}.`,
    unknowns.length > 0 && `Unknown on ${names(unknowns)}: ${plain([...reasons].join('; '))}.`,
  ];
  return sentences.filter(Boolean).join(' ') || 'The same on every other target.';
}

function differencesOf({ measure }: HoverContext, { parameters, use }: SharedUse, type?: Value): string | undefined {
  if (use.kind === 'unknown') return undefined;
  const differences = onOtherTargets(measure, (placements): Difference => {
    const others = parameters.slice(0, MAX_USES).flatMap((parameter) => useIn(placements, parameter, type) ?? []);
    for (const other of others) {
      if (other.kind === 'unknown') return other;
      if (other.layout.size !== use.layout.size) return bytes(other.layout.size);
      const inside = fieldDifference(use.layout, other.layout);
      if (inside) return inside;
      if (use.stride && other.stride && other.stride !== use.stride) return `stride ${other.stride}`;
    }
    return unlessCompared(use.layout);
  });
  return differencesLine(differences);
}

export function drawUses({ draw }: HoverContext, uses: readonly Use[]): string | undefined {
  const rows = uses.map(({ rules, layout, stride }) => ({
    title: uses.length > 1 ? rules.name : undefined,
    segments: dataSegments(layout, stride ?? layout.size),
  }));
  return rows.some(({ segments }) => segments.length > 1) ? draw(rows) : undefined;
}

export function fieldTable(layout: Layout, stride?: number): string | undefined {
  const places = placesIn(layout).filter(isStored);
  const rows = withGaps(places, stride ?? layout.size).map((row) => {
    const numbers = [String(row.offset), String(row.size)];
    if (!('path' in row)) return [...numbers, '*padding*', ''];
    const spacing = spacingOf(row);
    return [...numbers, row.path ? code(row.path) : '*all*', code(row.type) + (spacing ? `, ${spacing}` : '')];
  });
  const saysMore = rows.length > 1 || places.some((place) => place.path || spacingOf(place));
  return saysMore ? table(['>Offset', '>Size', 'Field', 'Type'], rows) : undefined;
}

/** One for each rule. */
export function knownUses(shared: readonly SharedUse[]): Use[] {
  const uses = shared.flatMap(({ use }) => (use.kind === 'use' ? use : []));
  return uses.filter((use, at) => uses.findIndex(({ rules }) => rules === use.rules) === at);
}

/** Every use's size comes before any picture or table, so that none is hidden until the hover is scrolled. */
export function useParagraphs(
  context: HoverContext,
  all: readonly SharedUse[],
  type?: Value,
  binding?: string,
): Paragraphs {
  const shown = all.slice(0, MAX_USES);
  const uses = knownUses(shown);
  return [
    ...shown.flatMap((shared) => [
      lines(useLine(context, shared), binding, differencesOf(context, shared, type)),
      ...caveatLines(shared.use),
    ]),
    ...all.slice(MAX_USES).map((shared) => useLine(context, shared)),
    drawUses(context, uses),
    ...uses.flatMap((use) => [uses.length > 1 && `In ${use.rules.name} layout:`, fieldTable(use.layout, use.stride)]),
  ];
}

export function bindingLine({ measure }: HoverContext, parameter: Parameter): string | undefined {
  const bindings = measure.placements.bindingsOf(parameter);
  if (bindings.kind === 'unknown') return `Binding unknown: ${plain(bindings.reason)}.`;
  return bindings.text ? `Binding: **${plain(bindings.text)}**` : undefined;
}

export function bufferParagraphs(context: HoverContext, parameter: Parameter): Paragraphs {
  const use = useIn(context.measure.placements, parameter);
  const binding = parameter.declaration && parameter.kind !== 'pointer' ? bindingLine(context, parameter) : undefined;
  return use ? useParagraphs(context, [{ parameters: [parameter], use }], undefined, binding) : [];
}
