/** Where a parameter's bytes lie on one target, and how far that can be trusted. */
import { memo } from '../../base/collections';
import { listed } from '../../base/text';
import { describe } from '../../ir/describe';
import type { Evaluator } from '../../ir/evaluate/evaluator';
import { Op } from '../../ir/opcodes';
import { isLoweredInterface, isStoredForm } from '../../ir/types';
import { hasDecoration, type Value } from '../../ir/value';
import type { TargetName } from '../../target/capabilities';
import type { SettledFor, Target } from '../../target/target';
import { rulesFor } from '../buffer-rules';
import { MAY_BE_TOO_SMALL, mayBeTooSmall, unknown, type Field, type Layout, type Unknown } from '../layout';
import type { Layouts } from '../layouts';
import { dependsOnExtern, MAY_BE_REPLACED } from '../link-time';
import { partsOf, type PartOptions } from '../parts';
import type { LayoutRules } from '../rules';
import { spellBindings } from './bindings';
import type { Buffer, Parameter } from './parameters';
import { differenceFromRecord } from './record-check';
import { recordedLayoutOf, recordedOffsetOf, type Binding } from './recorded';

/** What is known of where a snapshot came from. */
export interface Compilation {
  /** The target that slangc compiled it for, if the dump shows that. */
  readonly compiledFor: TargetName | undefined;
  readonly settledFor?: SettledFor;
  readonly isUnlinked: boolean;
  /** Its globals are in another snapshot's order, as on the later side of a diff. */
  readonly isReordered?: boolean;
}

export interface Placement {
  readonly kind: 'placement';
  readonly rules: LayoutRules;
  /** Of one element of a buffer, or of a loose uniform. */
  readonly layout: Layout;
  /** Of a loose uniform, in the buffer that slangc gathers it into. */
  readonly offset?: number;
  /** Sentences that must go with the numbers wherever they are shown. */
  readonly caveats: readonly string[];
  readonly differsFromRecord?: boolean;
}

export interface KnownBindings {
  readonly kind: 'bindings';
  readonly all: readonly Binding[];
  /** The parameter's own, as the target's API spells it. It may be empty. */
  readonly text: string;
}

const isForAnother = ({ compiledFor }: Compilation, { name }: Target): boolean =>
  compiledFor !== undefined && compiledFor !== name;

/** Every type that the buffer holds by value, at any depth. */
export function typesIn({ members, element }: Buffer, evaluator: Evaluator, options?: PartOptions): Value[] {
  const outermost = members?.map(({ type }) => type) ?? [element];
  return outermost.flatMap((type) => (type ? partsOf(type, evaluator, options) : [])).map(({ type }) => type);
}

const hasAnyValue = (type: Value): boolean =>
  isLoweredInterface(type) || isStoredForm(type) || type.op === Op.AnyValueType || hasDecoration(type, Op.payloadTypes);

const ORDER_IS_ASSUMED =
  'The offsets assume that the source declares these in this order. Only a whole linked snapshot records it.';

const ORDER_IS_LOST = 'a diff reorders the uniforms on its later side; use the snapshot itself';

const OTHER_MODULES = 'The uniforms of another module may come first. Only a linked snapshot has them all.';

const MAY_HAVE_MORE = 'Another parameter of the entry point may be uniform too. Only a linked snapshot records it.';

const INTERFACE_MAY_SHRINK =
  "slangc shrinks an interface value that the shader itself stores here, or that nothing implements. The dump's last snapshot has the final layout.";

const MAY_LACK_MEMBERS = "This file may lack some of the shader's uniforms, as an extract or a cut-off snapshot does";

const LAYOUT_OPTIONS = ([undefined, 'row'] as const).flatMap((matrixLayout) =>
  ([undefined, 'scalar', 'c', 'dx'] as const).map((bufferLayout) => ({ bufferLayout, matrixLayout })),
);

export class Placements {
  private readonly known = new Map<Buffer, Placement | Unknown>();
  private readonly looseFields = new Map<Layout, Map<Value | undefined, Field>>();

