/** The passes of slangc after which a snapshot is shaped for one target. */
import { words } from '../base/text';
import type { Release } from './capabilities';

/** This pass writes each any-value size that it infers as if the source had declared it. */
export const INFERS_SIZES = 'inferAnyValueSizeWhereNecessary';

/** Those that run only once legalization has begun, besides the passes that are named for it. */
const LATE_PASSES = new Set(
  words(`inlineGlobalConstantsForLegalization lowerBufferElementTypeToStorageType specializeResourceUsage
    specializeFuncsForBufferLoadArgs deferBufferLoad specializeArrayParameters wrapStructuredBuffersOfMatrices
    wrapCBufferElementsForMetal validateAtomicOperations resolveTextureFormat synthesizeActiveMask
    floatNonUniformResourceIndex undoParameterCopy transformParamsToConstRef translateGlobalVaryingVar
    moveGlobalVarInitializationToEntryPoints introduceExplicitGlobalContext convertEntryPointPtrParamsToRawPtrs
    stripLegalizationOnlyInstructions validateVectorsAndMatrices cleanUpVoidType lowerBitCast
    performGLSLResourceReturnFunctionInlining performIntrinsicFunctionInlining removeRawDefaultConstructors
    replaceLocationIntrinsicsWithRaytracingObject lowerImmutableBufferLoadForCUDA specializeAddressSpace
    specializeAddressSpaceForMetal specializeAddressSpaceForWGSL eliminateMultiLevelBreak eliminatePhis
    simplifyNonSSAIR applyVariableScopeCorrection collectCooperativeMetadata collectMetadata checkUnsupportedInst`),
);

/** These come earlier, and run only if there is such a type to rewrite. */
const EARLY_REWRITES = words(`lowerGLSLShaderStorageBufferObjectsToStructuredBuffers lowerAppendConsumeStructuredBuffers
  lowerCombinedTextureSamplers`);

/** Just before legalization, these make any-values plain structs, which no longer show that their size was inferred. */
const ERASES_ANY_VALUES = words('generateAnyValueMarshallingFunctions lowerGenerics');

const EARLY_OR_LATE_PASSES = words('simplifyIR eliminateDeadCode performForceInlining');

/** A dump of a few passes does not show which run of a pass a snapshot is of. */
export function mayFollowLegalization(pass: string, isPicked: boolean, release: Release | undefined): boolean {
  if (pass.startsWith('legalize') || LATE_PASSES.has(pass)) return true;
  if (EARLY_REWRITES.includes(pass) || ERASES_ANY_VALUES.includes(pass)) return true;
  // It is the first pass in 2025, and a late one in 2026.
  if (pass === 'fixEntryPointCallsites') return release ? release !== '2025.23' : isPicked;
  return isPicked && EARLY_OR_LATE_PASSES.includes(pass);
}
