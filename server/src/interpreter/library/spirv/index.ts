/** Runs a `SPIRVAsm` block. Where the dump leaves an operand open, the result covers every reading of it. */
import { is, Op } from '../../../ir/opcodes';
import type { Value } from '../../../ir/value';
import { stop, Stop, VOID, type Datum } from '../../datum';
import type { LibraryCall } from '../../library-call';
import { cast } from '../../numeric';
import { fromBits, UINT } from '../../scalars';
import { either } from '../../uncertainty';
import { each, shapeOf, shapeOfType, toDatum, type Argument, type Shape } from '../values';
import { readBlock, type AsmInstruction, type Operand } from './block';

/** The ways to read one instruction's operands that are tried. */
const MAX_READINGS = 512;

const BUILTINS = new Map([
  [26, 'SV_GroupID'],
  [27, 'SV_GroupThreadID'],
  [28, 'SV_DispatchThreadID'],
  [29, 'SV_GroupIndex'],
]);

export function runSpirvAsm(asm: Value, call: LibraryCall): Datum {
  const results = new Map<Value | undefined, Argument>();

  function valuesOf(operand: Operand): Argument[] {
    if (operand.kind === 'value') return operand.candidates.map((candidate) => call.valueOf(candidate));
    if (operand.kind === 'id')
      return [results.get(operand.id) ?? stop('a SPIR-V block uses a result that it has not made')];
    const ids =
      call.systemValue(BUILTINS.get(operand.number) ?? '') ?? stop(`SPIR-V's built-in ${operand.number} is not known`);
    return [ids.map((id) => fromBits(UINT, BigInt(id)))];
  }

  let result: Argument = VOID;
  for (const inst of readBlock(asm)) {
    const value = runInstruction(inst, inst.operands.map(valuesOf), call);
    results.set(inst.id, value);
    if (is(inst.id, Op.result)) result = value;
  }
  return toDatum(call, result, call.resultType);
}

function runInstruction({ instruction, type }: AsmInstruction, operands: Argument[][], call: LibraryCall): Argument {
  const shape = shapeOfType(type && call.typeOf(type));
  const fitting = operands.map((candidates) =>
    candidates.length > 1 && shape && instruction.keepsType
      ? candidates.filter((value) => hasShape(value, shape))
      : candidates,
  );
  const readings = readingsOf(fitting);
  const run = (args: Argument[], context: LibraryCall): Argument => {
    const value = instruction.run(context, args, shape);
    return shape ? each([value], (x) => cast(x, shape.element)) : value;
  };
  const [only] = readings;
  if (only && readings.length === 1) return run(only, call);

  const possible = readings.filter((args) => suits(() => hasShape(run(args, withoutEffects(call)), shape)));
  const [likeliest, ...others] = possible;
  if (!likeliest) stop('no values in scope suit the operands of a SPIR-V instruction');
  if (others.length === 0) return run(likeliest, call);
  const strict = withoutEffects(call, () => stop('the dump does not say where a SPIR-V instruction stores'));
  return possible.map((args) => run(args, strict)).reduce(covering);
}

/** Every choice of one candidate for each operand. Those that use no value twice come first. */
function readingsOf(operands: readonly Argument[][]): Argument[][] {
  if (operands.reduce((count, { length }) => count * length, 1) > MAX_READINGS)
    stop('too many values in scope could be the operands of a SPIR-V instruction');
  let readings: Argument[][] = [[]];
  for (const candidates of operands)
    readings = readings.flatMap((start) => candidates.map((value) => [...start, value]));
  return readings.sort((a, b) => new Set(b).size - new Set(a).size);
}

function withoutEffects(call: LibraryCall, onEffect = (): void => {}): LibraryCall {
  return Object.assign(Object.create(call) as LibraryCall, { store: onEffect, barrier: onEffect });
}

function suits(attempt: () => boolean): boolean {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof Stop) return false;
    throw error;
  }
}

const hasShape = (value: Argument, shape: Shape | undefined): boolean =>
  !shape || suits(() => shapeOf(value).element === shape.element && shapeOf(value).length === shape.length);

const covering = (first: Argument, second: Argument): Argument =>
  each([first, second], (a, b) => either(a, cast(b, a.type), 'operand'));
