/**
 * slangc 2026 reaches an interface value in memory through a pointer cast to a tagged union. That cast means
 * nothing once the interface is a tuple, so each load and store converts the value itself.
 */
import type { Builder } from '../../../ir/builder';
import type { Inst } from '../../../ir/inst';
import type { Module } from '../../../ir/module';
import { is, match, Op, operandsOf } from '../../../ir/opcodes';
import { findAll, rewrite } from '../../../ir/transform/rewrite';
import { bare, isLoweredInterface, pointeeOf } from '../../../ir/types';

interface UnionCast {
  /** The pointer or buffer that was cast. */
  readonly memory: Inst;
  readonly iface: Inst;
  readonly union: Inst;
  readonly tables: Inst;
  readonly types: Inst;
}

export function lowerUnionCasts(module: Module): void {
  const casts = findAll(module, Op.CastInterfaceToTaggedUnionPtr);
  if (casts.length === 0) return;
  rewrite(module, {
    load: lowerLoad,
    structuredBufferLoad: lowerLoad,
    rwstructuredBufferLoad: lowerLoad,
    store(inst, builder) {
      const { pointer, value } = operandsOf(inst);
      const cast = unionCastOf(pointer);
      return cast && builder.effect(Op.store, [cast.memory, toInterface(builder, cast, value)]);
    },
  });
  for (const cast of casts) if (cast.uses.length === 0) cast.remove();
  for (const parent of new Set(casts.map(({ parent }) => parent))) parent?.sweep();
}

function lowerLoad(load: Inst, builder: Builder): Inst | undefined {
  const [source, ...rest] = load.operands;
  const cast = unionCastOf(source);
  return cast && toUnion(builder, cast, builder.value(load.op, cast.iface, [cast.memory, ...rest]));
}

function unionCastOf(pointer: Inst | undefined): UnionCast | undefined {
  if (!is(pointer, Op.CastInterfaceToTaggedUnionPtr)) return undefined;
  const memory = operandsOf(pointer).pointer;
  // Both a pointer's type and a buffer's name their element first.
  const iface = bare(bare(memory.type)?.operands[0]);
  const union = bare(pointeeOf(pointer.type));
  const { tables, types } = match(union, Op.TaggedUnionType) ?? {};
  return iface && isLoweredInterface(iface) && union && tables && types
    ? { memory, iface, union, tables, types }
    : undefined;
}

function toUnion(builder: Builder, { iface, union, tables, types }: UnionCast, value: Inst): Inst {
  const { module } = builder;
  const table = builder.value(Op.extractExistentialWitnessTable, module.intern(Op.witness_table_t, [iface]), [value]);
  const id = builder.value(Op.GetSequentialID, module.intern(Op.UInt), [table]);
  const tag = builder.value(Op.GetTagFromSequentialID, module.intern(Op.SetTagType, [tables]), [iface, id]);
  const payload = builder.value(Op.extractExistentialValue, module.intern(Op.this_type, [iface]), [value]);
  const untagged = builder.value(Op.reinterpret, module.intern(Op.UntaggedUnionType, [types]), [payload]);
  const unusedTypeTag = builder.value(Op.Poison, module.intern(Op.SetTagType, [types]));
  return builder.value(Op.MakeTaggedUnion, union, [unusedTypeTag, tag, untagged]);
}

function toInterface(builder: Builder, { iface, tables, types }: UnionCast, value: Inst): Inst {
  const { module } = builder;
  const tag = builder.value(Op.GetTagFromTaggedUnion, module.intern(Op.SetTagType, [tables]), [value]);
  const id = builder.value(Op.GetSequentialIDFromTag, module.intern(Op.UInt), [iface, tag]);
  const payload = builder.value(Op.GetValueFromTaggedUnion, module.intern(Op.UntaggedUnionType, [types]), [value]);
  return builder.value(Op.createExistentialObject, iface, [id, payload]);
}
