/**
 * Turns each use of a run-time table into a call of a dispatch function, which looks up one entry and
 * calls or returns it. Each live table gets that entry: a wrapper that has the erased signature.
 */
import { Implementations } from '../../../analysis/implementations';
import { Reachability } from '../../../analysis/reachability';
import { memo } from '../../../base/collections';
import { Builder, typeOf, type Parameter } from '../../../ir/builder';
import { describe, displayName, identifier } from '../../../ir/describe';
import { forEachWithin, type Inst } from '../../../ir/inst';
import type { Module } from '../../../ir/module';
import { is, match, Op, operandsOf, slotOf, type WithOp } from '../../../ir/opcodes';
import { isClosed } from '../../../ir/transform/retype';
import {
  bare,
  concreteTypeOf,
  entryFor,
  interfaceOfTableType,
  interfaceOfTable,
  isKind,
  isLoweredInterface,
  isNoneTable,
  isOpenInstance,
  parameterTypes,
  pointeeOf,
  requirementsOf,
  valueForKey,
} from '../../../ir/types';
import { baseOf, hasDecoration, innermostResult, linkageOf, numberOf, type Value } from '../../../ir/value';
import type { TypeLowering } from '../../../layout/lowered-type';
import { noteAt, type PassContext } from '../context';
import { isRunTimeTable } from './run-time-types';

type Lookup = WithOp<Inst, 'lookupWitness'>;

const LOCAL_TYPES = 'dispatch whose signature has a type that exists only inside its function';

export class Dispatchers {
  private readonly functions = new Map<string, Inst>();
  private readonly lookups: Inst[] = [];
  private isWrittenByHand: boolean | undefined;
  private implemented: Set<Value['origin']> | undefined;

  constructor(
    private readonly module: Module,
    private readonly context: PassContext,
    private readonly types: TypeLowering<Inst>,
  ) {}

  lowerCall(call: WithOp<Inst, 'call'>, builder: Builder): Inst | undefined {
    const { callee: lookup, arguments: args } = operandsOf(call);
    if (!is(lookup, Op.lookupWitness)) return undefined;
    const iface = this.interfaceDispatchedBy(lookup);
    if (!iface) return undefined;
    const declared = lookup.type && bare(lookup.type).op === Op.Func ? parameterTypes(bare(lookup.type)) : [];
    const required = match(bare(valueForKey(requirementsOf(iface), operandsOf(lookup).key)), Op.Func);
    const params = args.map((arg, at) => ({
      type: this.withRoomFor(required?.parameters[at], this.parameterType(arg, bare(declared[at]))),
      name: at === 0 ? '%arg' : `%arg${at}`,
    }));
    const result = this.withRoomFor(required?.result, this.types.lower(bare(call.type ?? this.module.intern(Op.Void))));
    if (!isClosed(result) || !params.every(({ type }) => isClosed(type)))
      return this.context.leave(lookup, LOCAL_TYPES);
    const dispatcher = this.dispatcher(iface, lookup, result, params);
    this.checkImplemented(iface, call);
    return builder.call(call.type, dispatcher, [operandsOf(lookup).table, ...args]);
  }

  /** A lookup of a table or a constant. That of a function is lowered with its calls, and a type needs none. */
  lowerLookup(lookup: Lookup, builder: Builder): Inst | undefined {
    const { table } = operandsOf(lookup);
    if (table.op === Op.witness_table && !isNoneTable(table)) this.reportMissing(table, lookup);
    const iface = this.interfaceDispatchedBy(lookup);
    if (!iface || !lookup.type) return undefined;
    const type = bare(lookup.type);
    if (isKind(type)) this.checkTypeEntries(iface, lookup);
    if (isKind(type) || type.op === Op.Func || type.op === Op.Generic || baseOf(type).op === Op.generic)
      return void this.lookups.push(lookup);
    const result =
      type.op === Op.witness_table_t
        ? this.module.intern(Op.witness_table_id_t, type.operands)
        : this.types.lower(type);
    if (!isClosed(result)) return this.context.leave(lookup, LOCAL_TYPES);
    return builder.call(result, this.dispatcher(iface, lookup, result, undefined), [table]);
  }

  removeSpentLookups(): void {
    const spent = this.lookups.filter((lookup) => !isStillUsed(lookup));
    for (const lookup of spent) lookup.remove();
    for (const block of new Set(spent.map(({ parent }) => parent))) block?.sweep();
  }

  private interfaceDispatchedBy(lookup: Lookup): Inst | undefined {
    const { table } = operandsOf(lookup);
    if (!isRunTimeTable(table) || table.op === Op.thisTypeWitness) return undefined;
    const iface = interfaceOfTable(table);
    return iface && isLoweredInterface(iface) && this.types.lower(iface) !== iface ? iface : undefined;
  }

  /** The argument's own type, so that no byte is lost. A pointer takes its kind, such as `out`, from the requirement. */
  private parameterType(arg: Inst, declared: Inst | undefined): Inst {
    const type = this.types.lower(bare(typeOf(this.module, arg) ?? declared ?? this.module.intern(Op.witness_table_t)));
    const pointee = pointeeOf(type);
    if (!declared || !pointeeOf(declared) || !pointee) return type;
    return this.pointerTo(pointee, declared);
  }

  /** A value of a derived interface may have a smaller any-value than the base's `This`, which must hold every case. */
  private withRoomFor(required: Inst | undefined, type: Inst): Inst {
    const self = bare(pointeeOf(required) ?? required);
    if (self?.op !== Op.this_type) return type;
    const [own, roomy] = [pointeeOf(type) ?? type, this.types.lower(self)];
    const sizeOf = (each: Inst): number | undefined => numberOf(match(each, Op.AnyValueType)?.size);
    if ((sizeOf(own) ?? Infinity) >= (sizeOf(roomy) ?? 0)) return type;
    return own === type ? roomy : this.pointerTo(roomy, type);
  }

