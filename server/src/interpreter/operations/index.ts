/** Every opcode that the interpreter knows, but for calls and terminators. */
import { Flag, hasFlag, is, Op, opSet, opTable } from '../../ir/opcodes';
import type { Value } from '../../ir/value';
import { absent, stop, Stop, VOID, type Datum } from '../datum';
import { whyUnknown, type Operation, type Step } from '../operation';
import { AGGREGATES } from './aggregates';
import { ARITHMETIC } from './arithmetic';
import { ATOMICS } from './atomics';
import { BUFFERS } from './buffers';
import { CASTS } from './casts';
import { DERIVATIVES } from './derivatives';
import { INTERFACES } from './interfaces';
import { MEMORY } from './memory';
import { PACKS } from './packs';
import { STRINGS } from './strings';
import { TAGGED_UNIONS } from './tagged-unions';
import { TYPE_QUERIES } from './type-queries';

const OPERATIONS = opTable<Value, [step: Step], Datum | void>({
  ...AGGREGATES,
  ...ARITHMETIC,
  ...ATOMICS,
  ...BUFFERS,
  ...CASTS,
  ...DERIVATIVES,
  ...INTERFACES,
  ...MEMORY,
  ...PACKS,
  ...STRINGS,
  ...TAGGED_UNIONS,
  ...TYPE_QUERIES,
});

/** Each stands for itself. */
const DECLARATIONS = opSet(
  Op.func,
  Op.generic,
  Op.struct,
  Op.class,
  Op.interface,
  Op.key,
  Op.builtinRequirementKey,
  Op.thisTypeWitness,
  Op.rtti_object,
  Op.TypeSet,
  Op.WitnessTableSet,
  Op.FuncSet,
  Op.GenericSet,
  Op.NoneTypeElement,
  Op.NoneWitnessTableElement,
  Op.NonEmptyPackWitness,
  Op.FunctionCopy,
);

/** They are there for the compiler, and do nothing when run. */
const MARKERS = opSet(
  Op.nop,
  Op.Annotation,
  Op.DifferentiableTypeAnnotation,
  Op.WitnessTableAnnotation,
  Op.ReportCheckpointStore,
  Op.WeakUse,
  Op.StaticAssert,
  Op.unmodified,
  Op.liveRangeStart,
  Op.liveRangeEnd,
  Op.LateRequireCapability,
  Op.RequirePrelude,
  Op.RequireTargetExtension,
  Op.RequireComputeDerivative,
  Op.RequireMaximallyReconverges,
  Op.RequireQuadDerivatives,
  Op.Printf,
);

/** Whether a module-level instruction that stands in a type has to be run. The evaluator knows the others. */
export const isComputed = (inst: Value): boolean =>
  is(inst, Op.global_generic_param) ||
  (OPERATIONS.has(inst.op) && !is(inst, Op.witness_table, Op.TypeEqualityWitness, Op.Poison));

const isPureValue = ({ op }: Value): boolean => hasFlag(op, Flag.Pure) && !hasFlag(op, Flag.HoldsCode);

/** What an instruction does. It is looked up once, however often the instruction runs. */
export function operationFor(inst: Value): Operation {
  const { op } = inst;
  const operation = OPERATIONS.get(op);
  // slangc turns empty types into `Void`, and leaves the instructions that made their values.
  if (operation) return is(inst.type, Op.Void) && isPureValue(inst) ? () => VOID : operation;
  if (MARKERS.has(op) || hasFlag(op, Flag.Debug)) return () => VOID;
  if (DECLARATIONS.has(op) || hasFlag(op, Flag.Derivative)) return () => ({ kind: 'static', value: inst });
  return () => stop(whyUnknown(op));
}

/** slangc leaves dead instructions that make no sense. So one with no effect stops a run only if its value is used. */
export function lazyOperationFor(inst: Value): Operation {
  const operation = operationFor(inst);
  if (!isPureValue(inst)) return operation;
  return (_, step) => {
    try {
      return operation(inst, step);
    } catch (error) {
      if (error instanceof Stop) return absent(error.message);
      throw error;
    }
  };
}
