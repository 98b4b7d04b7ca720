/** What SPIR-V's instructions compute, by the numbers that a dump shows. */
import type { ScalarType } from '../../../ir/types';
import type { Value } from '../../../ir/value';
import { expect, pointerTo, stop, VOID, type Datum, type Scalar } from '../../datum';
import type { LibraryCall } from '../../library-call';
import { cast, choose, negate, not, sameBits, xor } from '../../numeric';
import { fromBits } from '../../scalars';
import { FUNCTIONS } from '../functions';
import { bitCast, scalarType } from '../functions/bits';
import { modulo } from '../functions/common';
import { dot, product } from '../functions/geometry';
import { OPERATORS, type OperatorName } from '../operators';
import {
  assign,
  datumIn,
  each,
  elementAt,
  flatten,
  numeric,
  rankOf,
  scalar,
  shapeOf,
  smallInteger,
  vector,
  withShape,
  type Argument,
  type Shape,
} from '../values';
import { EXTENDED } from './extended';

type Kind = ScalarType['kind'];

export interface Instruction {
  /** It has neither a result type nor a result. */
  readonly isVoid?: boolean;
  /** Its operands have the type of its result. */
  readonly keepsType?: boolean;
  /** `result` is undefined if its type is no scalar or vector, or the dump does not show it. */
  run(call: LibraryCall, args: readonly Argument[], result: Shape | undefined): Argument;
}

export const EXT_INST = 12;

const known = (result: Shape | undefined): Shape => result ?? stop('its result is no scalar or vector');

const isInteger = (kind: Kind): boolean => kind === 'signed' || kind === 'unsigned';

/** An instruction, not its operand's type, says whether an integer is signed. */
function readAs(kind: Kind, x: Scalar): Scalar {
  if (x.type.kind === kind) return x;
  if (!isInteger(kind) || !isInteger(x.type.kind)) stop(`it cannot take a ${x.type.name}`);
  return sameBits(x, scalarType(kind, x.type.size));
}

const readAllAs = (kind: Kind | undefined, args: readonly Argument[]): readonly Argument[] =>
  kind ? args.map((arg) => each([arg], (x) => readAs(kind, x))) : args;

const libraryFunction = (name: string, reads?: Kind): Instruction => ({
  run: (call, args) => (FUNCTIONS.get(name) ?? stop(`${name} is not known`))(call, readAllAs(reads, args)),
});

const binary = (kind: Kind, operation: (a: Scalar, b: Scalar) => Scalar): Instruction => ({
  run: (_, [a, b]) => each([a, b], (x, y) => operation(readAs(kind, x), readAs(kind, y))),
});

const operator = (kind: Kind, name: OperatorName): Instruction => binary(kind, OPERATORS[name]);

const arithmetic = (kind: Kind, name: OperatorName): Instruction => ({ ...operator(kind, name), keepsType: true });

/** True also of a NaN, which makes the opposite comparison false. */
const unordered = (opposite: OperatorName): Instruction => binary('float', (a, b) => not(OPERATORS[opposite](a, b)));

const unary = (kind: Kind, operation: (x: Scalar) => Scalar): Instruction => ({
  keepsType: true,
  run: (_, [a]) => each([a], (x) => operation(readAs(kind, x))),
});

const conversion = (from: Kind, to: Kind): Instruction => ({
  run: (_, [a], result) => each([a], (x) => cast(readAs(from, x), scalarType(to, known(result).element.size))),
});

/** SPIR-V's columns are Slang's rows, so a product's operands change places. */
const productOfRanks = (leftRank: number, rightRank: number): Instruction => ({
  run(_, [left, right]) {
    if (rankOf(numeric(left)) !== leftRank || rankOf(numeric(right)) !== rightRank) stop('its operands do not suit it');
    return product(right, left);
  },
});

/** With a third operand, each vector is four bytes in a word. */
const integerDot = (kind: Kind): Instruction => ({
  run(_, [a, b, packedFormat], result) {
    const type = scalarType(kind, known(result).element.size);
    const widen = (operand: Argument | undefined): Scalar[] => {
      const parts = packedFormat ? bitCast(operand, { element: scalarType(kind, 1), length: 4 }) : operand;
      return vector(parts).map((part) => cast(readAs(kind, part), type));
    };
    return dot(widen(a), widen(b));
  },
});

