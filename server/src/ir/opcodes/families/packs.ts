/** Packs: the lists of types, values or witnesses that a variadic generic takes. */
import { Flag, op } from '../definition';

const { HoldsCode, Pure, TypeQuery } = Flag;

export const PACKS = {
  makeValuePack: op('elements...', 'A pack of these values.', Pure),
  MakeWitnessPack: op('tables...', 'A pack of witness tables, one for each type of a type pack.', Pure),
  Expand: op('captures...', 'A pack. Its blocks run once for each index, and yield that element.', Pure | HoldsCode),
  Each: op('pack, index?', 'The current element of a pack, inside an expansion.', Pure),
  countOf: op('subject', 'The number of elements in a pack or tuple.', Pure | TypeQuery),
  PackBranch: op('pack, ifEmpty, ifNotEmpty', 'One of two values or types, by whether a pack is empty.', Pure),
  NonEmptyPackWitness: op('pack', 'A witness that a pack has at least one element.', Pure),
  ExtractFirstFromPack: op('pack, witness?', 'The first element of a pack.', Pure),
  ExtractLastFromPack: op('pack, witness?', 'The last element of a pack.', Pure),
  TrimFirstOfPack: op('pack, witness?', 'A pack without its first element.', Pure, ['TrimHeadOfPack']),
  TrimLastOfPack: op('pack, witness?', 'A pack without its last element.', Pure, ['TrimTailOfPack']),
  ShapeConcat: op('a, b, axis', 'The dimensions of two tensors joined along one axis.', Pure),
  ShapePermute: op('pack, order', 'A pack of dimensions in another order.', Pure),
  ShapeSwap: op('pack, first, second', 'A pack of dimensions with two of them exchanged.', Pure),
  ShapeReduce: op('pack, axis', 'The dimensions of a tensor that is reduced along one axis.', Pure),
};
