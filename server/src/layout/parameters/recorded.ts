/** Reads the layout instructions of a linked dump, which hold what slangc's reflection reports. */
import { is, match, Op, operandsOf } from '../../ir/opcodes';
import { decorationOf, numberOf, type Value } from '../../ir/value';

/** `SlangParameterCategory` by number, spelled as in reflection's JSON. */
const KINDS = [
  'none',
  'mixed',
  'constantBuffer',
  'shaderResource',
  'unorderedAccess',
  'varyingInput',
  'varyingOutput',
  'samplerState',
  'uniform',
  'descriptorTableSlot',
  'specializationConstant',
  'pushConstantBuffer',
  'registerSpace',
  'generic',
  'rayPayload',
  'hitAttributes',
  'callablePayload',
  'shaderRecord',
  'existentialTypeParam',
  'existentialObjectParam',
  'subElementRegisterSpace',
  'inputAttachmentIndex',
  'metalArgumentBufferElement',
  'metalAttribute',
  'metalPayload',
] as const;

export type BindingKind = (typeof KINDS)[number] | 'unknown';

export interface Binding {
  readonly kind: BindingKind;
  /** A register or binding. For `uniform`, a byte offset. */
  readonly index: number;
  readonly space: number;
}

const kindOf = (operand: Value | undefined): BindingKind => KINDS[numberOf(operand) ?? -1] ?? 'unknown';

/** The `varLayout` of a parameter, or the `EntryPointLayout` of a function. */
export const recordedLayoutOf = (value: Value): Value | undefined =>
  match(decorationOf(value, Op.layout), Op.layout)?.layout;

export const typeLayoutOf = (varLayout: Value | undefined): Value | undefined =>
  match(varLayout, Op.varLayout)?.typeLayout;

/** Where a variable is, counted from the start of whatever holds it. */
export function offsetsOf(varLayout: Value | undefined): Binding[] {
  return (match(varLayout, Op.varLayout)?.attributes ?? []).flatMap((attribute) => {
    if (!is(attribute, Op.offset)) return [];
    const { resourceKind, offset, space } = operandsOf(attribute);
    const index = numberOf(offset);
    return index === undefined ? [] : { kind: kindOf(resourceKind), index, space: numberOf(space) ?? 0 };
  });
}

export const usesKind = (typeLayout: Value | undefined, kind: BindingKind): boolean =>
  typeLayout?.operands.some((attribute) => kindOf(match(attribute, Op.size)?.resourceKind) === kind) ?? false;

/** The `varLayout` of each field by its key, in the order of the source. */
export function fieldLayoutsOf(typeLayout: Value | undefined): Map<Value, Value> {
  const fields = new Map<Value, Value>();
  for (const attribute of match(typeLayout, Op.structTypeLayout)?.attributes ?? []) {
    const { key, varLayout } = match(attribute, Op.structFieldLayout) ?? {};
    if (key && varLayout) fields.set(key, varLayout);
  }
  return fields;
}

export const arrayElementOf = (typeLayout: Value | undefined): Value | undefined =>
  match(typeLayout, Op.arrayTypeLayout)?.elementLayout;

/** The type layout of what a buffer holds. Any other type layout is returned as it is. */
export function contentsOf(typeLayout: Value | undefined): Value | undefined {
  if (is(typeLayout, Op.parameterGroupTypeLayout)) return typeLayoutOf(operandsOf(typeLayout).element);
  return is(typeLayout, Op.structuredBufferTypeLayout) ? operandsOf(typeLayout).elementLayout : typeLayout;
}

/** It gives the order in a file that has lost the module's layout, as an extract has. */
export const recordedOffsetOf = (parameter: Value): number | undefined =>
  offsetsOf(recordedLayoutOf(parameter)).find(({ kind }) => kind === 'uniform')?.index;
