/** Buffers' methods, atomics and barriers. Threads take turns, so every access is atomic already. */
import type { ScalarType } from '../../../ir/types';
import { stop, VOID, type Datum, type Scalar } from '../../datum';
import type { LibraryCall } from '../../library-call';
import { add, and, cast, choose, equal, less, or, sameBits, subtract, xor } from '../../numeric';
import { fromBits, UINT } from '../../scalars';
import {
  assign,
  datumIn,
  elementTypeOf,
  flatten,
  scalar,
  shapeOfType,
  withShape,
  type Argument,
  type Functions,
  type LibraryFunction,
  type Shape,
} from '../values';
import { scalarType } from './bits';

type Operand = Argument | undefined;

/** `typeArgument` is the `T` of `buffer.Load<T>(…)`. */
export type Method = (call: LibraryCall, buffer: Datum, args: readonly Argument[], typeArgument?: Shape) => Argument;

const word = (value: number): Scalar => fromBits(UINT, BigInt(value));

/** The `index`th scalar of this type from a byte offset on. */
function pointerAt(call: LibraryCall, buffer: Datum, offset: Operand, type: ScalarType, index = 0): Datum {
  const address = add(UINT, cast(scalar(offset), UINT), word(index * type.size));
  return call.bytePointer(buffer, address, call.types.evaluator.intern(type.op));
}

const isByteAddressed = (call: LibraryCall, buffer: Datum): boolean => call.dimensionsOf(buffer).stride === 1;

const load: Method = (call, buffer, [offset, status], shape = shapeOfType(call.resultType)) => {
  if (status !== undefined) stop('the status of a load from a tiled resource is not known');
  if (!isByteAddressed(call, buffer)) return call.load(call.elementPointer(buffer, datumIn(offset)));
  if (!shape) return call.load(call.bytePointer(buffer, datumIn(offset), call.resultType));
  const scalars = Array.from({ length: shape.length ?? 1 }, (_, at) =>
    scalar(call.load(pointerAt(call, buffer, offset, shape.element, at))),
  );
  return withShape(scalars, shape);
};

const store: Method = (call, buffer, [offset, value]) => {
  flatten(value).forEach((part, at) => call.store(pointerAt(call, buffer, offset, part.type, at), part));
  return VOID;
};

const getDimensions: Method = (call, buffer, [countPlace, stridePlace]) => {
  const { count, stride } = call.dimensionsOf(buffer);
  if (stridePlace !== undefined) assign(call, stridePlace, word(stride));
  return assign(call, countPlace, word(count));
};

/** What an atomic leaves in memory, given what was there. */
type Update = (old: Scalar, value: Scalar) => Scalar;

const bitwise = (x: Scalar): Scalar => sameBits(x, scalarType('unsigned', x.type.size));

const UPDATES: Readonly<Record<string, Update>> = {
  Add: (old, value) => add(old.type, old, value),
  Sub: (old, value) => subtract(old.type, old, value),
  And: (old, value) => and(old.type, old, value),
  Or: (old, value) => or(old.type, old, value),
  Xor: (old, value) => xor(old.type, old, value),
  Min: (old, value) => choose(less(value, old), value, old),
  Max: (old, value) => choose(less(old, value), value, old),
  Exchange: (_, value) => value,
};

/** It returns the old value, and also writes it if it is given a place. */
const atomic =
  (update: Update): LibraryFunction =>
  (call, [pointer, value, original]) => {
    const old = scalar(call.load(datumIn(pointer)));
    call.store(datumIn(pointer), update(old, cast(scalar(value), old.type)));
    if (original !== undefined) assign(call, original, old);
    return old;
  };

const compareExchange: LibraryFunction = (call, args) => {
  const exchange = atomic((old, value) => {
    const expected = cast(scalar(args[1]), old.type);
    return choose(equal(bitwise(old), bitwise(expected)), value, old);
  });
  return exchange(call, args.toSpliced(1, 1));
};

const HLSL_ATOMICS: Functions = {
  ...Object.fromEntries(Object.entries(UPDATES).map(([name, update]) => [`Interlocked${name}`, atomic(update)])),
  InterlockedCompareExchange: compareExchange,
  InterlockedCompareStore: compareExchange,
};

const CUDA_ATOMICS: Functions = Object.fromEntries(
  Object.entries(UPDATES).flatMap(([name, update]): [string, LibraryFunction][] => [
    [`atomic${name.replace('Exchange', 'Exch')}`, atomic(update)],
    // Its third argument is a memory order.
    [`__slang_atomic_reduce_${name.toLowerCase()}`, (call, args) => atomic(update)(call, args.slice(0, 2))],
  ]),
);

const atOffset =
  (operation: LibraryFunction): Method =>
  (call, buffer, [offset, ...rest]) =>
    operation(call, [pointerAt(call, buffer, offset, elementTypeOf(rest[0])), ...rest]);

const byOne =
  (step: typeof add): LibraryFunction =>
  (call, [pointer]) =>
    atomic((old, one) => step(old.type, old, one))(call, [datumIn(pointer), word(1)]);

export const ATOMICS: Functions = {
  ...HLSL_ATOMICS,
  ...CUDA_ATOMICS,
  InterlockedCompareStoreFloatBitwise: compareExchange,
  atomicCAS: compareExchange,
  __slang_atomic_reduce_inc: byOne(add),
  __slang_atomic_reduce_dec: byOne(subtract),
};

const METHODS: ReadonlyMap<string, Method> = new Map<string, Method>([
  ...Object.entries(HLSL_ATOMICS).map(([name, operation]) => [name, atOffset(operation)] as const),
  ['Load', load],
  ['Store', store],
  ['GetDimensions', getDimensions],
  ['_getPtrAt', (call, buffer, [offset], shape) => pointerAt(call, buffer, offset, shape?.element ?? UINT)],
]);

/** A suffix, as in `Load2` or `InterlockedAdd64`, only repeats what the types say. */
export const methodNamed = (name: string): Method | undefined =>
  METHODS.get(name.replace(/(?:[234]|64|Float|FloatBitwise)$/, ''));

/** These wait for the rest of the thread group. */
const BARRIERS = new Set([
  'AllMemoryBarrierWithGroupSync',
  'DeviceMemoryBarrierWithGroupSync',
  'GroupMemoryBarrierWithGroupSync',
  'barrier',
  'controlBarrier',
  '__syncthreads',
  'threadgroup_barrier',
  'workgroupBarrier',
  'storageBarrier',
  'textureBarrier',
]);

/** These only order accesses, which here are in order already. */
const FENCES = new Set([
  'AllMemoryBarrier',
  'DeviceMemoryBarrier',
  'GroupMemoryBarrier',
  'memoryBarrier',
  'memoryBarrierBuffer',
  'memoryBarrierShared',
  'groupMemoryBarrier',
  '__threadfence',
  '__threadfence_block',
]);

/** Whether `name` was a barrier or a fence. Their arguments are flags, and need no evaluating. */
export function synchronize(call: LibraryCall, name: string): boolean {
  if (BARRIERS.has(name)) call.barrier();
  return BARRIERS.has(name) || FENCES.has(name);
}
