/** The layouts that a type has in the buffers that hold it, and how they differ on other targets. */
import { groupBy } from '../../base/collections';
import type { Value } from '../../ir/value';
import { holdsMany } from '../../layout/buffer-rules';
import { strideOf, type Layout, type Unknown } from '../../layout/layout';
import type { Parameter } from '../../layout/parameters/parameters';
import type { Placements } from '../../layout/parameters/placement';
import type { LayoutRules } from '../../layout/rules';
import { TARGET_NAMES, type TargetName } from '../../target/capabilities';
import type { Measure } from '../model/measure';

export interface Use {
  readonly kind: 'use';
  readonly rules: LayoutRules;
  readonly layout: Layout;
  /** Set if the type is the element of a structured buffer or a pointer. */
  readonly stride: number | undefined;
  readonly caveats: readonly string[];
  readonly differsFromRecord: boolean;
}

/** Parameters in which a type has one layout, on every target. */
export interface SharedUse {
  readonly parameters: readonly [Parameter, ...Parameter[]];
  readonly use: Use | Unknown;
}

/** The layout of `type` inside `parameter`, or with no type, that of the whole. Undefined if it has no bytes. */
export function useIn(placements: Placements, parameter: Parameter, type?: Value): Use | Unknown | undefined {
  const placement = placements.of(parameter);
  if (placement?.kind !== 'placement') return placement;
  const { rules, caveats, differsFromRecord = false } = placement;
  const layout = type ? placements.layouts.of(type, rules) : placement.layout;
  if (layout.kind === 'unknown') return layout;
  const isElement = layout === placement.layout && parameter.buffer && holdsMany(parameter.buffer.kind);
  return { kind: 'use', rules, layout, stride: isElement ? strideOf(layout) : undefined, caveats, differsFromRecord };
}

export function usesOf(measure: Measure, type: Value): SharedUse[] {
  const { parameters, placements } = measure;
  measure.noteType(type);
  const uses = parameters.holding(type).flatMap((parameter) => {
    const use = placements.exists(parameter) ? useIn(placements, parameter, type) : undefined;
    return use ? { parameter, use } : [];
  });
  // Two kinds of buffer may share a rule on this target, and not on the others.
  const groups = groupBy(uses, ({ parameter: { buffer }, use }) =>
    use.kind === 'use' ? [buffer?.kind, buffer?.layout?.op, use.stride, ...use.caveats].join() : use.reason,
  );
  return [...groups.values()].flatMap(([first, ...others]) =>
    first ? { parameters: [first.parameter, ...others.map(({ parameter }) => parameter)], use: first.use } : [],
  );
}

/** The target `c` is left out, since its layouts are those of `cpp`. */
export function onOtherTargets<T>(measure: Measure, find: (there: Placements) => T): [TargetName, T][] {
  const { target } = measure.layouts;
  const names = TARGET_NAMES.filter((name) => name !== target.name && name !== 'c');
  return names.map((name) => [name, find(measure.placementsOn(name))]);
}
