/** What each instruction does to the possibilities of its operands. */
import type { Inst } from '../../ir/inst';
import { is, Op, operandsOf, opTable, type WithOp } from '../../ir/opcodes';
import { bare, entryFor, fieldsOf, isKind, pointeeOf } from '../../ir/types';
import { paramsOf } from '../../ir/value';
import { branchArguments } from '../control-flow';
import { escapingOperands, holdsOptional, interfaceUnder, isLocalPointer, isWritable, opaqueResults } from './carriers';
import type { Possibilities, PossibilitySets } from './possibilities';

/** One function, as it is called with one list of possibilities. */
export interface Scope {
  readonly sets: PossibilitySets;
  carries(type: Inst | undefined): boolean;
  of(value: Inst): Possibilities;
  /** Adds to what a block's parameter may be. */
  merge(param: Inst, more: Possibilities): void;
  /** Adds to what a local variable or a field may hold. */
  store(pointer: Inst, more: Possibilities): void;
  returns(more: Possibilities): void;
  readField(struct: Inst | undefined, key: Inst): Possibilities;
  writeField(field: Inst, more: Possibilities): void;
  /** A value from memory that the host fills may have any live table. */
  stored(type: Inst | undefined): Possibilities;
  call(call: WithOp<Inst, 'call'>): Possibilities;
}

const unionOf = (scope: Scope, values: readonly Inst[]): Possibilities =>
  values.reduce((all, value) => scope.sets.union(all, scope.of(value)), scope.sets.empty);

const anyOperand = (inst: Inst, scope: Scope): Possibilities => unionOf(scope, inst.operands);
const nothing = (_: Inst, scope: Scope): Possibilities => scope.sets.empty;
const fromMemory = (inst: Inst, scope: Scope): Possibilities => scope.stored(inst.type);

function make(inst: WithOp<Inst, 'makeExistential' | 'makeExistentialWithRTTI'>, scope: Scope): Possibilities {
  const { table } = operandsOf(inst);
  const doubt = table.op === Op.specialize ? 'it may be an instance of a generic for a run-time type' : undefined;
  return scope.sets.union(scope.of(table), scope.sets.of({ isMade: true, doubt }));
}

function branch(inst: WithOp<Inst, 'unconditionalBranch' | 'loop'>, scope: Scope): undefined {
  const args = branchArguments(inst) ?? [];
  paramsOf(operandsOf(inst).target).forEach((param, at) => {
    if (args[at] && scope.carries(param.type)) scope.merge(param, scope.of(args[at]));
  });
}

/** The elements of a tuple are not told apart, which is exact only if just one of them carries tables. */
function makeTuple(inst: Inst, scope: Scope): Possibilities {
  const carriers = inst.operands.filter(({ type }) => scope.carries(type));
  if (carriers.length <= 1) return unionOf(scope, carriers);
  return scope.sets.of({ doubt: 'it passes through a tuple of several interface values' });
}

/** Gives the possibilities of the result, if there is one. */
export const TRANSFERS = opTable<Inst, [Scope], Possibilities | undefined>({
  makeExistential: make,
  makeExistentialWithRTTI: make,
  createExistentialObject: (inst, scope) => scope.sets.union(scope.stored(inst.type), scope.sets.made),
  extractExistentialWitnessTable: (inst, scope) => scope.of(operandsOf(inst).interfaceValue),
  extractExistentialValue: nothing,
  lookupWitness(inst, scope) {
    const { table, key } = operandsOf(inst);
    const { tables, doubt } = scope.of(table);
    const entries = tables.flatMap((each) => entryFor<Inst>(each, key) ?? []);
    return scope.sets.union(unionOf(scope, entries), scope.sets.doubting(doubt));
  },

  makeOptionalValue: (inst, scope) =>
    holdsOptional(operandsOf(inst).value.type)
      ? scope.sets.doubting('it passes through an Optional of an Optional')
      : anyOperand(inst, scope),
  makeOptionalNone: (_, scope) => scope.sets.of({ mayBeNone: true }),
  getOptionalValue: (inst, scope) => scope.sets.of({ ...scope.of(operandsOf(inst).optional), mayBeNone: false }),
  makeArray: anyOperand,
  makeArrayFromElement: anyOperand,
  getElement: anyOperand,
  makeTuple,
  getTupleElement: anyOperand,
  select: anyOperand,
  globalConstant: anyOperand,
  defaultConstruct: ({ type }, scope) =>
    scope.sets.doubting(interfaceUnder(type) && 'it may be a default value, which slangc does not follow'),
  LoadFromUninitializedMemory: nothing,
  Poison: nothing,

  makeStruct(inst, scope): undefined {
    const struct = bare(inst.type);
    (struct ? fieldsOf(struct) : []).forEach((field, at) => scope.writeField(field, scope.of(inst.operand(at))));
  },
  get_field: (inst, scope) => scope.readField(operandsOf(inst).struct.type, operandsOf(inst).key),
  updateElement(inst, scope) {
    const { aggregate, value, path } = operandsOf(inst);
    if (!path.some(({ op }) => op === Op.key)) return unionOf(scope, [aggregate, value]);
    // The value goes into the last field on the path, whose key only its own struct and its instances have.
    for (const { user } of path.findLast(({ op }) => op === Op.key)?.uses ?? [])
      if (is(user, Op.field)) scope.writeField(user, scope.of(value));
    return scope.of(aggregate);
  },

  var: nothing,
  getElementPtr: (inst, scope) => scope.of(operandsOf(inst).pointer),
  get_field_addr: (inst, scope) => scope.readField(pointeeOf(operandsOf(inst).pointer.type), operandsOf(inst).key),
  load(inst, scope) {
    const { pointer } = operandsOf(inst);
    return isLocalPointer(pointer) ? scope.of(pointer) : scope.stored(inst.type);
  },
  store: (inst, scope) => void scope.store(operandsOf(inst).pointer, scope.of(operandsOf(inst).value)),
  global_param: fromMemory,
  global_var: fromMemory,
  structuredBufferLoad: fromMemory,
  rwstructuredBufferLoad: fromMemory,
  rwstructuredBufferGetElementPtr: fromMemory,
  getOffsetPtr: fromMemory,

  call: (inst, scope) => scope.call(inst),
  unconditionalBranch: branch,
  loop: branch,
  return_val: (inst, scope) => void scope.returns(scope.of(operandsOf(inst).value)),
});

export function bearsOnFlow(inst: Inst, scope: Scope): boolean {
  const { op, form, type, operands } = inst;
  if (op === Op.call || opaqueResults(inst).length > 0) return true;
  if (form === 'param' || isKind(type)) return false;
  const read = TRANSFERS.has(op) ? operands : escapingOperands(inst).filter(isWritable);
  return scope.carries(type) || read.some((operand) => scope.carries(operand.type));
}

/** Whether a global does more than give its own value. */
export const writesOrCalls = (global: Inst): boolean =>
  is(global, Op.call, Op.makeStruct, Op.updateElement) || opaqueResults(global).length > 0;
