/**
 * Calls a function the way a host would: bytes in, bytes out. Lowering changes types but never their
 * layout, so the same bytes suit the function at every stage.
 */
import { LIMITS } from '../base/limits';
import { is, Op } from '../ir/opcodes';
import { decorationOf, hasDecoration, numberOf, type Value } from '../ir/value';
import { partsOf } from '../layout/parts';
import { Branches } from './branches';
import { joinBytes, sliceBytes, withUnknownBytes } from './bytes';
import { placeOf, pointerTo, stop, Stop, VOID, type Buffer, type Bytes, type Cause, type Datum } from './datum';
import { Host, type Input } from './host';
import { Machine, type MachineOptions, type RunningThread } from './machine';
import { parametersOf, type Parameter } from './parameters';
import { Variable } from './places';
import type { Invocation } from './system-values';

export interface Inputs {
  /** One for each parameter whose role is `argument`. Without them, such parameters are uniforms, and go by name. */
  readonly args: readonly Bytes[] | undefined;
  readonly buffers: ReadonlyMap<string, Bytes>;
  readonly usesTargetLayout: boolean;
  readonly onOverrun?: Buffer['onOverrun'];
}

export interface Outputs {
  readonly returned: Bytes;
  /** One for each parameter that is written through. */
  readonly written: readonly Bytes[];
  readonly buffers: ReadonlyMap<string, Bytes>;
  /** A global variable that the function changed for its caller. Its contents are no output. */
  readonly changedVariable: Value | undefined;
}

/** All that a host can give words for, when it runs `func`. */
export function inputsOf(
  machine: Machine,
  func: Value,
  usesTargetLayout: boolean,
  isWanted: (parameter: Value) => boolean = () => true,
): Input[] {
  const inputs = new Map<string, Input>();
  // Binding the parameters asks for the bytes of each input in turn.
  const bytesFor = (input: Input): undefined => {
    if (!inputs.has(input.name)) inputs.set(input.name, input);
  };
  const host = new Host(machine, func, { usesTargetLayout, bytesFor });
  for (const global of machine.globals)
    if (is(global, Op.global_param) && isWanted(global)) host.global(global, undefined);
  for (const parameter of parametersOf(func).filter(({ declaration }) => isWanted(declaration))) {
    const isUniform = parameter.role === 'argument' && hasDecoration(func, Op.entryPoint);
    if (isUniform || parameter.role === 'buffer' || parameter.role === 'context') host.parameter(parameter, undefined);
  }
  return [...inputs.values()];
}

export function groupSizeOf(machine: Machine, func: Value): Invocation['groupSize'] {
  const counts = (decorationOf(func, Op.numThreads)?.operands ?? []).map(
    (count) => numberOf(machine.types.resolve(count)) ?? stop('the size of the group is not a constant'),
  );
  const [x = 1, y = 1, z = 1] = counts.map((count) => Math.max(count, 1));
  return [x, y, z];
}

/** Runs one group. Where a branch is uncertain, the outputs cover every way that it could go. */
export function invoke(globals: readonly Value[], func: Value, inputs: Inputs, options: MachineOptions): Outputs {
  const budget = options.budget ?? { spent: 0 };
  const spentBefore = budget.spent;
  let branches: Branches | undefined = new Branches();
  const writable = new Set<string>();
  const first = runGroup(new Machine(globals, { ...options, budget, branches }), func, inputs, writable);
  const { cause } = branches;
  if (!cause) return first;

  // The other ways get a few times the steps that this one took, and do not count against it.
  const allowance = LIMITS.uncertainRuns * (budget.spent - spentBefore + 1000);
  const spare = { spent: LIMITS.interpreterSteps - Math.min(allowance, LIMITS.interpreterSteps) };
  let joined = first;
  for (let runs = 1; !branches.isLost; runs++) {
    branches = branches.next();
    if (!branches) return joined;
    if (runs === LIMITS.uncertainRuns) break;
    try {
      const machine = new Machine(globals, { ...options, budget: spare, branches, trace: undefined });
      joined = join(joined, runGroup(machine, func, { ...inputs, onOverrun: undefined }, writable), cause);
    } catch (error) {
      if (!(error instanceof Stop)) throw error;
      break;
    }
  }
  return allUnknown(first, writable, cause);
}

