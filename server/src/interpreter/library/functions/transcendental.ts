/**
 * The functions that each target approximates in its own way. We give the nearest float, with the range
 * that a target's result may lie in. On GPUs, that follows the precision that Vulkan asks of them.
 */
import type { ScalarType } from '../../../ir/types';
import type { Scalar } from '../../datum';
import type { LibraryCall } from '../../library-call';
import { monotonic } from '../../numeric';
import { FLOAT, toFloat } from '../../scalars';
import { boundsOf, unknown } from '../../uncertainty';
import { assign, binary, unary, type Functions, type LibraryFunction } from '../values';
import { ulp } from './rounding';

/** The absolute error that a GPU may make. `epsilon` is the ulp of 1. */
type Tolerance = (point: { x: number; y: number; result: number; epsilon: number }) => number;

/** The error of C's and CUDA's math libraries, in ulps. */
const LIBM_ULPS = 4;

export const hasLibm = ({ target }: LibraryCall): boolean => target.name === 'cpp' || target.name === 'cuda';

/** GPUs may compute these functions of a `Double` in single precision. */
const precisionOnGpu = (type: ScalarType): ScalarType => (type.size > FLOAT.size ? FLOAT : type);

function approximate(
  call: LibraryCall,
  operands: Scalar[],
  f: (...xs: number[]) => number,
  tolerance: Tolerance,
): Scalar {
  const { type } = operands[0] as Scalar;
  const [x = 0, y = 0] = operands.map(toFloat);
  const result = f(x, y);
  if (!Number.isFinite(result)) {
    const special = monotonic(type, operands, f);
    return hasLibm(call) ? special : unknown(special, 'undefined');
  }
  const precision = hasLibm(call) ? type : precisionOnGpu(type);
  const allowed = hasLibm(call) ? 0 : tolerance({ x, y, result, epsilon: ulp(precision, 1) });
  return monotonic(type, operands, f, Math.max(allowed, LIBM_ULPS * ulp(precision, result)));
}

const ofOne = (f: (x: number) => number, tolerance: Tolerance): LibraryFunction =>
  unary((x, call) => approximate(call, [x], f, tolerance));

/** `f` rises and falls, so the ends of a range bound it only if the range holds no multiple of `step`. */
const turning = (f: (x: number) => number, step: number, tolerance: Tolerance): LibraryFunction =>
  unary((x, call) => {
    const { low, high } = boundsOf(x);
    const result = approximate(call, [x], f, tolerance);
    const holdsTurn = Math.floor(low / step) !== Math.floor(high / step);
    const isFlat = Math.abs(f(low) - f(high)) < 1 && high - low < NARROW_ANGLE;
    return holdsTurn && !isFlat ? unknown(result, 'approximation') : result;
  });

/** Over so small an angle, a sine's peak rises above its two ends by less than a float can show. */
const NARROW_ANGLE = 2 ** -11;

const halfTheDigits = (epsilon: number): number => 2 ** Math.ceil(Math.log2(epsilon) / 2);

const ofSine: Tolerance = ({ x, epsilon }) => halfTheDigits(epsilon) * Math.max(1, Math.abs(x) / Math.PI);
const ofTangent: Tolerance = (point) => 2 * ofSine(point) * (1 + point.result ** 2);
const ofArc: Tolerance = ({ result, epsilon }) => halfTheDigits(epsilon) * Math.abs(result);
const ofExponential: Tolerance = ({ x, result, epsilon }) => (3 + 2 * Math.abs(x)) * epsilon * Math.abs(result);
const ofLogarithm: Tolerance = ({ result, epsilon }) => 4 * epsilon * Math.max(1, Math.abs(result));
const ofHyperbolic: Tolerance = (point) => 2 * ofExponential({ ...point, result: Math.max(1, Math.abs(point.result)) });
const ofRoot: Tolerance = () => 0;

/** A GPU computes `exp2(y * log2(x))`. */
const ofPower: Tolerance = (point) => {
  const exponent = point.x === 0 ? 0 : Math.abs(point.y) * Math.max(1, Math.abs(Math.log2(Math.abs(point.x))));
  return ofExponential({ ...point, x: 3 * exponent });
};

