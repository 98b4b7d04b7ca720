/** The bytes that a resource, or a handle to one, takes as a field. */
import { describe } from '../ir/describe';
import { Flag, hasFlag, is, match, Op } from '../ir/opcodes';
import { isStructuredBuffer } from '../ir/types';
import { numberOf, type Value } from '../ir/value';
import type { Target } from '../target/target';
import { leaf, NOTHING } from './aggregates';
import { POINTER_SIZE, unknown, WORD, type Layout, type Unknown } from './layout';
import { hasNoBindings, type LayoutRules, type SizeAndAlignment } from './rules';

/** Two words, as a `Vec(UInt, 2)`: the form of every kind of handle. */
export const wordPair = (rules: LayoutRules): SizeAndAlignment =>
  rules.vector({ op: Op.UInt, size: WORD, alignment: WORD }, 2);

export const hasWideHandles = ({ capabilities }: Target): boolean => capabilities.includes('spvBindlessTextureNV');

export function resourceLayout(type: Value, rules: LayoutRules, target: Target): Layout | Unknown {
  if (!rules.storesResources(target)) return leaf(type, { kind: 'resource' }, NOTHING);
  return storedResource(type, type, rules, target);
}

export function descriptorHandleLayout(
  type: Value,
  resource: Value | undefined,
  rules: LayoutRules,
  target: Target,
): Layout | Unknown {
  if (hasWideHandles(target)) return leaf(type, { kind: 'resource' }, { size: 8, alignment: 8 });
  if (!hasNoBindings(target) && target.name !== 'metal') return leaf(type, { kind: 'resource' }, wordPair(rules));
  return resource ? storedResource(type, resource, rules, target) : unknown('the handle names no resource');
}

function storedResource(type: Value, resource: Value, rules: LayoutRules, target: Target): Layout | Unknown {
  if (rules.isForBuffers && isTwoObjects(resource, target))
    return unknown(`slangc splits ${describe(resource)} into two objects on ${target.name}`);
  // Outside spirv and glsl, slangc makes a structured buffer of a GLSL storage buffer.
  const isStructured = isStructuredBuffer(resource) || resource.op === Op.GLSLShaderStorageBuffer;
  const hasCount = isStructured || (rules.isForBuffers && hasFlag(resource.op, Flag.ByteAddressBuffer));
  const isPointerAndCount = hasCount && hasNoBindings(target);
  const size = isPointerAndCount ? 2 * POINTER_SIZE : POINTER_SIZE;
  return leaf(type, { kind: 'resource' }, { size, alignment: POINTER_SIZE });
}

/** A texture with its sampler, or a buffer with its counter. */
function isTwoObjects(resource: Value, { name }: Target): boolean {
  if (numberOf(match(resource, Op.TextureType)?.isCombined)) return name !== 'cuda';
  return name === 'metal' && is(resource, Op.AppendStructuredBuffer, Op.ConsumeStructuredBuffer);
}
