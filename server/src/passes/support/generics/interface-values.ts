/** The operations on interface values, as operations on `(RTTI, table, any-value)` tuples. */
import { memo } from '../../../base/collections';
import { Builder, typeOf } from '../../../ir/builder';
import { describe, identifier } from '../../../ir/describe';
import type { Inst } from '../../../ir/inst';
import type { Module } from '../../../ir/module';
import { Op, opSet } from '../../../ir/opcodes';
import { isClosed } from '../../../ir/transform/retype';
import type { Rule, Rules } from '../../../ir/transform/rewrite';
import { bare } from '../../../ir/types';
import type { TypeLowering } from '../../../layout/lowered-type';
import type { Layouts } from '../../../layout/layouts';
import type { PassContext } from '../context';
import { loweredInterfaceOf } from './stand-ins';

/** A value that is bound out of line has a pseudo-pointer as its payload, and then an unused any-value. */
const RTTI = 0;
const TABLE = 1;
const PAYLOAD = 2;

const INHERITED_BY_RTTI = opSet(Op.export, Op.hlslExport, Op.keepAlive);

export function interfaceValueRules(
  module: Module,
  context: PassContext,
  types: TypeLowering<Inst>,
  layouts: Layouts,
): Rules {
  const rttiObjects = new Map<Inst, Inst>();
  const uint = module.intern(Op.UInt);

  /** Undefined where the interface is left alone. */
  function tupleFor(type: Inst | undefined): Inst | undefined {
    const tuple = type && loweredInterfaceOf(type) && types.lower(bare(type));
    return tuple?.op === Op.tuple_type ? tuple : undefined;
  }

  function rttiFor(type: Inst, builder: Builder): Inst {
    const layout = layouts.of(type);
    if (layout.kind === 'unknown' || layout.kind === 'anyValue' || !isClosed(type)) return noRtti(builder);
    return memo(rttiObjects, type, () => {
      const top = Builder.atTop(module, type.origin ?? builder.origin);
      const rtti = top.value(Op.rtti_object, module.intern(Op.rtti_type), [type]);
      rtti.name = identifier(describe(type), 'rtti');
      top.decorate(rtti, Op.RTTI_typeSize, [module.integer(layout.size)]);
      for (const { op, operands } of type.decorations) if (INHERITED_BY_RTTI.has(op)) top.decorate(rtti, op, operands);
      return rtti;
    });
  }

  const noRtti = (builder: Builder): Inst => builder.value(Op.defaultConstruct, module.intern(Op.rtti_handle_type));

  const make: Rule = (inst, builder) => {
    const tuple = tupleFor(inst.type);
    const value = inst.operand(0);
    const type = bare(typeOf(module, value));
    if (!tuple || !type) return undefined;
    const header = [rttiFor(type, builder), inst.operand(1)];
    const payloadType = tuple.operand(PAYLOAD);
    if (payloadType.op === Op.PseudoPtr) {
      const storage = builder.value(Op.var, payloadType);
      builder.effect(Op.store, [storage, value]);
      return builder.value(Op.makeTuple, inst.type, [
        ...header,
        storage,
        builder.value(Op.defaultConstruct, tuple.operand(PAYLOAD + 1)),
      ]);
    }
    const erased = types.lower(type);
    const op = erased.op === Op.AnyValueType ? Op.reinterpret : Op.packAnyValue;
    return builder.value(Op.makeTuple, inst.type, [
      ...header,
      erased === payloadType ? value : builder.value(op, payloadType, [value]),
    ]);
  };

  const extract =
    (index: number): Rule =>
    (inst, builder) => {
      const tuple = tupleFor(inst.operand(0).type);
      if (!tuple) return undefined;
      const type = tuple.operand(index);
      const element = builder.value(Op.getTupleElement, type, [inst.operand(0), module.integer(index)]);
      if (index !== PAYLOAD || !inst.type || types.lower(bare(inst.type)) === type) return element;
      if (type.op !== Op.PseudoPtr) return builder.value(Op.unpackAnyValue, inst.type, [element]);
      const value = builder.value(Op.load, type.operand(0), [element]);
      return inst.op === Op.getValueFromBoundInterface ? value : builder.value(Op.packAnyValue, inst.type, [value]);
    };

  return {
    makeExistential: make,
    makeExistentialWithRTTI: make,
    extractExistentialType: extract(RTTI),
    extractExistentialWitnessTable: extract(TABLE),
    extractExistentialValue: extract(PAYLOAD),
    getValueFromBoundInterface: extract(PAYLOAD),
    createExistentialObject(inst, builder) {
      const tuple = tupleFor(inst.type);
      if (tuple?.operand(PAYLOAD).op !== Op.AnyValueType) return undefined;
      const given = inst.operand(0);
      const id = bare(given.type) === uint ? given : builder.value(Op.intCast, uint, [given]);
      const words = builder.value(Op.makeVector, module.intern(Op.Vec, [uint, module.integer(2)]), [
        id,
        module.integer(0, Op.UInt),
      ]);
      const table = builder.value(Op.bitCast, tuple.operand(TABLE), [words]);
      const payload = builder.value(Op.reinterpret, tuple.operand(PAYLOAD), [inst.operand(1)]);
      return builder.value(Op.makeTuple, inst.type, [noRtti(builder), table, payload]);
    },
    wrapExistential(inst) {
      const tuple = tupleFor(inst.type);
      if (tuple && tuple === tupleFor(inst.operand(0).type)) return inst.operand(0);
      return context.leave(inst, 'a bound value that its interface has no room for');
    },
    IsType(inst, builder) {
      const ids = [inst.operand(1), inst.operand(3)].map((table) => builder.value(Op.GetSequentialID, uint, [table]));
      return builder.value(Op.cmpEQ, inst.type, ids);
    },
  };
}
