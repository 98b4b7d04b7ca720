/** Gives tables their IDs, makes each dispatch function call its targets directly, and lowers the handles. */
import { Implementations } from '../analysis/implementations';
import { Reachability } from '../analysis/reachability';
import { groupBy, memo } from '../base/collections';
import { Builder } from '../ir/builder';
import { describe, describeTable, identifier } from '../ir/describe';
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { is, match, Op, operandsOf, opSet, slotOf, type WithOp } from '../ir/opcodes';
import { declareId } from '../ir/transform/declare-id';
import { retype } from '../ir/transform/retype';
import { findAll, isConcrete, rewrite } from '../ir/transform/rewrite';
import {
  bare,
  declaredIdOf,
  entriesOf,
  interfaceOfTable,
  interfaceOfTableType,
  isLoweredInterface,
  isNoneTable,
  isTableType,
  requirementsOf,
} from '../ir/types';
import { linkageOf } from '../ir/value';
import { noteAt, type PassContext } from './support/context';
import { specializeDispatchFunction } from './support/generics/dispatch-functions';
import { TABLE } from './support/generics/interface-tuple';
import type { Pass } from './support/pass';

/** Where a table or an RTTI object is passed around as a value. */
const PASSES_VALUES = opSet(
  Op.makeTuple,
  Op.makeStruct,
  Op.call,
  Op.return_val,
  Op.unconditionalBranch,
  Op.loop,
  Op.store,
  Op.select,
);

const DESCRIPTIONS = opSet(Op.interface_req_entry, Op.witness_table, Op.thisTypeWitness, Op.MakeWitnessPack);

const LOCAL_TABLES = opSet(Op.witness_table, Op.lookupWitness, Op.ExtractFirstFromPack, Op.ExtractLastFromPack);

/** A global, an element of a pack or a lookup that is left in place is a table itself. Any other is a handle. */
function isTableItself(inst: Inst): boolean {
  if (!isTableType(inst.type)) return false;
  if (is(inst, Op.getTupleElement)) return bare(operandsOf(inst).tuple.type)?.op !== Op.tuple_type;
  return inst.parent?.form !== 'block' || LOCAL_TABLES.has(inst.op);
}

export const specializeDispatch: Pass<'specialize-dispatch'> = {
  name: 'specialize-dispatch',
  preserves: [Implementations],
  run,
};

function run(module: Module, context: PassContext): void {
  recordIds(module, context);
  for (const func of module.decoratedWith(Op.DispatchFuncDecoration)) {
    if (func.parent === module.root) specializeDispatchFunction(module, func, context);
  }
  replaceHandles(module, context.analysis(Implementations));
  context.analyses.invalidate([Implementations]);
  dropUnusedEntries(module, context);
}

function recordIds(module: Module, context: PassContext): void {
  const implementations = context.analysis(Implementations);
  for (const [iface, tables] of implementations.tables) {
    if (!isLoweredInterface(iface)) continue;
    reportDuplicateIds(tables, context);
    for (const table of tables) declareId(module, table, implementations.idOf(table));
  }
}

function reportDuplicateIds(tables: readonly Inst[], context: PassContext): void {
  const isLive = (table: Inst): boolean => context.analysis(Implementations).idOf(table) !== undefined;
  for (const [id, [first, ...others]] of groupBy(tables, declaredIdOf)) {
    if (id === undefined || !first) continue;
    for (const table of others) {
      // slangc itself gives one ID to tables that share a linkage name.
      if (linkageOf(table) !== undefined && linkageOf(table) === linkageOf(first)) continue;
      context.report(table, context.severityWhen(isLive(table) && isLive(first)), {
        code: 'duplicate-id',
        message: `${describeTable(table)} and ${describeTable(first)} both have the ID ${id}.`,
        related: noteAt(first, `The other table with the ID ${id}.`),
      });
    }
  }
}