  constructor(
    readonly layouts: Layouts,
    private readonly compilation: Compilation,
  ) {}

  on(target: Target): Placements {
    return new Placements(this.layouts.on(target), this.compilation);
  }

  bindingsOf({ bindings }: Parameter): KnownBindings | Unknown {
    const { compilation } = this;
    const { target } = this.layouts;
    if (!bindings)
      return unknown(compilation.isUnlinked ? 'slangc assigns bindings only when it links' : 'this file records none');
    if (isForAnother(compilation, target))
      return unknown(`the dump records only those of ${compilation.compiledFor}, which it was compiled for`);
    if (this.areForAnother(bindings))
      return unknown(
        `the dump records only the kinds of binding that are usual on ${listed(bindings.targets ?? [], 'or')}`,
      );
    return { kind: 'bindings', all: bindings.all, text: spellBindings(bindings.own, target.name) };
  }

  /** slangc makes a buffer for loose uniforms only where they take bytes. */
  exists(parameter: Parameter): boolean {
    if (!parameter.buffer?.members) return true;
    const { target } = this.layouts;
    // No layout option changes that, but one can leave the target without a rule.
    const plain = target.bufferLayout ? this.on({ ...target, bufferLayout: undefined }) : this;
    const placement = plain.of(parameter);
    return placement?.kind !== 'placement' || placement.layout.size > 0;
  }

  /** Undefined for a parameter that is only bound, such as a texture. */
  of({ kind, buffer, block, declaration, bindings }: Parameter): Placement | Unknown | undefined {
    if (buffer) return memo(this.known, buffer, () => this.withCaveats(buffer, bindings));
    const whole = kind === 'uniform' && block ? this.of(block) : undefined;
    if (whole?.kind !== 'placement') return whole;
    const { layout } = whole;
    const fields = layout.kind === 'record' ? layout.fields : [];
    const byDeclaration = memo(this.looseFields, layout, () => new Map(fields.map((each) => [each.declaration, each])));
    const field = byDeclaration.get(declaration);
    return field && { ...whole, layout: field.layout, offset: field.offset };
  }

  /** The kinds of binding may rule this target out, in a dump that does not show its own. */
  private areForAnother(bindings: Parameter['bindings']): boolean {
    const { compilation, layouts } = this;
    const targets = bindings?.targets ?? [];
    if (compilation.compiledFor) return isForAnother(compilation, layouts.target);
    return targets.length > 0 && !targets.includes(layouts.target.name);
  }

  private place(buffer: Buffer): Placement | Unknown {
    const { layouts, compilation } = this;
    const { target } = layouts;
    if (buffer.isErased) return unknown('slangc has made a raw pointer of it; use an earlier snapshot');
    const rules = rulesFor(buffer.kind, target, buffer.layout);
    if (rules.kind === 'unknown') return rules;
    const types = typesIn(buffer, layouts.evaluator);
    const usesPointers = buffer.kind === 'pointer' || types.some(({ op }) => op === Op.Ptr);
    if (usesPointers && (target.name === 'hlsl' || target.name === 'wgsl'))
      return unknown(`${target.name} has no pointers`);
    const storage = isForAnother(compilation, target) && types.find((type) => hasDecoration(type, Op.PhysicalType));
    if (storage)
      return unknown(`slangc made ${describe(storage)} for ${compilation.compiledFor}; use an earlier snapshot`);
    const layout = buffer.members ? layouts.ofMembers(buffer.members, rules) : layouts.of(buffer.element, rules);
    if (layout.kind === 'unknown') return layout;
    // A buffer of loose uniforms that has no bytes does not exist.
    const reason = !(buffer.members && layout.size === 0) && this.whySettledElsewhere(buffer, types);
    return reason ? unknown(reason) : { kind: 'placement', rules, layout, caveats: [] };
  }

