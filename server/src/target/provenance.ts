/** A dump names neither its target nor its release, but the passes that ran and the opcodes in it often show them. */
import { words } from '../base/text';
import { TARGET_NAMES, type Release, type TargetName } from './capabilities';

export interface Clue<T> {
  readonly value: T;
  /** What shows it: the name of a pass or of an opcode, or a phrase. */
  readonly evidence: string;
}

export type TargetClue = Clue<readonly TargetName[]>;

export interface Provenance {
  /** The targets that are still possible. Undefined if nothing rules any out. */
  readonly targets?: TargetClue;
  readonly release?: Clue<Release>;
  readonly matrixLayout?: Clue<'row' | 'column'>;
  /** The snapshot comes after `INFERS_SIZES`. */
  readonly hasInferredSizes?: boolean;
  /** Its types may have been rewritten to suit its target. */
  readonly isLegalized?: boolean;
}

const allBut = (...excluded: TargetName[]): TargetName[] => TARGET_NAMES.filter((name) => !excluded.includes(name));

/** Passes that slangc runs for these targets only. A name can mislead: spirv runs `legalizeEmptyRayPayloadsForHLSL`. */
const PASSES_BY_TARGETS: readonly (readonly [readonly TargetName[], string])[] = [
  [
    ['hlsl'],
    `legalizeNonStructParameterToStructForHLSL wrapStructuredBuffersOfMatrices legalizeNonVectorCompositeSelect
     legalizeRayPayloadAccessQualifiersForHLSL validateBarrierFlagsForHLSL`,
  ],
  [['glsl'], 'legalizeModesOfNonCopyableOpaqueTypedParamsForGLSL specializeAddressSpace'],
  [
    ['spirv'],
    'removeRawDefaultConstructors performIntrinsicFunctionInlining replaceLocationIntrinsicsWithRaytracingObject',
  ],
  [['metal'], 'legalizeIRForMetal wrapCBufferElementsForMetal specializeAddressSpaceForMetal'],
  [['wgsl'], 'legalizeIRForWGSL specializeAddressSpaceForWGSL'],
  [
    ['cuda'],
    `legalizeEntryPointVaryingParamsForCUDA collectOptiXEntryPointUniformParams removeTorchKernels
     synthesizeActiveMask lowerImmutableBufferLoadForCUDA`,
  ],
  [
    ['cpp'],
    `legalizeEntryPointVaryingParamsForCPU lowerComInterfaces generateDllImportFuncs generateDllExportFuncs
     convertEntryPointPtrParamsToRawPtrs`,
  ],
  [['hlsl', 'spirv'], 'legalizeEmptyRayPayloadsForHLSL'],
  [
    ['spirv', 'glsl'],
    `legalizeEntryPointsForGLSL legalizeConstantBufferLoadForGLSL legalizeDispatchMeshPayloadForGLSL
     performGLSLResourceReturnFunctionInlining legalizeDynamicResourcesForGLSL`,
  ],
  [['spirv', 'glsl', 'wgsl'], 'resolveTextureFormat legalizeBoolSwitchForTargetsRequiringIntSwitch'],
  [['spirv', 'glsl', 'metal'], 'legalizeImageSubscript'],
  [['hlsl', 'spirv', 'glsl'], 'legalizeUniformBufferLoad'],
  [['cuda', 'cpp', 'metal'], 'undoParameterCopy'],
  [allBut('cuda'), 'removeTorchAndCUDAEntryPoints collectEntryPointUniformParams'],
  [allBut('cuda', 'cpp'), 'moveEntryPointUniformParamsToGlobalScope'],
];

const TARGETS_OF_PASS = new Map(
  PASSES_BY_TARGETS.flatMap(([targets, passes]) => words(passes).map((pass) => [pass, targets])),
);

/** Passes that only one release has. */
const PASSES_BY_RELEASE: Readonly<Record<Release, string>> = {
  '2026.16': `validateAndRemoveAssumeAddress translateEntryPointInParamToBorrow diagnoseCircularConformances
    stripAutoDiffDecorations checkForOptionalNoneUsage lowerConditionalType lowerReinterpretOptional
    lowerTaggedUnionTypes lowerUntaggedUnionTypes lowerSequentialIDTagCasts lowerTagInsts lowerTagTypes
    lowerExistentials removeWeakUseInsts lowerTuples generateAnyValueMarshallingFunctions
    legalizeEmptyRayPayloadsForHLSL legalizeBoolSwitchForTargetsRequiringIntSwitch collectCooperativeMetadata`,
  '2025.23': 'lowerGenerics cleanupGenerics performMandatoryEarlyInlining processAutodiffCalls unrollLoopsInModule',
};

