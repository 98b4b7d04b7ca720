/**
 * Runs IR at any stage of lowering. High-level operations have their own meaning here, and no pass is
 * ever called, so a run can judge the passes. It ends with a value or a `Stop`, and never guesses.
 */
import { memo } from '../base/collections';
import { branchArguments } from '../analysis/control-flow';
import { describe, displayName } from '../ir/describe';
import { Evaluator } from '../ir/evaluate/evaluator';
import { byOpcode, infoOf, Op, opcodeName, opSet } from '../ir/opcodes';
import { bare, isInteger, pointeeOf, scalarOf } from '../ir/types';
import { enclosing, nameHintOf, paramsOf, type Value } from '../ir/value';
import { LIMITS } from '../base/limits';
import { plural } from '../base/text';
import { casesOf, judgeCases } from '../target/switch-cases';
import { targetLabel, type Target } from '../target/target';
import { AGGREGATES } from './operations/aggregates';
import { ARITHMETIC } from './operations/arithmetic';
import { Codec } from './codec';
import { expect, stop, Stop, VOID, type Datum } from './datum';
import { INTERFACES, lookUp } from './operations/interfaces';
import { INTRINSICS, type Intrinsic } from './library/intrinsics';
import { MEMORY, pointerTo } from './operations/memory';
import type { Operation, Step } from './operation';
import { BOOL, convert, formatScalar, parseScalar } from './scalars';
import { Tables, type Conventions } from './tables';
import { Types, type Budget } from './types';

const nothing: Operation = () => undefined;

const OPERATIONS = byOpcode<Operation>({
  ...ARITHMETIC,
  ...AGGREGATES,
  ...MEMORY,
  ...INTERFACES,
  call: (step: Step) => step.call(step.arg(0), step.args(1)),
  ...Object.fromEntries(
    'DebugLine DebugVar DebugValue DebugScope DebugNoScope DebugInlinedAt Annotation DifferentiableTypeAnnotation nop'
      .split(' ')
      .map((op) => [op, nothing]),
  ),
});

const STATIC_OPCODES = opSet(
  Op.func,
  Op.generic,
  Op.struct,
  Op.class,
  Op.interface,
  Op.key,
  Op.builtinRequirementKey,
  Op.thisTypeWitness,
  Op.rtti_object,
);

type Frame = Map<Value, Datum>;

export class Machine {
  readonly evaluator = new Evaluator();
  readonly tables: Tables;
  readonly types: Types;
  readonly codec: Codec;
  /** What lives outside functions, computed when first needed. The host's buffers are put here. */
  readonly globals: Frame = new Map();
  private readonly closed = new Map<Value, boolean>();
  private readonly intrinsics = new Map<Value, Intrinsic | undefined>();
  private depth = 0;

  constructor(
    globals: readonly Value[],
    private readonly target: Target,
    conventions?: Conventions,
    budget: Budget = { spent: 0 },
  ) {
    this.tables = new Tables(globals, this.evaluator, target, conventions);
    this.types = new Types(this.evaluator, this.tables, budget);
    this.codec = new Codec(this.types, this.tables);
  }

  /** Each thread has its own global variables, but for those that the group shares. */
  startThread(): void {
    for (const global of this.globals.keys()) {
      if (global.op === Op.global_var && global.type?.operands[0]?.op !== Op.GroupShared) this.globals.delete(global);
    }
  }

  call(func: Value, args: readonly Datum[]): Datum {
    const entry = func.children[0] ?? stop(`${displayName(func)} has no body here`);
    const frame: Frame = new Map();
    let block = entry;
    let at = func;
    this.enter();
    try {
      for (let passed = args; ;) {
        const params = paramsOf(block);
        if (params.length !== passed.length)
          stop(`${plural(params.length, 'parameter')} got ${plural(passed.length, 'argument')}`);
        params.forEach((param, index) => frame.set(param, this.conform(passed[index] as Datum, param, frame)));
        const { children } = block;
        for (let index = params.length; index < children.length - 1; index++) {
          at = children[index] as Value;
          frame.set(at, this.execute(at, frame));
        }
        at = children.at(-1) ?? block;
        this.types.spend(1);
        if (at.op === Op.return_val) return this.operand(at, 0, frame);
        passed = (branchArguments(at) ?? []).map((arg) => this.valueOf(arg, frame));
        block = this.successor(at, frame) ?? stop(`${opcodeName(at.op)} has no block to go to`);
        if (block.form !== 'block') stop(`${describe(block)} is not a block`);
      }
    } catch (error) {
      if (error instanceof Stop && at.origin) error.frames.push({ span: at.origin, message: displayName(func) });
      throw error;
    } finally {
      this.depth--;
    }
  }

