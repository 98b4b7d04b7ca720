/** Inline SPIR-V assembly, and its operands. */
import { Flag, op } from '../definition';

const { Pure } = Flag;

export const SPIRV = {
  SPIRVAsm: op('', 'Inline SPIR-V. Its value is that of its last instruction.'),
  SPIRVAsmInst: op('opcode, operands...', 'One SPIR-V instruction, by its number in the SPIR-V specification.'),
  SPIRVAsmOperandLiteral: op('value', 'A number or string that is written into the instruction as it is.', Pure),
  SPIRVAsmOperandEnum: op(
    'value, type?: type',
    'A SPIR-V enumerant. With a type, the ID of a constant that holds it.',
    Pure,
  ),
  SPIRVAsmOperandInst: op('value', 'The ID of a value or type of the surrounding IR.'),
  SPIRVAsmOperandId: op('name', 'An ID that is local to this block of assembly.', Pure),
  SPIRVAsmOperandResult: op('', "The place of the instruction's result ID.", Pure),
  result: op('', "How a dump prints `SPIRVAsmOperandResult`: the place of the instruction's result ID.", Pure),
  SPIRVAsmOperandBuiltinVar: op('builtin', 'The variable of a SPIR-V built-in, by its number.', Pure),
  SPIRVAsmOperandGLSL450Set: op('', 'The ID of the GLSL.std.450 instruction set.', Pure),
  SPIRVAsmOperandDebugPrintfSet: op('', 'The ID of the instruction set that has DebugPrintf.', Pure),
  SPIRVAsmOperandConvertTexel: op('value', 'A texel, converted to the type that an image instruction takes.'),
  SPIRVAsmOperandRayPayloadFromLocation: op('location', 'The ray payload variable at a location.'),
  SPIRVAsmOperandRayAttributeFromLocation: op('location', 'The hit attribute variable at a location.'),
  SPIRVAsmOperandRayCallableFromLocation: op('location', 'The callable data variable at a location.'),
  __truncate: op('', 'In place of an opcode: drops the components that the result type lacks.', Pure),
  __entryPoint: op('', 'The ID of the entry point that uses this function.', Pure),
  __sampledType: op('type', 'The four-component type that sampling gives for this element type.', Pure),
  __imageType: op('value', 'The SPIR-V image type of a texture.', Pure),
  __sampledImageType: op('value', 'The SPIR-V sampled-image type of a texture.', Pure),
  GetLegalizedSPIRVGlobalParamAddr: op(
    'parameter',
    'The address of the SPIR-V variable that a global parameter becomes.',
  ),
};
