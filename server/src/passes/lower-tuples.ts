/** Tuples become structs, and their indices become keys. */
import { ControlFlow } from '../analysis/control-flow';
import { Implementations } from '../analysis/implementations';
import type { Builder } from '../ir/builder';
import { describe, identifier } from '../ir/describe';
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { is, match, Op, operandsOf, slotOf, type WithOp } from '../ir/opcodes';
import { rewrite } from '../ir/transform/rewrite';
import {
  bare,
  elementOperands,
  elementTypeOf,
  fieldsOf,
  INTERFACE_FIELDS,
  isStoredForm,
  pointeeOf,
  tupleElements,
  valueForKey,
} from '../ir/types';
import { numberOf, stringOf } from '../ir/value';
import type { Pass } from './support/pass';
import { keyOfField, readField, StructReplacer, typeOfField } from './support/struct-replacer';

export const lowerTuples: Pass<'lower-tuples'> = {
  name: 'lower-tuples',
  preserves: [ControlFlow, Implementations],
  run(module) {
    const tuples: StructReplacer<'tuple_type'> = new StructReplacer(module, Op.tuple_type, (type, top) =>
      declareStruct(type, top, tuples),
    );
    if (!tuples.isNeeded) return;
    lowerOperations(module, tuples);
    tuples.replaceTypes();
  },
};

type Tuples = StructReplacer<'tuple_type'>;

function declareStruct(tuple: Inst, top: Builder, tuples: Tuples): Inst | undefined {
  const elements = tupleElements(tuple);
  // How many elements a pack stands for is not known until it is expanded.
  if (elements.some((element) => is(element, Op.TypePack, Op.Expand, Op.ExpandTypeOrVal))) return undefined;
  const marker = tuple.operands.find(({ op }) => op === Op.TupleName);
  const name = stringOf(match(marker, Op.TupleName)?.name);
  const isInterface = name !== undefined && isStoredForm(tuple);
  const words = name === undefined ? ['Tuple', ...elements.slice(0, 8).map(describe)] : [name];
  if (isInterface) words.push('value');
  const fieldNames = isInterface ? INTERFACE_FIELDS : [];
  const fields = elements.map((element, at) => [tuples.key(fieldNames[at] ?? `element${at}`, top), element] as const);
  return top.struct(identifier(...words), fields);
}

/** The struct of a tuple, and the fields of it that an instruction selects. */
interface Selection {
  readonly struct: Inst;
  readonly indices: readonly number[];
}

function lowerOperations(module: Module, tuples: Tuples): void {
  /** Undefined unless `base` is a tuple or points at one, and each index is a constant in its range. */
  function select(inst: Inst, base: Inst, written: readonly Inst[]): Selection | undefined {
    const struct = tuples.structFor(pointeeOf(base.type) ?? base.type, inst);
    if (!struct || written.length === 0) return undefined;
    const indices = written.map((index) => numberOf(index) ?? -1);
    return indices.every((index) => struct.children[index]) ? { struct, indices } : undefined;
  }

  function read(inst: Inst, builder: Builder, tuple: Inst, indices: readonly Inst[]): Inst | undefined {
    const selection = select(inst, tuple, indices);
    const values = selection?.indices.map((index) => readField(builder, selection.struct, tuple, index));
    if (!values) return undefined;
    return values.length === 1 ? values[0] : builder.value(Op.makeStruct, inst.type, values);
  }

  /** The values that a swizzle's source gives, one for each selected field. */
  function valuesOf(inst: Inst, builder: Builder, source: Inst, { indices }: Selection): Inst[] {
    const struct = indices.length > 1 ? tuples.structFor(source.type, inst) : undefined;
    return struct?.children.map((_, at) => readField(builder, struct, source, at)) ?? [source];
  }

  rewrite(module, {
    makeTuple: (inst, builder) =>
      tuples.structFor(inst.type, inst) && builder.value(Op.makeStruct, inst.type, elementOperands(inst)),
    getTupleElement: (inst, builder) => read(inst, builder, operandsOf(inst).tuple, [operandsOf(inst).index]),
    getElement: (inst, builder) => read(inst, builder, operandsOf(inst).aggregate, [operandsOf(inst).index]),
    swizzle: (inst, builder) => read(inst, builder, operandsOf(inst).source, operandsOf(inst).indices),
    getElementPtr(inst, builder) {
      const { pointer, index } = operandsOf(inst);
      const selection = select(inst, pointer, [index]);
      if (!selection) return undefined;
      return builder.value(Op.get_field_addr, inst.type, [pointer, keyOfField(selection.struct, numberOf(index) ?? 0)]);
    },
    swizzleSet(inst, builder) {
      const { base, source, indices } = operandsOf(inst);
      const selection = select(inst, base, indices);
      if (!selection) return undefined;
      const values = valuesOf(inst, builder, source, selection);
      const fields = selection.struct.children.map(
        (_, at) => values[selection.indices.indexOf(at)] ?? readField(builder, selection.struct, base, at),
      );
      return builder.value(Op.makeStruct, inst.type, fields);
    },
    swizzledStore(inst, builder) {
      const { pointer, source, indices } = operandsOf(inst);
      const selection = select(inst, pointer, indices);
      if (!selection) return undefined;
      const values = valuesOf(inst, builder, source, selection);
      const stores = selection.indices.map((index, at) => {
        const type = module.intern(Op.Ptr, [typeOfField(selection.struct, index)]);
        const address = builder.value(Op.get_field_addr, type, [pointer, keyOfField(selection.struct, index)]);
        return builder.effect(Op.store, [address, values[at] ?? source]);
      });
      return stores.at(-1);
    },
    updateElement: (inst) => useKeysInPath(inst, tuples),
  });
}

function useKeysInPath(update: WithOp<Inst, 'updateElement'>, tuples: Tuples): void {
  let type = bare(update.type);
  for (const [at, step] of operandsOf(update).path.entries()) {
    if (!type) return;
    const field = match(tuples.structFor(type, update)?.children[numberOf(step) ?? -1], Op.field);
    if (field) update.set(slotOf(Op.updateElement, 'path') + at, field.key);
    type = bare(field?.type ?? valueForKey<Inst>(fieldsOf(type), step) ?? elementTypeOf(type));
  }
}
