/** How many parts a type has. Each answer is undefined where the type does not settle it. */
import type { Inst } from '../ir/inst';
import { is, Op, operandsOf, opSet } from '../ir/opcodes';
import { bare, scalarOf, tupleElements } from '../ir/types';
import { numberOf } from '../ir/value';

/** In a tuple's type, each of these may stand for any number of elements. */
const PACKS = opSet(Op.TypePack, Op.Expand, Op.ExpandTypeOrVal, Op.TrimFirstOfPack, Op.TrimLastOfPack, Op.param);

/** The elements of a vector, array or tuple, or the rows of a matrix. */
export function elementCount(written: Inst | undefined): number | undefined {
  const type = bare(written);
  if (is(type, Op.Vec, Op.Array, Op.MetalPackedVec)) return numberOf(operandsOf(type).count);
  if (is(type, Op.Mat)) return numberOf(operandsOf(type).rows);
  if (!is(type, Op.tuple_type)) return undefined;
  const elements = tupleElements(type);
  return elements.some(({ op }) => PACKS.has(op)) ? undefined : elements.length;
}

/** The scalars in a scalar, vector or matrix. */
export function scalarCount(written: Inst | undefined): number | undefined {
  const type = bare(written);
  if (is(type, Op.Vec, Op.MetalPackedVec)) return elementCount(type);
  if (!is(type, Op.Mat)) return scalarOf(type) && 1;
  const rows = numberOf(operandsOf(type).rows);
  const columns = numberOf(operandsOf(type).columns);
  return rows === undefined || columns === undefined ? undefined : rows * columns;
}
