/** The values of whatever is defined outside functions. Each is computed when it is first needed. */
import { memo } from '../base/collections';
import { LIMITS } from '../base/limits';
import { describe, displayName } from '../ir/describe';
import { is, match, Op } from '../ir/opcodes';
import { bare, pointeeOf } from '../ir/types';
import { numberOf, type Value } from '../ir/value';
import { absent, NULL_POINTER, pointerTo, stop, Stop, VOID, type Datum } from './datum';
import { asPrinted } from './floats';
import { Frame, isLocal, type Environment } from './frame';
import { operationFor } from './operations';
import { Variable } from './places';
import { BOOL, parseScalar } from './scalars';
import type { Invocation } from './system-values';
import { digestOf } from './trace';
import { scalarTypeOf } from './types';

export interface Thread {
  readonly invocation: Invocation | undefined;
  /** Its own global variables, and whatever may depend on them. */
  readonly globals: Map<Value, Datum>;
}

export type HostValues = (parameter: Value, invocation: Invocation | undefined) => Datum;

interface Caller extends Environment {
  callFrom(caller: Frame, call: Value): Frame | Datum;
}

export class Globals {
  /** The frame in which module-level instructions run. */
  readonly scope: Frame;
  host: HostValues = (parameter) => absent(`${displayName(parameter)} comes from the host, and was given no value`);
  private readonly shared = new Map<Value, Datum>();
  private readonly staticTypes = new Map<Value, boolean>();
  /** The last thread's, each with a digest of what it began with. */
  private readonly variables = new Map<Value, { readonly place: Variable; readonly digest: number }>();
  private initialized: readonly Value[] | undefined;
  private depth = 0;

  constructor(
    private readonly machine: Caller,
    private readonly globals: readonly Value[],
  ) {
    this.scope = new Frame(machine, machine.types.evaluator.intern(Op.module), []);
  }

  /** An initializer may read what the thread goes on to change, so all of them run first. */
  initialize(thread: Thread): void {
    this.initialized ??= this.globals.filter((global) => is(global, Op.global_var) && global.children.length > 0);
    for (const variable of this.initialized) {
      try {
        this.valueOf(variable, thread);
      } catch (error) {
        if (!(error instanceof Stop)) throw error;
        thread.globals.set(variable, absent(error.message));
      }
    }
  }

  valueOf(value: Value, thread: Thread): Datum {
    const known = this.shared.get(value) ?? thread.globals.get(value);
    if (known) return known;
    if (is(value, Op.Undefined)) stop(`${value.name} is not defined`);
    if (isLocal(value)) stop(`${value.name} is used before it has a value`);
    if (this.depth >= LIMITS.nesting)
      stop(`values depend on each other over ${LIMITS.nesting} deep, which is the limit`);
    this.depth++;
    try {
      const datum = this.compute(value, thread);
      (isShared(value) ? this.shared : thread.globals).set(value, datum);
      return datum;
    } finally {
      this.depth--;
    }
  }

  /** On Metal, slangc moves a group-shared variable into the entry point. All threads still see the same one. */
  sharedVariable(variable: Value): Datum {
    return memo(this.shared, variable, () => this.variable(variable));
  }

  /** A variable that no longer holds what it began with, if there is one. */
  get changedVariable(): Value | undefined {
    return [...this.variables].find(([, { place, digest }]) => digestOf(0, place.contents) !== digest)?.[0];
  }

  isStatic(type: Value): boolean {
    let isStatic = this.staticTypes.get(type);
    if (isStatic === undefined) {
      // A type that is defined by itself finds this, and is left to the evaluator.
      this.staticTypes.set(type, true);
      isStatic = this.needsNoRun(type);
      this.staticTypes.set(type, isStatic);
    }
    return isStatic;
  }

  private needsNoRun(type: Value): boolean {
    if (type.form !== 'inline' && isLocal(type)) return false;
    const isList = is(type, Op.tuple_type, Op.TypePack);
    if (type.form === 'inline' && !type.operands.every((operand) => this.isStatic(operand))) return false;
    const resolved = this.machine.types.evaluator.resolve(type);
    if (isList) return !resolved.operands.some((operand) => is(operand, Op.TypePack));
    return resolved === type || this.isStatic(resolved);
  }

  private compute(value: Value, thread: Thread): Datum {
    if (value.literal !== undefined) return this.constant(value, value.literal);
    if (is(value, Op.global_param)) return this.host(value, thread.invocation);
    if (is(value, Op.global_var)) return this.variable(value);
    if (is(value, Op.global_generic_param)) {
      const bindings = this.globals.flatMap((global) => match(global, Op.bind_global_generic_param) ?? []);
      const bound = bindings.find(({ parameter }) => parameter === value)?.value;
      return this.scope.valueOf(bound ?? stop(`${displayName(value)} is not bound to a type`));
    }
    if (is(value, Op.call)) {
      const called = this.machine.callFrom(this.scope, value);
      return called instanceof Frame ? this.machine.complete(called) : called;
    }
    return this.scope.conform(operationFor(value)(value, this.scope) ?? VOID, value);
  }

  private constant(value: Value, text: string): Datum {
    if (text === 'void_constant') return VOID;
    if (text.startsWith('"')) return { kind: 'static', value };
    if (text === '<ptr>') return NULL_POINTER;
    const type = value.type ? scalarTypeOf(this.scope.typeOf(value.type)) : BOOL;
    const scalar = type && parseScalar(text, type);
    if (!scalar) return absent(`the interpreter has no value for ${describe(value)}`);
    return scalar.type.kind === 'float' ? asPrinted(scalar, text) : scalar;
  }

  private variable(variable: Value): Datum {
    const { types, codec } = this.machine;
    const contents =
      variable.children.length > 0
        ? types.copy(this.machine.complete(new Frame(this.machine, variable, [])))
        : types.zero(this.scope.typeOf(pointeeOf(this.scope.typeOf(variable.type))), 'uninitialized');
    const place = new Variable(codec, contents);
    this.variables.set(variable, { place, digest: digestOf(0, contents) });
    return pointerTo(place);
  }
}

/** `AddressSpace::GroupShared`, in both releases. */
const GROUP_SHARED_SPACE = 3;

export const isGroupShared = ({ type }: Value): boolean =>
  is(match(type, Op.RateQualified)?.rate, Op.GroupShared, Op.ActualGlobalRate) ||
  numberOf(match(bare(type), Op.Ptr)?.addressSpace) === GROUP_SHARED_SPACE;

const isShared = (value: Value): boolean => (is(value, Op.global_var) ? isGroupShared(value) : value.form !== 'plain');
