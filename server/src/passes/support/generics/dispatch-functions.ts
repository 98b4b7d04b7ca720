/** Replaces the lookup in a dispatch function by a choice among the live tables, by ID. */
import { Implementations } from '../../../analysis/implementations';
import { Builder } from '../../../ir/builder';
import { describe, identifier } from '../../../ir/describe';
import type { Inst } from '../../../ir/inst';
import type { Module } from '../../../ir/module';
import { is, match, Op, operandsOf } from '../../../ir/opcodes';
import { bare, concreteTypeOf, entryFor, interfaceOfTable, isOpenInstance } from '../../../ir/types';
import { hasDecoration, paramsOf } from '../../../ir/value';
import type { PassContext } from '../context';

/** One table's case in the choice. */
interface Arm {
  readonly id: Inst;
  readonly name: string;
  /** Emits the call, and the return. */
  finish(block: Inst): void;
}

export function specializeDispatchFunction(module: Module, func: Inst, context: PassContext): void {
  const [entry] = func.children;
  const params = paramsOf(entry);
  const [table, ...args] = params;
  const body = entry?.children.slice(params.length) ?? [];
  const [lookup, call] = body;
  const iface = table && interfaceOfTable(table);
  if (!entry || !iface || func.children.length > 1 || body.length > 3 || !is(lookup, Op.lookupWitness)) return;

  const { options } = context;
  const implementations = context.analysis(Implementations);
  const tables = implementations.liveTablesOf(iface);
  const isElsewhere = tables.some((each) => hasDecoration(each, Op.import) && each.children.length === 0);
  if (isElsewhere || (tables.length === 0 && (options.unlinked || hasDecoration(iface, Op.import)))) {
    return context.leave(lookup, `dispatch on ${describe(iface)}, whose implementations are in another module`);
  }
  if (tables.length === 0 && isOpenInstance(iface))
    return context.leave(lookup, `dispatch on ${describe(iface)}, whose arguments only the run knows`);

  const builder = new Builder(module, entry, func.origin);
  const result = match(bare(func.type), Op.Func)?.result;
  const arms = tables.flatMap((each): Arm[] => {
    const found = entryFor<Inst>(each, operandsOf(lookup).key);
    if (!found) return [];
    const finish = (block: Inst): void => {
      const inside = builder.in(block);
      inside.effect(Op.return_val, [call?.op === Op.call ? inside.call(result, found, args) : found]);
    };
    const id = module.integer(implementations.idOf(each) ?? 0, Op.UInt);
    return [{ id, name: identifier('is', describe(concreteTypeOf(each))), finish }];
  });
  for (const inst of body) inst.remove();
  entry.sweep();

  // The last table takes no comparison, and so gets any ID that is unknown.
  const last = arms.pop();
  if (!last) return void builder.effect(Op.unreachable);
  if (arms.length === 0) return last.finish(entry);
  const id = builder.value(Op.GetSequentialID, module.intern(Op.UInt), [table]);
  id.name = '%id';
  (options.dispatch === 'switch' ? emitSwitch : emitCascade)(builder, func, id, arms, last);
}

function emitArm(builder: Builder, func: Inst, arm: Arm): Inst {
  const block = builder.in(func).block(arm.name);
  arm.finish(block);
  return block;
}

function emitSwitch(builder: Builder, func: Inst, id: Inst, arms: readonly Arm[], last: Arm): void {
  const cases = arms.flatMap((arm) => [arm.id, emitArm(builder, func, arm)]);
  const otherwise = emitArm(builder, func, last);
  const end = builder.in(func).block('%end');
  builder.in(end).effect(Op.unreachable);
  builder.effect(Op.switch, [id, end, otherwise, ...cases]);
}

function emitCascade(builder: Builder, func: Inst, id: Inst, arms: readonly Arm[], last: Arm): void {
  for (const arm of arms) {
    const matches = builder.value(Op.cmpEQ, builder.module.intern(Op.Bool), [id, arm.id]);
    const taken = emitArm(builder, func, arm);
    const rest = builder.in(func).block();
    builder.effect(Op.ifElse, [matches, taken, rest, rest]);
    builder.into = rest;
  }
  builder.into.name = last.name;
  last.finish(builder.into);
}
