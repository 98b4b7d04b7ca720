/**
 * Reads a `SPIRVAsm` block. slangc prints an operand there as its definition, without its name: `param`,
 * or `load(%x)`. So an operand may be any instruction in scope that reads the same.
 */
import { Dominators } from '../../../analysis/dominators';
import { memo } from '../../../base/collections';
import { describe } from '../../../ir/describe';
import { Flag, hasFlag, is, Op, operandsOf } from '../../../ir/opcodes';
import { isKind, isTableType } from '../../../ir/types';
import { isOfCoreModule, linkageOf, numberOf, paramsOf, type Value } from '../../../ir/value';
import { stop } from '../../datum';
import { coreInstruction, EXT_INST, extendedInstruction, isDeclaration, type Instruction } from './instructions';

export type Operand =
  /** The result of an earlier instruction of the block. */
  | { readonly kind: 'id'; readonly id: Value }
  | { readonly kind: 'builtin'; readonly number: number }
  /** One of these, of which the first is the likeliest. */
  | { readonly kind: 'value'; readonly candidates: readonly Value[] };

export interface AsmInstruction {
  readonly instruction: Instruction;
  /** Undefined if the dump does not show it. */
  readonly type: Value | undefined;
  readonly id: Value | undefined;
  readonly operands: readonly Operand[];
}

/** `OpVectorTimesMatrix` and its kin, which the library's `mul` gives its arguments in reverse. */
const MATRIX_PRODUCTS = [144, 145, 146];

const blocks = new WeakMap<Value, AsmInstruction[]>();
const dominatorTrees = new WeakMap<Value, Dominators>();

export const readBlock = (asm: Value): AsmInstruction[] => memo(blocks, asm, () => read(asm));

interface Written extends Omit<AsmInstruction, 'operands'> {
  readonly opcode: number;
  readonly operands: readonly Value[];
}

function read(asm: Value): AsmInstruction[] {
  const written = asm.children.flatMap((inst) => decode(inst, asm) ?? []);
  const scope = byLikelihood(valuesInScope(asm), asm);
  const paramCount = written.flatMap(({ operands }) => operands).filter(isParam).length;
  const own = libraryParameters(asm, written);
  const inOrder = own.length === paramCount ? own : [];
  let paramsRead = 0;

  function identify(operand: Value): Operand {
    if (is(operand, Op.result) || operand.literal?.startsWith('%')) return { kind: 'id', id: operand };
    if (is(operand, Op.SPIRVAsmOperandBuiltinVar))
      return { kind: 'builtin', number: numberOf(operand.operands[0]) ?? -1 };
    if (operand.form !== 'inline' || operand.literal !== undefined) return { kind: 'value', candidates: [operand] };
    const certain = isParam(operand) ? inOrder[paramsRead++] : undefined;
    const candidates = certain ? [certain] : scope.filter((inst) => readsTheSame(inst, operand));
    if (candidates.length === 0) stop(`nothing before this SPIR-V block is its operand ${describe(operand)}`);
    return { kind: 'value', candidates };
  }
  return written.map((inst) => ({ ...inst, operands: inst.operands.map(identify) }));
}

function decode(inst: Value, asm: Value): Written | undefined {
  if (!is(inst, Op.SPIRVAsmInst)) return stop(`${describe(inst)} is no SPIR-V instruction`);
  const { opcode: number, operands } = operandsOf(inst);
  const opcode = numberOf(number) ?? stop(`the SPIR-V instruction ${describe(number)} is not known`);
  if (isDeclaration(opcode)) return undefined;
  const [writtenType, id, ...rest] = operands;
  const shownType = isParam(writtenType) ? undefined : writtenType;
  const type = is(id, Op.result) ? asm.type : shownType;
  if (opcode === EXT_INST) {
    const [set, extended, ...args] = rest;
    if (!is(set, Op.SPIRVAsmOperandGLSL450Set)) stop(`the instruction set ${describe(set)} is not known`);
    return { opcode, instruction: extendedInstruction(numberOf(extended) ?? -1), type, id, operands: args };
  }
  const instruction = coreInstruction(opcode);
  if (instruction.isVoid) return { opcode, instruction, type: undefined, id: undefined, operands };
  return { opcode, instruction, type, id, operands: rest };
}

const isParam = (operand: Value | undefined): boolean => operand?.op === Op.param && operand.form === 'inline';

function readsTheSame(inst: Value, operand: Value): boolean {
  if (isParam(operand)) return inst.form === 'param' && !isKind(inst.type) && !isTableType(inst.type);
  if (inst.op !== operand.op || inst.operands.length !== operand.operands.length) return false;
  return inst.operands.every((each, at) => each === operand.operands[at]);
}

/** If the block is all that a function of Slang's core module does, it reads the parameters in this order. */
function libraryParameters(asm: Value, written: readonly Written[]): Value[] {
  const func = asm.parent?.parent;
  const owner = [func, func?.parent?.parent].find((each) => each && linkageOf(each));
  const last = asm.parent?.children.at(-1);
  const isReturned = is(last, Op.return_val) && operandsOf(last).value === asm;
  if (!func || !owner || !isReturned || !isOfCoreModule(owner)) return [];
  const params = paramsOf<Value>(func.children[0]);
  return written.some(({ opcode }) => MATRIX_PRODUCTS.includes(opcode)) ? params.reverse() : params;
}

/** A value that nothing else uses is likely to be an operand here, unless an earlier block seems to have read it. */
function byLikelihood(values: readonly Value[], asm: Value): Value[] {
  const insts = asm.parent?.parent?.children.flatMap((block) => block.children) ?? [];
  const used = new Set(insts.flatMap(({ op, operands }) => (hasFlag(op, Flag.Debug) ? [] : operands)));
  const earlier = insts.slice(0, insts.indexOf(asm)).flatMap(({ children }) => children);
  const paramsRead = earlier.flatMap(({ operands }) => operands).filter(isParam).length;
  const unused = values.filter((value) => !used.has(value));
  const params = unused.filter(({ form }) => form === 'param');
  const turn = paramsRead % Math.max(params.length, 1);
  return [...new Set([...params.slice(turn), ...unused, ...values])];
}

/** The nearest come first, but a block's parameters keep their order. */
function valuesInScope(inst: Value): Value[] {
  const { parent: block } = inst;
  if (!block) return [];
  const code = block.parent;
  const entry = code?.children[0];
  if (!code || !entry) return [...block.children];
  const dominators = memo(dominatorTrees, code, () => new Dominators(entry));
  const earlier = code.children.filter((other) => other !== block && dominators.dominates(other, block));
  const lists = [
    block.children.slice(0, block.children.indexOf(inst)),
    ...earlier.reverse().map(({ children }) => children),
  ];
  const nearestFirst = lists.flatMap((insts) => [
    ...insts.filter(({ form }) => form !== 'param').reverse(),
    ...insts.filter(({ form }) => form === 'param'),
  ]);
  return [...nearestFirst, ...valuesInScope(code)];
}
