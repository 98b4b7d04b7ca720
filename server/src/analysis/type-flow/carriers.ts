/** Which types and pointers the type-flow analysis follows. A struct is not one: it follows each field by itself. */
import type { Inst } from '../../ir/inst';
import { infoOf, is, match, Op, operandsOf, opSet } from '../../ir/opcodes';
import { bare, heldTypes, isLoweredInterface, isRunTimeType, isTableType, pointeeOf } from '../../ir/types';
import { paramsOf } from '../../ir/value';
import { branchArguments, successorsOf } from '../control-flow';

/** Whether a value of `written` may be, hold or point at an interface value or a witness table. */
export function carriesTables(written: Inst | undefined, known: Map<Inst, boolean>): boolean {
  if (!written?.termInfo.hasLeaves) return false;
  let carries = known.get(written);
  if (carries === undefined) {
    const type = bare(written);
    const pointee = pointeeOf(type);
    const inner = pointee ? [pointee] : heldTypes<Inst>(type);
    // An associated type may turn out to be an interface.
    carries =
      isLoweredInterface(type) ||
      isTableType(type) ||
      isRunTimeType(type) ||
      type.op === Op.BoundInterface ||
      (type.form === 'inline' && inner.some((part) => carriesTables(part, known)));
    known.set(written, carries);
  }
  return carries;
}

function underPointersAndArrays(written: Inst | undefined): Inst | undefined {
  const type = bare(written);
  const inner = type?.form === 'inline' ? (pointeeOf(type) ?? match(type, Op.Array)?.element) : undefined;
  return inner ? underPointersAndArrays(inner) : type;
}

export const holdsOptional = (type: Inst | undefined): boolean => is(underPointersAndArrays(type), Op.Optional);

/** The interface under any pointers, arrays and Optionals. */
export function interfaceUnder(written: Inst | undefined): Inst | undefined {
  const type = underPointersAndArrays(written);
  if (type?.form === 'inline' && is(type, Op.Optional)) return interfaceUnder(operandsOf(type).value);
  return isLoweredInterface(type) ? type : undefined;
}

/** How many steps of an address are followed. Only IR that is defined by itself has more. */
const MAX_STEPS = 1000;

/** The variable, parameter or field that `pointer` points into. An array's elements are not told apart. */
export function placeOf(pointer: Inst): Inst {
  let place = pointer;
  for (let steps = 0; is(place, Op.getElementPtr) && steps < MAX_STEPS; steps++) place = operandsOf(place).pointer;
  return place;
}

/** Whether `pointer` points into a local variable. Any other memory holds interface values in their stored form. */
export function isLocalPointer(pointer: Inst): boolean {
  let root = pointer;
  for (let steps = 0; is(root, Op.getElementPtr, Op.get_field_addr) && steps < MAX_STEPS; steps++)
    root = operandsOf(root).pointer;
  return root.op === Op.var || (root.form === 'param' && bare(root.type)?.op !== Op.Ptr);
}

export const isWritable = ({ type }: Inst): boolean =>
  pointeeOf(type) !== undefined && !is(bare(type), Op.BorrowInParam);

const KEEP_IN_SIGHT = opSet(Op.load, Op.getElementPtr, Op.get_field_addr, Op.call, Op.DebugValue);

/** The operands that, if they are pointers, leave the analysis's sight at `inst`. A call's depend on its callee. */
export function escapingOperands(inst: Inst): readonly Inst[] {
  if (is(inst, Op.store)) return [operandsOf(inst).value];
  return KEEP_IN_SIGHT.has(inst.op) ? [] : inst.operands;
}

/** The values that `inst` fills out of sight: its result by a cast, or a block's parameters by other than a branch. */
export function opaqueResults(inst: Inst): Inst[] {
  const { op, parent } = inst;
  const leaves = parent?.children.at(-1) === inst && !branchArguments(inst);
  const params = leaves ? successorsOf(parent).flatMap((block) => paramsOf(block)) : [];
  const isOpaque = is(inst, Op.bitCast, Op.reinterpret) || !infoOf(op);
  return (isOpaque ? [inst, ...params] : params).filter(({ type }) => type?.termInfo.hasLeaves);
}
