/** Which layout rule slangc gives to a buffer, or to what a pointer points at, on each target. */
import { describe } from '../ir/describe';
import { byOpcode, is, match, Op, operandsOf, type WithOp } from '../ir/opcodes';
import { isPointer, isStructuredBuffer } from '../ir/types';
import { numberOf, type Value } from '../ir/value';
import type { Target } from '../target/target';
import { undefinedName, unknown, type Unknown } from './layout';
import { c, cuda, d3d, metal, metalArgumentBuffer, scalar, std140, std430, type LayoutRules } from './rules';

export type BufferKind =
  | 'constant buffer'
  | 'parameter block'
  | 'global uniforms'
  | 'entry point uniforms'
  | 'push constants'
  | 'shader record'
  | 'texture buffer'
  | 'structured buffer'
  | 'storage buffer'
  | 'pointer';

export interface BufferType {
  readonly kind: BufferKind;
  readonly element: Value | undefined;
  /** The type's layout operand. */
  readonly layout: Value | undefined;
}

/** What each layout operand asks for. `DefaultLayout` and `DefaultPushConstantLayout` ask for nothing. */
const EXPLICIT = byOpcode({
  Std140Layout: std140,
  Std430Layout: std430,
  ScalarLayout: scalar,
  CLayout: c,
  D3DConstantBufferLayout: d3d,
  CUDALayout: cuda,
  MetalParameterBlockLayout: scalar,
});

/** Undefined if the operand leaves the choice to the target. */
export function explicitRules(layout: Value | undefined): LayoutRules | Unknown | undefined {
  if (!layout || is(layout, Op.DefaultLayout, Op.DefaultPushConstantLayout)) return undefined;
  return (
    EXPLICIT.get(layout.op) ??
    undefinedName(layout) ??
    unknown(`the data layout ${describe(layout)} is not a known rule`)
  );
}

/** Takes a resolved type apart, if it is a pointer or a buffer with an element type. */
export function bufferTypeOf(type: Value): BufferType | undefined {
  if (is(type, Op.Ptr)) {
    const { value, layout } = operandsOf(type);
    return { kind: 'pointer', element: value, layout };
  }
  const kind = kindOfBuffer(type);
  if (!kind) return undefined;
  // All buffers have the same operands.
  const { element, layout } = operandsOf(type as WithOp<Value, 'ConstantBuffer'>);
  return { kind: is(layout, Op.DefaultPushConstantLayout) ? 'push constants' : kind, element, layout };
}

function kindOfBuffer(type: Value): BufferKind | undefined {
  if (isStructuredBuffer(type)) return 'structured buffer';
  return BUFFER_KINDS.get(type.op);
}

const BUFFER_KINDS = byOpcode<BufferKind>({
  ConstantBuffer: 'constant buffer',
  ParameterBlock: 'parameter block',
  TextureBuffer: 'texture buffer',
  GLSLShaderStorageBuffer: 'storage buffer',
});

const USER_ADDRESS_SPACE = 0x1_0000_0001;

/** A pointer that the source wrote, into memory that the host fills. Others are the addresses of variables. */
export const isUserPointer = (type: Value): boolean =>
  numberOf(match(type, Op.Ptr)?.addressSpace) === USER_ADDRESS_SPACE;

/** Whether the memory is an array of elements, so that their stride matters. */
export const holdsMany = (kind: BufferKind): boolean => kind === 'structured buffer' || kind === 'pointer';

export function rulesOfBuffer(type: Value, target: Target): LayoutRules | Unknown {
  const buffer = bufferTypeOf(type);
  if (buffer) return rulesFor(buffer.kind, target, buffer.layout);
  return isPointer(type)
    ? rulesFor('pointer', target)
    : (undefinedName(type) ?? unknown(`${describe(type)} is not a buffer`));
}

export function rulesFor(kind: BufferKind, target: Target, layout?: Value): LayoutRules | Unknown {
  const isStorage = holdsMany(kind) || kind === 'storage buffer';
  switch (target.name) {
    case 'hlsl':
      return isStorage ? scalar : d3d;
    case 'cpp':
    case 'c':
      return c;
    case 'cuda':
      return cuda;
    case 'metal':
      if (kind === 'parameter block') return metalArgumentBuffer;
      return isStorage ? c : metal;
    case 'spirv':
      if (kind === 'pointer') return optionRules(target, isStorage) ?? explicitRules(layout) ?? scalar;
      // slangc marks the buffer that it makes for an entry point as std430, unless it is asked for scalar or C layout.
      if (kind === 'entry point uniforms' && target.bufferLayout === 'dx') return std430;
      return explicitRules(layout) ?? optionRules(target, isStorage) ?? standardRules(kind);
    case 'glsl':
      return kind === 'pointer' ? std430 : (explicitRules(layout) ?? glslOptionRules(target) ?? standardRules(kind));
    case 'wgsl':
      // It becomes a structured buffer, and loses its layout.
      if (kind === 'storage buffer') return std430;
      return explicitRules(layout) ?? (kind === 'entry point uniforms' ? std140 : standardRules(kind));
  }
}

const standardRules = (kind: BufferKind): LayoutRules =>
  kind === 'constant buffer' || kind === 'parameter block' || kind === 'global uniforms' ? std140 : std430;

/** What `-fvk-use-scalar-layout`, `-fvk-use-c-layout` or `-fvk-use-dx-layout` asks for. */
function optionRules({ bufferLayout }: Target, isStorage: boolean): LayoutRules | undefined {
  if (bufferLayout === 'dx') return isStorage ? scalar : d3d;
  if (bufferLayout === 'scalar') return scalar;
  return bufferLayout === 'c' ? c : undefined;
}

function glslOptionRules({ bufferLayout }: Target): LayoutRules | Unknown | undefined {
  if (bufferLayout === 'c' || bufferLayout === 'dx')
    return unknown(`GLSL cannot express the buffer layout ${bufferLayout}, so slangc's code and reflection disagree`);
  return bufferLayout === 'scalar' ? scalar : undefined;
}
