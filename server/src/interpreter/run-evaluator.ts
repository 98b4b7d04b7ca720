/** An evaluator that can also run what stands in a type outside any function, such as a `sizeOf` or a pack's expansion. */
import { Evaluator } from '../ir/evaluate/evaluator';
import { is, Op, operandsOf, slotOf, type Opcode } from '../ir/opcodes';
import { numberOf, type Value } from '../ir/value';
import { Stop } from './datum';
import { isLocal } from './frame';
import { isComputed } from './operations';

const MATRIX_ORDERS = { open: 0, row: 1, column: 2 } as const;

export class RunEvaluator extends Evaluator {
  private readonly computed = new Map<Value, Value>();

  /** `matrixOrder` is given to each matrix type that leaves its order open, as `specializeMatrixLayout` will do. */
  constructor(
    private readonly compute: (inst: Value) => Value,
    private readonly matrixOrder: 'row' | 'column' | undefined,
  ) {
    super();
  }

  override resolve(value: Value): Value {
    return this.orComputed(super.resolve(value));
  }

  override resolveArgument(value: Value): Value {
    return this.orComputed(super.resolveArgument(value));
  }

  override intern(op: Opcode, operands?: readonly Value[]): Value {
    return this.withMatrixOrder(super.intern(op, operands));
  }

  private withMatrixOrder(type: Value): Value {
    if (!this.matrixOrder || !is(type, Op.Mat)) return type;
    const { layout } = operandsOf(type);
    if (!layout || numberOf(layout) !== MATRIX_ORDERS.open) return type;
    const order = this.literal(String(MATRIX_ORDERS[this.matrixOrder]), layout.type);
    return super.intern(Op.Mat, type.operands.with(slotOf(Op.Mat, 'layout'), order));
  }

  /** What cannot be run stays as it is. That matters only if its value is needed, and the run stops then. */
  private orComputed(value: Value): Value {
    if (value.form === 'inline') return this.withMatrixOrder(value);
    if (!isComputed(value) || isLocal(value)) return value;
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
