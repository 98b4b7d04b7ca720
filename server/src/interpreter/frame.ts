/** One call of a function: its values so far, and the types that depend on them. */
import { describe } from '../ir/describe';
import { is, Op, opcodeName } from '../ir/opcodes';
import { bare, isInteger, isPointer, pointeeOf, SCALAR_TYPES } from '../ir/types';
import type { Value } from '../ir/value';
import type { Target } from '../target/target';
import type { Branches } from './branches';
import type { Codec } from './codec';
import { expect, placeOf, pointerTo, stop, type Datum, type Pointer } from './datum';
import { detached, isNoDiff } from './differentiation/tangents';
import { cast } from './numeric';
import type { RunContext, Step } from './operation';
import { toTaggedUnion } from './operations/tagged-unions';
import { formatScalar, toInteger } from './scalars';
import type { Tables } from './tables';
import type { Tags } from './tags';
import { digestOf, mix, type FunctionTrace } from './trace';
import { scalarTypeOf, type Types } from './types';
import { causeIn } from './uncertainty';

/** What a frame needs of the machine that runs it. */
export interface Environment extends RunContext {
  readonly branches: Branches;
  /** A constant, or anything else that is defined outside functions. */
  globalValue(value: Value): Datum;
  /** Whether the evaluator alone can work a type out. */
  isStatic(type: Value): boolean;
  /** Runs a frame to its end. */
  complete(frame: Frame): Datum;
  systemValue(name: string): readonly number[] | undefined;
  barrier(): void;
}

/** How a call takes part in a derivative. */
export interface Mode {
  /** Whether the floats of this call carry tangents. */
  readonly hasTangents: boolean;
  /** Whether it is run more than once, and so must not write outside local variables. */
  readonly isRepeated: boolean;
}

const PLAIN: Mode = { hasTangents: false, isRepeated: false };

/** Runs one instruction. A call gives the callee's frame, and a return gives the result. */
export type Action = (frame: Frame) => Frame | Datum | undefined;

export class Frame implements Step {
  readonly target: Target;
  readonly types: Types;
  readonly tables: Tables;
  readonly tags: Tags;
  readonly codec: Codec;
  readonly stopsAtUndefined: boolean;
  /** The block that is running, and the index in it of the instruction at hand. */
  block: Value | undefined;
  position = 0;
  /** One for each instruction of the block. */
  actions: readonly Action[] = [];
  mode: Mode;
  trace: FunctionTrace | undefined;
  /** A digest of what this call, or one that it made, wrote outside its own variables. */
  effects = 0;
  private readonly values = new Map<Value, Datum>();

  /** `code` is a function, or an instruction with blocks, which can see the values of `outer`. */
  constructor(
    private readonly machine: Environment,
    readonly code: Value,
    readonly args: readonly Datum[],
    private readonly outer?: Frame,
  ) {
    this.mode = outer?.mode ?? PLAIN;
    this.target = machine.target;
    this.types = machine.types;
    this.tables = machine.tables;
    this.tags = machine.tags;
    this.codec = machine.codec;
    this.stopsAtUndefined = machine.stopsAtUndefined;
  }

  define(inst: Value, value: Datum): void {
    this.values.set(inst, this.conform(this.mode.hasTangents && isNoDiff(inst.type) ? detached(value) : value, inst));
  }

  valueOf(operand: Value | undefined): Datum {
    if (!operand) return stop(`${opcodeName((this.block?.children[this.position] ?? this.code).op)} lacks an operand`);
    if (operand.literal !== undefined) return this.machine.globalValue(operand);
    if (operand.form !== 'inline') return this.localValue(operand) ?? this.machine.globalValue(operand);
    const resolved = this.typeOf(operand);
    const isType = resolved.form === 'inline' && resolved.literal === undefined;
    return isType ? { kind: 'static', value: resolved } : this.valueOf(resolved);
  }

  valuesOf(operands: readonly Value[]): Datum[] {
    return operands.map((operand) => this.valueOf(operand));
  }

  typeOf(written: Value | undefined): Value {
    const { evaluator } = this.types;
    if (written && SCALAR_TYPES.has(written.op)) return this.types.scalar(written.op);
    const type = bare(written) ?? stop('a type is missing');
    if (this.machine.isStatic(type)) return evaluator.resolve(type);
    if (type.form !== 'inline') return this.computedType(type);
    if (type.literal !== undefined) return evaluator.literal(type.literal, type.type && this.typeOf(type.type));
    if (is(type, Op.specialize)) return this.specialization(type.operands);
    const operands = type.operands.map((operand) => this.typeOf(operand));
    // A pack among the elements of a tuple, or of another pack, stands for its own elements.
    const isList = is(type, Op.tuple_type, Op.TypePack);
    const listed = isList ? operands.flatMap((each) => (is(each, Op.TypePack) ? each.operands : [each])) : operands;
    return evaluator.intern(type.op, listed);
  }

