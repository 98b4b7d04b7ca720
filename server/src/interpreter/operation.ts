/** What an opcode's implementation can see of the run. */
import { Op, opcodeName, type Handlers, type Opcode } from '../ir/opcodes';
import type { Value } from '../ir/value';
import type { Target } from '../target/target';
import type { Codec } from './codec';
import type { Datum } from './datum';
import type { Tables } from './tables';
import type { Tags } from './tags';
import type { Types } from './types';

/** What all calls of one run share. */
export interface RunContext {
  readonly target: Target;
  readonly types: Types;
  readonly tables: Tables;
  readonly tags: Tags;
  readonly codec: Codec;
  /**
   * Whether the run stops at the first fault. If not, a division by zero or a cast out of range is uncertain,
   * and a value that cannot be computed stops the run only when it is used.
   */
  readonly stopsAtUndefined: boolean;
}

/** The call that is running. */
export interface Step extends RunContext {
  valueOf(operand: Value | undefined): Datum;
  valuesOf(operands: readonly Value[]): Datum[];
  /** A type, with whatever in it depends on this call filled in. */
  typeOf(type: Value | undefined): Value;
  /** What a generic yields. The operands are those of a `specialize`. */
  specialization(operands: readonly Value[]): Value;
  /** An integer that the run has to act on, such as an index. If it is uncertain, so is all that follows. */
  indexOf(integer: Datum): number;
  /** Which way to go. An uncertain condition is followed both ways, in separate runs. */
  decide(condition: Datum): boolean;
  load(pointer: Datum): Datum;
  store(pointer: Datum, value: Datum): void;
  /** Runs the blocks inside an instruction, which can see this call's values. */
  runInside(inst: Value, args: readonly Datum[]): Datum;
  systemValue(name: string): readonly number[] | undefined;
  /** The thread waits for its group once this instruction is done. */
  barrier(): void;
}

export type Operation = (inst: Value, step: Step) => Datum | void;

/** One family of opcodes. */
export type Operations = Handlers<Value, [step: Step], Datum | void>;

/** The reader gives `Unrecognized` to a statement that has no opcode. */
export const whyUnknown = (op: Opcode): string =>
  op === Op.Unrecognized ? 'an instruction could not be read' : `the interpreter does not know ${opcodeName(op)}`;
