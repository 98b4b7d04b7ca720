/**
 * `Optional(T)` becomes `{value, hasValue}`, and an empty one holds a default value. An `Optional` of a pointer
 * or an interface becomes just that, with a null value for the empty one.
 */
import { ControlFlow } from '../analysis/control-flow';
import { Implementations } from '../analysis/implementations';
import { memo } from '../base/collections';
import type { Builder } from '../ir/builder';
import { describe, identifier } from '../ir/describe';
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { is, match, Op, operandsOf } from '../ir/opcodes';
import { rewrite } from '../ir/transform/rewrite';
import { bare, fieldsOf, tupleElements } from '../ir/types';
import { isNullable } from '../layout/nullable';
import type { PassContext } from './support/context';
import { emitIsPresent, emitNull, hasTable } from './support/null-values';
import type { Pass } from './support/pass';
import { readField, StructReplacer, typeOfField } from './support/struct-replacer';

export const lowerOptionalType: Pass<'lower-optional-type'> = {
  name: 'lower-optional-type',
  preserves: [ControlFlow, Implementations],
  run,
};

const VALUE = 0;
const HAS_VALUE = 1;

function run(module: Module, context: PassContext): void {
  const optionals: StructReplacer<'Optional'> = new StructReplacer(module, Op.Optional, (type, top, user) => {
    const { value } = operandsOf(type);
    if (isNullable(value)) return optionals.replaceIn(value, user);
    const struct = top.struct(identifier(describe(type)), [
      [optionals.key('value', top), value],
      [optionals.key('hasValue', top), module.intern(Op.Bool)],
    ]);
    context.optionalStructs.add(struct);
    return struct;
  });
  if (!optionals.isNeeded) return;

  function make(inst: Inst, builder: Builder, given: Inst | undefined): Inst | undefined {
    const nullable = nullableIn(inst.type);
    if (nullable) return given ?? emitNull(builder, nullable);
    const struct = optionals.structFor(inst.type, inst);
    if (!struct) return undefined;
    const value = given ?? builder.value(Op.defaultConstruct, typeOfField(struct, VALUE));
    return builder.value(Op.makeStruct, inst.type, [value, module.literal(String(given !== undefined))]);
  }

  function read(inst: Inst, builder: Builder, optional: Inst, field: number): Inst | undefined {
    // The operand has lost its `Optional` type already if `make` replaced it.
    const type = bare(optional.type);
    const nullable = type && isNullable(type) ? type : nullableIn(type);
    if (nullable) return field === VALUE ? optional : emitIsPresent(builder, optional, nullable);
    const struct = optionals.structFor(type, inst);
    return struct && readField(builder, struct, optional, field);
  }

  spellOutDefaults(module, context);
  rewrite(module, {
    makeOptionalValue: (inst, builder) => make(inst, builder, operandsOf(inst).value),
    makeOptionalNone: (inst, builder) => make(inst, builder, undefined),
    getOptionalValue: (inst, builder) => read(inst, builder, operandsOf(inst).optional, VALUE),
    optionalHasValue: (inst, builder) => read(inst, builder, operandsOf(inst).optional, HAS_VALUE),
  });
  optionals.replaceTypes();
}

/** The value's type, if `optional` is an `Optional` that needs no flag. */
function nullableIn(optional: Inst | undefined): Inst | undefined {
  const value = bare(match(bare(optional), Op.Optional)?.value);
  return value && isNullable(value) ? value : undefined;
}

/** A default `Optional` is empty, but a default interface value has the table with ID 0. So each is made explicitly. */
function spellOutDefaults(module: Module, context: PassContext): void {
  const isOptionalInterface = (type: Inst): boolean => {
    const nullable = nullableIn(type);
    return nullable !== undefined && hasTable(nullable);
  };
  const seeds = module.withOpcode(Op.Optional).filter(isOptionalInterface);
  if (seeds.length === 0) return;
  const holders = typesThatHold(seeds);

  rewrite(module, {
    defaultConstruct(inst, builder) {
      if (!inst.type || !holders.has(inst.type)) return undefined;
      // A type with no layout may contain itself.
      if (context.layouts().of(inst.type).kind === 'unknown') return undefined;
      const made = new Map<Inst, Inst>();
      const defaultOf = (type: Inst): Inst =>
        memo(made, type, () => {
          if (!holders.has(type)) return builder.value(Op.defaultConstruct, type);
          const plain = bare(type);
          if (is(plain, Op.Optional)) return builder.value(Op.makeOptionalNone, type);
          if (is(plain, Op.Array))
            return builder.value(Op.makeArrayFromElement, type, [defaultOf(operandsOf(plain).element)]);
          if (is(plain, Op.tuple_type))
            return builder.value(Op.makeTuple, type, tupleElements<Inst>(plain).map(defaultOf));
          const fields = fieldsOf<Inst>(plain).map((field) => defaultOf(operandsOf(field).type));
          return builder.value(Op.makeStruct, type, fields);
        });
      return defaultOf(inst.type);
    },
  });
}

/** `types`, and the structs, arrays and tuples that hold one of them at any depth. */
function typesThatHold(types: readonly Inst[]): Set<Inst> {
  const found = new Set(types);
  for (const type of found) {
    for (const { user } of type.uses) {
      if (user.op === Op.field && user.parent?.op === Op.struct) found.add(user.parent);
      else if (is(user, Op.Array, Op.tuple_type, Op.Attributed)) found.add(user);
    }
  }
  return found;
}