const compositeConstruct: Instruction['run'] = (_, args, result) => {
  if (!result) return [...args];
  const parts = flatten([...args]);
  if (parts.length !== result.length || parts.some(({ type }) => type !== result.element))
    stop('its parts do not make its result');
  return parts;
};

const compositeExtract: Instruction['run'] = (_, [composite, ...indices]) =>
  indices.reduce<Argument>(
    (whole, index) => elementAt([numeric(whole)].flat(), smallInteger(index)),
    numeric(composite),
  );

const vectorShuffle: Instruction['run'] = (_, [a, b, ...indices]) =>
  indices.map((index) => elementAt([...vector(a), ...vector(b)], smallInteger(index)));

const replicate: Instruction['run'] = (_, [part]) => scalar(part);

const WORKGROUP_SCOPE = 2;

const controlBarrier: Instruction['run'] = (call, [scope]) => {
  if (smallInteger(scope) !== WORKGROUP_SCOPE) stop('only a barrier for the whole thread group can run');
  call.barrier();
  return VOID;
};

/** A built-in variable is given as its value. */
const load: Instruction['run'] = (call, [place], result) =>
  Array.isArray(place) ? withShape(vector(place), known(result)) : call.load(datumIn(place));

/** A cooperative vector lies at a byte offset in an array of any type. */
function cooperativeVectorAt(array: Argument | undefined, offset: Argument | undefined, type: Value): Datum {
  const place = expect(datumIn(array), 'pointer').place ?? stop('the pointer is null');
  return pointerTo(place.viewAs(type, place.offset + smallInteger(offset)));
}

const loadCooperativeVector: Instruction['run'] = (call, [array, offset]) =>
  call.load(cooperativeVectorAt(array, offset, call.resultType));

const storeCooperativeVector: Instruction['run'] = (call, [array, offset, value]) => {
  const stored = expect(datumIn(value), 'aggregate');
  call.store(cooperativeVectorAt(array, offset, stored.type), stored);
  return VOID;
};

const NO_EFFECT: Instruction = { isVoid: true, run: () => VOID };