function join(a: Outputs, b: Outputs, cause: Cause): Outputs {
  return {
    returned: joinBytes(a.returned, b.returned, cause),
    written: a.written.map((bytes, at) => joinBytes(bytes, b.written[at] ?? bytes, cause)),
    buffers: new Map(
      [...a.buffers].map(([name, bytes]) => [name, joinBytes(bytes, b.buffers.get(name) ?? bytes, cause)]),
    ),
    changedVariable: a.changedVariable ?? b.changedVariable,
  };
}

function allUnknown(outputs: Outputs, writable: ReadonlySet<string>, cause: Cause): Outputs {
  const { returned, written, buffers } = outputs;
  const blur = (bytes: Bytes): Bytes => withUnknownBytes(bytes, cause);
  return {
    ...outputs,
    returned: blur(returned),
    written: written.map(blur),
    buffers: new Map([...buffers].map(([name, bytes]) => [name, writable.has(name) ? blur(bytes) : bytes])),
  };
}

/** The threads take turns, in order, each running until it ends or comes to a barrier. The result is the last one's. */
function runGroup(machine: Machine, func: Value, inputs: Inputs, writable: Set<string>): Outputs {
  const buffers = new Map([...inputs.buffers].map(([name, bytes]) => [name, sliceBytes(bytes, 0, bytes.data.length)]));
  const unsettled = new Set<string>();
  const bytesFor = ({ name, isWritable, type }: Input): Bytes | undefined => {
    if (isWritable) writable.add(name);
    if (type && machine.tables.isSlangc && hasUnionInside(machine, type)) unsettled.add(name);
    return buffers.get(name);
  };
  const host = new Host(machine, func, { ...inputs, bytesFor });
  machine.connect((parameter, invocation) => host.global(parameter, invocation));
  const params = parametersOf(func);
  const groupSize = groupSizeOf(machine, func);
  const count = groupSize.reduce((a, b) => a * b);

  let args: Datum[] = [];
  let returned = VOID;
  let waiting: RunningThread[] = [];
  const takeTurn = (thread: RunningThread): void => {
    const result = machine.resume(thread);
    if (result) returned = result;
    else waiting.push(thread);
  };
  for (let index = 0; index < count; index++) {
    const invocation = { groupSize, index };
    args = argumentsFor(machine, host, params, inputs.args, invocation);
    takeTurn(machine.spawn(func, args, invocation));
  }
  while (waiting.length > 0) {
    const released = waiting;
    waiting = [];
    released.forEach(takeTurn);
  }

  for (const name of unsettled) {
    const bytes = buffers.get(name);
    const isChanged = bytes?.data.some((byte, at) => byte !== inputs.buffers.get(name)?.data[at]);
    if (bytes && isChanged) buffers.set(name, withUnknownBytes(bytes, 'union'));
  }
  if (returned.kind === 'absent') stop(returned.why);
  const written = args.filter((_, at) => params[at]?.isWritten).map((arg) => placeOf(arg).load());
  return {
    returned: machine.codec.encode(returned),
    written: written.map((each) => machine.codec.encode(each)),
    buffers,
    changedVariable: hasDecoration(func, Op.entryPoint) ? undefined : machine.changedVariable,
  };
}

/** Once a shader stores such a value, slangc gives the field a tag of its own in place of the 16-byte header. */
const hasUnionInside = ({ evaluator }: Machine, element: Value): boolean =>
  partsOf(element, evaluator).some(
    ({ type, outer }) => outer && is(type, Op.interface, Op.TaggedUnionType, Op.SetTagType),
  );

function argumentsFor(
  { types, codec }: Machine,
  host: Host,
  params: readonly Parameter[],
  given: readonly Bytes[] | undefined,
  invocation: Invocation,
): Datum[] {
  const pending = given?.toReversed();
  const valueFor = (parameter: Parameter): Datum => {
    const type = types.resolve(parameter.type ?? stop(`${parameter.name} has no type`));
    if (parameter.role === 'output') return types.zero(type, 'uninitialized');
    if (parameter.role !== 'argument' || !pending) return host.parameter(parameter, invocation);
    return codec.decode(pending.pop() ?? stop(`${parameter.name} has no argument`), type);
  };
  return params.map((parameter) =>
    parameter.isByReference ? pointerTo(new Variable(codec, types.copy(valueFor(parameter)))) : valueFor(parameter),
  );
}