/** A table's handle becomes the two words `(ID, 0)`. Nothing reads an RTTI handle, so it becomes `(0, 0)`. */
function replaceHandles(module: Module, implementations: Implementations): void {
  const handleType = module.intern(Op.Vec, [module.intern(Op.UInt), module.integer(2)]);
  const isHandleType = (type: Inst | undefined): boolean =>
    type?.op === Op.rtti_handle_type || (isTableType(type) && isLoweredInterface(interfaceOfTableType(type)));
  const constants = new Map<Inst | undefined, Inst>();
  const constant = (table: Inst | undefined, id: number, origin: Inst['origin']): Inst =>
    memo(constants, table, () => {
      const words = Builder.atTop(module, origin).value(
        Op.makeVector,
        handleType,
        [id, 0].map((word) => module.integer(word, Op.UInt)),
      );
      words.name = table ? identifier(describeTable(table), 'id') : '%noRTTI';
      return words;
    });

  const castsToTables = new Set<Inst>();
  function castToHandles(inst: Inst, builder: Builder): void {
    inst.operands.forEach((operand, slot) => {
      if (operand.op !== Op.witness_table && isTableItself(operand) && isHandleType(operand.type))
        inst.set(slot, builder.value(Op.bitCast, handleType, [operand]));
    });
  }
  rewrite(module, {
    call: castToHandles,
    makeTuple: castToHandles,
    // A lookup that is left in place still needs a table.
    lookupWitness(inst, builder) {
      const { table } = operandsOf(inst);
      if (isTableItself(table) || !isHandleType(bare(table.type))) return;
      const cast = builder.value(Op.bitCast, table.type, [table]);
      castsToTables.add(cast);
      inst.set(slotOf(Op.lookupWitness, 'table'), cast);
    },
    GetSequentialID(inst, builder) {
      const { table } = operandsOf(inst);
      const id = implementations.idOf(table);
      if (id !== undefined) return module.integer(id, Op.UInt);
      const isHandle = !isTableItself(table) && isHandleType(bare(table.type));
      return isHandle ? builder.value(Op.getElement, inst.type, [table, module.integer(0)]) : undefined;
    },
  });
  const passedAs = (value: Inst, handle: () => Inst): void => {
    for (const { user, slot } of value.uses)
      if (slot >= 0 && PASSES_VALUES.has(user.op) && isConcrete(module, user)) user.set(slot, handle());
  };
  for (const rtti of findAll(module, Op.rtti_object)) passedAs(rtti, () => constant(undefined, 0, rtti.origin));
  for (const table of findAll(module, Op.witness_table)) {
    const id =
      isNoneTable(table) || isLoweredInterface(interfaceOfTable(table)) ? implementations.idOf(table) : undefined;
    if (id !== undefined) passedAs(table, () => constant(table, id, table.origin));
  }

  const lower = (type: Inst): Inst =>
    module.substitute(type, (part) => {
      if (isHandleType(part)) return handleType;
      const table = is(part, Op.tuple_type) ? match(part.operand(TABLE), Op.witness_table_id_t) : undefined;
      if (!table) return undefined;
      // The tuple is about to lose its only mention of the interface.
      const name = module.intern(Op.TupleName, [module.string(describe(table.interface))]);
      return module.intern(part.op, [...part.operands.map(lower), name]);
    });
  retype(module, {
    seeds: () => module.withOpcode(Op.rtti_handle_type, Op.witness_table_t, Op.witness_table_id_t),
    change: lower,
    skips: (user) => DESCRIPTIONS.has(user.op) || isTableItself(user) || castsToTables.has(user),
  });
}

/** An unlinked module keeps the entries that it declares, since another module may look them up. */
function dropUnusedEntries(module: Module, context: PassContext): void {
  const keys = module.withOpcode(Op.lookupWitness).length > 0 ? context.analysis(Reachability).keys : new Set();
  const isWanted = (entry: WithOp<Inst, 'witness_table_entry' | 'interface_req_entry'>): boolean =>
    keys.has(operandsOf(entry).key) || (context.options.unlinked && !entry.generated);
  for (const iface of module.globals) {
    if (iface.op !== Op.interface || !(iface.generated || isLoweredInterface(iface))) continue;
    iface.setOperands(requirementsOf(iface).filter(isWanted));
    for (const table of context.analysis(Implementations).tables.get(iface) ?? []) {
      for (const entry of entriesOf(table)) if (!isWanted(entry)) entry.remove();
      table.sweep();
      table.hasBraces = false;
    }
  }
}
