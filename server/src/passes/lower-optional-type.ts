/** `Optional(T)` becomes `{value, hasValue}`. An empty one holds a default value. */
import { describe, identifier } from '../ir/describe';
import type { Module } from '../ir/module';
import { Op } from '../ir/opcodes';
import { rewrite, type Rule } from '../ir/transform/rewrite';
import { readField, StructReplacer, typeOfField } from './support/struct-replacer';
import type { Pass } from './support/pass';
import { ControlFlow } from '../analysis/control-flow';
import { Implementations } from '../analysis/implementations';

const VALUE = 0;
const HAS_VALUE = 1;

export const lowerOptionalType: Pass<'lower-optional-type'> = {
  name: 'lower-optional-type',
  preserves: [ControlFlow, Implementations],
  run,
};

function run(module: Module): void {
  const optionals: StructReplacer = new StructReplacer(module, Op.Optional, (type, top) =>
    top.struct(identifier(describe(type)), [
      [optionals.key('value', top), type.operand(0)],
      [optionals.key('hasValue', top), module.intern(Op.Bool)],
    ]),
  );
  if (!optionals.isNeeded) return;

  const make =
    (hasValue: boolean): Rule =>
    (inst, builder) => {
      const struct = optionals.structFor(inst.type, inst);
      if (!struct) return undefined;
      const value = hasValue ? inst.operand(0) : builder.value(Op.defaultConstruct, typeOfField(struct, VALUE));
      return builder.value(Op.makeStruct, inst.type, [value, module.literal(String(hasValue))]);
    };
  const read =
    (field: number): Rule =>
    (inst, builder) => {
      const struct = optionals.structFor(inst.operand(0).type, inst);
      return struct && readField(builder, struct, inst.operand(0), field);
    };

  rewrite(module, {
    makeOptionalValue: make(true),
    makeOptionalNone: make(false),
    getOptionalValue: read(VALUE),
    optionalHasValue: read(HAS_VALUE),
  });
  optionals.replaceTypes();
}
