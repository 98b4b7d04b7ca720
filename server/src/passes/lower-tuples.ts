/** Tuples become structs, and their indices become keys. */
import type { Builder } from '../ir/builder';
import { describe, identifier } from '../ir/describe';
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { Op, opSet } from '../ir/opcodes';
import { rewrite, type Rule } from '../ir/transform/rewrite';
import { bare, elementOperands, fieldsOf, pointeeOf, tupleElements } from '../ir/types';
import { numberOf, stringOf } from '../ir/value';
import { keyOfField, readField, StructReplacer, typeOfField } from './support/struct-replacer';
import type { Pass } from './support/pass';
import { ControlFlow } from '../analysis/control-flow';
import { Implementations } from '../analysis/implementations';

const INTERFACE_FIELDS = ['rtti', 'witnessID', 'anyValue'];

/** How many elements these stand for is not known until a pack is expanded. */
const PACKS = opSet(Op.TypePack, Op.Expand, Op.ExpandTypeOrVal);

export const lowerTuples: Pass<'lower-tuples'> = {
  name: 'lower-tuples',
  preserves: [ControlFlow, Implementations],
  run,
};

function run(module: Module): void {
  const tuples: StructReplacer = new StructReplacer(module, Op.tuple_type, (type, top) => {
    const elements = tupleElements(type);
    if (elements.some(({ op }) => PACKS.has(op))) return undefined;
    const name = stringOf(type.operands.find(({ op }) => op === Op.TupleName)?.operands[0]);
    const isInterface = name !== undefined && elements.length === 3 && elements[2]?.op === Op.AnyValueType;
    return top.struct(
      name === undefined
        ? identifier('Tuple', ...elements.slice(0, 8).map(describe))
        : identifier(name, isInterface ? 'value' : ''),
      elements.map((element, at) => [
        tuples.key((isInterface && INTERFACE_FIELDS[at]) || `element${at}`, top),
        element,
      ]),
    );
  });
  if (!tuples.isNeeded) return;

  /** Applies `lower` where the first operand is, or points at, a tuple, and the rest from `first` on index it. */
  const indexing =
    (first: number, lower: (inst: Inst, builder: Builder, struct: Inst, indices: number[]) => Inst | undefined): Rule =>
    (inst, builder) => {
      const { type } = inst.operand(0);
      const struct = tuples.structFor(pointeeOf(type) ?? type, inst);
      const indices = inst.operands.slice(first).map((index) => numberOf(index) ?? -1);
      const inRange = indices.length > 0 && indices.every((index) => struct?.children[index]);
      return struct && inRange ? lower(inst, builder, struct, indices) : undefined;
    };
  /** The values that a swizzle's source gives for its `count` indices. */
  const sourcesOf = (inst: Inst, builder: Builder, count: number): Inst[] => {
    const source = inst.operand(1);
    const struct = count > 1 ? tuples.structFor(source.type, inst) : undefined;
    return struct?.children.map((_, at) => readField(builder, struct, source, at)) ?? [source];
  };
  const read = indexing(1, (inst, builder, struct, indices) => {
    const values = indices.map((index) => readField(builder, struct, inst.operand(0), index));
    return values.length === 1 ? values[0] : builder.value(Op.makeStruct, inst.type, values);
  });

  rewrite(module, {
    makeTuple: (inst, builder) =>
      tuples.structFor(inst.type, inst) && builder.value(Op.makeStruct, inst.type, elementOperands(inst)),
    getTupleElement: read,
    getElement: read,
    swizzle: read,
    getElementPtr: indexing(1, (inst, builder, struct, [index = 0]) =>
      builder.value(Op.get_field_addr, inst.type, [inst.operand(0), keyOfField(struct, index)]),
    ),
    swizzleSet: indexing(2, (inst, builder, struct, indices) => {
      const sources = sourcesOf(inst, builder, indices.length);
      const fields = struct.children.map(
        (_, at) => sources[indices.indexOf(at)] ?? readField(builder, struct, inst.operand(0), at),
      );
      return builder.value(Op.makeStruct, inst.type, fields);
    }),
    swizzledStore: indexing(2, (inst, builder, struct, indices) => {
      const sources = sourcesOf(inst, builder, indices.length);
      const stores = indices.map((index, at) => {
        const pointer = module.intern(Op.Ptr, [typeOfField(struct, index)]);
        const address = builder.value(Op.get_field_addr, pointer, [inst.operand(0), keyOfField(struct, index)]);
        return builder.effect(Op.store, [address, sources[at] ?? inst.operand(1)]);
      });
      return stores.at(-1);
    }),
    updateElement: (inst) => useKeysInPath(inst, tuples),
  });
  tuples.replaceTypes();
}

function useKeysInPath(update: Inst, tuples: StructReplacer): void {
  let type = bare(update.type);
  for (let slot = 2; type && slot < update.operands.length; slot++) {
    const step = update.operand(slot);
    const field = tuples.structFor(type, update)?.children[numberOf(step) ?? -1];
    if (field) update.set(slot, field.operand(0));
    const declared = field ?? fieldsOf(type).find((each) => each.operand(0) === step);
    type = bare(declared ? declared.operand(1) : type.operands[0]);
  }
}
