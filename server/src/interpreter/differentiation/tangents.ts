/** Between a pair of a value and its differential, and one value whose floats each carry their tangent. */
import { describe } from '../../ir/describe';
import { is, match, Op } from '../../ir/opcodes';
import { decorationOf, type Value } from '../../ir/value';
import { aggregate, expect, stop, type Datum, type Scalar } from '../datum';
import { keysOf } from '../parameters';
import { fromBits } from '../scalars';
import { isAggregateType, scalarTypeOf, type Types } from '../types';

export const isPairType = (type: Value | undefined): boolean => is(type, Op.DiffPair, Op.DiffPairUserCode);

export const isNoDiff = (type: Value | undefined): boolean =>
  match(type, Op.Attributed)?.attributes.some((attribute) => is(attribute, Op.no_diff)) ?? false;

/** A copy of `datum`, with `change` applied to each float in order. */
export function mapFloats(datum: Datum, change: (float: Scalar) => Scalar): Datum {
  switch (datum.kind) {
    case 'scalar':
      return datum.type.kind === 'float' ? change(datum) : datum;
    case 'aggregate':
      return aggregate(
        datum.type,
        datum.elements.map((element) => mapFloats(element, change)),
      );
    case 'interface':
      return { ...datum, value: mapFloats(datum.value, change) };
    case 'optional':
      return { ...datum, value: datum.value && mapFloats(datum.value, change) };
    default:
      return datum;
  }
}

export function floatsIn(datum: Datum): Scalar[] {
  const floats: Scalar[] = [];
  mapFloats(datum, (float) => {
    floats.push(float);
    return float;
  });
  return floats;
}

export const detached = (datum: Datum): Datum => mapFloats(datum, (float) => ({ ...float, tangent: undefined }));

/** For each member of a value, the member of its differential that goes with it, or -1. */
function differentialIndices(types: Types, primal: Value, differential: Value): number[] {
  if (!is(primal, Op.struct)) return types.membersOf(primal).map((_, at) => at);
  const keys = keysOf(differential);
  return keysOf(primal).map((key) => {
    const named = match(decorationOf(key, Op.derivativeMemberDecoration), Op.derivativeMemberDecoration)?.key;
    return keys.indexOf(named && keys.includes(named) ? named : key);
  });
}

export function withTangents(types: Types, primal: Datum, differential: Datum | undefined): Datum {
  if (!differential) return primal;
  if (primal.kind === 'scalar')
    return primal.type.kind === 'float' ? { ...primal, tangent: expect(differential, 'scalar') } : primal;
  if (primal.kind !== 'aggregate')
    return stop('the interpreter differentiates only numbers, vectors, arrays and structs');
  const { type, elements } = expect(differential, 'aggregate');
  const indices = differentialIndices(types, primal.type, type);
  return aggregate(
    primal.type,
    primal.elements.map((element, at) => withTangents(types, element, elements[indices[at] ?? -1])),
  );
}

/** The tangents of `value`, as a differential of type `type`. */
export function tangentsOf(types: Types, value: Datum | undefined, type: Value): Datum {
  if (!value) return types.zero(type);
  const scalar = scalarTypeOf(type);
  if (scalar) return expect(value, 'scalar').tangent ?? fromBits(scalar, 0n);
  if (!isAggregateType(type)) return stop(`the interpreter cannot make a differential of type ${describe(type)}`);
  const primal = expect(value, 'aggregate');
  const indices = differentialIndices(types, primal.type, type);
  return types.build(type, (member, at) => tangentsOf(types, primal.elements[indices.indexOf(at)], member));
}

export function fromPair(types: Types, pair: Datum): Datum {
  const [primal = stop('this is not a pair'), differential] = expect(pair, 'aggregate').elements;
  return withTangents(types, primal, differential);
}

export function toPair(types: Types, value: Datum, type: Value): Datum {
  return types.build(type, (member, at) => (at === 0 ? detached(value) : tangentsOf(types, value, member)));
}
