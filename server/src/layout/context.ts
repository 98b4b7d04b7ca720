import type { Evaluator } from '../ir/evaluate/evaluator';
import type { Value } from '../ir/value';
import type { Target } from '../target/target';
import type { Capacities } from './any-value-size';
import type { Layout, Unknown } from './layout';
import type { LayoutRules } from './rules';

/** What is needed to lay out one type. */
export interface LayoutContext {
  readonly rules: LayoutRules;
  readonly target: Target;
  readonly evaluator: Evaluator;
  readonly capacities: Capacities;
  /** The layout of a part, under the same rules unless others are given. */
  of(type: Value | undefined, rules?: LayoutRules): Layout | Unknown;
}
