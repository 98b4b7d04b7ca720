/** Comparing, rounding and interpolating, element by element. */
import type { Scalar } from '../../datum';
import type { LibraryCall } from '../../library-call';
import { and, cast, choose, less, monotonic, negate, not, or, remainder, subtract } from '../../numeric';
import { BOOL, fromBits, fromBoolean, fromFloat, INT, isNan, numberIn, signBit, toFloat } from '../../scalars';
import { boundsOf, dependingOn, either, isExact, unknown, within } from '../../uncertainty';
import { assign, binary, each, flatten, ternary, unary, type Functions, type LibraryFunction } from '../values';
import { constant, exponentOf, minus, over, sum, times } from './rounding';
import { hasLibm } from './transcendental';

export const isNegative = (x: Scalar): Scalar => less(x, constant(x.type, 0));

const leavesNanOpen = ({ target }: LibraryCall): boolean => ['glsl', 'spirv', 'wgsl'].includes(target.name);

/** Of a NaN and a number it picks the number, where the target says which. */
const extreme =
  (prefersSecond: (a: Scalar, b: Scalar) => Scalar) =>
  (a: Scalar, b: Scalar, call: LibraryCall): Scalar => {
    if (!isNan(a) && !isNan(b)) return choose(prefersSecond(a, b), b, a);
    const number = dependingOn(isNan(a) ? b : a, [a, b]);
    return leavesNanOpen(call) ? unknown(number, 'undefined') : number;
  };

const min = extreme((a, b) => less(b, a));
const max = extreme(less);

function clamp(x: Scalar, low: Scalar, high: Scalar, call: LibraryCall): Scalar {
  const clamped = min(max(x, low, call), high, call);
  return numberIn(low) > numberIn(high) && call.target.name !== 'hlsl' ? unknown(clamped, 'undefined') : clamped;
}

export const clampBetween = (x: Scalar, low: number, high: number, call: LibraryCall): Scalar =>
  clamp(x, constant(x.type, low), constant(x.type, high), call);

function abs(x: Scalar): Scalar {
  if (x.type.kind === 'float' && !x.uncertainty) return fromBits(x.type, x.bits & ~signBit(x.type));
  return choose(isNegative(x), negate(x.type, x), x);
}

function sign(x: Scalar): Scalar {
  const unlessNegative = cast(less(constant(x.type, 0), x), x.type);
  return x.type.kind === 'unsigned' ? unlessNegative : choose(isNegative(x), constant(x.type, -1), unlessNegative);
}

const stepwise =
  (f: (x: number) => number) =>
  (x: Scalar): Scalar =>
    monotonic(x.type, [x], f);

const roundAway = (x: number): number => Math.sign(x) * Math.round(Math.abs(x));
const isTie = (x: number): boolean => Math.abs(x % 1) === 0.5;
export const roundEven = (x: number): number => (isTie(x) ? 2 * roundAway(x / 2) : roundAway(x));

const floor = stepwise(Math.floor);
const trunc = stepwise(Math.trunc);

/** C and Metal round a tie away from zero. On the others it depends on the driver, and most round to even. */
function round(x: Scalar, call: LibraryCall): Scalar {
  if (hasLibm(call) || call.target.name === 'metal') return stepwise(roundAway)(x);
  const rounded = stepwise(roundEven)(x);
  if (!isTie(toFloat(x))) return rounded;
  const { low, high } = boundsOf(x);
  return within(rounded, Math.floor(low), Math.ceil(high), 'approximation');
}

/** The remainder with the sign of the divisor. */
export const modulo = (x: Scalar, y: Scalar): Scalar => minus(x, times(y, floor(over(x, y))));

/** Targets use `a + (b - a) * t` or `a * (1 - t) + b * t`, and the result lies between the two. */
function lerp(a: Scalar, b: Scalar, t: Scalar): Scalar {
  const direct = sum([a, times(minus(b, a), t)]);
  const weighted = sum([times(a, minus(constant(a.type, 1), t)), times(b, t)]);
  return either(direct, weighted, 'approximation');
}

function smoothstep(low: Scalar, high: Scalar, x: Scalar, call: LibraryCall): Scalar {
  const t = clampBetween(over(minus(x, low), minus(high, low)), 0, 1, call);
  const smooth = times(times(t, t), minus(constant(t.type, 3), sum([t, t])));
  return toFloat(low) < toFloat(high) || call.target.name === 'hlsl' ? smooth : unknown(smooth, 'undefined');
}

