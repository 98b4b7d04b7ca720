/** Decorations that ask something of one target. */
import { Flag, op } from '../definition';

const { Derivative } = Flag;

export const TARGET_DECORATIONS = {
  requireCapabilityAtom: op('capability: capability', 'It needs this capability of the target.'),
  requirePrelude: op('capabilities, text', 'On these targets, it needs this text at the top of the output.'),
  requireGLSLVersion: op('version', 'It needs at least this version of GLSL.'),
  requireGLSLExtension: op('extension', 'It needs this GLSL extension.'),
  requireWGSLExtension: op('extension', 'It needs this WGSL extension.'),
  requireSPIRVVersion: op('version', 'It needs at least this version of SPIR-V, packed into one integer.'),
  requireCUDASMVersion: op('version', 'It needs at least this CUDA compute capability, packed into one integer.'),
  RequireSPIRVDescriptorIndexingExtensionDecoration: op('', "It needs SPIR-V's descriptor indexing."),
  spirvOpDecoration: op('opcode, set?', 'A call becomes this SPIR-V instruction.'),
  spvBlock: op('', "The struct gets SPIR-V's `Block` decoration."),
  spvBufferBlock: op('', "The struct gets SPIR-V's `BufferBlock` decoration."),
  NonUniformResource: op('details...', "It gets SPIR-V's `NonUniform` decoration."),
  requiresNVAPI: op('', "It needs NVIDIA's NVAPI header."),
  nvapiMagic: op('name', 'It belongs to NVAPI, and must keep this name.'),
  nvapiSlot: op('register, space', "The binding that NVAPI's own buffer uses."),
  CudaKernel: op('', 'The function is a CUDA kernel.'),
  CudaHost: op('', 'The function runs on the host side of a CUDA program.'),
  cudaDeviceExport: op('name?', 'The function is exported as a CUDA `__device__` function.'),
  CudaKernelFwdDiffRef: op('kernel?', "The kernel that is this kernel's forward derivative.", Derivative),
  CudaKernelBwdDiffRef: op('kernel?', "The kernel that is this kernel's backward derivative.", Derivative),
  TorchEntryPoint: op('name', 'PyTorch calls the function by this name.'),
  AutoPyBindCUDA: op('name', 'The compiler writes a Python binding of this name for the kernel.'),
  PyBindExportFuncInfo: op('', "The Python binding also describes the function's parameters."),
  PyExportDecoration: op('name', 'Python sees the type under this name.'),
};