  private enter(): void {
    if (this.depth >= LIMITS.callDepth) stop(`calls are nested over ${LIMITS.callDepth} deep, which is the limit`);
    this.depth++;
  }

  private successor(terminator: Value, frame: Frame): Value | undefined {
    const { op, operands } = terminator;
    switch (op) {
      case Op.unconditionalBranch:
      case Op.loop:
        return operands[0];
      case Op.ifElse:
      case Op.conditionalBranch:
        return operands[expect(this.operand(terminator, 0, frame), 'scalar').bits ? 1 : 2];
      case Op.switch: {
        const value = expect(this.operand(terminator, 0, frame), 'scalar');
        this.types.spend(operands.length >> 4);
        for (let at = 3; at < operands.length; at += 2) {
          if (convert(expect(this.operand(terminator, at, frame), 'scalar'), value.type).bits === value.bits)
            return operands[at + 1];
        }
        return operands[2];
      }
      case Op.targetSwitch: {
        const cases = casesOf(terminator, this.target.release);
        this.types.spend(50 * cases.length);
        const winner = cases[judgeCases(cases, this.target).findIndex(({ kind }) => kind === 'wins')];
        return winner?.block ?? stop(`the target switch has no case for ${targetLabel(this.target)}`);
      }
      case Op.unreachable:
      case Op.missingReturn:
        return stop(`control came to ${opcodeName(op)}`);
    }
    const isKnownToGoOn = infoOf(op) && infoOf(op)?.kind !== 'terminator';
    return stop(
      isKnownToGoOn ? 'the block ends without a terminator' : `the interpreter does not know ${opcodeName(op)}`,
    );
  }

  private execute(inst: Value, frame: Frame): Datum {
    this.types.spend(1 + (inst.operands.length >> 4));
    if (inst.op === Op.witness_table) return { kind: 'table', table: inst };
    if (STATIC_OPCODES.has(inst.op)) return { kind: 'static', value: inst };
    if (inst.op === Op.specialize)
      return this.valueOf(
        this.evaluator.intern(
          inst.op,
          inst.operands.map((operand) => this.typeIn(operand, frame)),
        ),
        frame,
      );
    if (inst.op === Op.lookupWitness) {
      const entry = lookUp(this.operand(inst, 0, frame), inst.operands[1] ?? inst);
      return 'kind' in entry ? entry : this.valueOf(entry, frame);
    }
    const operation = OPERATIONS.get(inst.op) ?? stop(`the interpreter does not know ${opcodeName(inst.op)}`);
    return this.conform(operation(this.step(inst, frame)) ?? VOID, inst, frame);
  }

  private step(inst: Value, frame: Frame): Step {
    const { types, tables, codec } = this;
    const step: Step = {
      inst,
      types,
      tables,
      codec,
      type: () => this.typeIn(inst.type ?? stop(`${opcodeName(inst.op)} has no type`), frame),
      operandType: (index) => inst.operands[index]?.type && this.typeIn(inst.operands[index].type, frame),
      arg: (index) => this.operand(inst, index, frame),
      args: (from = 0) => inst.operands.slice(from).map((operand) => this.valueOf(operand, frame)),
      call: (callee, args) => {
        const func = expect(callee, 'static').value;
        if (func.op !== Op.func) stop(`${describe(func)} is not a function`);
        return this.intrinsicFor(func)?.(step, step.type(), args) ?? this.call(func, args);
      },
    };
    return step;
  }

