/** A constant index or swizzle lies within what it indexes. */
import { plural } from '../base/text';
import { describe } from '../ir/describe';
import type { Inst } from '../ir/inst';
import { is, match, Op, operandsOf } from '../ir/opcodes';
import { bare, pointeeOf } from '../ir/types';
import { numberOf } from '../ir/value';
import { rules, type Checker } from './checker';
import { elementCount, scalarCount } from './shapes';

export const INDEX_RULES = rules({
  getElement(inst, checker) {
    const { aggregate, index } = operandsOf(inst);
    checkIndices(inst, aggregate.type, [index], checker);
  },
  getElementPtr(inst, checker) {
    const { pointer, index } = operandsOf(inst);
    checkIndices(inst, pointeeOf(pointer.type), [index], checker);
  },
  getTupleElement(inst, checker) {
    const { tuple, index } = operandsOf(inst);
    checkIndices(inst, tuple.type, [index], checker);
  },
  updateElement(inst, checker) {
    const { aggregate, path } = operandsOf(inst);
    let type = bare(aggregate.type);
    for (const step of path) {
      checkIndices(inst, type, [step], checker);
      type = type && partType(type, step, checker);
    }
  },
  swizzle(inst, checker) {
    const { source, indices } = operandsOf(inst);
    checkIndices(inst, source.type, indices, checker);
  },
  swizzleSet(inst, checker) {
    const { base, indices } = operandsOf(inst);
    checkIndices(inst, base.type, indices, checker);
  },
  swizzledStore(inst, checker) {
    const { pointer, indices } = operandsOf(inst);
    checkIndices(inst, pointeeOf(pointer.type), indices, checker);
  },
  matrixSwizzleStore(inst, checker) {
    const { pointer, rows, columns } = operandsOf(inst);
    const matrix = bare(pointeeOf(pointer.type));
    checkIndices(inst, matrix, rows, checker);
    checkIndices(inst, matrix && rowType(matrix, checker), columns, checker);
  },
});

/** A scalar counts as a vector of one. An array of length 0 stands for one of any length. */
function checkIndices(inst: Inst, type: Inst | undefined, indices: readonly Inst[], checker: Checker): void {
  const isMatrix = bare(type)?.op === Op.Mat;
  const count = elementCount(type) ?? scalarCount(type);
  if (!count) return;
  const outside = indices.map(numberOf).find((index) => index !== undefined && (index < 0 || index >= count));
  if (outside === undefined) return;
  const parts = plural(count, isMatrix ? 'row' : 'element');
  checker.warnIfLive(inst, 'index-range', `Index ${outside} is outside ${describe(type)}, which has ${parts}.`);
}

function partType(type: Inst, step: Inst, checker: Checker): Inst | undefined {
  if (type.op === Op.struct) return bare(checker.typesByKey(type).get(step));
  return is(type, Op.Array) ? bare(operandsOf(type).element) : rowType(type, checker);
}

function rowType(type: Inst, checker: Checker): Inst | undefined {
  const matrix = match(type, Op.Mat);
  return matrix && checker.module.intern(Op.Vec, [matrix.element, matrix.columns]);
}