function power(x: Scalar, y: Scalar, call: LibraryCall): Scalar {
  const result = approximate(call, [x, y], Math.pow, ofPower);
  const isUndefined = toFloat(x) < 0 || (toFloat(x) === 0 && toFloat(y) <= 0);
  return isUndefined && !hasLibm(call) ? unknown(result, 'undefined') : result;
}

function arcTangent(y: Scalar, x: Scalar, call: LibraryCall): Scalar {
  const angle = approximate(call, [y, x], Math.atan2, ofArc);
  return toFloat(x) === 0 && toFloat(y) === 0 && !hasLibm(call) ? unknown(angle, 'undefined') : angle;
}

/** C rounds it correctly, and every target finds the root of a square. */
export function squareRoot(x: Scalar, call: LibraryCall): Scalar {
  const root = monotonic(x.type, [x], Math.sqrt);
  const isExact = hasLibm(call) || Math.fround(toFloat(root)) ** 2 === toFloat(x);
  return isExact ? root : approximate(call, [x], Math.sqrt, ofRoot);
}

export const inverseSquareRoot = (x: Scalar, call: LibraryCall): Scalar =>
  approximate(call, [x], (value) => 1 / Math.sqrt(value), ofRoot);

const sin = turning(Math.sin, Math.PI / 2, ofSine);
const cos = turning(Math.cos, Math.PI / 2, ofSine);
const atan = ofOne(Math.atan, ofArc);
const atan2 = binary(arcTangent);

/** Metal returns the sine. The other targets write both. */
const sincos: LibraryFunction = (call, args) => {
  const [, first, second] = args;
  if (second === undefined) {
    assign(call, first, cos(call, args));
    return sin(call, args);
  }
  assign(call, first, sin(call, args));
  return assign(call, second, cos(call, args));
};

const inHalfTurns = (f: (x: number) => number, tolerance: Tolerance): LibraryFunction =>
  turning(
    (x) => f(Math.PI * (x % 2)),
    0.5,
    (point) => tolerance({ ...point, x: Math.PI * point.x }),
  );

export const TRANSCENDENTAL: Functions = {
  sin,
  cos,
  sincos,
  tan: turning(Math.tan, Math.PI / 2, ofTangent),
  sinpi: inHalfTurns(Math.sin, ofSine),
  cospi: inHalfTurns(Math.cos, ofSine),
  tanpi: inHalfTurns(Math.tan, ofTangent),
  asin: ofOne(Math.asin, (point) => ofArc({ ...point, result: 1 })),
  acos: ofOne(Math.acos, (point) => ofArc({ ...point, result: 1 + point.result })),
  // GLSL has no `atan2`, and gives `atan` a second argument.
  atan: (call, args) => (args.length > 1 ? atan2 : atan)(call, args),
  atan2,
  sinh: ofOne(Math.sinh, ofHyperbolic),
  // It turns only at 0.
  cosh: turning(Math.cosh, Number.MAX_VALUE, ofHyperbolic),
  tanh: ofOne(Math.tanh, ofHyperbolic),
  asinh: ofOne(Math.asinh, (point) => 4 * ofLogarithm(point)),
  acosh: ofOne(Math.acosh, (point) => ofArc({ ...point, result: 1 })),
  atanh: ofOne(Math.atanh, (point) => ofLogarithm(point) / (1 - point.x ** 2)),
  exp: ofOne(Math.exp, ofExponential),
  exp2: ofOne((x) => 2 ** x, ofExponential),
  exp10: ofOne(
    (x) => 10 ** x,
    (point) => 4 * ofExponential(point),
  ),
  log: ofOne(Math.log, ofLogarithm),
  log2: ofOne(Math.log2, ofLogarithm),
  log10: ofOne(Math.log10, ofLogarithm),
  pow: binary(power),
  sqrt: unary(squareRoot),
  rsqrt: unary(inverseSquareRoot),
  degrees: ofOne((x) => (x * 180) / Math.PI, ofRoot),
  radians: ofOne((x) => (x * Math.PI) / 180, ofRoot),
};
