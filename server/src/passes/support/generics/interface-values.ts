/** The operations on interface values, as operations on `(RTTI, table, any-value)` tuples. */
import { memo } from '../../../base/collections';
import { Builder, typeOf } from '../../../ir/builder';
import { describe, identifier } from '../../../ir/describe';
import type { Inst } from '../../../ir/inst';
import type { Module } from '../../../ir/module';
import { is, Op, operandsOf, type WithOp } from '../../../ir/opcodes';
import { isClosed } from '../../../ir/transform/retype';
import type { Rules } from '../../../ir/transform/rewrite';
import { bare, isNoneTable, isOpenInstance, pointeeOf } from '../../../ir/types';
import { enclosing } from '../../../ir/value';
import type { Layouts } from '../../../layout/layouts';
import type { TypeLowering } from '../../../layout/lowered-type';
import type { PassContext } from '../context';
import { emitNull } from '../null-values';
import { PAYLOAD, RTTI, TABLE, UNUSED_ANY_VALUE } from './interface-tuple';
import { loweredInterfaceOf } from './run-time-types';

export function interfaceValueRules(
  module: Module,
  context: PassContext,
  types: TypeLowering<Inst>,
  layouts: Layouts,
): Rules {
  const rttiObjects = new Map<Inst, Inst | undefined>();
  const uint = module.intern(Op.UInt);

  /** Undefined where the interface is not lowered. */
  function tupleFor(type: Inst | undefined): Inst | undefined {
    const tuple = type && loweredInterfaceOf(type) && types.lower(bare(type));
    return tuple?.op === Op.tuple_type ? tuple : undefined;
  }

  /** Each instance numbers its own tables, and nothing here renumbers a value that passes from one to another. */
  function noteIfOpen(inst: Inst, type: Inst | undefined): void {
    const iface = loweredInterfaceOf(type);
    const func = iface && isOpenInstance(iface) ? enclosing(inst, Op.func) : undefined;
    if (func)
      context.leave(
        func,
        `the IDs in values of ${describe(iface)}, which may be another instance's. A call on one may reach the wrong table`,
      );
  }

  function rttiFor(type: Inst, builder: Builder): Inst {
    const known = memo(rttiObjects, type, () => {
      const layout = layouts.of(type);
      if (layout.kind === 'unknown' || layout.kind === 'anyValue' || !isClosed(type)) return undefined;
      const top = Builder.atTop(module, type.origin ?? builder.origin);
      const rtti = top.value(Op.rtti_object, module.intern(Op.rtti_type), [type]);
      rtti.name = identifier(describe(type), 'rtti');
      top.decorate(rtti, Op.RTTI_typeSize, [module.integer(layout.size)]);
      for (const decoration of type.decorations)
        if (is(decoration, Op.export, Op.hlslExport, Op.keepAlive))
          top.decorate(rtti, decoration.op, decoration.operands);
      return rtti;
    });
    return known ?? noRtti(builder);
  }

  const noRtti = (builder: Builder): Inst => builder.value(Op.defaultConstruct, module.intern(Op.rtti_handle_type));

  function make(inst: WithOp<Inst, 'makeExistential' | 'makeExistentialWithRTTI'>, builder: Builder): Inst | undefined {
    const { value, table } = operandsOf(inst);
    const tuple = tupleFor(inst.type);
    const type = bare(typeOf(module, value));
    if (!tuple || !type) return undefined;
    if (table.op === Op.specialize)
      return context.leave(
        inst,
        'an interface value whose table is an instance for a run-time type. This text cannot run it',
      );
    if (isNoneTable(table) && type.op === Op.Void) {
      const none = emitNull(builder, tuple);
      // The rules know an interface value by its type, until all types are lowered.
      none.setType(inst.type);
      return none;
    }
    noteIfOpen(inst, inst.type);
    const rtti = rttiFor(type, builder);
    return builder.value(Op.makeTuple, inst.type, [rtti, table, ...payloadFor(builder, tuple, value, type)]);
  }

  function payloadFor(builder: Builder, tuple: Inst, value: Inst, type: Inst): Inst[] {
    const payloadType = tuple.operand(PAYLOAD);
    if (payloadType.op === Op.PseudoPtr) {
      const storage = builder.value(Op.var, payloadType);
      builder.effect(Op.store, [storage, value]);
      return [storage, builder.value(Op.defaultConstruct, tuple.operand(UNUSED_ANY_VALUE))];
    }
    const erased = types.lower(type);
    if (erased === payloadType) return [value];
    return [builder.value(erased.op === Op.AnyValueType ? Op.reinterpret : Op.packAnyValue, payloadType, [value])];
  }

  function extract(inst: Inst, builder: Builder, interfaceValue: Inst, index: number): Inst | undefined {
    const type = tupleFor(interfaceValue.type)?.operand(index);
    if (!type) return undefined;
    noteIfOpen(inst, interfaceValue.type);
    const element = builder.value(Op.getTupleElement, type, [interfaceValue, module.integer(index)]);
    if (index !== PAYLOAD || !inst.type || types.lower(bare(inst.type)) === type) return element;
    if (type.op !== Op.PseudoPtr) return builder.value(Op.unpackAnyValue, inst.type, [element]);
    const value = builder.value(Op.load, pointeeOf(type), [element]);
    return inst.op === Op.getValueFromBoundInterface ? value : builder.value(Op.packAnyValue, inst.type, [value]);
  }

  return {
    makeExistential: make,
    makeExistentialWithRTTI: make,
    extractExistentialType: (inst, builder) => extract(inst, builder, operandsOf(inst).interfaceValue, RTTI),
    extractExistentialWitnessTable: (inst, builder) => extract(inst, builder, operandsOf(inst).interfaceValue, TABLE),
    extractExistentialValue: (inst, builder) => extract(inst, builder, operandsOf(inst).interfaceValue, PAYLOAD),
    getValueFromBoundInterface: (inst, builder) => extract(inst, builder, operandsOf(inst).bound, PAYLOAD),
    createExistentialObject(inst, builder) {
      const tuple = tupleFor(inst.type);
      if (tuple?.operand(PAYLOAD).op !== Op.AnyValueType) return undefined;
      const { id, payload } = operandsOf(inst);
      const firstWord = bare(id.type) === uint ? id : builder.value(Op.intCast, uint, [id]);
      const wordPair = module.intern(Op.Vec, [uint, module.integer(2)]);
      const words = builder.value(Op.makeVector, wordPair, [firstWord, module.integer(0, Op.UInt)]);
      const table = builder.value(Op.bitCast, tuple.operand(TABLE), [words]);
      const anyValue = builder.value(Op.reinterpret, tuple.operand(PAYLOAD), [payload]);
      return builder.value(Op.makeTuple, inst.type, [noRtti(builder), table, anyValue]);
    },
    wrapExistential(inst) {
      const { value } = operandsOf(inst);
      const tuple = tupleFor(inst.type);
      if (tuple && tuple === tupleFor(value.type)) return value;
      return context.leave(inst, 'a bound value that its interface has no room for');
    },
    IsType(inst, builder) {
      const { valueTable, typeTable } = operandsOf(inst);
      const ids = [valueTable, typeTable].map((table) => builder.value(Op.GetSequentialID, uint, [table]));
      return builder.value(Op.cmpEQ, inst.type, ids);
    },
  };
}
