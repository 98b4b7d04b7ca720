/**
 * Runs a derivative before slangc has generated its code. The function itself is run, and each float carries its
 * tangent along. A backward derivative takes one such run for each float that goes in.
 *
 * Slang has more rules than these, and adds in another order. So what comes out is uncertain: it can agree with
 * slangc's derivative, but it can never show that slangc's is wrong.
 */
import { displayName } from '../../ir/describe';
import { is, match, Op, operandsOf } from '../../ir/opcodes';
import { bare, isPointer, pointeeOf } from '../../ir/types';
import { isOfCoreModule, hasDecoration, numberOf, type Value } from '../../ir/value';
import { aggregate, expect, placeOf, pointerTo, stop, VOID, type Datum, type Scalar } from '../datum';
import type { Frame, Mode } from '../frame';
import { add, cast, multiply } from '../numeric';
import { Variable } from '../places';
import { fromBits, fromFloat } from '../scalars';
import { unknown } from '../uncertainty';
import {
  detached,
  floatsIn,
  fromPair,
  isNoDiff,
  isPairType,
  mapFloats,
  tangentsOf,
  toPair,
  withTangents,
} from './tangents';

/** The kinds of `Annotation` that give a function's derivatives. */
const FORWARD = 1;
const BACKWARD = 4;

export type CallInMode = (func: Value, args: readonly Datum[], mode: Mode) => Datum;

const cannotRun = (derivative: Value): never =>
  stop(
    `${displayName(derivative)} is a derivative that the interpreter cannot run until slangc has generated its code`,
  );

const uncertain = (datum: Datum): Datum => mapFloats(datum, (float) => unknown(float, 'derivative'));

export class Differentiation {
  private annotations: Value[] | undefined;

  constructor(
    private readonly globals: readonly Value[],
    private readonly call: CallInMode,
  ) {}

  /** A call of `fwd_diff(f)` or `bwd_diff(f)`. */
  runDerivative(caller: Frame, derivative: Value, args: readonly Datum[]): Datum {
    // Slang 2025 ties derivatives to functions in another way.
    if (caller.mode.hasTangents || caller.target.release === '2025.23') return cannotRun(derivative);
    if (is(derivative, Op.ForwardDifferentiate))
      return this.forward(caller, derivative, functionOf(caller, operandsOf(derivative).function), args);
    const [apply] = match(derivative, Op.LegacyBackwardDifferentiate)?.parts ?? [];
    const primal = match(apply && staticOf(caller, apply), Op.BackwardDifferentiatePrimal)?.function;
    return primal ? this.backward(caller, derivative, functionOf(caller, primal), args) : cannotRun(derivative);
  }

  /** A call from code whose floats carry tangents. The callee may have a derivative of its own, or none at all. */
  runCallee(caller: Frame, func: Value, args: readonly Datum[]): Datum {
    const { isRepeated } = caller.mode;
    const forward = this.annotationOf(caller, func, FORWARD);
    const backward = isRepeated ? this.annotationOf(caller, func, BACKWARD) : undefined;
    // A backward derivative that the shader wrote can do anything. Those of the core module agree with the forward ones.
    const isCore = isOfCoreModule(func);
    if (is(backward, Op.BackwardPrimalFromLegacyBwdDiffFunc) && !(isCore && is(forward, Op.func)))
      return cannotRun(backward);
    if (is(forward, Op.func)) return this.customForward(caller, forward, args);
    if (is(forward, Op.ForwardDifferentiate)) return this.call(func, args, { hasTangents: true, isRepeated });
    // The annotations were of the lookup that this call has replaced. Its first argument is only the table.
    if (hasDecoration(func, Op.DispatchFuncDecoration) && args.length > 1)
      return stop(
        `the derivative of ${displayName(func)} is not known, since dispatch was lowered before slangc generated it`,
      );
    for (const arg of args) if (arg.kind === 'pointer' && arg.place?.owner) arg.place.store(detached(arg.place.load()));
    return this.call(func, args.map(detached), { hasTangents: false, isRepeated });
  }

