/**
 * Which witness tables each interface value may have, once generics are specialized. Slang 2026.16 sizes a local
 * interface value by this. As there, a function is analysed once for each list of possibilities that it is
 * called with, and a field has one set for all values of its struct.
 */
import { memo } from '../../base/collections';
import { LIMITS } from '../../base/limits';
import { grouped } from '../../base/text';
import type { Inst } from '../../ir/inst';
import { is, Op, opcodeName, operandsOf, type WithOp } from '../../ir/opcodes';
import { bare, entryFor, pointeeOf } from '../../ir/types';
import { paramsOf } from '../../ir/value';
import { ControlFlow } from '../control-flow';
import { Implementations } from '../implementations';
import { Reachability } from '../reachability';
import { rootsOf } from '../roots';
import type { TargetAnalyses } from '../target-analyses';
import {
  carriesTables,
  escapingOperands,
  holdsOptional,
  interfaceUnder,
  isLocalPointer,
  isWritable,
  opaqueResults,
  placeOf,
} from './carriers';
import { escapingFunctions, methodsFor } from './escaping-functions';
import { Fields, findField } from './fields';
import { PossibilitySets, type Possibilities } from './possibilities';
import { bearsOnFlow, TRANSFERS, writesOrCalls, type Scope } from './transfer';

const ESCAPES = 'its address goes where its writes cannot be followed';
const CALLED_UNSEEN = 'its function may be reached by a call that cannot be followed';
const OPTIONAL_FROM_OUTSIDE = 'it comes from an Optional in memory or from outside, which slangc does not follow';
const MAY_BE_UNSEEN = 'it may be an instance of a generic that this snapshot does not show';

/** A function with one list of possibilities for its parameters, an initializer, or the module's own instructions. */
interface Context {
  readonly body: readonly Inst[];
  /** Added to every value. It is not empty under a call that cannot be followed, which may pass anything or not run. */
  readonly doubt: Possibilities;
  readonly values: Map<Inst, Possibilities>;
  readonly callers: Set<Context>;
  result: Possibilities;
}

export class TypeFlow implements Scope {
  readonly sets = new PossibilitySets();
  /** Set if the analysis gave up, and then nothing else here holds. */
  readonly refusal: string | undefined;
  /** Some call goes to code that is not here yet, such as a derivative. */
  hasOpaqueCalls = false;
  private readonly reach: Reachability;
  private readonly contexts = new Map<Inst, Map<string, Context>>();
  private readonly bodies = new Map<Inst, Inst[]>();
  private readonly carriers = new Map<Inst, boolean>();
  private readonly storedValues = new Map<Inst, Possibilities>();
  private readonly globals = new Map<Inst, Possibilities>();
  /** The keys that were looked up in a table that is in doubt. */
  private readonly doubtedKeys = new Set<Inst>();
  private readonly pending = new Set<Context>();
  private readonly fields: Fields<Context> = new Fields(this, this.pending);
  private current: Context = this.newContext([], this.sets.empty);
  private globalDepth = 0;

  constructor(private readonly analyses: TargetAnalyses) {
    this.reach = analyses.get(Reachability);
    for (const root of rootsOf(analyses.module)) {
      if (root.op === Op.func)
        this.enter(
          root,
          paramsOf(root.children[0]).map(({ type }) => this.stored(type)),
        );
    }
    const globals = analyses.module.globals.filter((global) => this.reach.insts.has(global));
    for (const global of globals) if (global.op === Op.global_var && global.children.length > 0) this.enter(global, []);
    this.pending.add(this.newContext(globals.filter(writesOrCalls), this.sets.empty));
    this.enterUnseen(escapingFunctions(analyses.module, this.reach));
    let steps = 0;
    for (const context of this.pending) {
      this.pending.delete(context);
      steps += this.evaluate(context);
      if (steps <= LIMITS.typeFlowSteps) continue;
      this.refusal = `following its types takes over ${grouped(LIMITS.typeFlowSteps)} steps, which is the limit`;
      break;
    }
  }

  /** Visits each value once for each context of its function. */
  forEach(visit: (value: Inst, possibilities: Possibilities) => void): void {
    for (const contexts of this.contexts.values())
      for (const { values } of contexts.values()) values.forEach((possibilities, value) => visit(value, possibilities));
  }

  ofField(field: WithOp<Inst, 'field'>): Possibilities {
    const written = this.fields.of(field);
    return this.isFromOutside(field) ? this.sets.union(written, this.stored(operandsOf(field).type)) : written;
  }

