/** A shader's parameters: what the host binds, and the memory that it fills. Nothing here depends on the target. */
import { memo } from '../../base/collections';
import { LIMITS } from '../../base/limits';
import { describe, displayName } from '../../ir/describe';
import type { Evaluator } from '../../ir/evaluate/evaluator';
import { is, match, Op, operandsOf } from '../../ir/opcodes';
import { fieldsOf, isResource, isUniformBuffer } from '../../ir/types';
import { hasDecoration, linkageOf, nameHintOf, type Value } from '../../ir/value';
import type { TargetName } from '../../target/capabilities';
import { bufferTypeOf, type BufferKind, type BufferType } from '../buffer-rules';
import type { LooseMember } from '../layouts';
import { partsOf } from '../parts';
import { baseInside, bindingsOf, ownBindingsOf, TOP_LEVEL, type Base } from './bindings';
import { isRawParameter, scopesOf, valueTypeOf, type Scope, type Searchable } from './declarations';
import {
  arrayElementOf,
  contentsOf,
  fieldLayoutsOf,
  offsetsOf,
  recordedLayoutOf,
  typeLayoutOf,
  type Binding,
} from './recorded';
import { targetsOfBindings } from './recorded-targets';

export type ParameterKind = BufferKind | 'uniform' | 'resource' | 'specialization constant';

export interface Buffer extends BufferType {
  /** In place of an element: the loose uniforms that slangc gathers into a buffer of its own making. */
  readonly members?: readonly LooseMember[];
  /** The members have records, but their scope has none to say that they are all there, or one that names more. */
  readonly mayLackMembers?: boolean;
  /** The dump does not say whether some other parameters of the entry point are members too. */
  readonly mayHaveMore?: boolean;
  /** slangc has made it of a scope's uniforms, or it is the rest of such a scope. Another target gathers others. */
  readonly isOfGathering?: boolean;
  /** Only a raw pointer to it is left, which the shader never casts. */
  readonly isErased?: boolean;
  /** The type layout that a linked dump records for its contents. */
  readonly recorded: Value | undefined;
}

interface RecordedBindings {
  readonly all: readonly Binding[];
  /** The part that is the parameter's own. */
  readonly own: readonly Binding[];
  /** Those that they may be for. It takes all the shader's parameters to tell. */
  targets?: readonly TargetName[];
}

export interface Parameter {
  /** Such as `settings`, or `scene.lights` for a resource inside another parameter. */
  readonly label: string;
  readonly kind: ParameterKind;
  /** A parameter or a field. The buffer of loose uniforms has none. */
  readonly declaration: Value | undefined;
  readonly type: Value | undefined;
  readonly buffer: Buffer | undefined;
  /** The buffer of loose uniforms that holds its bytes, if it has any. */
  readonly block: Parameter | undefined;
  /** Undefined if the dump records nothing. */
  readonly bindings: RecordedBindings | undefined;
}

export interface Parameters {
  readonly list: readonly Parameter[];
  /** False if the resources inside parameters were too many to list. */
  readonly isComplete: boolean;
}

/** A parameter or a field, on the way down from its scope. */
interface Variable {
  readonly label: string;
  readonly declaration: Value;
  readonly type: Value | undefined;
  readonly recorded: Value | undefined;
  readonly base: Base;
  /** The types around it. */
  readonly outer: readonly Value[];
}

export function parametersOf(module: Searchable, evaluator: Evaluator): Parameters {
  const finder = new Finder(evaluator);
  for (const scope of scopesOf(module, evaluator)) finder.addScope(scope);
  const targets = targetsOfBindings(finder.found);
  for (const { bindings } of finder.found) if (bindings) bindings.targets = targets;
  return { list: finder.found, isComplete: finder.visitsLeft >= 0 };
}