/** A property that all finite numbers share, so that a range of them settles it. */
const classifier = (holds: (x: number) => boolean): LibraryFunction =>
  unary((x) => {
    const { low, high } = boundsOf(x);
    const answer = fromBoolean(holds(toFloat(x)));
    return Number.isFinite(low) && Number.isFinite(high) ? answer : dependingOn(answer, [x]);
  });

const binaryExponent = (x: number): number => (x === 0 || !Number.isFinite(x) ? 0 : exponentOf(x) + 1);

/** In two steps, since 2^exponent alone may not fit a double. */
const scale = (x: number, exponent: number): number => x * 2 ** Math.floor(exponent / 2) * 2 ** Math.ceil(exponent / 2);

/** Splits a number in two. WGSL returns both parts, and the other targets write the second. */
const splitting =
  (second: (x: Scalar) => Scalar, first: (x: Scalar, second: Scalar) => Scalar): LibraryFunction =>
  (call, [x, place]) => {
    const seconds = each([x], second);
    const firsts = each([x, seconds], first);
    if (place === undefined) return [firsts, seconds];
    assign(call, place, seconds);
    return firsts;
  };

const ldexp = (x: Scalar, exponent: Scalar): Scalar => monotonic(x.type, [x, cast(exponent, x.type)], scale);

function nextAfter(x: Scalar, towards: Scalar): Scalar {
  const from = toFloat(x);
  const to = toFloat(towards);
  if (Number.isNaN(from - to) || from === to) return dependingOn(isNan(x) ? x : towards, [x, towards]);
  const awayFromZero = from < to === from > 0;
  const bits = from === 0 ? 1n | (to < 0 ? signBit(x.type) : 0n) : x.bits + (awayFromZero ? 1n : -1n);
  return dependingOn(fromBits(x.type, bits), [x, towards]);
}

function copySign(x: Scalar, y: Scalar): Scalar {
  const isMinus = isExact(y) ? fromBoolean((y.bits & signBit(y.type)) !== 0n) : isNegative(y);
  return choose(isMinus, negate(x.type, abs(x)), abs(x));
}

const select: LibraryFunction = (_, [ifFalse, ifTrue, condition]) => each([condition, ifTrue, ifFalse], choose);

const reduction =
  (combine: typeof and, ofNone: boolean): LibraryFunction =>
  (_, [x]) =>
    flatten(x)
      .map((element) => cast(element, BOOL))
      .reduce((a, b) => combine(BOOL, a, b), fromBoolean(ofNone));

export const COMMON: Functions = {
  min: binary(min),
  max: binary(max),
  min3: ternary((a, b, c, call) => min(min(a, b, call), c, call)),
  max3: ternary((a, b, c, call) => max(max(a, b, call), c, call)),
  median3: ternary((a, b, c, call) => max(min(a, b, call), min(max(a, b, call), c, call), call)),
  clamp: ternary(clamp),
  saturate: unary((x, call) => clampBetween(x, 0, 1, call)),
  abs: unary(abs),
  sign: unary(sign),
  copysign: binary(copySign),
  nextafter: binary(nextAfter),
  fdim: binary((x, y, call) => max(subtract(x.type, x, y), fromFloat(x.type, 0), call)),
  floor: unary(floor),
  ceil: unary(stepwise(Math.ceil)),
  trunc: unary(trunc),
  round: unary(round),
  rint: unary(stepwise(roundEven)),
  frac: unary((x) => subtract(x.type, x, floor(x))),
  fmod: binary((x, y) => remainder(x.type, x, y)),
  mod: binary(modulo),
  modf: splitting(trunc, (x, whole) => subtract(x.type, x, whole)),
  frexp: splitting(
    (x) => cast(stepwise(binaryExponent)(x), INT),
    (x, exponent) => ldexp(x, negate(INT, exponent)),
  ),
  ldexp: binary(ldexp),
  rcp: unary((x) => over(constant(x.type, 1), x)),
  divide: binary(over),
  step: binary((edge, x) => cast(not(less(x, edge)), edge.type)),
  smoothstep: ternary(smoothstep),
  mad: ternary((a, b, c) => sum([times(a, b), c])),
  // GLSL's `mix` selects when its third argument is Boolean.
  lerp: (call, args) => (flatten(args[2])[0]?.type === BOOL ? select : ternary(lerp))(call, args),
  select,
  isnan: classifier(Number.isNaN),
  isinf: classifier((x) => Math.abs(x) === Infinity),
  isfinite: classifier(Number.isFinite),
  any: reduction(or, false),
  all: reduction(and, true),
};
