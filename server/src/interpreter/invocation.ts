/**
 * Calls a function the way a host would: bytes in, bytes out. Lowering changes types but never their
 * layout, so the same bytes suit the function at every stage.
 */
import { displayName } from '../ir/describe';
import { Op } from '../ir/opcodes';
import { bare, isPointer, isStructuredBuffer, scalarOf } from '../ir/types';
import { decorationOf, hasDecoration, numberOf, paramsOf, stringOf, type Value } from '../ir/value';
import { roundUp, type Layout } from '../layout/layout';
import { aggregate, expect, stop, type Datum } from './datum';
import type { Machine } from './machine';
import { pointee, pointerTo } from './operations/memory';
import { fromBits } from './scalars';

export interface Inputs {
  /** One for each parameter whose role is `argument`. */
  readonly args: readonly Uint8Array[];
  readonly buffers: ReadonlyMap<string, Uint8Array>;
}

export interface Outputs {
  readonly returned: Uint8Array;
  /** One for each parameter that is written through. */
  readonly written: readonly Uint8Array[];
  readonly buffers: ReadonlyMap<string, Uint8Array>;
}

export interface Parameter {
  readonly name: string;
  readonly role: 'argument' | 'output' | 'buffer' | 'thread';
  /** For a pointer, what it points at. */
  readonly type: Value | undefined;
  readonly isWritten: boolean;
  readonly declaration: Value;
}

type Coordinates = readonly [number, number, number];

/** One group runs, and it is the first. */
const THREAD_VALUES = new Map<string, (thread: Coordinates, index: number) => readonly number[]>([
  ['SV_DISPATCHTHREADID', (thread) => thread],
  ['SV_GROUPTHREADID', (thread) => thread],
  ['SV_GROUPID', () => [0, 0, 0]],
  ['SV_GROUPINDEX', (_, index) => [index]],
]);

const threadValueOf = (param: Value): ReturnType<typeof THREAD_VALUES.get> =>
  THREAD_VALUES.get(stringOf(decorationOf(param, Op.semantic)?.operands[0])?.toUpperCase() ?? '');

export function parametersOf(func: Value): Parameter[] {
  return paramsOf(func.children[0]).map((declaration) => {
    const whole = bare(declaration.type);
    const type = whole && isPointer(whole) ? bare(whole.operands[0]) : whole;
    const isThread = hasDecoration(func, Op.entryPoint) && threadValueOf(declaration) !== undefined;
    const role = isThread
      ? 'thread'
      : type && isStructuredBuffer(type)
        ? 'buffer'
        : whole?.op === Op.OutParam
          ? 'output'
          : 'argument';
    const isWritten = type !== whole && whole?.op !== Op.BorrowInParam && (role === 'argument' || role === 'output');
    return { name: displayName(declaration), role, type, isWritten, declaration };
  });
}

export const isBuffer = (value: Value): boolean => value.type !== undefined && isStructuredBuffer(bare(value.type));

/** The buffers that a run of `func` can be given. */
export const buffersOf = (globals: readonly Value[], func: Value): Value[] =>
  [...globals.filter(({ op }) => op === Op.global_param), ...paramsOf(func.children[0])].filter(isBuffer);

export function invoke(machine: Machine, globals: readonly Value[], func: Value, inputs: Inputs): Outputs {
  const { codec, evaluator, types } = machine;
  const buffers = new Map(inputs.buffers);
  const bound = buffersOf(globals, func).flatMap((declaration) => bindBuffer(machine, declaration, buffers) ?? []);
  const params = parametersOf(func);

  const run = (thread: Coordinates, index: number): Omit<Outputs, 'buffers'> => {
    const pending = inputs.args.toReversed();
    const args = params.map(({ name, role, type: written, declaration }) => {
      const type = evaluator.resolve(written ?? stop(`${name} has no type`));
      let datum: Datum;
      if (role === 'buffer') datum = machine.globals.get(declaration) ?? stop(`the buffer ${name} was given no words`);
      else if (role === 'thread') datum = threadValue(machine, type, threadValueOf(declaration)?.(thread, index) ?? []);
      else if (role === 'output') datum = types.zero(type);
      else datum = codec.decode(pending.pop() ?? stop(`${name} has no argument`), type, 'stored');
      return bare(declaration.type) === written ? datum : pointerTo(datum);
    });
    machine.startThread();
    const returned = machine.call(func, args);
    if (returned.kind === 'absent') stop(returned.why);
    const written = args.filter((_, at) => params[at]?.isWritten).map((arg) => pointee(expect(arg, 'pointer')));
    return {
      returned: codec.encode(returned, 'stored'),
      written: written.map((datum) => codec.encode(datum, 'stored')),
    };
  };

  const [x = 1, y = 1, z = 1] = (decorationOf(func, Op.numThreads)?.operands ?? [])
    .slice(0, 3)
    .map((count) => numberOf(evaluator.resolve(count)) ?? stop('the size of the group is not a constant'));
  let outputs = run([0, 0, 0], 0);
  for (let index = 1; index < x * y * z; index++)
    outputs = run([index % x, Math.floor(index / x) % y, Math.floor(index / x / y)], index);
  for (const writeBack of bound) writeBack();
  return { ...outputs, buffers };
}

function threadValue(machine: Machine, type: Value, coordinates: readonly number[], at = 0): Datum {
  const scalar = scalarOf(type);
  if (scalar) return fromBits(scalar, BigInt(coordinates[at] ?? 0));
  return machine.types.build(type, (element, index) => threadValue(machine, element, coordinates, index));
}

export function lengthOfBuffer({ size, alignment }: Layout, bytes: Uint8Array): number {
  return size > 0 && bytes.length >= size ? Math.floor((bytes.length - size) / roundUp(size, alignment)) + 1 : 0;
}

/** Returns what puts the buffer's final bytes into `buffers`. Padding, and words left over, keep theirs. */
function bindBuffer(machine: Machine, declaration: Value, buffers: Map<string, Uint8Array>): (() => void) | undefined {
  const { codec } = machine;
  const name = displayName(declaration);
  const bytes = buffers.get(name)?.slice();
  if (!bytes) return undefined;
  const layout = codec.layoutOf(bare(declaration.type)?.operands[0]);
  const stride = roundUp(layout.size, layout.alignment);
  const length = lengthOfBuffer(layout, bytes);
  machine.types.spend(length * layout.elements);
  const elements = Array.from({ length }, (_, at) => codec.read(bytes, at * stride, layout, 'stored'));
  machine.globals.set(declaration, { kind: 'buffer', cell: { datum: aggregate(layout.type, elements) } });
  return () => {
    elements.forEach((element, at) => codec.write(bytes, at * stride, element, layout, 'stored'));
    buffers.set(name, bytes);
  };
}