/** A buffer that is known only by its type. */
export function parameterOfType(type: Value, written: BufferType): Parameter {
  const buffer = { ...written, recorded: undefined };
  const label = describe(written.element);
  return { label, kind: buffer.kind, declaration: undefined, type, buffer, block: undefined, bindings: undefined };
}

class Finder {
  readonly found: Parameter[] = [];
  visitsLeft: number = LIMITS.listedFields;
  private readonly holdsResources = new Map<Value, boolean>();

  constructor(private readonly evaluator: Evaluator) {}

  addScope(scope: Scope): void {
    const { entryPoint, parameters } = scope;
    if (parameters.length === 0) return;
    const block = this.blockOf(scope);
    this.found.push(block);
    // The offsets of global parameters are already absolute.
    const base = entryPoint ? baseInside(scope.recorded, TOP_LEVEL) : TOP_LEVEL;
    for (const declaration of parameters) {
      const type = valueTypeOf(declaration, this.evaluator);
      const recorded = recordedLayoutOf(declaration);
      const variable = { label: displayName(declaration), declaration, type, recorded, base, outer: [] };
      this.found.push({ ...parameterFor(variable), block });
      this.addInner(variable);
    }
  }

  private blockOf({ entryPoint, parameters, recorded, mayHaveMore }: Scope): Parameter {
    const kind = entryPoint ? 'entry point uniforms' : 'global uniforms';
    const members = parameters
      .filter((parameter) => !isSpecializationConstant(parameter) && !isGathered(parameter, recorded))
      .map((declaration) => ({
        name: displayName(declaration),
        type: valueTypeOf(declaration, this.evaluator),
        declaration,
      }));
    const mayLackMembers = recorded
      ? [...fieldLayoutsOf(contentsOf(typeLayoutOf(recorded))).keys()].some(({ op }) => op === Op.Undefined)
      : members.some(({ declaration }) => recordedLayoutOf(declaration));
    const isOfGathering = parameters.some((each) => holdsGathered(valueTypeOf(each, this.evaluator)));
    const isBuffer = is(typeLayoutOf(recorded), Op.parameterGroupTypeLayout);
    const own = isBuffer ? ownBindingsOf(recorded, TOP_LEVEL).filter((binding) => binding.kind !== 'uniform') : [];
    return {
      label: entryPoint ? `(uniforms of ${displayName(entryPoint)})` : '(global uniforms)',
      kind,
      declaration: undefined,
      type: undefined,
      buffer: {
        kind,
        element: undefined,
        layout: undefined,
        members,
        mayLackMembers,
        mayHaveMore,
        isOfGathering,
        recorded: undefined,
      },
      block: undefined,
      bindings: recorded && { all: own, own },
    };
  }

  /** Adds each resource and pointer among the fields of a variable, or of the buffer that it is. */
  private addInner(variable: Variable): void {
    const outside = withoutArrays(variable.type, typeLayoutOf(variable.recorded));
    const buffer = outside.type && bufferTypeOf(outside.type);
    const inside = buffer ? withoutArrays(buffer.element, contentsOf(outside.recorded)) : outside;
    const struct = inside.type;
    if (struct?.op !== Op.struct || variable.outer.includes(struct) || !this.hasResources(struct)) return;
    if (variable.outer.length >= LIMITS.nesting) return;

    // Only what lies in the parameter's own bindings has any: not what a pointer or an element leads to.
    const isBound = !buffer || is(typeLayoutOf(variable.recorded), Op.parameterGroupTypeLayout);
    const recordedFields = fieldLayoutsOf(isBound ? inside.recorded : undefined);
    const base = baseInside(variable.recorded, variable.base);
    const prefix = variable.label + outside.subscripts + (buffer ? inside.subscripts : '');
    for (const declaration of fieldsOf(struct)) {
      if (--this.visitsLeft < 0) return;
      const { key = declaration, type } = match(declaration, Op.field) ?? {};
      const field = {
        label: `${prefix}.${displayName(key)}`,
        declaration,
        type: type && this.evaluator.resolve(type),
        recorded: recordedFields.get(key),
        base,
        outer: [...variable.outer, struct],
      };
      const parameter = parameterFor(field);
      if (parameter.kind !== 'uniform') this.found.push(parameter);
      this.addInner(field);
    }
  }