  private whySettledElsewhere(buffer: Buffer, held: readonly Value[]): string | undefined {
    const { uniforms, sizes, types, lowering } = this.compilation.settledFor ?? {};
    const isAnother = (name: TargetName | undefined): boolean =>
      name !== undefined && name !== this.layouts.target.name;
    if (isAnother(types))
      return 'slangc may have rewritten the types for another target by now; use an earlier snapshot';
    if (isAnother(uniforms) && buffer.isOfGathering)
      return 'slangc may have gathered the uniforms for another target; use the first linked snapshot';
    if (isAnother(sizes) && held.some(hasAnyValue))
      return 'its any-value may have been sized for another target; use an earlier snapshot';
    if (isAnother(lowering)) return `this text is lowered for ${lowering}; use its source`;
    return undefined;
  }

  private withCaveats(buffer: Buffer, bindings: Parameter['bindings']): Placement | Unknown {
    const placement = this.place(buffer);
    if (placement.kind === 'unknown') return placement;
    const { layout } = placement;
    const { compilation } = this;
    const caveats: string[] = [];
    const stored = layout.kind === 'record' ? layout.fields.filter((field) => field.layout.size > 0) : [];
    if (buffer.kind === 'global uniforms') {
      const members = stored.flatMap(({ declaration }) => declaration ?? []);
      if (this.isOrderLost(members)) return unknown(ORDER_IS_LOST);
      if (this.isOrderOpen(buffer, members)) caveats.push(ORDER_IS_ASSUMED);
      if (compilation.isUnlinked && stored.length > 0) caveats.push(OTHER_MODULES);
    }
    if (buffer.mayHaveMore) caveats.push(MAY_HAVE_MORE);
    const types = typesIn(buffer, this.layouts.evaluator);
    if (types.some((type) => isLoweredInterface(type) || isStoredForm(type))) caveats.push(INTERFACE_MAY_SHRINK);
    const written = buffer.members?.map(({ declaration }) => declaration?.type) ?? [buffer.element];
    if (compilation.isUnlinked && dependsOnExtern(written)) caveats.push(MAY_BE_REPLACED);
    if (mayBeTooSmall(layout)) caveats.push(MAY_BE_TOO_SMALL);
    const difference = !this.areForAnother(bindings) && differenceFromRecord(layout, buffer.recorded);
    if (difference && buffer.mayLackMembers) return unknown(`the dump records ${difference}. ${MAY_LACK_MEMBERS}`);
    if (buffer.mayLackMembers) caveats.push(`${MAY_LACK_MEMBERS}.`);
    if (difference) caveats.push(`The dump records ${difference}. ${this.explainRecord(buffer)}`);
    return { ...placement, caveats, differsFromRecord: Boolean(difference) };
  }

  private isOrderLost(members: readonly Value[]): boolean {
    return (
      this.compilation.isReordered === true && members.length > 1 && !members.some((each) => recordedLayoutOf(each))
    );
  }

  private isOrderOpen({ mayLackMembers }: Buffer, members: readonly Value[]): boolean {
    if (members.length < 2) return false;
    if (this.compilation.isUnlinked) return true;
    // Without the module's own layout, only offsets show the order, and what was bound by itself has none.
    return mayLackMembers === true && members.some((each) => recordedOffsetOf(each) === undefined);
  }

  /** A dump does not say which layout options slangc was given, so each is tried against the record. */
  private explainRecord(buffer: Buffer): string {
    const matching = LAYOUT_OPTIONS.find((options) => {
      const placement = this.on({ ...this.layouts.target, ...options }).place(buffer);
      return placement.kind === 'placement' && !differenceFromRecord(placement.layout, buffer.recorded);
    });
    if (matching) {
      const { bufferLayout = 'default', matrixLayout = 'column' } = matching;
      return `Its offsets are those of the buffer layout ${bufferLayout} and the matrix layout ${matrixLayout}.`;
    }
    const disagreement = "slangc's reflection may disagree with its own output here";
    return this.compilation.compiledFor ? `${disagreement}.` : `It may be for another target, or ${disagreement}.`;
  }
}