  /** A function with a body of its own runs that, whatever it is called. */
  private intrinsicFor(func: Value): Intrinsic | undefined {
    return memo(this.intrinsics, func, () => {
      const intrinsic = INTRINSICS.get(nameHintOf(func) ?? func.name?.slice(1) ?? '');
      const isTargetText = (block: Value): boolean =>
        block.children.some(({ op }) => op === Op.GenericAsm || op === Op.SPIRVAsm);
      return intrinsic && (func.children.length === 0 || func.children.some(isTargetText)) ? intrinsic : undefined;
    });
  }

  /** The compiler's own IR mixes up integer types, and hands packed values to concrete parameters. */
  private conform(datum: Datum, owner: Value, frame: Frame): Datum {
    if (!owner.type || (datum.kind !== 'opaque' && datum.kind !== 'scalar')) return datum;
    const type = this.typeIn(owner.type, frame);
    if (datum.kind === 'opaque') return this.codec.conform(datum, type);
    const scalar = scalarOf(type);
    return scalar && isInteger(scalar) && isInteger(datum.type) ? convert(datum, scalar) : datum;
  }

  private operand(inst: Value, index: number, frame: Frame): Datum {
    return this.valueOf(inst.operands[index] ?? stop(`${opcodeName(inst.op)} lacks an operand`), frame);
  }

  private valueOf(value: Value, frame: Frame): Datum {
    const known = frame.get(value) ?? this.globals.get(value);
    if (known) return known;
    if (value.form === 'inline' && value.literal === undefined) {
      const resolved = this.typeIn(value, frame);
      return resolved.form === 'inline' && resolved.literal === undefined
        ? { kind: 'static', value: resolved }
        : this.valueOf(resolved, frame);
    }
    if (value.op === Op.Undefined) stop(`${value.name} is not defined`);
    if (value.form !== 'container' && enclosing(value, Op.func)) stop(`${value.name} is used before it has a value`);
    this.enter();
    try {
      return memo(this.globals, value, () => this.computeGlobal(value));
    } finally {
      this.depth--;
    }
  }

  private computeGlobal(value: Value): Datum {
    const none: Frame = new Map();
    const type = value.type && this.evaluator.resolve(value.type);
    if (value.literal === 'void_constant') return VOID;
    if (value.literal !== undefined) {
      const scalar = type ? scalarOf(type) : BOOL;
      return (
        (scalar && parseScalar(value.literal, scalar)) ?? {
          kind: 'absent',
          why: `the interpreter has no value for ${describe(value)}`,
        }
      );
    }
    if (value.op === Op.global_param)
      return { kind: 'absent', why: `${displayName(value)} comes from the host, and was given no value` };
    if (value.op === Op.global_var) {
      return pointerTo(
        value.children.length > 0 ? this.types.copy(this.call(value, [])) : this.types.zero(pointeeOf(type) ?? value),
      );
    }
    // A lookup in `thisTypeWitness` stands for a run-time type, and names no table.
    if (value.op === Op.lookupWitness && value.operands[0]?.op === Op.thisTypeWitness) return { kind: 'static', value };
    return this.execute(value, none);
  }

  private typeIn(written: Value, frame: Frame): Value {
    const type = bare(written);
    if (this.isClosed(type)) return this.evaluator.resolve(type);
    if (type.form === 'inline')
      return this.evaluator.intern(
        type.op,
        type.operands.map((operand) => this.typeIn(operand, frame)),
      );
    const datum = frame.get(type);
    if (datum?.kind === 'scalar' && type.type)
      return this.evaluator.literal(formatScalar(datum), this.typeIn(type.type, frame));
    return (datum?.kind === 'static' ? datum.value : datum?.kind === 'table' ? datum.table : undefined) ?? type;
  }

  private isClosed(type: Value): boolean {
    return memo(this.closed, type, () =>
      type.form === 'inline' ? type.operands.every((operand) => this.isClosed(operand)) : !enclosing(type, Op.func),
    );
  }
}
