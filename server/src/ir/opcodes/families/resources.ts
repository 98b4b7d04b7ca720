/** Textures, samplers and descriptors. */
import { Flag, op } from '../definition';

const { Pure } = Flag;

export const RESOURCES = {
  sample: op('texture, sampler, coordinate', 'Samples a texture.'),
  sampleGrad: op(
    'texture, sampler, coordinate, gradients...',
    'Samples a texture, with the gradients that choose its level given.',
  ),
  imageLoad: op('image, coordinate, details...', 'One texel of an image. Later operands give the layer or sample.'),
  imageStore: op(
    'image, coordinate, value, details...',
    'Writes one texel of an image. Later operands give the layer or sample.',
  ),
  imageSubscript: op('image, coordinate, sample?', 'A pointer to one texel of an image.'),
  ImageTexelPointer: op('image, coordinate, sample?', 'A pointer to one texel, for an atomic operation.'),
  imageGatherOffset: op(
    'image, coordinate, component, offset',
    'One component of the four texels around an offset coordinate.',
  ),
  SubpassLoad: op('input, sample?', 'The current pixel of an input attachment.'),
  IsTextureAccess: op('pointer', 'Whether a pointer leads into a texture.', Pure),
  IsTextureScalarAccess: op('pointer', 'Whether a pointer leads into a texture of scalars.', Pure),
  IsTextureArrayAccess: op('pointer', 'Whether a pointer leads into a texture array.', Pure),
  ExtractTextureFromTextureAccess: op('pointer', 'The texture that a pointer to a texel leads into.'),
  ExtractCoordFromTextureAccess: op('pointer', 'The coordinate of a pointer to a texel.'),
  ExtractArrayCoordFromTextureAccess: op('pointer', 'The array layer of a pointer to a texel.'),
  makeCombinedTextureSampler: op('texture, sampler', 'A texture and a sampler as one value.', Pure),
  MakeCombinedTextureSamplerFromHandle: op('handle', 'The texture and sampler that a descriptor handle names.', Pure),
  CombinedTextureSamplerGetTexture: op('combined', 'The texture of a combined texture and sampler.'),
  CombinedTextureSamplerGetSampler: op('combined', 'The sampler of a combined texture and sampler.'),
  castDynamicResource: op('resource', 'A dynamic resource, as one kind of resource.'),
  nonUniformResourceIndex: op('index', 'The same index, marked as one that may differ between threads.'),
  GetDynamicResourceHeap: op('binding?', 'The array of all descriptors, which handles index.', Pure),
  LoadResourceDescriptorFromHeap: op('index', 'The resource at an index of the descriptor heap.'),
  LoadSamplerDescriptorFromHeap: op('index', 'The sampler at an index of the sampler heap.'),
  SPIRVResourceHeap: op('', "SPIR-V's built-in heap of resources.", Pure),
  SPIRVSamplerHeap: op('', "SPIR-V's built-in heap of samplers.", Pure),
  SPIRVLoadDescriptorFromHeap: op('heap, index', 'The descriptor at an index of a SPIR-V heap.'),
  SPIRVLoadTexelPointerFromHeap: op(
    'heap, index, textureType: type, coordinate, sample',
    'A pointer to one texel of an image in a SPIR-V heap.',
  ),
  CastDescriptorHandleToResource: op('handle', 'The resource itself, on a target where a handle is one.', Pure),
  CastResourceToDescriptorHandle: op(
    'resource',
    'The handle of a resource, on a target where the two are the same.',
    Pure,
  ),
  CastDescriptorHandleToUInt2: op('handle', 'A descriptor handle as two 32-bit words.', Pure),
  CastUInt2ToDescriptorHandle: op('value', 'The descriptor handle in two 32-bit words.', Pure),
  CastDescriptorHandleToUInt64: op('handle', 'A descriptor handle as a 64-bit integer.', Pure),
  CastUInt64ToDescriptorHandle: op('value', 'The descriptor handle in a 64-bit integer.', Pure),
  CastUIntToUntypedResourceHandle: op('index', 'An index of the resource heap, as a handle.', Pure),
  CastUntypedResourceHandleToUInt: op('handle', "A handle's index in the resource heap.", Pure),
  CastUIntToUntypedSamplerHandle: op('index', 'An index of the sampler heap, as a handle.', Pure),
  CastUntypedSamplerHandleToUInt: op('handle', "A handle's index in the sampler heap.", Pure),
  getRegisterIndex: op('resource', 'The register that a resource is bound to.'),
  getRegisterSpace: op('resource', 'The register space that a resource is bound in.'),
  allocateOpaqueHandle: op('pointer?', 'Makes an object with no visible contents, such as a ray query.'),
};
