/** What the text of a linked snapshot shows of its target, for a dump that has too few passes to show it. */
import type { TargetName } from './capabilities';
import type { TargetClue } from './provenance';

/** Resource kinds, as `offset` and `size` number them. */
const Kind = {
  constantBuffer: 2,
  shaderResource: 3,
  unorderedAccess: 4,
  samplerState: 7,
  uniform: 8,
  descriptorTableSlot: 9,
  metalArgumentBufferElement: 22,
} as const;

/** These record registers too, for a kind that `-fvk-u-shift` or its kin moves. */
const WITH_SETS: readonly TargetName[] = ['spirv', 'glsl', 'wgsl'];

/** `pieces` are of whole lines. */
export function targetsOfText(pieces: readonly string[]): TargetClue | undefined {
  const find = (pattern: RegExp): string | undefined => {
    for (const piece of pieces) {
      const found = pattern.exec(piece);
      if (found) return found[1] ?? found[0];
    }
    return undefined;
  };
  const binds = (...kinds: number[]): boolean => !!find(new RegExp(`= offset\\((?:${kinds.join('|')}) : Int,`));

  // Linking keeps only the chosen case of a target switch, so SPIR-V assembly survives it for spirv alone.
  if (find(/SPIRVAsm %\w+\s*:/)) return { value: ['spirv'], evidence: 'SPIRVAsm' };
  if (binds(Kind.descriptorTableSlot)) return { value: WITH_SETS, evidence: 'a binding in a descriptor set' };

  const size = find(/= structuredBufferTypeLayout\(%\w+, (%\w+)/);
  const bufferKind = size && Number(find(new RegExp(String.raw`${size}\s*: Void\s*= size\((\d+) `)));
  const evidence = "a structured buffer's binding";
  // Metal binds every buffer as a constant buffer, but for one in an argument buffer. That is plain data, as on the CPU.
  if (bufferKind === Kind.constantBuffer) return { value: ['metal'], evidence };
  if (bufferKind === Kind.uniform) return { value: binds(Kind.constantBuffer) ? ['metal'] : ['cpp', 'cuda'], evidence };
  if (bufferKind === Kind.shaderResource || binds(Kind.unorderedAccess))
    return { value: ['hlsl', ...WITH_SETS], evidence: 'a register' };
  if (binds(Kind.metalArgumentBufferElement)) return { value: ['metal'], evidence: 'an argument buffer' };
  const hasRegister = binds(Kind.constantBuffer, Kind.shaderResource, Kind.samplerState);
  return hasRegister ? { value: ['hlsl', 'metal', ...WITH_SETS], evidence: 'a register' } : undefined;
}
