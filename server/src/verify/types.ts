/** Warns where types or counts plainly disagree. A type that is not known yet agrees with any. */
import { plural } from '../base/text';
import { typeOf } from '../ir/builder';
import { branchArguments } from '../analysis/control-flow';
import { describe, displayName } from '../ir/describe';
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { Op, opcodeName, opSet, type Opcode } from '../ir/opcodes';
import { bare, fieldsOf, isPointer, pointeeOf, SCALAR_TYPES } from '../ir/types';
import { paramsOf } from '../ir/value';
import type { Report } from './verifier';

const COMPARABLE = opSet(
  ...SCALAR_TYPES.keys(),
  Op.Void,
  Op.Vec,
  Op.Mat,
  Op.Array,
  Op.Enum,
  Op.Result,
  Op.Optional,
  Op.tuple_type,
  Op.AnyValueType,
  Op.struct,
  Op.interface,
);

const isKnown = (type: Inst): boolean => COMPARABLE.has(type.op) || isPointer(type);

function disagree(wanted: Inst | undefined, given: Inst | undefined): boolean {
  if (wanted === given) return false;
  const a = bare(wanted);
  const b = bare(given);
  if (!a || !b || a === b) return false;
  if (a.literal !== undefined && b.literal !== undefined) return a.literal !== b.literal;
  if (!isKnown(a) || !isKnown(b)) return false;
  if (isPointer(a) && isPointer(b)) return disagree(a.operands[0], b.operands[0]);
  if (a.op !== b.op || a.form !== 'inline') return true;
  // Neither an array's stride nor a matrix's layout changes which values it has.
  const compared = a.op === Op.Array ? 2 : a.op === Op.Mat ? 3 : undefined;
  return a.operands.slice(0, compared).some((operand, at) => disagree(operand, b.operands[at]));
}

export class TypeChecker {
  private readonly fieldTypes = new Map<Inst, Map<Inst, Inst>>();

  constructor(
    private readonly module: Module,
    private readonly report: Report,
  ) {}

  check(inst: Inst): void {
    const first = inst.operand(0);
    switch (inst.op) {
      case Op.func:
        return this.checkParameters(inst);
      case Op.call:
        return this.checkCall(inst, bare(first.type));
      case Op.return_val:
        return this.checkReturn(inst, inst.parent?.parent);
      case Op.unconditionalBranch:
      case Op.loop:
        return this.expectEach(
          inst,
          'Argument',
          paramsOf(first).map(({ type }) => type),
          branchArguments(inst) ?? [],
        );
      case Op.ifElse:
        return this.expect(inst, 'The condition', this.module.intern(Op.Bool), first);
      case Op.load:
        return this.checkPointer(inst, first, 'The result', inst);
      case Op.store:
        return this.checkPointer(inst, first, 'The stored value', inst.operand(1));
      case Op.get_field:
        return this.checkField(inst, first.type, inst.type);
      case Op.get_field_addr:
        return this.checkField(inst, pointeeOf(first.type), pointeeOf(inst.type));
      case Op.makeStruct:
        return this.checkMakeStruct(inst, bare(inst.type));
      case Op.makeOptionalValue:
      case Op.makeResultValue:
        return this.expect(inst, 'The value', bare(inst.type)?.operands[0], first);
      case Op.makeResultError:
        return this.expect(inst, 'The error', bare(inst.type)?.operands[1], first);
      case Op.isResultError:
      case Op.getResultValue:
      case Op.getResultError:
        return this.expectKind(inst, first, Op.Result);
      case Op.optionalHasValue:
      case Op.getOptionalValue:
        return this.expectKind(inst, first, Op.Optional);
      case Op.add:
      case Op.sub:
      case Op.mul:
      case Op.div:
      case Op.irem:
      case Op.and:
      case Op.or:
      case Op.xor:
        if (SCALAR_TYPES.has(bare(inst.type)?.op ?? Op.Void))
          this.expectEach(inst, 'Operand', [inst.type, inst.type], inst.operands);
    }
  }