  private hasResources(struct: Value): boolean {
    return memo(this.holdsResources, struct, () =>
      partsOf(struct, this.evaluator).some((part) => {
        const { type } = withoutArrays(part.type, undefined);
        return type && (isResource(type) || type.op === Op.Ptr);
      }),
    );
  }
}

function parameterFor({ label, declaration, type, recorded, base }: Variable): Parameter {
  const bindings = recorded && { all: bindingsOf(recorded, base), own: ownBindingsOf(recorded, base) };
  const inner = withoutArrays(type, typeLayoutOf(recorded));
  const isErased = isRawParameter(declaration) && is(type, Op.RawPointerType);
  const written = isErased ? ERASED_BUFFER : inner.type && bufferTypeOf(inner.type);
  const buffer = written && {
    ...written,
    kind: recordedKind(bindings?.own ?? []) ?? written.kind,
    isOfGathering: holdsGathered(type),
    recorded: written.kind === 'pointer' ? undefined : contentsOf(inner.recorded),
  };
  const kind = buffer?.kind ?? kindOfPlain(declaration, inner.type);
  return { label, kind, declaration, type, buffer, block: undefined, bindings };
}

/** The type of a buffer need not say that it holds push constants, or a shader record. */
function recordedKind(bindings: readonly Binding[]): BufferKind | undefined {
  if (bindings.some(({ kind }) => kind === 'pushConstantBuffer')) return 'push constants';
  return bindings.some(({ kind }) => kind === 'shaderRecord') ? 'shader record' : undefined;
}

function kindOfPlain(declaration: Value, type: Value | undefined): ParameterKind {
  if (isSpecializationConstant(declaration)) return 'specialization constant';
  return type && isResource(type) ? 'resource' : 'uniform';
}

const isSpecializationConstant = (parameter: Value): boolean => parameter.rate?.op === Op.SpecConst;

const ERASED_BUFFER = { kind: 'constant buffer', element: undefined, layout: undefined, isErased: true } as const;

/** Slang 2025 marks the struct only by its name. A shader's own struct of that name has a linkage name too. */
function holdsGathered(type: Value | undefined): boolean {
  const element = type && isUniformBuffer(type) ? bufferTypeOf(type)?.element : undefined;
  return (
    element !== undefined &&
    ['GlobalParams', 'EntryPointParams'].includes(nameHintOf(element) ?? '') &&
    linkageOf(element) === undefined
  );
}

/** In a later snapshot, the buffer that slangc has made of a scope's uniforms is a parameter itself. */
function isGathered(parameter: Value, ofScope: Value | undefined): boolean {
  if (isRawParameter(parameter) || hasDecoration(parameter, Op.entryPointParam)) return true;
  const element = parameter.op === Op.param && parameter.type && bufferTypeOf(parameter.type)?.element;
  if (element && hasDecoration(element, Op.synthesizedParameterGroup)) return true;
  const recorded = recordedLayoutOf(parameter);
  return recorded !== undefined && (recorded === ofScope || offsetsOf(recorded).length === 0);
}

/** The innermost element of a resolved type, with its recorded layout and the `[0]`s that lead to it. */
function withoutArrays(
  outerType: Value | undefined,
  outerRecorded: Value | undefined,
): { type: Value | undefined; recorded: Value | undefined; subscripts: string } {
  let type = outerType;
  let recorded = outerRecorded;
  let depth = 0;
  for (; is(type, Op.Array, Op.UnsizedArray) && depth < LIMITS.nesting; depth++) {
    type = operandsOf(type).element;
    recorded = arrayElementOf(recorded);
  }
  return { type, recorded, subscripts: '[0]'.repeat(depth) };
}
