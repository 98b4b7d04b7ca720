/** The instructions that record bindings, and attributes. None of them does anything at run time. */

export const LAYOUTS = {
  'varLayout(typeLayout, attributes...)': 'Where one variable is bound.',
  'typeLayout(attributes...)': 'How much of each kind of resource a type takes.',
  'structTypeLayout(attributes...)': 'The binding layout of a struct, and of each of its fields.',
  'structuredBufferTypeLayout(elementLayout, attributes...)': 'The binding layout of a buffer and of its element.',
  'parameterGroupTypeLayout(container, element, attributes...)': 'The layout of a constant buffer or parameter block.',
  'EntryPointLayout(parameters, result)': "Where an entry point's parameters and result are bound.",
  'structFieldLayout(key: key, varLayout)': 'Where one field is bound.',
  'size(resourceKind, amount)': 'How much of one kind of resource is taken.',
  'offset(resourceKind, offset, space?)': 'The first register, binding or byte of one kind of resource.',
  'TypeAlignment(bytes, details...)': "A type's alignment in the target's own layout.",
  'stage(stage: stage)': 'The stage of the pipeline that a variable belongs to.',
  'systemValueSemantic(name, index)': 'The value of the pipeline that a variable stands for.',
  no_diff: 'The attribute of a type that has no derivative.',
};
