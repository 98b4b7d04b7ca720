/** The names behind the numbers that Slang prints for capabilities, stages and matrix layouts. */
import { infoOf, operandAt, type Opcode, type Sort } from '../../ir/opcodes';
import { numberOf, type Value } from '../../ir/value';
import type { Release } from '../../target/capabilities';
import { capabilityOf } from '../../target/switch-cases';

const STAGES =
  'none vertex hull domain geometry fragment compute raygeneration intersection anyhit closesthit miss callable mesh amplification'.split(
    ' ',
  );

const MATRIX_LAYOUTS = ['the default for the target', 'row-major', 'column-major'];

export interface Decoded {
  readonly sort: Sort;
  readonly noun: string;
  readonly name: string;
}

export function decodeOperand(op: Opcode, index: number, operand: Value, release: Release): Decoded | undefined {
  const sort = operandAt(infoOf(op), index)?.sort;
  const number = numberOf(operand);
  if (number === undefined) return undefined;
  const decoded = (noun: string, name: string | undefined): Decoded | undefined =>
    sort && name ? { sort, noun, name } : undefined;
  if (sort === 'capability') return decoded(`capability in Slang ${release}`, capabilityOf(operand, release));
  if (sort === 'matrixLayout') return decoded('matrix layout', MATRIX_LAYOUTS[number]);
  // An entry point's number is a profile, whose low half is the stage.
  return sort === 'stage' ? decoded('stage', STAGES[number & 0xffff]) : undefined;
}
