/** `Optional(T)` becomes `{value, hasValue}`. An empty one holds a default value. */
import { ControlFlow } from '../analysis/control-flow';
import { Implementations } from '../analysis/implementations';
import type { Builder } from '../ir/builder';
import { describe, identifier } from '../ir/describe';
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { Op, operandsOf } from '../ir/opcodes';
import { rewrite } from '../ir/transform/rewrite';
import type { Pass } from './support/pass';
import { readField, StructReplacer, typeOfField } from './support/struct-replacer';

export const lowerOptionalType: Pass<'lower-optional-type'> = {
  name: 'lower-optional-type',
  preserves: [ControlFlow, Implementations],
  run,
};

const VALUE = 0;
const HAS_VALUE = 1;

function run(module: Module): void {
  const optionals: StructReplacer<'Optional'> = new StructReplacer(module, Op.Optional, (type, top) =>
    top.struct(identifier(describe(type)), [
      [optionals.key('value', top), operandsOf(type).value],
      [optionals.key('hasValue', top), module.intern(Op.Bool)],
    ]),
  );
  if (!optionals.isNeeded) return;

  function make(inst: Inst, builder: Builder, given: Inst | undefined): Inst | undefined {
    const struct = optionals.structFor(inst.type, inst);
    if (!struct) return undefined;
    const value = given ?? builder.value(Op.defaultConstruct, typeOfField(struct, VALUE));
    return builder.value(Op.makeStruct, inst.type, [value, module.literal(String(given !== undefined))]);
  }

  function read(inst: Inst, builder: Builder, optional: Inst, field: number): Inst | undefined {
    const struct = optionals.structFor(optional.type, inst);
    return struct && readField(builder, struct, optional, field);
  }

  rewrite(module, {
    makeOptionalValue: (inst, builder) => make(inst, builder, operandsOf(inst).value),
    makeOptionalNone: (inst, builder) => make(inst, builder, undefined),
    getOptionalValue: (inst, builder) => read(inst, builder, operandsOf(inst).optional, VALUE),
    optionalHasValue: (inst, builder) => read(inst, builder, operandsOf(inst).optional, HAS_VALUE),
  });
  optionals.replaceTypes();
}