const SPECIFIED: Readonly<Record<string, readonly [number, Instruction]>> = {
  OpNop: [0, NO_EFFECT],
  OpLoad: [61, { run: load }],
  OpStore: [62, { isVoid: true, run: (call, [place, value]) => assign(call, place, value ?? stop('it has no value')) }],
  OpVectorShuffle: [79, { run: vectorShuffle }],
  OpCompositeConstruct: [80, { run: compositeConstruct }],
  OpCompositeExtract: [81, { run: compositeExtract }],
  OpCopyObject: [83, { keepsType: true, run: (_, args) => elementAt(args, 0) }],
  OpTranspose: [84, libraryFunction('transpose')],
  OpConvertFToU: [109, conversion('float', 'unsigned')],
  OpConvertFToS: [110, conversion('float', 'signed')],
  OpConvertSToF: [111, conversion('signed', 'float')],
  OpConvertUToF: [112, conversion('unsigned', 'float')],
  OpUConvert: [113, conversion('unsigned', 'unsigned')],
  OpSConvert: [114, conversion('signed', 'signed')],
  OpFConvert: [115, conversion('float', 'float')],
  OpBitcast: [124, { run: (_, [value], result) => bitCast(value, known(result)) }],
  OpSNegate: [126, unary('signed', (x) => negate(x.type, x))],
  OpFNegate: [127, unary('float', (x) => negate(x.type, x))],
  OpIAdd: [128, operator('unsigned', '+')],
  OpFAdd: [129, arithmetic('float', '+')],
  OpISub: [130, operator('unsigned', '-')],
  OpFSub: [131, arithmetic('float', '-')],
  OpIMul: [132, operator('unsigned', '*')],
  OpFMul: [133, arithmetic('float', '*')],
  OpUDiv: [134, operator('unsigned', '/')],
  OpSDiv: [135, operator('signed', '/')],
  OpFDiv: [136, arithmetic('float', '/')],
  OpUMod: [137, operator('unsigned', '%')],
  OpSRem: [138, operator('signed', '%')],
  OpFRem: [140, arithmetic('float', '%')],
  OpFMod: [141, { ...binary('float', modulo), keepsType: true }],
  OpVectorTimesScalar: [142, productOfRanks(1, 0)],
  OpMatrixTimesScalar: [143, productOfRanks(2, 0)],
  OpVectorTimesMatrix: [144, productOfRanks(1, 2)],
  OpMatrixTimesVector: [145, productOfRanks(2, 1)],
  OpMatrixTimesMatrix: [146, productOfRanks(2, 2)],
  OpOuterProduct: [147, libraryFunction('outerProduct')],
  OpDot: [148, { run: (_, [a, b]) => (shapeOf(a).length && shapeOf(b).length ? dot(a, b) : stop('it takes vectors')) }],
  OpAny: [154, libraryFunction('any', 'bool')],
  OpAll: [155, libraryFunction('all', 'bool')],
  OpIsNan: [156, libraryFunction('isnan', 'float')],
  OpIsInf: [157, libraryFunction('isinf', 'float')],
  OpLogicalEqual: [164, operator('bool', '==')],
  OpLogicalNotEqual: [165, operator('bool', '!=')],
  OpLogicalOr: [166, operator('bool', '||')],
  OpLogicalAnd: [167, operator('bool', '&&')],
  OpLogicalNot: [168, unary('bool', not)],
  OpSelect: [
    169,
    { run: (_, [condition, a, b]) => each([condition, a, b], (c, x, y) => choose(readAs('bool', c), x, y)) },
  ],
  OpIEqual: [170, operator('unsigned', '==')],
  OpINotEqual: [171, operator('unsigned', '!=')],
  OpUGreaterThan: [172, operator('unsigned', '>')],
  OpSGreaterThan: [173, operator('signed', '>')],
  OpUGreaterThanEqual: [174, operator('unsigned', '>=')],
  OpSGreaterThanEqual: [175, operator('signed', '>=')],
  OpULessThan: [176, operator('unsigned', '<')],
  OpSLessThan: [177, operator('signed', '<')],
  OpULessThanEqual: [178, operator('unsigned', '<=')],
  OpSLessThanEqual: [179, operator('signed', '<=')],
  OpFOrdEqual: [180, operator('float', '==')],
  OpFUnordNotEqual: [183, unordered('==')],
  OpFOrdLessThan: [184, operator('float', '<')],
  OpFUnordLessThan: [185, unordered('>=')],
  OpFOrdGreaterThan: [186, operator('float', '>')],
  OpFUnordGreaterThan: [187, unordered('<=')],
  OpFOrdLessThanEqual: [188, operator('float', '<=')],
  OpFUnordLessThanEqual: [189, unordered('>')],
  OpFOrdGreaterThanEqual: [190, operator('float', '>=')],
  OpFUnordGreaterThanEqual: [191, unordered('<')],
  OpShiftRightLogical: [194, operator('unsigned', '>>')],
  OpShiftRightArithmetic: [195, operator('signed', '>>')],
  OpShiftLeftLogical: [196, operator('unsigned', '<<')],
  OpBitwiseOr: [197, operator('unsigned', '|')],
  OpBitwiseXor: [198, operator('unsigned', '^')],
  OpBitwiseAnd: [199, operator('unsigned', '&')],
  OpNot: [200, unary('unsigned', (x) => xor(x.type, x, fromBits(x.type, -1n)))],
  OpBitReverse: [204, { ...libraryFunction('reversebits'), keepsType: true }],
  OpBitCount: [205, libraryFunction('countbits', 'unsigned')],
  OpControlBarrier: [224, { isVoid: true, run: controlBarrier }],
  OpMemoryBarrier: [225, NO_EFFECT],
  OpSDot: [4450, integerDot('signed')],
  OpUDot: [4451, integerDot('unsigned')],
  OpCompositeConstructReplicateEXT: [4463, { run: replicate }],
  OpCooperativeVectorLoadNV: [5302, { run: loadCooperativeVector }],
  OpCooperativeVectorStoreNV: [5303, { isVoid: true, run: storeCooperativeVector }],
};

const CORE: ReadonlyMap<number, Instruction> = new Map(Object.values(SPECIFIED));

/** `OpExtension`, `OpExecutionMode`, `OpCapability`, `OpDecorate` and `OpExecutionModeId` only declare things. */
export const isDeclaration = (opcode: number): boolean => [10, 16, 17, 71, 331].includes(opcode);

export const coreInstruction = (opcode: number): Instruction =>
  CORE.get(opcode) ?? stop(`SPIR-V instruction ${opcode} is not known`);

export function extendedInstruction(number: number): Instruction {
  const { name, reads, changesType } =
    EXTENDED.get(number) ?? stop(`instruction ${number} of GLSL.std.450 is not known`);
  return { ...libraryFunction(name, reads), keepsType: !changesType };
}
