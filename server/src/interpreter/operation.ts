/** What an opcode's implementation can see of the instruction at hand, and of the run. */
import type { Value } from '../ir/value';
import type { Codec } from './codec';
import type { Datum } from './datum';
import type { Tables } from './tables';
import type { Types } from './types';

export interface Step {
  readonly inst: Value;
  readonly types: Types;
  readonly tables: Tables;
  readonly codec: Codec;
  /** The instruction's type, with the run-time types in it filled in. */
  type(): Value;
  operandType(index: number): Value | undefined;
  arg(index: number): Datum;
  args(from?: number): Datum[];
  call(callee: Datum, args: readonly Datum[]): Datum;
}

export type Operation = (step: Step) => Datum | void;