  /** Annotations stand in the caller, in a generic around it, or in the module. */
  private annotationOf(caller: Frame, func: Value, kind: number): Value | undefined {
    this.annotations ??= this.globals.filter((global) => is(global, Op.Annotation));
    const candidates = caller.code.children.flatMap(({ children }) => children);
    for (let outer = caller.code.parent; outer?.form === 'block'; outer = outer.parent?.parent)
      candidates.push(...outer.children);
    caller.types.spend((candidates.length + this.annotations.length) >> 2);
    for (const candidate of [...candidates, ...this.annotations]) {
      const { subject, details: [number, value] = [] } = match(candidate, Op.Annotation) ?? {};
      if (numberOf(number) === kind && value && caller.typeOf(subject) === func) return staticOf(caller, value);
    }
    return undefined;
  }

  private forward(caller: Frame, derivative: Value, func: Value, args: readonly Datum[]): Datum {
    const { types } = caller;
    const { result, parameters } = signatureOf(caller, derivative);
    const pairTypes = parameters.map(pairTypeIn);
    const inner = args.map((arg, at) => {
      if (!pairTypes[at]) return arg;
      return arg.kind === 'pointer' ? variable(caller, fromPair(types, placeOf(arg).load())) : fromPair(types, arg);
    });
    const returned = this.call(func, inner, { ...caller.mode, hasTangents: true });
    args.forEach((arg, at) => {
      const type = pairTypes[at];
      if (arg.kind !== 'pointer' || !type || is(parameters[at], Op.BorrowInParam)) return;
      caller.store(arg, uncertain(toPair(types, placeOf(inner[at] ?? arg).load(), type)));
    });
    return result && isPairType(result) ? uncertain(toPair(types, returned, result)) : detached(returned);
  }

  private customForward(caller: Frame, derivative: Value, args: readonly Datum[]): Datum {
    const { types } = caller;
    const { result, parameters } = signatureOf(caller, derivative);
    const inner = args.map((arg, at) => {
      const type = pairTypeIn(parameters[at]);
      if (!type) return detached(arg);
      return arg.kind === 'pointer'
        ? variable(caller, toPair(types, placeOf(arg).load(), type))
        : toPair(types, arg, type);
    });
    const returned = this.call(derivative, inner, { ...caller.mode, hasTangents: false });
    inner.forEach((arg, at) => {
      const outer = args[at] ?? arg;
      if (arg.kind === 'pointer' && arg !== outer) caller.store(outer, fromPair(types, placeOf(arg).load()));
    });
    return isPairType(result) ? fromPair(types, returned) : returned;
  }

  /** Each pair's differential becomes the gradient of the outputs, weighted by the differentials given for them. */
  private backward(caller: Frame, derivative: Value, func: Value, args: readonly Datum[]): Datum {
    const { types } = caller;
    const pending = [...args];
    const slots = slotsOf(caller, func, pending);
    const [resultWeights, ...extra] = pending;
    if (extra.length > 0) return cannotRun(derivative);

    const slope = (seeded: Slot, differential: Datum, type: Scalar['type']): Scalar => {
      const values = slots.map((slot) =>
        slot === seeded ? withTangents(types, slot.value, differential) : slot.value,
      );
      const inner = values.map((value, at) => (slots[at]?.isByReference ? variable(caller, value) : value));
      const returned = this.call(func, inner, { hasTangents: true, isRepeated: true });
      let sum = fromBits(type, 0n);
      const addOutput = (output: Datum, weights: Datum | undefined): void => {
        if (!weights) return;
        const tangents = floatsIn(tangentsOf(types, output, types.typeOf(weights) ?? cannotRun(derivative)));
        floatsIn(weights).forEach((weight, at) => {
          sum = add(type, sum, multiply(type, cast(weight, type), tangents[at] ?? weight));
        });
      };
      addOutput(returned, resultWeights);
      slots.forEach(({ weights }, at) => weights && addOutput(placeOf(inner[at] ?? VOID).load(), weights));
      return sum;
    };

    const gradients = slots.flatMap((slot) => {
      if (!slot.pair) return [];
      const { type } = expect(placeOf(slot.pair).load(), 'aggregate');
      const zero = types.zero(types.membersOf(type)[1] ?? type);
      let index = 0;
      const gradient = mapFloats(zero, (float) => slope(slot, unitAt(zero, index++), float.type));
      const primal = slot.weights ? uncertain(slot.value) : slot.value;
      return [{ pointer: slot.pair, pair: aggregate(type, [primal, uncertain(gradient)]) }];
    });
    // The function has not run then, and may have effects.
    if (gradients.length === 0) return cannotRun(derivative);
    for (const { pointer, pair } of gradients) caller.store(pointer, pair);
    return VOID;
  }
}

