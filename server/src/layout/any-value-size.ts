/** How many bytes an any-value holds, for each kind of type that lowers to one. */
import { LIMITS } from '../base/limits';
import { describe, displayName } from '../ir/describe';
import type { Evaluator } from '../ir/evaluate/evaluator';
import { is, match, Op, operandsOf } from '../ir/opcodes';
import {
  constraintOf,
  interfaceOfTable,
  isKind,
  isLoweredInterface,
  isMethod,
  requirementsOf,
  valueForKey,
} from '../ir/types';
import { decorationOf, numberOf, type Value } from '../ir/value';
import { undefinedName, unknown, type Capacity, type Unknown } from './layout';

export const DEFAULT_CAPACITY: Capacity = { kind: 'capacity', bytes: 16, source: 'default' };

/** An associated type: one requirement of an interface, or every requirement with this `associated_type`. */
export type Associated = { readonly iface: Value; readonly key: Value } | { readonly type: Value };

/** Sizes that follow from the live witness tables, and so need the whole program. */
export interface Inference {
  ofInterface(iface: Value): Capacity | Unknown;
  ofAssociated(associated: Associated): Capacity | Unknown;
}

/** A generic's parameter, or a type that is looked up in one. */
function awaitsArgument(type: Value): boolean {
  let root = type;
  for (let depth = 0; is(root, Op.lookupWitness) && depth < LIMITS.nesting; depth++)
    root = operandsOf(root).table ?? root;
  return root.op === Op.param && root.parent?.parent?.op === Op.generic;
}

export class Capacities {
  /** The types that were sized as any-values, though a specialization would replace them. */
  readonly unspecialized = new Set<Value>();

  constructor(
    private readonly evaluator: Evaluator,
    private readonly inference: Inference,
  ) {}

  /** `type` is resolved, and is an any-value, a generic parameter or a run-time type. */
  of(type: Value): Capacity | Unknown {
    const capacity = this.ofErased(type);
    if (capacity.kind === 'capacity' && awaitsArgument(type)) this.unspecialized.add(type);
    return capacity;
  }

  ofInterface(written: Value | undefined): Capacity | Unknown {
    const iface = this.resolveInterface(written);
    if (!iface || !isLoweredInterface(iface)) return noAnyValue(iface);
    return this.declaredBy(iface) ?? this.inference.ofInterface(iface);
  }

  ofRequirement(written: Value | undefined, key: Value | undefined): Capacity | Unknown {
    const iface = this.resolveInterface(written);
    if (!iface || !key || !isLoweredInterface(iface)) return noAnyValue(iface);
    const requirement = valueForKey(requirementsOf(iface), key);
    if (requirement && isMethod(requirement)) return unknown(`${displayName(key)} is a method, and has no size`);
    return (requirement && this.leastDeclared(requirement)) ?? this.inference.ofAssociated({ iface, key });
  }

  declaredBy(iface: Value): Capacity | undefined {
    return this.declared(match(decorationOf(iface, Op.AnyValueSize), Op.AnyValueSize)?.bytes);
  }

  private ofErased(type: Value): Capacity | Unknown {
    const missing = undefinedName(type.operands[0]);
    if (missing) return missing;
    if (is(type, Op.AnyValueType))
      return this.declared(operandsOf(type).size) ?? unknown('the size of the any-value is not a constant');
    if (is(type, Op.this_type)) return this.ofInterface(operandsOf(type).interface);
    if (is(type, Op.extractExistentialType)) return this.ofInterface(operandsOf(type).interfaceValue?.type);
    if (type.op === Op.param) return this.ofParameter(type);
    if (type.op === Op.associated_type) return this.leastDeclared(type) ?? this.inference.ofAssociated({ type });
    const { table, key } = match(type, Op.lookupWitness) ?? {};
    return this.ofRequirement(table && interfaceOfTable(table), key);
  }

  private ofParameter(param: Value): Capacity | Unknown {
    if (!isKind(param.type))
      return undefinedName(param.type) ?? unknown(`${describe(param)} is not known until its generic is specialized`);
    const constraint = constraintOf(param);
    return constraint ? this.ofInterface(constraint) : DEFAULT_CAPACITY;
  }

  private leastDeclared(associatedType: Value): Capacity | undefined {
    const constraints = match(associatedType, Op.associated_type)?.constraints ?? [];
    const capacities = constraints.flatMap((constraint) => this.declaredBy(this.evaluator.resolve(constraint)) ?? []);
    return capacities.sort((a, b) => a.bytes - b.bytes)[0];
  }

  private declared(size: Value | undefined): Capacity | undefined {
    const bytes = numberOf(size && this.evaluator.resolve(size));
    return bytes !== undefined && bytes >= 0 ? { kind: 'capacity', bytes, source: 'declared' } : undefined;
  }

  private resolveInterface(written: Value | undefined): Value | undefined {
    const type = written && this.evaluator.resolve(written);
    return is(type, Op.BoundInterface) ? operandsOf(type).interface : type;
  }
}

const noAnyValue = (constraint: Value | undefined): Unknown =>
  undefinedName(constraint) ??
  unknown(
    constraint?.op === Op.interface
      ? `it is whichever type implements ${describe(constraint)}, which is not lowered to an any-value`
      : 'it is not known until its generic is specialized',
  );
