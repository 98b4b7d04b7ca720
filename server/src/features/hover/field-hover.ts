/** Where a field or a loose uniform lies: first in each buffer that holds it, and then in natural layout. */
import { bytes } from '../../base/text';
import { doubtFromText } from '../../driver/layout/specialized';
import { describe } from '../../ir/describe';
import type { Value } from '../../ir/value';
import { isStored, moves, placeOf, spacingOf, type FieldPlace } from '../../layout/fields';
import type { Layout, Unknown } from '../../layout/layout';
import type { Parameter } from '../../layout/parameters/parameters';
import { onOtherTargets, useIn, usesOf, type SharedUse, type Use } from '../layout/uses';
import {
  bindingLine,
  caveatLines,
  differencesLine,
  drawUses,
  fieldDifference,
  fieldTable,
  hiddenUseLines,
  holders,
  knownUses,
  placesIn,
  ruleText,
  unlessCompared,
  useLine,
  type Difference,
} from './buffer-hover';
import type { HoverContext } from './context';
import { code, codeList, lines, plain, type Paragraphs } from './markdown';

const MAX_BINDINGS = 4;

interface Member {
  readonly place: FieldPlace;
  readonly layout: Layout;
}

function memberOf(whole: Layout, declaration: Value | undefined): Member | undefined {
  const field = whole.kind === 'record' ? whole.fields.find((each) => each.declaration === declaration) : undefined;
  return field && { place: placeOf(field.layout, field.name, field.offset, 0), layout: field.layout };
}

function differenceOn(use: Use | Unknown | undefined, declaration: Value | undefined, own: Member): Difference {
  if (use?.kind === 'unknown') return use;
  const other = use && memberOf(use.layout, declaration);
  if (!other || !isStored(other.place)) return 'no bytes';
  const { place, layout } = other;
  const spacing = spacingOf(place) !== spacingOf(own.place) && spacingOf(place);
  const sizeFollows = spacing && place.scalarSize === own.place.scalarSize;
  const parts = [
    moves(own.place, place) && `at ${place.offset}`,
    spacing,
    place.size !== own.place.size && !sizeFollows && bytes(place.size),
    place.scalarSize === undefined && fieldDifference(own.layout, layout),
  ];
  return parts.filter(Boolean).join(', ') || unlessCompared(own.layout);
}

/** `struct` is undefined for a loose uniform, which is a member of the buffer itself. */
function memberParagraphs(
  context: HoverContext,
  shared: SharedUse,
  declaration: Value | undefined,
  struct?: Value,
): Paragraphs {
  const { use, parameters } = shared;
  if (use.kind === 'unknown') return [useLine(context, shared)];
  const member = memberOf(use.layout, declaration);
  if (!member) return [];
  const { place } = member;
  if (!isStored(place)) return [`It takes **no bytes** in ${holders(shared)} · ${ruleText(context, use)}`];
  const extent = [bytes(place.size), spacingOf(place)].filter(Boolean).join(', ');
  const owner = struct ? `${code(describe(struct))} in ${holders(shared)}` : holders(shared);
  const differences = onOtherTargets(context.measure, (placements) =>
    differenceOn(useIn(placements, parameters[0], struct), declaration, member),
  );
  return [
    lines(
      `At **offset ${place.offset}** of ${owner}, ${extent} · ${ruleText(context, use)}`,
      differencesLine(differences),
    ),
    ...caveatLines(use),
  ];
}

export function fieldParagraphs(field: Value, context: HoverContext): Paragraphs {
  const { measure } = context;
  const struct = field.parent;
  const uses = struct ? usesOf(measure, struct) : [];
  const bound = measure.parameters.declaredBy(field).filter(({ bindings }) => bindings);
  const bindings = bound.slice(0, MAX_BINDINGS).map((parameter) => {
    const line = bindingLine(context, parameter);
    return line && `${codeList([parameter.label])} · ${line}`;
  });
  return [
    lines(...bindings),
    ...uses.flatMap((shared) => memberParagraphs(context, shared, field, struct)),
    drawUses(context, knownUses(uses)),
    naturalLine(field, context),
    ...hiddenUseLines(context, uses),
  ];
}

function naturalLine(field: Value, { measure }: HoverContext): string | undefined {
  const layout = measure.layouts.of(field.parent);
  const owner = code(describe(field.parent));
  if (layout.kind === 'unknown') return `Its natural offset in ${owner} is unknown: ${plain(layout.reason)}.`;
  const place = memberOf(layout, field)?.place;
  return place && `At **offset ${place.offset}** of ${owner}, ${bytes(place.size)} · natural layout`;
}

export function looseUniformParagraphs(context: HoverContext, { block, declaration }: Parameter): Paragraphs {
  const use = block && useIn(context.measure.placements, block);
  if (!block || !use) return [];
  const shared: SharedUse = { parameters: [block], use };
  const binding = bindingLine(context, block);
  const { tree, range } = context.model;
  const doubt = doubtFromText({ tree, unclosed: range.unclosed });
  const own = use.kind === 'use' ? memberOf(use.layout, declaration)?.layout : undefined;
  const parts = own && placesIn(own).some(({ path }) => path) && fieldTable(own);
  return [
    ...memberParagraphs(context, shared, declaration),
    doubt && `*${doubt}*`,
    binding,
    drawUses(context, knownUses([shared])),
    parts && `From its own start in that buffer:\n\n${parts}`,
  ];
}
