/** An evaluator that can also run what stands in a type outside any function, such as a `sizeOf` or a pack's expansion. */
import { Evaluator } from '../ir/evaluate/evaluator';
import type { Value } from '../ir/value';
import { Stop } from './datum';
import { isLocal } from './frame';
import { isComputed } from './operations';

export class RunEvaluator extends Evaluator {
  private readonly computed = new Map<Value, Value>();

  constructor(private readonly compute: (inst: Value) => Value) {
    super();
  }

  override resolve(value: Value): Value {
    return this.orComputed(super.resolve(value));
  }

  override resolveArgument(value: Value): Value {
    return this.orComputed(super.resolveArgument(value));
  }

  /** What cannot be run stays as it is. That matters only if its value is needed, and the run stops then. */
  private orComputed(value: Value): Value {
    if (value.form === 'inline' || !isComputed(value) || isLocal(value)) return value;
    if (!this.computed.has(value)) {
      this.computed.set(value, value);
      try {
        this.computed.set(value, this.compute(value));
      } catch (error) {
        if (!(error instanceof Stop)) throw error;
      }
    }
    return this.computed.get(value) ?? value;
  }
}
