/** Searches what a type holds by value. It works on types that have no layout, too. */
import type { Evaluator } from '../ir/evaluate/evaluator';
import { match, Op } from '../ir/opcodes';
import { fieldsOf, heldTypes, isResource } from '../ir/types';
import { decorationOf, hasDecoration, type Value } from '../ir/value';
import { canPackResources, type Target } from '../target/target';

export interface Part {
  readonly type: Value;
  /** The `field` that holds it, however many arrays lie between. */
  readonly field: Value | undefined;
  readonly outer: Part | undefined;
}

export interface PartOptions {
  /** Leave out what a `Result` packs into its any-value. */
  readonly skipsPayloads?: boolean;
}

/** `type` and each distinct type inside it, outer ones first. */
export function partsOf(type: Value, evaluator: Evaluator, { skipsPayloads }: PartOptions = {}): Part[] {
  const parts = new Map<Value, Part>();
  const add = (written: Value | undefined, field: Value | undefined, outer: Part | undefined): void => {
    const inner = written && evaluator.resolve(written);
    if (inner && !parts.has(inner)) parts.set(inner, { type: inner, field, outer });
  };
  add(type, undefined, undefined);
  for (const part of parts.values()) {
    const fields = part.type.op === Op.struct ? fieldsOf(part.type) : [];
    for (const field of fields) add(match(field, Op.field)?.type, field, part);
    if (skipsPayloads && (part.type.op === Op.Result || hasDecoration(part.type, Op.payloadTypes))) continue;
    for (const element of heldTypes(part.type)) add(element, undefined, part);
    // A lowered `Result` still holds its two types, inside its any-value.
    for (const side of decorationOf(part.type, Op.payloadTypes)?.operands ?? []) add(side, undefined, part);
  }
  return [...parts.values()];
}

/** The fields that lead to a part, outermost first. */
export function fieldPath(part: Part): Value[] {
  const path: Value[] = [];
  for (let step: Part | undefined = part; step; step = step.outer) if (step.field) path.push(step.field);
  return path.reverse();
}

/** What kind of thing `type` is, if an any-value cannot hold it on this target. */
export function unpackableKind(type: Value, target: Target): string | undefined {
  if (type.op === Op.UnsizedArray) return 'an unsized array';
  if (type.op === Op.Atomic) return 'an atomic';
  return isResource(type) && !canPackResources(target) ? 'a resource' : undefined;
}