  private checkParameters(func: Inst): void {
    const type = bare(func.type);
    const entry = func.children[0];
    if (type?.op === Op.Func && entry)
      this.checkList(func, 'Parameter', () => 'Its type', parameterTypes(type), paramsOf(entry));
  }

  private checkCall(call: Inst, type: Inst | undefined): void {
    if (type?.op !== Op.Func)
      return type && isKnown(type) ? this.mismatch(call, 'The callee', 'a function', type) : undefined;
    this.checkList(call, 'Argument', () => displayName(call.operand(0)), parameterTypes(type), call.operands.slice(1));
    this.expect(call, 'The result', type.operands[0], call);
  }

  private checkReturn(inst: Inst, code: Inst | undefined): void {
    const type = bare(code?.type);
    if (code?.op === Op.func && type?.op === Op.Func)
      this.expect(inst, 'The returned value', type.operands[0], inst.operand(0));
  }

  private checkPointer(inst: Inst, pointer: Inst, what: string, value: Inst): void {
    const type = bare(pointer.type);
    if (type && COMPARABLE.has(type.op)) this.mismatch(inst, 'The address', 'a pointer', type);
    else this.expect(inst, what, pointeeOf(type), value);
  }

  private checkField(inst: Inst, owner: Inst | undefined, type: Inst | undefined): void {
    const struct = bare(owner);
    if (struct?.op !== Op.struct) return;
    let types = this.fieldTypes.get(struct);
    types ??= new Map(fieldsOf(struct).map((field) => [field.operand(0), field.operand(1)]));
    this.fieldTypes.set(struct, types);
    const key = inst.operand(1);
    const declared = types.get(inst.operand(1));
    if (declared && disagree(declared, type)) this.mismatch(inst, 'The result', describe(declared), type);
    if (!declared && key.op === Op.key) {
      this.report(inst, 'warning', 'missing-field', `${describe(struct)} has no field ${displayName(key)}.`);
    }
  }

  private checkMakeStruct(inst: Inst, struct: Inst | undefined): void {
    if (struct?.op !== Op.struct) return;
    const types = fieldsOf(struct).map((field) => field.operand(1));
    this.checkList(inst, 'Field', () => describe(struct), types, inst.operands);
  }

  private checkList(
    inst: Inst,
    noun: string,
    owner: () => string,
    types: readonly Inst[],
    values: readonly Inst[],
  ): void {
    if (types.length === values.length) return this.expectEach(inst, noun, types, values);
    const message = `${owner()} takes ${plural(types.length, noun.toLowerCase())}, but this has ${values.length}.`;
    this.report(inst, 'warning', 'argument-count', message);
  }

  private expectEach(inst: Inst, noun: string, types: readonly (Inst | undefined)[], values: readonly Inst[]): void {
    values.forEach((value, at) => {
      if (value.type !== types[at]) this.expect(inst, `${noun} ${at + 1}`, types[at], value);
    });
  }

  private expect(inst: Inst, what: string, wanted: Inst | undefined, value: Inst): void {
    const given = typeOf(this.module, value);
    if (disagree(wanted, given)) this.mismatch(inst, what, describe(wanted), given);
  }

  private expectKind(inst: Inst, value: Inst, op: Opcode): void {
    const type = bare(value.type);
    if (type && isKnown(type) && type.op !== op) this.mismatch(inst, 'The operand', `of type ${opcodeName(op)}`, type);
  }

  private mismatch(inst: Inst, what: string, wanted: string, given: Inst | undefined): void {
    this.report(inst, 'warning', 'type-mismatch', `${what} should be ${wanted}, but is ${describe(given)}.`);
  }
}

/** A throwing function's type ends in an attribute, which is no parameter. */
export const parameterTypes = (funcType: Inst): Inst[] =>
  funcType.operands.slice(1).filter((operand) => operand.op !== Op.FuncThrowType);