/** Opcodes that only one release has, and that ordinary shaders use. */
const OPCODES_BY_RELEASE: Readonly<Record<Release, string>> = {
  '2026.16': `TypeAlignment CompilerDictionary builtinRequirementKey BuiltinRequirementDecoration FuncTypeOf
    ForwardDiffFuncType BackwardDiffFuncType synthesizedParameterGroup WeakUse TypeSet FuncSet WitnessTableSet
    SetTagType TaggedUnionType UntaggedUnionType MakeTaggedUnion DefaultPushConstantLayout TupleName
    Annotation ParamsContextDecoration makeConditionalValue getConditionalValue assumeAddress SubpassLoad
    getNaturalAlignment NonEmptyPackWitness TrimFirstOfPack TrimLastOfPack LateRequireCapability CoopMatMulAdd
    SPIRVResourceHeap SPIRVSamplerHeap DebugCompilationUnit constexprAdd constexprSub constexprMul constexprDiv
    constexprShl constexprGreater constexprLess constexprEql constexprSelect constexprIntCast`,
  '2025.23': `treatAsDifferentiableDecoration GenericSpecializationDictionary ExistentialFuncSpecializationDictionary
    ExistentialTypeSpecializationDictionary DiffPairUserCode MakeDiffPairUserCode GetPrimalUserCode
    GetDifferentialUserCode fwdDerivative backwardDiffReference forwardDifferentiable backwardDifferentiable
    BwdDiffIntermediateCtxType IsDifferentialNull PrimalSubstitute primalSubstFunc backwardDiffPrimalReference
    backwardDiffPropagateReference backwardDiffIntermediateTypeReference userDefinedBackwardDiffReference
    CheckpointIntermediateDecoration SpecializationDictionaryItem`,
};

const byWord = (table: Readonly<Record<Release, string>>): Map<string, Release> =>
  new Map(Object.entries(table).flatMap(([release, text]) => words(text).map((word) => [word, release as Release])));

const RELEASE_OF_PASS = byWord(PASSES_BY_RELEASE);
const RELEASE_OF_OPCODE = byWord(OPCODES_BY_RELEASE);

/** Strings and comments are matched too, so that the words in them are passed over. */
const TELLING_OPCODE = new RegExp(
  String.raw`"(?:[^"\\\n]|\\.){0,1000}"|(?://|#).*|[\s[(](${[...RELEASE_OF_OPCODE.keys()].join('|')})\b`,
  'g',
);

/** Layouts, dictionaries and the core module's declarations stand at the two ends of a snapshot. */
const SAMPLE_LENGTH = 48 * 1024;

export function releaseOfText(text: string): Clue<Release> | undefined {
  const tailStart = text.indexOf('\n', Math.max(SAMPLE_LENGTH, text.length - SAMPLE_LENGTH));
  const sample =
    tailStart < 0 ? text.slice(0, 2 * SAMPLE_LENGTH) : text.slice(0, SAMPLE_LENGTH) + text.slice(tailStart);
  for (const [, opcode = ''] of sample.matchAll(TELLING_OPCODE)) {
    const value = RELEASE_OF_OPCODE.get(opcode);
    if (value) return { value, evidence: opcode };
  }
  return undefined;
}

export function releaseOfPasses(passes: readonly string[]): Clue<Release> | undefined {
  for (const pass of passes) {
    const value = RELEASE_OF_PASS.get(pass);
    if (value) return { value, evidence: pass };
  }
  // Both releases have these two passes, but 2026.16 runs the first of them near its end.
  const at = passes.indexOf('fixEntryPointCallsites');
  const isEarly = at >= 0 && passes.includes('replaceGlobalConstants', at);
  return isEarly ? { value: '2025.23', evidence: 'fixEntryPointCallsites before replaceGlobalConstants' } : undefined;
}

/** For one linked program. Passes that no one target runs together show nothing. The text only narrows them down. */
export function targetsOfProgram(passes: readonly string[], inText: readonly TargetClue[]): Provenance['targets'] {
  let clue: Provenance['targets'];
  for (const pass of passes) {
    const allowed = TARGETS_OF_PASS.get(pass);
    if (!allowed) continue;
    const value = allowed.filter((name) => clue?.value.includes(name) ?? true);
    if (value.length === 0) return undefined;
    if (value.length !== clue?.value.length) clue = { value, evidence: pass };
  }
  for (const { value: allowed, evidence } of inText) {
    const value = allowed.filter((name) => clue?.value.includes(name) ?? true);
    if (value.length > 0 && value.length !== clue?.value.length) clue = { value, evidence };
  }
  return clue;
}