  specialization(operands: readonly Value[]): Value {
    const { evaluator } = this.types;
    // An argument keeps its attributes, since they make another instance.
    const resolved = operands.map((operand) =>
      this.machine.isStatic(operand) ? evaluator.resolveArgument(operand) : this.typeOf(operand),
    );
    const instance = evaluator.intern(Op.specialize, resolved);
    return is(instance, Op.specialize) ? instance : this.typeOf(instance);
  }

  /** A type, a table or a constant that an instruction gives. One that has not run yet stays as it is. */
  computedType(inst: Value): Value {
    const datum = this.localValue(inst) ?? (isLocal(inst) ? undefined : this.machine.globalValue(inst));
    return (datum && this.asStatic(datum)) ?? inst;
  }

  private asStatic(datum: Datum): Value | undefined {
    const { evaluator } = this.types;
    if (datum.kind === 'static') return datum.value;
    if (datum.kind === 'table') return datum.table;
    if (datum.kind === 'scalar') return evaluator.literal(formatScalar(datum), this.types.typeOf(datum));
    if (datum.kind !== 'aggregate' || !is(datum.type, Op.TypePack)) return undefined;
    const elements = datum.elements.map((element) => this.asStatic(element));
    return elements.every((element) => element !== undefined) ? evaluator.intern(Op.TypePack, elements) : undefined;
  }

  private localValue(value: Value): Datum | undefined {
    return this.values.get(value) ?? this.outer?.localValue(value);
  }

  /** slangc's own IR mixes up integer types, and hands packed values to concrete parameters. */
  conform(datum: Datum, owner: Value): Datum {
    if (!owner.type) return datum;
    switch (datum.kind) {
      case 'scalar': {
        if (!isInteger(datum.type) || owner.type.op === datum.type.op) return datum;
        const scalar = scalarTypeOf(this.typeOf(owner.type));
        return scalar && isInteger(scalar) ? cast(datum, scalar) : datum;
      }
      case 'opaque':
        return this.codec.conform(datum, this.typeOf(owner.type));
      case 'pointer':
        return datum.castOffset === undefined ? datum : retarget(datum, datum.castOffset, this.typeOf(owner.type));
      case 'interface': {
        const type = this.typeOf(owner.type);
        return is(type, Op.TaggedUnionType) ? toTaggedUnion(this, datum, type) : datum;
      }
      default:
        return datum;
    }
  }

  indexOf(integer: Datum): number {
    const scalar = expect(integer, 'scalar');
    const cause = scalar.uncertainty && causeIn([scalar]);
    if (cause) this.machine.branches.loseTrack(cause);
    return Number(toInteger(scalar));
  }

  decide(condition: Datum): boolean {
    const scalar = expect(condition, 'scalar');
    const cause = scalar.uncertainty && causeIn([scalar]);
    const isReversed = cause !== undefined && this.machine.branches.choose(2, cause) === 1;
    return (scalar.bits !== 0n) !== isReversed;
  }

  load(pointer: Datum): Datum {
    const place = placeOf(pointer);
    const value = place.load();
    if (this.trace && place.owner !== this) this.trace.inputs = digestOf(this.trace.inputs, value);
    return value;
  }

  store(pointer: Datum, value: Datum): void {
    const place = placeOf(pointer);
    if (this.mode.isRepeated && !place.owner)
      stop('the interpreter cannot run the backward derivative of a function that writes to buffers or globals');
    place.store(value);
    if (!this.trace || place.owner === this) return;
    this.trace.outputs = digestOf(mix(this.trace.outputs, place.offset), value);
    this.effects = digestOf(this.effects, value);
  }

  runInside(inst: Value, args: readonly Datum[]): Datum {
    if (inst.children.length === 0) stop(`${describe(inst)} has no body here`);
    return this.machine.complete(new Frame(this.machine, inst, args, this));
  }

  systemValue(name: string): readonly number[] | undefined {
    return this.machine.systemValue(name);
  }

  barrier(): void {
    this.machine.barrier();
  }
}

/** Whether an instruction has a value only while the code around it runs. */
export function isLocal(inst: Value): boolean {
  if (inst.form === 'container' && !is(inst, Op.Expand)) return false;
  return is(inst.parent?.parent, Op.func, Op.Expand, Op.global_var);
}

/** A pointer that was cast, once `type` says what it points at. A raw pointer says nothing yet. */
function retarget(pointer: Pointer, offset: number, type: Value): Datum {
  const pointee = isPointer(type) ? pointeeOf(type) : undefined;
  if (is(type, Op.ConstantBuffer, Op.ParameterBlock)) return pointerTo(placeOf(pointer));
  return pointee && !is(pointee, Op.Void) ? pointerTo(placeOf(pointer).viewAs(pointee, offset)) : pointer;
}
