/** A shader's parameters on several targets, matched field by field. */
import { memo } from '../../base/collections';
import { moves, type FieldPlace } from '../../layout/fields';
import type { Target } from '../../target/target';
import type { ParsedExcerpt } from '../excerpt';
import { reportParameters, type FieldReport, type ParameterReport } from './parameter-report';
import { specialize, type LayoutOptions } from './specialized';

/** Each list has one entry for each target, which is undefined where that target has no such thing. */
export interface AcrossTargets {
  /** How many parameters before this one have its label. */
  readonly occurrence: number;
  readonly parameters: readonly (ParameterReport | undefined)[];
  readonly fields: readonly { readonly places: readonly (FieldReport | undefined)[]; readonly moves: boolean }[];
  /** The distance from one element to the next differs. */
  readonly strideDiffers: boolean;
}

export interface ParametersAcross {
  readonly rows: readonly AcrossTargets[];
  readonly doubts: readonly string[];
  /** A parameter may be missing. */
  readonly isPartial: boolean;
}

export interface Move {
  readonly parameter: string;
  /** Null for the stride of the parameter's elements. */
  readonly path: string | null;
  readonly from: Partial<FieldPlace>;
  readonly to: Partial<FieldPlace>;
}

export interface LayoutComparison {
  readonly moves: readonly Move[];
  /** Parameters whose layout is unknown on either target. Their fields may move too. */
  readonly unknown: readonly { readonly parameter: string; readonly reason: string }[];
  readonly caveats: readonly { readonly parameter: string; readonly text: string }[];
  readonly doubts: readonly string[];
  /** A parameter may be missing, and its fields may move too. */
  readonly isPartial: boolean;
}

/** Each target gets its own specialization, since target switches decide which types an interface value must hold. */
export function layoutsAcross(
  snapshot: ParsedExcerpt,
  options: LayoutOptions,
  targets: readonly Target[],
  forDrawing = false,
): ParametersAcross {
  let doubts: readonly string[] = [];
  let isPartial = false;
  const reports = targets.map((target) => {
    const specialized = specialize(snapshot, { ...options, target });
    ({ doubts, isPartial } = specialized);
    return reportParameters(specialized, forDrawing);
  });
  // Loose uniforms are compared as the fields of their buffer.
  const lists = reports.map((report) => report.filter(({ kind }) => kind !== 'uniform'));
  const rows = matched(lists, ({ label }) => label).map(({ occurrence, items: parameters }) => ({
    occurrence,
    parameters,
    fields: matched(
      parameters.map((parameter) => parameter?.fields ?? []),
      ({ path }) => path,
    ).map(({ items: places }) => ({ places, moves: places.some((a) => places.some((b) => a && b && moves(a, b))) })),
    strideDiffers: new Set(parameters.flatMap((parameter) => parameter?.stride ?? [])).size > 1,
  }));
  return { rows, doubts, isPartial };
}

interface Row<T> {
  readonly occurrence: number;
  readonly items: (T | undefined)[];
}

/** Lines up the items that have one name. Where a list repeats a name, they are paired in order. */
function matched<T>(lists: readonly (readonly T[])[], nameOf: (item: T) => string): Row<T>[] {
  const rows = new Map<string, Row<T>>();
  lists.forEach((list, column) => {
    const counts = new Map<string, number>();
    for (const item of list) {
      const name = nameOf(item);
      const occurrence = counts.get(name) ?? 0;
      counts.set(name, occurrence + 1);
      memo(rows, `${occurrence} ${name}`, () => ({ occurrence, items: lists.map(() => undefined) })).items[column] =
        item;
    }
  });
  return [...rows.values()];
}

export function compareLayouts(snapshot: ParsedExcerpt, options: LayoutOptions, other: Target): LayoutComparison {
  const { rows, doubts, isPartial } = layoutsAcross(snapshot, options, [options.target, other]);
  const present = rows.map(({ parameters }) => parameters.filter((parameter) => parameter !== undefined));
  return {
    moves: rows.flatMap(movesIn),
    unknown: present.flatMap((sides) => {
      const { label, reason } = sides.find((side) => side.reason) ?? {};
      return label && reason ? { parameter: label, reason } : [];
    }),
    caveats: present.flatMap((sides) => {
      const texts = new Set(sides.flatMap(({ caveats }) => caveats));
      return [...texts].map((text) => ({ parameter: sides[0]?.label ?? '', text }));
    }),
    doubts,
    isPartial,
  };
}

function movesIn({ parameters: [own, other], fields, strideDiffers }: AcrossTargets): Move[] {
  if (!own || !other) return [];
  const parameter = own.label;
  const stride = { parameter, path: null, from: { stride: own.stride }, to: { stride: other.stride } };
  const moved = fields.flatMap(({ places: [from, to], moves }) =>
    moves && from && to ? { parameter, path: from.path, from, to } : [],
  );
  return strideDiffers ? [stride, ...moved] : moved;
}