  carries(type: Inst | undefined): boolean {
    return carriesTables(type, this.carriers);
  }

  of(value: Inst): Possibilities {
    if (!this.carries(value.type)) return this.sets.empty;
    if (value.parent?.form === 'block') return this.current.values.get(value) ?? this.sets.empty;
    return memo(this.globals, value, () => this.ofGlobal(value));
  }

  merge(value: Inst, more: Possibilities): void {
    if (!this.widen(value, more)) return;
    // Its users may have been visited already, and callers read `out` parameters back.
    this.pending.add(this.current);
    if (value.form === 'param' && pointeeOf(value.type))
      for (const caller of this.current.callers) this.pending.add(caller);
  }

  store(pointer: Inst, more: Possibilities): void {
    if (more === this.sets.empty) return;
    const place = placeOf(pointer);
    const isLocal = isLocalPointer(pointer);
    if (!is(place, Op.get_field_addr)) return isLocal ? this.merge(place, more) : undefined;
    const field = findField(pointeeOf(operandsOf(place).pointer.type), operandsOf(place).key);
    // A struct that the host fills may have any live table already.
    if (field && (isLocal || !this.isFromOutside(field))) this.writeField(field, more);
  }

  returns(more: Possibilities): void {
    const { current } = this;
    const merged = this.sets.union(current.result, more);
    if (merged !== current.result) for (const caller of current.callers) this.pending.add(caller);
    current.result = merged;
  }

  readField(struct: Inst | undefined, key: Inst): Possibilities {
    const field = findField(struct, key);
    if (!field) return this.sets.of({ doubt: 'it comes from a field of a type that is known only at run time' });
    this.fields.watch(field, this.current);
    return this.ofField(field);
  }

  writeField(field: Inst, more: Possibilities): void {
    this.fields.write(field, more);
  }

  stored(type: Inst | undefined): Possibilities {
    const iface = interfaceUnder(type);
    if (!iface) return this.carries(type) ? this.sets.of({ doubt: 'it comes from outside' }) : this.sets.empty;
    if (holdsOptional(type)) return this.sets.doubting(OPTIONAL_FROM_OUTSIDE);
    return memo(this.storedValues, iface, () =>
      this.sets.of({
        tables: this.reach.tables.get(iface)?.filter((table) => this.reach.insts.has(table)),
        doubt: this.analyses.get(Implementations).unseenIds.has(iface) ? MAY_BE_UNSEEN : undefined,
      }),
    );
  }

  call(call: WithOp<Inst, 'call'>): Possibilities {
    const { callee } = operandsOf(call);
    let callees = [callee];
    let result = this.sets.empty;
    if (is(callee, Op.lookupWitness)) {
      const { table, key } = operandsOf(callee);
      const { tables, doubt } = this.of(table);
      callees = tables.flatMap((each) => entryFor<Inst>(each, key) ?? []);
      if (doubt) {
        result = this.callUnseen(call, doubt);
        if (!this.doubtedKeys.has(key)) this.enterUnseen(methodsFor(key, this.reach));
        this.doubtedKeys.add(key);
        this.hasOpaqueCalls = true;
      }
    }
    return callees.reduce((all, func) => this.sets.union(all, this.callOne(func, call)), result);
  }

  private isFromOutside({ parent }: Inst): boolean {
    return parent !== undefined && this.reach.fromOutside.has(parent);
  }

  /** Anything may be written through those of `values` that are pointers. */
  private escape(values: readonly Inst[]): void {
    for (const value of values)
      if (isWritable(value) && this.carries(value.type)) this.store(value, this.sets.doubting(ESCAPES));
  }

  /** Returns whether that added anything. */
  private widen(value: Inst, more: Possibilities): boolean {
    const { values, doubt } = this.current;
    const old = values.get(value) ?? this.sets.empty;
    const merged = this.sets.union(this.sets.union(old, more), doubt);
    if (merged !== old) values.set(value, merged);
    return merged !== old;
  }

  /** Code that is not analysed may write any field of what it returns, and whatever it gets the address of. */
  private callUnseen(call: WithOp<Inst, 'call'>, doubt: string): Possibilities {
    const written = operandsOf(call).arguments.filter(isWritable);
    const unknown = this.sets.doubting(doubt);
    for (const pointer of written) if (this.carries(pointer.type)) this.store(pointer, unknown);
    this.fields.expose([call, ...written], unknown);
    return unknown;
  }