/** A parameter of a function, and what the call of its backward derivative has for it. */
interface Slot {
  readonly value: Datum;
  readonly isByReference: boolean;
  /** A pointer to the pair that receives the gradient. */
  readonly pair?: Datum;
  /** The differential given for an output. */
  readonly weights?: Datum | undefined;
}

/** Takes from `args` those that belong to the function's own parameters. An `out` one with no derivative has none. */
function slotsOf(caller: Frame, func: Value, args: Datum[]): Slot[] {
  return (match(bare(func.type), Op.Func)?.parameters ?? []).map((declared): Slot => {
    const type = caller.typeOf(declared);
    const isByReference = isPointer(type);
    if (is(type, Op.OutParam)) {
      const value = caller.types.zero(caller.typeOf(operandsOf(type).value));
      const isDifferentiable = !isNoDiff(pointeeOf(bare(declared))) && floatsIn(value).length > 0;
      return { value, isByReference, weights: isDifferentiable ? args.shift() : undefined };
    }
    const arg = args.shift() ?? stop(`${displayName(func)} has more parameters than its derivative`);
    const held = arg.kind === 'pointer' && arg.place?.owner ? arg.place.load() : arg;
    if (held.kind !== 'aggregate' || !isPairType(held.type) || pairTypeIn(type))
      return { value: isByReference ? held : arg, isByReference };
    const [value = VOID, differential] = held.elements;
    return { value, isByReference, pair: arg, weights: is(type, Op.BorrowInOutParam) ? differential : undefined };
  });
}

/** The pair that a parameter is, or points at. */
function pairTypeIn(parameter: Value | undefined): Value | undefined {
  const type = pointeeOf(parameter) ?? parameter;
  return isPairType(type) ? type : undefined;
}

/** `zero`, with a 1 in its float number `index`. */
function unitAt(zero: Datum, index: number): Datum {
  let at = 0;
  return mapFloats(zero, (float) => (at++ === index ? fromFloat(float.type, 1) : float));
}

const variable = (owner: Frame, value: Datum): Datum =>
  pointerTo(new Variable(owner.codec, owner.types.copy(value), owner));

/** What an operand stands for. A copy of a function is as good as the function. */
export function staticOf(frame: Frame, operand: Value | undefined): Value {
  const { value } = expect(frame.valueOf(operand), 'static');
  return is(value, Op.FunctionCopy) ? expect(frame.valueOf(operandsOf(value).function), 'static').value : value;
}

function functionOf(frame: Frame, operand: Value | undefined): Value {
  const func = staticOf(frame, operand);
  return is(func, Op.func) ? func : cannotRun(func);
}

function signatureOf(frame: Frame, func: Value): { result: Value | undefined; parameters: readonly Value[] } {
  return match(frame.typeOf(func.type), Op.Func) ?? cannotRun(func);
}
