/**
 * Runs IR at any stage of lowering, ours or slangc's. High-level operations have their own meaning here, and
 * no pass is ever called, so a run can judge the passes. It ends with a value or a `Stop`, and never guesses.
 */
import { isTerminator } from '../analysis/control-flow';
import { LIMITS } from '../base/limits';
import { plural } from '../base/text';
import { describe, displayName } from '../ir/describe';
import { Flag, hasFlag, is, match, Op, opcodeName, operandsOf } from '../ir/opcodes';
import { paramsOf, type Value } from '../ir/value';
import type { Target } from '../target/target';
import { Branches } from './branches';
import { Codec } from './codec';
import { exitFor } from './control';
import { stop, Stop, VOID, type Datum } from './datum';
import { Differentiation, staticOf } from './differentiation';
import { Frame, type Action, type Environment, type Mode } from './frame';
import { Globals, isGroupShared, type HostValues, type Thread } from './globals';
import { runDeclared, runGenericAsm, runSpirvAsm } from './library';
import { libraryCall, type LibraryCall } from './library-call';
import { lazyOperationFor, operationFor } from './operations';
import { runBuiltinMethod } from './operations/builtin-methods';
import { regroupPacks } from './operations/packs';
import { RunEvaluator } from './run-evaluator';
import { systemValueOf, type Invocation } from './system-values';
import { Tables, type Conventions } from './tables';
import { Tags } from './tags';
import { digestOf, mix, type Trace } from './trace';
import { Types, type Budget } from './types';

export interface MachineOptions {
  readonly target: Target;
  readonly conventions?: Conventions | undefined;
  readonly budget?: Budget;
  readonly branches?: Branches;
  readonly trace?: Trace | undefined;
  /** See `Step`. */
  readonly stopsAtUndefined?: boolean;
}

/** A thread with its calls in progress, outermost first. */
export interface RunningThread extends Thread {
  readonly stack: Frame[];
}

interface PreparedBlock {
  readonly params: readonly Value[];
  readonly actions: readonly Action[];
  /** In steps. */
  readonly cost: number;
}

const NO_ARGUMENTS: readonly Datum[] = [];

export class Machine implements Environment {
  readonly evaluator: RunEvaluator;
  readonly target: Target;
  readonly tables: Tables;
  readonly tags: Tags;
  readonly types: Types;
  readonly codec: Codec;
  readonly branches: Branches;
  readonly stopsAtUndefined: boolean;
  private readonly globalValues: Globals;
  private readonly differentiation: Differentiation;
  private readonly trace: Trace | undefined;
  private readonly blocks = new Map<Value, PreparedBlock>();
  private thread: Thread = { invocation: undefined, globals: new Map() };
  private isAtBarrier = false;
  private depth = 0;

  constructor(
    readonly globals: readonly Value[],
    { target, conventions, budget = { spent: 0 }, branches = new Branches(), trace, stopsAtUndefined }: MachineOptions,
  ) {
    this.target = target;
    this.branches = branches;
    this.trace = trace;
    this.stopsAtUndefined = stopsAtUndefined ?? true;
    this.evaluator = new RunEvaluator((inst) => this.globalValues.scope.computedType(inst));
    this.tables = new Tables(globals, this.evaluator, target, conventions, branches);
    this.tags = new Tags(globals);
    this.types = new Types(this.evaluator, this.tables, budget, (type) => this.globalValues.scope.typeOf(type));
    this.codec = new Codec(this.types, this.tables);
    this.differentiation = new Differentiation(globals, (func, args, mode) =>
      this.complete(this.frameFor(func, args, mode)),
    );
    this.globalValues = new Globals(this, globals);
  }

  get changedVariable(): Value | undefined {
    return this.globalValues.changedVariable;
  }

  /** Says where global parameters get their values. */
  connect(host: HostValues): void {
    this.globalValues.host = host;
  }

  /** A thread that has initialized its global variables, and is about to call `func`. */
  spawn(func: Value, args: readonly Datum[], invocation: Invocation): RunningThread {
    const thread = { invocation, globals: new Map(), stack: [this.frameFor(func, args)] };
    this.thread = thread;
    this.isAtBarrier = false;
    this.globalValues.initialize(thread);
    return thread;
  }

  /** Runs a thread to its end, or to its next barrier, where it gives undefined. */
  resume(thread: RunningThread): Datum | undefined {
    this.thread = thread;
    this.isAtBarrier = false;
    return this.run(thread.stack);
  }

  complete(frame: Frame): Datum {
    return (
      this.run([frame]) ??
      stop('the interpreter cannot wait at a barrier inside a pack expansion, an initializer or a derivative')
    );
  }

  globalValue(value: Value): Datum {
    return this.globalValues.valueOf(value, this.thread);
  }

  isStatic(type: Value): boolean {
    return this.globalValues.isStatic(type);
  }

  systemValue(name: string): readonly number[] | undefined {
    return this.thread.invocation && systemValueOf(name, this.thread.invocation);
  }

  barrier(): void {
    this.isAtBarrier = true;
  }

  /** Calls keep their own stack, not JavaScript's, so that a thread can wait at a barrier. */
  private run(stack: Frame[]): Datum | undefined {
    const outerDepth = this.depth;
    try {
      for (let frame = stack.at(-1); frame && !this.isAtBarrier; frame = stack.at(-1)) {
        this.depth = outerDepth + stack.length;
        if (this.depth > LIMITS.callDepth) stop(`calls are nested over ${LIMITS.callDepth} deep, which is the limit`);
        const outcome = this.advance(frame);
        if (outcome instanceof Frame) stack.push(outcome);
        else if (outcome) {
          stack.pop();
          this.finish(frame, outcome, stack.at(-1));
          if (stack.length === 0) return outcome;
        }
      }
      return undefined;
    } catch (error) {
      if (error instanceof Stop) error.frames.push(...stack.toReversed().flatMap(noteFor));
      throw error;
    } finally {
      this.depth = outerDepth;
    }
  }