  private fillUnseen(value: Inst, by: Inst): void {
    const unknown = this.sets.doubting(passesThrough(by));
    if (this.carries(value.type)) this.merge(value, unknown);
    this.fields.expose([value], unknown);
  }

  private callOne(func: Inst, call: WithOp<Inst, 'call'>): Possibilities {
    const args = operandsOf(call).arguments;
    if (!hasBody(func)) {
      this.hasOpaqueCalls ||= func.op !== Op.func;
      return this.callUnseen(call, 'it comes from a function whose code is not here');
    }
    const params = paramsOf(func.children[0]);
    const callee = this.enter(
      func,
      params.map((param, at) => this.passed(args[at], param)),
    );
    callee.callers.add(this.current);
    params.forEach((param, at) => {
      const arg = args[at];
      if (arg && isWritable(param) && isLocalPointer(param))
        this.store(arg, callee.values.get(param) ?? this.sets.empty);
      else if (arg && is(bare(param.type), Op.Ptr)) this.escape([arg]);
    });
    return callee.result;
  }

  private passed(arg: Inst | undefined, param: Inst): Possibilities {
    if (!arg || !this.carries(param.type) || bare(param.type)?.op === Op.OutParam) return this.sets.empty;
    return pointeeOf(arg.type) && !isLocalPointer(arg) ? this.stored(arg.type) : this.of(arg);
  }

  private enterUnseen(funcs: readonly Inst[]): void {
    const doubt = this.sets.doubting(CALLED_UNSEEN);
    for (const func of funcs.filter(hasBody)) {
      const args = paramsOf(func.children[0]).map(({ type }) => (this.carries(type) ? doubt : this.sets.empty));
      this.enter(func, args, doubt);
    }
  }

  private enter(func: Inst, args: readonly Possibilities[], doubt = this.current.doubt): Context {
    const contexts = memo(this.contexts, func, () => new Map<string, Context>());
    return memo(contexts, [doubt, ...args].map(({ id }) => id).join(), () => {
      const context = this.newContext(this.bodyOf(func), doubt);
      paramsOf(func.children[0]).forEach((param, at) => {
        if (args[at] && args[at] !== this.sets.empty) context.values.set(param, args[at]);
      });
      this.pending.add(context);
      return context;
    });
  }

  private newContext(body: readonly Inst[], doubt: Possibilities): Context {
    return { body, doubt, values: new Map(), callers: new Set(), result: this.sets.empty };
  }

  /** A definition comes before its uses, so one pass settles all but variables and loops. Returns its steps. */
  private evaluate(context: Context): number {
    this.current = context;
    const { body } = context;
    for (const inst of body) {
      const possibilities = this.transfer(inst);
      this.escape(escapingOperands(inst));
      for (const value of opaqueResults(inst)) this.fillUnseen(value, inst);
      if (possibilities && this.carries(inst.type)) this.widen(inst, possibilities);
    }
    // What a context remembers costs as much as what it visits.
    return 1 + body.length + context.values.size;
  }

  private transfer(inst: Inst): Possibilities | undefined {
    const transfer = TRANSFERS.get(inst.op);
    return transfer ? transfer(inst, this) : this.sets.of({ doubt: passesThrough(inst) });
  }

  private ofGlobal(value: Inst): Possibilities {
    if (value.op === Op.witness_table) return this.sets.of({ tables: [value] });
    // It is asked for only once, and a field or a call's result may grow after that.
    if (is(value, Op.call, Op.get_field, Op.get_field_addr))
      return this.sets.doubting('it is computed outside any function');
    const unknown = this.sets.of({ doubt: 'it is not known until slangc has specialized it' });
    if (value.form === 'inline' || this.globalDepth >= LIMITS.nesting) return unknown;
    this.globalDepth++;
    this.globals.set(value, unknown);
    const possibilities = this.transfer(value) ?? this.sets.empty;
    this.globalDepth--;
    return possibilities;
  }

  /** The instructions of `func` that bear on the analysis, which are few. */
  private bodyOf(func: Inst): Inst[] {
    return memo(this.bodies, func, () => {
      const blocks = [...this.analyses.get(ControlFlow).of(func).order.keys()];
      return blocks.flatMap(({ children }) => children.filter((inst) => bearsOnFlow(inst, this)));
    });
  }
}

const passesThrough = ({ op }: Inst): string => `it passes through ${opcodeName(op)}`;

const hasBody = (func: Inst): boolean => func.op === Op.func && func.children.length > 0;