  private pointerTo(pointee: Inst, like: Inst): Inst {
    return this.module.intern(like.op, like.operands.with(slotOf(Op.Ptr, 'value'), pointee));
  }

  /** Without `params`, the entry is returned and not called. */
  private dispatcher(iface: Inst, lookup: Lookup, result: Inst, params: readonly Parameter[] | undefined): Inst {
    const { module } = this;
    const requirement = operandsOf(lookup).key;
    const signature = params ? module.intern(Op.Func, [result, ...params.map(({ type }) => type)]) : result;
    return memo(this.functions, `${iface.id} ${requirement.id} ${signature.id}`, () => {
      const top = Builder.atTop(module, lookup.origin);
      const name = requirementName(iface, requirement, result);
      const key = params ? top.key(identifier(name, 'erased')) : requirement;
      for (const table of this.context.analysis(Implementations).liveTablesOf(iface)) {
        const entry = entryFor<Inst>(table, requirement);
        if (!entry) this.reportMissing(table, lookup);
        else if (params) top.in(table).effect(Op.witness_table_entry, [key, this.wrapper(entry, result, params)]);
      }

      const table = { type: module.intern(Op.witness_table_id_t, [iface]), name: '%table' };
      const made = top.func(identifier(params ? 'dispatch' : 'lookup', name), result, [table, ...(params ?? [])]);
      top.decorate(made.func, Op.DispatchFuncDecoration);
      const found = made.body.value(Op.lookupWitness, signature, [...made.params.slice(0, 1), key]);
      made.body.effect(Op.return_val, [params ? made.body.call(result, found, made.params.slice(1)) : found]);
      return made.func;
    });
  }

  /** The types do not match yet. `reconcileTypes` adds the unpacking, packing and writing back. */
  private wrapper(callee: Inst, result: Inst, params: readonly Parameter[]): Inst {
    const made = Builder.atTop(this.module, callee.origin).func(
      identifier(displayName(callee), 'wrapper'),
      result,
      params,
    );
    made.body.effect(Op.return_val, [made.body.call(result, callee, made.params)]);
    return made.func;
  }

  /** An associated type has no dispatch function to show a gap, yet its any-value is sized by the entries. */
  private checkTypeEntries(iface: Inst, lookup: Lookup): void {
    for (const table of this.context.analysis(Implementations).liveTablesOf(iface))
      if (!entryFor(table, operandsOf(lookup).key)) this.reportMissing(table, lookup);
  }

  /** slangc strips entries from its own tables, so a gap is an error only in a module with no linkage names. */
  private reportMissing(table: Inst, lookup: Lookup): void {
    const iface = interfaceOfTable(table);
    if (!iface || !isLoweredInterface(iface) || [table, iface].some((each) => hasDecoration(each, Op.import))) return;
    this.isWrittenByHand ??= this.module.globals.every((global) => linkageOf(global) === undefined);
    if (!this.isWrittenByHand && operandsOf(lookup).table === table) return;
    const key = displayName(operandsOf(lookup).key);
    this.context.report(
      table,
      this.isWrittenByHand
        ? this.context.severityWhen(this.context.analysis(Reachability).insts.has(lookup))
        : 'warning',
      {
        code: 'missing-requirement',
        message: `The table for ${describe(concreteTypeOf(table))} has no entry for ${key}, which ${describe(iface)} requires.`,
        related: noteAt(lookup, `${key} is looked up here.`),
        remedy: { kind: 'add-entries' },
      },
    );
  }

  private checkImplemented(iface: Inst, call: Inst): void {
    const { context } = this;
    if (
      context.options.unlinked ||
      hasDecoration(iface, Op.import) ||
      isOpenInstance(iface) ||
      context.analysis(Implementations).tables.has(iface)
    )
      return;
    if ((this.implemented ??= interfacesWithGenericTables(this.module)).has(iface.origin)) return;
    context.report(call, context.severityWhen(context.analysis(Reachability).insts.has(call)), {
      code: 'E50100',
      message: `No type implements ${describe(iface)}, so this call has nowhere to go.`,
      related: noteAt(iface, `${describe(iface)} is declared here.`),
    });
  }
}

/** Such as `IShape_area`. The key of an inherited interface has only a number, so that goes by the interface. */
function requirementName(iface: Inst, key: Inst, result: Inst): string {
  const isNumbered = /^%\d/.test(displayName(key));
  const member = isNumbered ? describe(interfaceOfTableType(result)) : displayName(key).replace(/^.*\./, '');
  const prefix = `${describe(iface)}_`;
  return member.startsWith(prefix) ? member : prefix + member;
}

/** An inline value stays interned after its last use, so it counts as a user only if it is used itself. */
const isStillUsed = (inst: Inst): boolean => inst.uses.some(({ user }) => user.form !== 'inline' || isStillUsed(user));

/** By origin, which the instances of a generic interface share. */
function interfacesWithGenericTables(module: Module): Set<Value['origin']> {
  const origins = new Set<Value['origin']>();
  for (const generic of module.globals.filter(({ op }) => op === Op.generic)) {
    forEachWithin(generic, (inst) => {
      const iface = inst.op === Op.witness_table ? interfaceOfTable(inst) : undefined;
      if (iface) origins.add(innermostResult(baseOf(iface)).origin);
    });
  }
  return origins;
}
