/**
 * Calls of generics whose arguments include tables that are known only at run time.
 *
 * Such a generic is specialized once, for the stand-ins of its types, and takes the tables as its first
 * parameters. A generic method of a run-time table becomes an ordinary requirement, one for each list
 * of arguments, which every table of the interface then meets.
 */
import { append, memo } from '../../../base/collections';
import { Builder, typeOf } from '../../../ir/builder';
import { describe, displayName, identifier } from '../../../ir/describe';
import { forEachLeaf, forEachMention, type Inst } from '../../../ir/inst';
import type { Module } from '../../../ir/module';
import { Op } from '../../../ir/opcodes';
import { bare, entriesOf, interfaceOfTable, isLoweredInterface, valueForKey } from '../../../ir/types';
import { baseOf, paramsOf } from '../../../ir/value';
import type { Folding } from './folding';
import { isRunTimeTable } from './stand-ins';

interface Method {
  readonly generic: Inst;
  readonly key: Inst;
  /** The callee, with `generic` for the looked-up function. */
  readonly pattern: Inst;
}

export class OpenCalls {
  private readonly functions = new Map<Inst, Inst | undefined>();
  private readonly methodKeys = new Map<string, Inst>();
  private readonly methods = new Map<Inst, Method[]>();
  private readonly tables = new Map<Inst, Inst[]>();

  constructor(
    private readonly module: Module,
    private readonly folding: Folding,
    private readonly onFunction: (func: Inst) => void,
  ) {}

  addTable(table: Inst): void {
    const iface = interfaceOfTable(table);
    if (!iface) return;
    append(this.tables, iface, table);
    for (const method of this.methods.get(iface) ?? []) this.implement(table, method);
  }

  /** Rewrites `call` in place, if its callee can be closed. */
  close(call: Inst, builder: Builder): void {
    const base = baseOf(call.operand(0));
    const isMethod = base.op === Op.lookupWitness && isRunTimeTable(base.operand(0));
    const tables: Inst[] = [];
    const pattern = this.module.substitute(call.operand(0), (part) => {
      if (isMethod && part === base) return base.operand(1);
      if (!isRunTimeTable(part) || !part.type) return undefined;
      if (!tables.includes(part)) tables.push(part);
      return this.module.intern(Op.TablePlaceholder, [this.module.integer(tables.indexOf(part)), part.type]);
    });
    let isGlobal = true;
    forEachLeaf(pattern, (leaf) => (isGlobal &&= leaf.parent === this.module.root));
    if (!isGlobal || (!isMethod && tables.length === 0)) return;

    const args = [...tables, ...call.operands.slice(1)];
    const callee = isMethod
      ? this.lookUpMethod(builder, base, pattern, this.signature(call, args))
      : this.functionFor(pattern);
    if (callee) call.setOperands([callee, ...args]);
  }

  private signature(call: Inst, args: readonly Inst[]): Inst {
    const types = [call.type, ...args.map((arg) => typeOf(this.module, arg))];
    return this.module.intern(
      Op.Func,
      types.map((type) => type ?? this.module.intern(Op.Void)),
    );
  }

  private lookUpMethod(builder: Builder, lookup: Inst, pattern: Inst, signature: Inst): Inst | undefined {
    const table = lookup.operand(0);
    const generic = lookup.operand(1);
    const iface = interfaceOfTable(table);
    if (!iface || !isLoweredInterface(iface)) return undefined;
    const key = memo(this.methodKeys, `${iface.id} ${pattern.id}`, () => {
      const top = Builder.atTop(this.module, lookup.origin);
      const shown = pattern.operands.slice(1).filter((arg) => arg.op !== Op.TablePlaceholder && !interfaceOfTable(arg));
      const method = { generic, pattern, key: top.key(identifier(displayName(generic), ...shown.map(describe))) };
      append(this.methods, iface, method);
      for (const each of this.tables.get(iface) ?? []) this.implement(each, method);
      return method.key;
    });
    return builder.value(Op.lookupWitness, signature, [table, key]);
  }

  private implement(table: Inst, { generic, key, pattern }: Method): void {
    const entry = valueForKey(entriesOf(table), generic);
    if (!entry) return;
    const callee = this.module.substitute(pattern, (part) =>
      part === generic ? this.folding.evaluate(entry) : undefined,
    );
    const func = holesOf(callee).length > 0 ? this.functionFor(callee) : this.folding.evaluate(callee);
    if (func) new Builder(this.module, table, table.origin).effect(Op.witness_table_entry, [key, func]);
  }

  private functionFor(pattern: Inst): Inst | undefined {
    return memo(this.functions, pattern, () => {
      const { module, folding } = this;
      const prelude = new Builder(module, module.create(Op.block, 'block'), undefined);
      const params = new Map(holesOf(pattern).map((hole) => [hole, prelude.param(hole.operand(1), '%table')]));
      prelude.into.parent = module.root;
      let func: Inst | undefined = module.substitute(pattern, (part) => params.get(part));
      // A generic may yield a specialization of another.
      for (let steps = 0; func?.op === Op.specialize && steps < 8; steps++) func = folding.unfold(prelude, func);
      const entry =
        func?.op === Op.func && func.parent === prelude.into && func.uses.length === 0 ? func.children[0] : undefined;
      const type = bare(func?.type);
      if (!func || !entry || type?.op !== Op.Func || ![type, ...func.operands].every((part) => folding.closes(part))) {
        prelude.into.remove();
        return undefined;
      }

      // A derivative that is specialized for a run-time table, say, cannot be named from outside the function.
      func.dropDecorations((decoration) => mentionsChildOf(prelude.into, decoration));
      // What the generic computed for the function now runs at its start.
      const own = paramsOf(entry);
      const computed = prelude.into.children.filter((inst) => inst !== func && inst.form !== 'param');
      entry.setChildren([...params.values(), ...own, ...computed, ...entry.children.slice(own.length)]);
      for (const param of params.values()) param.origin = func.origin;
      func.setType(
        module.intern(Op.Func, [
          type.operand(0),
          ...[...params.keys()].map((hole) => hole.operand(1)),
          ...type.operands.slice(1),
        ]),
      );
      this.onFunction(module.root.append(func));
      return func;
    });
  }
}

function mentionsChildOf(parent: Inst, inst: Inst): boolean {
  let mentions = false;
  forEachMention(inst, (leaf) => (mentions ||= leaf.parent === parent));
  return mentions;
}

/** In the order of their numbers, which is that of their first appearance. */
function holesOf(pattern: Inst): Inst[] {
  if (pattern.op === Op.TablePlaceholder) return [pattern];
  return pattern.form === 'inline' ? [...new Set(pattern.operands.flatMap(holesOf))] : [];
}
