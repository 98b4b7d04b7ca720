/** Where parameters are bound, and the attributes of layouts, types and memory accesses. */
import { Flag, op } from '../definition';

const { Pure, Strict } = Flag;

export const BINDINGS = {
  varLayout: op('typeLayout, attributes...', 'Where one variable is bound.', Pure | Strict),
  typeLayout: op('attributes...', 'How much of each kind of resource a type takes.', Pure | Strict),
  structTypeLayout: op('attributes...', 'The binding layout of a struct, and of each of its fields.', Pure | Strict),
  arrayTypeLayout: op('elementLayout, attributes...', 'The binding layout of an array and of its element.', Pure),
  matrixTypeLayout: op(
    'mode: matrixLayout, attributes...',
    'The binding layout of a matrix, by rows or by columns.',
    Pure,
  ),
  tupleTypeLayout: op('attributes...', 'The binding layout of a tuple, and of each of its elements.', Pure),
  ptrTypeLayout: op('attributes...', 'The binding layout of a pointer, without that of what it points at.', Pure),
  existentialTypeLayout: op('attributes...', 'The binding layout of an interface value.', Pure),
  streamOutputTypeLayout: op(
    'elementLayout, attributes...',
    "The binding layout of a geometry shader's output stream.",
    Pure,
  ),
  structuredBufferTypeLayout: op(
    'elementLayout, attributes...',
    'The binding layout of a buffer and of its element.',
    Pure | Strict,
  ),
  parameterGroupTypeLayout: op(
    'container, element, attributes...',
    'The layout of a constant buffer or parameter block.',
    Pure | Strict,
  ),
  EntryPointLayout: op('parameters, result', "Where an entry point's parameters and result are bound.", Pure | Strict),
  structFieldLayout: op('key: key, varLayout', 'Where one field is bound.', Pure, ['fieldLayout']),
  tupleFieldLayout: op('layout', 'The binding layout of one element of a tuple.', Pure),
  caseLayout: op('layout', 'The binding layout of one case of a union.', Pure),
  size: op('resourceKind, amount', 'How much of one kind of resource is taken.', Pure | Strict),
  offset: op(
    'resourceKind, offset, space?',
    'The first register, binding or byte of one kind of resource.',
    Pure | Strict,
  ),
  TypeAlignment: op('bytes, details...', "A type's alignment in the target's own layout.", Pure | Strict),
  stage: op('stage: stage', 'The stage of the pipeline that a variable belongs to.', Pure | Strict),
  systemValueSemantic: op('name, index', 'The value of the pipeline that a variable stands for.', Pure | Strict),
  userSemantic: op(
    'name, index',
    "A semantic of the shader's own, which links one stage's output to the next's input.",
    Pure,
  ),
  no_diff: op('', 'The attribute of a type that has no derivative.', Pure),
  unorm: op('', 'The attribute of a texel that is stored as an integer and read as 0 to 1.', Pure),
  snorm: op('', 'The attribute of a texel that is stored as an integer and read as -1 to 1.', Pure),
  nonuniform: op('', 'The attribute of a value that may differ between threads.', Pure),
  Aligned: op('bytes', 'The attribute of a load or store whose address is a multiple of this.', Pure),
  MemoryScope: op('scope', 'The attribute of a load or store that is coherent within this scope.', Pure),
  FuncThrowType: op('error: type', 'The attribute of a function type that may throw this error.', Pure),
};
