/** Which targets usually have the kinds of binding that a text records. On any other, they cannot be spelled. */
import { TARGET_NAMES, type TargetName } from '../../target/capabilities';
import type { Binding, BindingKind } from './recorded';

type TargetsByKind = Partial<Record<BindingKind, readonly TargetName[]>>;

const FOR_ANY_PARAMETER: TargetsByKind = {
  descriptorTableSlot: ['spirv', 'glsl', 'wgsl'],
  pushConstantBuffer: ['spirv', 'glsl', 'wgsl'],
  constantBuffer: ['hlsl', 'metal'],
  shaderResource: ['hlsl', 'metal'],
  samplerState: ['hlsl', 'metal'],
  unorderedAccess: ['hlsl'],
  metalArgumentBufferElement: ['metal'],
};

/** Metal binds every buffer as a constant buffer, and the CPU and CUDA take one as plain data. */
const FOR_STRUCTURED_BUFFER: TargetsByKind = {
  ...FOR_ANY_PARAMETER,
  constantBuffer: ['metal'],
  shaderResource: ['hlsl'],
  uniform: ['cpp', 'c', 'cuda'],
};

/** So does a Metal argument buffer. */
const FOR_INNER_BUFFER: TargetsByKind = { ...FOR_ANY_PARAMETER, uniform: ['cpp', 'c', 'cuda', 'metal'] };

interface Bound {
  readonly kind: string;
  /** Undefined for a parameter inside another. */
  readonly block: unknown;
  readonly bindings: { readonly own: readonly Binding[] } | undefined;
}

/** The targets that could have made the bindings of all the parameters. */
export function targetsOfBindings(parameters: readonly Bound[]): readonly TargetName[] {
  let targets: readonly TargetName[] = TARGET_NAMES;
  for (const { kind, block, bindings } of parameters) {
    const forBuffer = block ? FOR_STRUCTURED_BUFFER : FOR_INNER_BUFFER;
    const table = kind === 'structured buffer' ? forBuffer : FOR_ANY_PARAMETER;
    for (const binding of bindings?.own ?? [])
      targets = targets.filter((name) => table[binding.kind]?.includes(name) ?? true);
  }
  return targets;
}