  /** Runs a frame up to a call, which gives the callee's frame, a return, which gives the result, or a barrier. */
  private advance(frame: Frame): Frame | Datum | undefined {
    if (!frame.block) {
      const [entry] = frame.code.children;
      if (!entry) {
        const call = this.libraryCall(frame);
        return runBuiltinMethod(call) ?? runDeclared(call);
      }
      this.enter(frame, entry, frame.args);
    }
    let outcome: Frame | Datum | undefined;
    while (!outcome && !this.isAtBarrier)
      outcome = (frame.actions[frame.position] ?? stop('the block ends without a terminator'))(frame);
    return outcome;
  }

  private enter(frame: Frame, block: Value, args: readonly Datum[]): void {
    const { params, actions, cost } = this.blocks.get(block) ?? this.prepare(block);
    if (params.length !== args.length)
      stop(`${plural(params.length, 'parameter')} got ${plural(args.length, 'argument')}`);
    this.types.spend(cost);
    for (let at = 0; at < params.length; at++) frame.define(params[at] as Value, args[at] as Datum);
    frame.block = block;
    frame.actions = actions;
    frame.position = params.length;
  }

  /** Decides once what each instruction of a block does. */
  private prepare(block: Value): PreparedBlock {
    if (block.form !== 'block') stop(`${describe(block)} is not a block`);
    const { children } = block;
    const params = paramsOf(block);
    const actions = children.map((inst, at) =>
      at === children.length - 1 || isTerminator(inst) ? this.exitAction(inst) : this.action(inst),
    );
    const cost = children.slice(params.length).reduce((sum, { operands }) => sum + 1 + (operands.length >> 4), 0);
    const prepared = { params, actions, cost };
    this.blocks.set(block, prepared);
    return prepared;
  }

  private action(inst: Value): Action {
    const compute = this.computationOf(inst);
    return (frame) => {
      const outcome = compute(inst, frame) ?? VOID;
      if (outcome instanceof Frame) return outcome;
      frame.define(inst, outcome);
      frame.position++;
      return undefined;
    };
  }

  private computationOf(inst: Value): (inst: Value, frame: Frame) => Frame | Datum | void {
    if (is(inst, Op.call)) return (_, frame) => this.callFrom(frame, inst);
    if (is(inst, Op.SPIRVAsm)) return (_, frame) => runSpirvAsm(inst, this.libraryCall(frame, inst.type));
    if (is(inst, Op.var) && isGroupShared(inst)) return () => this.globalValues.sharedVariable(inst);
    return this.stopsAtUndefined ? operationFor(inst) : lazyOperationFor(inst);
  }

  private exitAction(inst: Value): Action {
    if (is(inst, Op.return_val, Op.yield)) return (frame) => frame.valueOf(operandsOf(inst).value);
    if (is(inst, Op.GenericAsm)) return (frame) => runGenericAsm(inst, this.libraryCall(frame));
    const exit = exitFor(inst);
    return (frame) => {
      const { block = stop(`${opcodeName(inst.op)} has no block to go to`), args } = exit(frame);
      this.enter(frame, block, args?.length ? frame.valuesOf(args) : NO_ARGUMENTS);
      return undefined;
    };
  }

  /** The callee's frame or, for a call that is part of a derivative, its result. */
  callFrom(caller: Frame, call: Value): Frame | Datum {
    const { callee, arguments: operands = [] } = match(call, Op.call) ?? {};
    const func = staticOf(caller, callee);
    const given = caller.valuesOf(operands);
    if (hasFlag(func.op, Flag.Derivative)) return this.differentiation.runDerivative(caller, func, given);
    if (!is(func, Op.func)) stop(`${describe(func)} is not a function`);
    const args = regroupPacks(caller, func, given);
    if (caller.mode.hasTangents) return this.differentiation.runCallee(caller, func, args);
    if (caller.trace) caller.trace.outputs = args.reduce(digestOf, caller.trace.outputs);
    return this.frameFor(func, args, caller.mode);
  }

  private frameFor(func: Value, args: readonly Datum[], mode?: Mode): Frame {
    const frame = new Frame(this, func, args);
    if (mode) frame.mode = mode;
    frame.trace = this.trace?.of(func);
    if (frame.trace) {
      frame.trace.calls++;
      frame.trace.inputs = args.reduce(digestOf, frame.trace.inputs);
    }
    return frame;
  }

  private finish(callee: Frame, result: Datum, caller: Frame | undefined): void {
    if (callee.trace) callee.trace.outputs = digestOf(callee.trace.outputs, result);
    const call = caller?.block?.children[caller.position];
    if (!caller || !call) return;
    if (caller.trace) caller.trace.inputs = digestOf(mix(caller.trace.inputs, callee.effects), result);
    caller.effects = mix(caller.effects, callee.effects);
    caller.define(call, result);
    caller.position++;
  }

  private libraryCall(frame: Frame, type?: Value): LibraryCall {
    const { code, args } = frame;
    const resultType = type ?? match(frame.typeOf(code.type), Op.Func)?.result;
    return libraryCall(frame, code, args, frame.typeOf(resultType));
  }
}

function noteFor({ code, block, position }: Frame): Stop['frames'] {
  const span = block?.children[position]?.origin;
  return span ? [{ span, message: displayName(code) }] : [];
}
