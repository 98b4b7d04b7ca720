/**
 * Open calls: calls of generics whose arguments include tables that are known only at run time.
 *
 * Such a generic is specialized once, for the global forms of its types, and takes the tables as its first
 * parameters. A generic method of a run-time table becomes an ordinary requirement, one for each list
 * of arguments, which every table of the interface then meets.
 */
import { memo } from '../../../base/collections';
import { Builder, typeOf } from '../../../ir/builder';
import { describe, displayName, identifier } from '../../../ir/describe';
import { forEachLeaf, forEachMention, type Inst } from '../../../ir/inst';
import type { Module } from '../../../ir/module';
import { is, match, Op, operandsOf, type WithOp } from '../../../ir/opcodes';
import { bare, interfaceOfTable, isLoweredInterface } from '../../../ir/types';
import { baseOf, paramsOf } from '../../../ir/value';
import type { AddedRequirements } from './added-requirements';
import type { Folding } from './folding';
import { isRunTimeTable } from './run-time-types';

/** A generic may yield a specialization of another, and that of a third. This many are followed. */
const MAX_FORWARDING = 8;

export class OpenCalls {
  private readonly functions = new Map<Inst, Inst | undefined>();
  /** The type of the table that each placeholder stands for. */
  private readonly placeholderTypes = new Map<Inst, Inst>();

  constructor(
    private readonly module: Module,
    private readonly folding: Folding,
    private readonly requirements: AddedRequirements,
    private readonly onFunction: (func: Inst) => void,
  ) {}

  /** Rewrites `call` in place, if its callee can be made a global. */
  close(call: WithOp<Inst, 'call'>, builder: Builder): void {
    const { callee, arguments: given } = operandsOf(call);
    const base = baseOf(callee);
    const method = is(base, Op.lookupWitness) && isRunTimeTable(operandsOf(base).table) ? base : undefined;
    const tables: Inst[] = [];
    const pattern = this.module.substitute(callee, (part) => {
      if (part === method) return operandsOf(method).key;
      if (!isRunTimeTable(part) || !part.type) return undefined;
      if (!tables.includes(part)) tables.push(part);
      return this.placeholder(tables.indexOf(part), part.type);
    });
    let isGlobal = true;
    forEachLeaf(pattern, (leaf) => (isGlobal &&= leaf.parent === this.module.root));
    if (!isGlobal || (!method && tables.length === 0)) return;

    const args = [...tables, ...given];
    const closed = method
      ? this.lookUpMethod(builder, method, pattern, this.signature(call, args))
      : this.functionFor(pattern);
    if (closed) call.setOperands([closed, ...args]);
  }

  private placeholder(index: number, type: Inst): Inst {
    const placeholder = this.module.intern(Op.TablePlaceholder, [this.module.integer(index), type]);
    this.placeholderTypes.set(placeholder, type);
    return placeholder;
  }

  private signature(call: Inst, args: readonly Inst[]): Inst {
    const { module } = this;
    const types = [call.type, ...args.map((arg) => typeOf(module, arg))].map((type) => type ?? module.intern(Op.Void));
    return module.intern(Op.Func, types);
  }

  private lookUpMethod(
    builder: Builder,
    lookup: WithOp<Inst, 'lookupWitness'>,
    pattern: Inst,
    signature: Inst,
  ): Inst | undefined {
    const { table, key: genericKey } = operandsOf(lookup);
    const iface = interfaceOfTable(table);
    if (!iface || !isLoweredInterface(iface)) return undefined;
    const args = match(pattern, Op.specialize)?.arguments ?? [];
    const shown = args.filter((arg) => arg.op !== Op.TablePlaceholder && !interfaceOfTable(arg));
    const key = this.requirements.keyFor(iface, lookup, {
      identity: `call ${pattern.id}`,
      name: identifier(displayName(genericKey), ...shown.map(describe)),
      derive: (entry) => this.implement(pattern, genericKey, entry),
    });
    return builder.value(Op.lookupWitness, signature, [table, key]);
  }

  /** `pattern` is the callee, with `genericKey` for the looked-up function and a placeholder for each run-time table. */
  private implement(pattern: Inst, genericKey: Inst, entry: Inst): Inst | undefined {
    const callee = this.module.substitute(pattern, (part) =>
      part === genericKey ? this.folding.evaluate(entry) : undefined,
    );
    return placeholdersIn(callee).length > 0 ? this.functionFor(callee) : this.folding.evaluate(callee);
  }

  private functionFor(pattern: Inst): Inst | undefined {
    return memo(this.functions, pattern, () => {
      const { module } = this;
      // The generic's body is copied into a block of its own, whose parameters are the tables.
      const prelude = new Builder(module, module.create(Op.block, 'block'), undefined);
      prelude.into.parent = module.root;
      const tables = new Map(
        placeholdersIn(pattern).map((each) => [each, prelude.param(this.placeholderTypes.get(each), '%table')]),
      );
      let func: Inst | undefined = module.substitute(pattern, (part) => tables.get(part));
      for (let steps = 0; func?.op === Op.specialize && steps < MAX_FORWARDING; steps++)
        func = this.folding.instantiateLocally(prelude, func);
      if (func && this.moveToModule(func, prelude.into)) return func;
      prelude.into.remove();
      return undefined;
    });
  }

  /** Makes `func` a global that starts with the rest of `prelude`. Returns false if it cannot be one. */
  private moveToModule(func: Inst, prelude: Inst): boolean {
    const [entry] = func.children;
    if (func.op !== Op.func || !entry || func.parent !== prelude || func.uses.length > 0) return false;
    const type = bare(func.type);
    if (!is(type, Op.Func) || ![type, ...func.operands].every((part) => this.folding.canBeGlobal(part))) return false;

    // A decoration may name a derivative that is specialized for a run-time table. No global can mention that.
    func.dropDecorations((decoration) => mentionsChildOf(prelude, decoration));
    const tables = paramsOf(prelude);
    const own = paramsOf(entry);
    const computed = prelude.children.filter((inst) => inst !== func && inst.form !== 'param');
    entry.setChildren([...tables, ...own, ...computed, ...entry.children.slice(own.length)]);
    for (const table of tables) table.origin = func.origin;
    const { result, parameters } = operandsOf(type);
    func.setType(this.module.intern(Op.Func, [result, ...tables.flatMap((table) => table.type ?? []), ...parameters]));
    this.onFunction(this.module.root.append(func));
    return true;
  }
}

function mentionsChildOf(parent: Inst, inst: Inst): boolean {
  let mentions = false;
  forEachMention(inst, (leaf) => (mentions ||= leaf.parent === parent));
  return mentions;
}

/** In the order of their numbers, which is that of their first appearance. */
function placeholdersIn(pattern: Inst): Inst[] {
  if (pattern.op === Op.TablePlaceholder) return [pattern];
  return pattern.form === 'inline' ? [...new Set(pattern.operands.flatMap(placeholdersIn))] : [];
}
