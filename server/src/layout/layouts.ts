/** The layouts of a module's types on one target, each computed once for each rule. */
import { memo } from '../base/collections';
import { LIMITS } from '../base/limits';
import { describe } from '../ir/describe';
import { Evaluator } from '../ir/evaluate/evaluator';
import { Op } from '../ir/opcodes';
import type { Value } from '../ir/value';
import type { Target } from '../target/target';
import { record } from './aggregates';
import { Capacities, type Inference } from './any-value-size';
import type { LayoutContext } from './context';
import { unknown, type Layout, type Unknown } from './layout';
import { natural, type LayoutRules } from './rules';
import { computeLayout } from './type-layouts';

export const TOO_DEEP = unknown(`it nests types more than ${LIMITS.nesting} deep, which is the limit`);

export interface LooseMember {
  readonly name: string;
  readonly type: Value | undefined;
  readonly declaration?: Value;
}

interface RuleCache extends LayoutContext {
  readonly known: Map<Value, Layout | Unknown>;
}

export class Layouts {
  readonly capacities: Capacities;
  private readonly caches = new Map<LayoutRules, RuleCache>();
  private depth = 0;

  constructor(
    readonly target: Target,
    private readonly inference: Inference,
    readonly evaluator = new Evaluator(),
  ) {
    this.capacities = new Capacities(evaluator, inference);
  }

  /** The same types with other layout options, or on another target, which would infer sizes of its own. */
  on(target: Target): Layouts {
    const elsewhere = (): Unknown => unknown(`an any-value's size was inferred only for ${this.target.name}`);
    const inference =
      target.name === this.target.name ? this.inference : { ofInterface: elsewhere, ofAssociated: elsewhere };
    return new Layouts(target, inference, this.evaluator);
  }

  of(written: Value | undefined, rules = natural): Layout | Unknown {
    if (!written) return unknown('it has no type');
    const type = this.evaluator.resolve(written);
    const cache = this.cacheFor(rules);
    let layout = cache.known.get(type);
    if (layout) return layout;
    if (this.depth >= LIMITS.nesting) return TOO_DEEP;
    if (type.form !== 'inline') cache.known.set(type, unknown(`${describe(type)} contains itself`));
    this.depth++;
    layout = withinLimits(computeLayout(type, cache));
    this.depth--;
    // A type that was too deep inside another may be fine when it is asked for by itself.
    if (layout === TOO_DEEP) cache.known.delete(type);
    else cache.known.set(type, layout);
    return layout;
  }

  /** Lays out values that no struct declares, such as loose uniforms, as the fields of one. */
  ofMembers(members: readonly LooseMember[], rules: LayoutRules): Layout | Unknown {
    const fields = members.map(({ name, type, declaration }) => ({ name, declaration, layout: this.of(type, rules) }));
    return withinLimits(record(this.evaluator.intern(Op.tuple_type), fields, rules));
  }

  private cacheFor(rules: LayoutRules): RuleCache {
    return memo(this.caches, rules, (): RuleCache => {
      const { target, evaluator, capacities } = this;
      return { rules, target, evaluator, capacities, known: new Map(), of: (type, own = rules) => this.of(type, own) };
    });
  }
}

function withinLimits(layout: Layout | Unknown): Layout | Unknown {
  if (layout.kind === 'unknown') return layout;
  if (layout.depth > LIMITS.nesting) return TOO_DEEP;
  return Number.isSafeInteger(layout.size) ? layout : unknown('it is over 2^53 bytes');
}
