/** Finds what a module declares as inputs from the host: its global parameters, and the uniforms of its entry points. */
import type { Evaluator } from '../../ir/evaluate/evaluator';
import { is, match, Op, type Opcode } from '../../ir/opcodes';
import { isPointer, isResource, isUniformBuffer, lastCastOf, pointeeOf } from '../../ir/types';
import { hasDecoration, numberOf, paramsOf, type Value } from '../../ir/value';
import { isFromCoreModule } from '../core-module';
import { partsOf } from '../parts';
import {
  contentsOf,
  fieldLayoutsOf,
  offsetsOf,
  recordedLayoutOf,
  recordedOffsetOf,
  typeLayoutOf,
  type BindingKind,
} from './recorded';

/** A module, or the editor's model of one. */
export interface Searchable {
  withOpcode(op: Opcode): readonly Value[];
}

/** The globals, or one entry point's parameters. slangc gathers the loose uniforms of each into one buffer. */
export interface Scope {
  readonly entryPoint: Value | undefined;
  /** In the order of the source, where the dump records it. */
  readonly parameters: readonly Value[];
  /** The `varLayout` of the whole scope, in a linked dump. */
  readonly recorded: Value | undefined;
  /** A parameter that is taken for a varying one may be uniform. */
  readonly mayHaveMore?: boolean;
}

const VARYING = new Set<BindingKind>([
  'varyingInput',
  'varyingOutput',
  'rayPayload',
  'hitAttributes',
  'callablePayload',
  'metalAttribute',
  'metalPayload',
]);

const COMPUTE_STAGE = 6;

export function scopesOf(module: Searchable, evaluator: Evaluator): Scope[] {
  const entryPoints = module.withOpcode(Op.entryPoint).flatMap((mark) => entryPointScope(mark, evaluator) ?? []);
  return [globalScope(module), ...entryPoints];
}

/** False for whatever is in no scope, which this tells without a search of the module. */
export function mayBeInput(value: Value): boolean {
  const func = value.op === Op.param ? value.parent?.parent : undefined;
  return value.op === Op.global_param || (func !== undefined && hasDecoration(func, Op.entryPoint));
}

/** A parameter that is passed by reference counts as its value. A `Ptr` is a value itself. */
export function valueTypeOf(parameter: Value, evaluator: Evaluator): Value | undefined {
  const cast = isRawParameter(parameter) ? lastCastOf(parameter).type : undefined;
  const type = cast && isUniformBuffer(cast) ? cast : parameter.type;
  const resolved = type && evaluator.resolve(type);
  return resolved && isByReference(resolved) ? pointeeOf(resolved) : resolved;
}

/** For cpp, slangc ends by passing the buffers that it made to the entry point as `void*`. */
export const isRawParameter = ({ op, type }: Value): boolean => op === Op.param && is(type, Op.RawPointerType);

const isByReference = (type: Value): boolean => isPointer(type) && type.op !== Op.Ptr;

/** Undefined if the dump does not say. */
function isRecordedAsUniform(parameter: Value): boolean | undefined {
  const recorded = recordedLayoutOf(parameter);
  if (!recorded) return undefined;
  const offsets = offsetsOf(recorded);
  // On a CPU or CUDA, the buffer that slangc makes for the globals has no offset at all.
  if (offsets.length === 0) return is(typeLayoutOf(recorded), Op.parameterGroupTypeLayout);
  return offsets.some(({ kind }) => !VARYING.has(kind));
}

function globalScope(module: Searchable): Scope {
  const declared = module.withOpcode(Op.global_param).filter((each) => isRecordedAsUniform(each) ?? looksUniform(each));
  // The module's own layout is the only one that has no name.
  const recorded = module.withOpcode(Op.varLayout).find(({ name }) => name === undefined);
  const order = new Map([...fieldLayoutsOf(contentsOf(typeLayoutOf(recorded))).keys()].map((key, at) => [key, at]));
  const placeOf = (parameter: Value): number => order.get(parameter) ?? order.size + (recordedOffsetOf(parameter) ?? 0);
  return { entryPoint: undefined, parameters: declared.toSorted((a, b) => placeOf(a) - placeOf(b)), recorded };
}

function looksUniform(global: Value): boolean {
  if (global.type && isByReference(global.type)) return false;
  return !isFromCoreModule(global) && !hasDecoration(global, Op.input, Op.output, Op.semantic, Op.targetIntrinsic);
}

function entryPointScope(mark: Value, evaluator: Evaluator): Scope | undefined {
  const entryPoint = mark.parent;
  if (!is(entryPoint, Op.func)) return undefined;
  const recorded = match(recordedLayoutOf(entryPoint), Op.EntryPointLayout)?.parameters;
  const isCompute = numberOf(match(mark, Op.entryPoint)?.stage) === COMPUTE_STAGE;
  const all = paramsOf(entryPoint.children[0]);
  const parameters = all.filter((parameter) =>
    recorded ? isRecordedAsUniform(parameter) : mustBeUniform(parameter, isCompute, evaluator),
  );
  const isOpen = (parameter: Value): boolean =>
    !parameters.includes(parameter) && !hasDecoration(parameter, Op.semantic);
  return { entryPoint, parameters, recorded, mayHaveMore: !recorded && !isCompute && all.some(isOpen) };
}

/** Before linking the keyword `uniform` leaves no trace. But no resource is varying, and a compute shader has only system values. */
function mustBeUniform(parameter: Value, isCompute: boolean, evaluator: Evaluator): boolean {
  const type = valueTypeOf(parameter, evaluator);
  if (!type || hasDecoration(parameter, Op.semantic)) return false;
  const parts = partsOf(type, evaluator);
  if (!isCompute) return parts.some((part) => isResource(part.type));
  return !parts.some(({ field }) => {
    const key = match(field, Op.field)?.key;
    return key && hasDecoration(key, Op.semantic);
  });
}
