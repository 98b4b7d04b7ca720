/** A bit cast or `reinterpret`: both sizes, and which bytes of the source make each part of the result. */
import { bytes } from '../../base/text';
import { describe } from '../../ir/describe';
import { is, Op, operandsOf } from '../../ir/opcodes';
import { bare, isResource } from '../../ir/types';
import type { Value } from '../../ir/value';
import type { Layout, Unknown } from '../../layout/layout';
import type { HoverContext } from './context';
import { code, MAX_ROWS, plain, table, type Paragraphs } from './markdown';
import { scalarSegments, type Segment } from './segments';

export function castParagraphs({ measure, model, draw }: HoverContext, cast: Value): Paragraphs {
  const source = is(cast, Op.bitCast, Op.reinterpret) ? operandsOf(cast).value : undefined;
  const isBool = source?.literal === 'true' || source?.literal === 'false';
  const sourceType = isBool ? model.evaluator.intern(Op.Bool) : source?.type;
  for (const type of [sourceType, cast.type]) measure.noteType(type);
  const from = measure.layouts.of(sourceType);
  const to = measure.layouts.of(cast.type);
  const sizes = `From ${sideText(sourceType, from)}, to ${sideText(cast.type, to)} · natural layout`;
  if (from.kind === 'unknown' || to.kind === 'unknown') return [sizes];
  if (cast.op === Op.bitCast && [from, to].some(({ type }) => isResource(bare(type))))
    return [sizes, 'A cast to or from a resource is left unchecked.'];
  if (from.kind === 'resource' || to.kind === 'resource') return [sizes];

  if (measure.layouts.capacities.unspecialized.size > 0) return [sizes];

  const isBitCast = cast.op === Op.bitCast;
  const order = isBitCast ? 'rows' : 'stored';
  const above = scalarSegments(from, order);
  const below = scalarSegments(to, order);
  const rows = [
    { title: `from ${describe(from.type)}`, segments: above },
    { title: `to ${describe(to.type)}`, segments: below },
  ];
  const unequal = isBitCast
    ? '**The sizes differ**, so it cannot be lowered (E41202).'
    : `It ${from.size < to.size ? 'pads with zeros' : 'truncates'}.`;
  const wanted = below.filter(({ label }) => label !== undefined);
  return [
    sizes,
    from.size !== to.size && unequal,
    draw(rows, isBitCast && from.size !== to.size ? Math.min(from.size, to.size) : undefined),
    above.length + below.length > 2 &&
      table(
        ['>Bytes', 'Result', 'Comes from'],
        wanted.map((part, at) => [
          `${part.offset}–${part.offset + part.size - 1}`,
          code(part.label ?? ''),
          at < MAX_ROWS ? sourcesOf(part, above, isBitCast) : '',
        ]),
      ),
  ];
}

function sideText(type: Value | undefined, layout: Layout | Unknown): string {
  const size = layout.kind === 'unknown' ? `size unknown (${plain(layout.reason)})` : `**${bytes(layout.size)}**`;
  return `${code(describe(type))}, ${size}`;
}

function sourcesOf({ offset, size }: Segment, source: readonly Segment[], isBitCast: boolean): string {
  const overlapping = source.filter((part) => part.offset < offset + size && offset < part.offset + part.size);
  const names = overlapping.slice(0, 8).map(({ label }) => (label === undefined ? '*padding (0)*' : code(label)));
  const last = source.at(-1);
  if (overlapping.length > names.length) names.push('…');
  if (offset + size > (last ? last.offset + last.size : 0)) names.push(isBitCast ? '*nothing*' : '*zeros*');
  return names.join(', ');
}
