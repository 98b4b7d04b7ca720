/** E41003, E41014 and E41019: the ways in which a type cannot go into its interface's any-value. */
import { memo } from '../../base/collections';
import { describe, displayName } from '../../ir/describe';
import type { Inst } from '../../ir/inst';
import type { Module } from '../../ir/module';
import { match, Op, opSet, type Opcode } from '../../ir/opcodes';
import { bare, concreteTypeOf, interfaceOfTable, isLoweredInterface } from '../../ir/types';
import { decorationOf, paramsOf, type Value } from '../../ir/value';
import type { Layouts } from '../../layout/layouts';
import { fieldPath, partsOf, unpackableKind, type Part } from '../../layout/parts';
import { LIMITS } from '../../base/limits';
import { bytes } from '../../base/text';
import { noteAt, type PassContext } from './context';
import type { Reachability } from '../../analysis/reachability';
import { Implementations } from '../../analysis/implementations';

export function checkImplementations(module: Module, context: PassContext, layouts: Layouts): void {
  const { reach } = context.analysis(Implementations);
  const values = new InterfaceValues(module, reach);
  for (const [iface, tables] of context.analysis(Implementations).tables) {
    if (!isLoweredInterface(iface)) continue;
    for (const table of tables) {
      if (table.generated && !reach.insts.has(table)) continue;
      if (holdsOwnInterface(context, iface, table, values)) continue;
      checkContents(context, layouts, iface, table, values);
      checkSize(context, layouts, iface, table, values);
    }
  }
}

const pathText = (type: Value, part: Part): string =>
  [describe(type), ...fieldPath(part).map((field) => displayName(match(field, Op.field)?.key ?? field))].join('.');

function holdsOwnInterface(context: PassContext, iface: Inst, table: Inst, values: InterfaceValues): boolean {
  const type = concreteTypeOf(table);
  const part = context.analysis(Implementations).partLeadingTo(iface, type);
  if (!part) return false;
  const through = part.type === iface ? [] : [describe(part.type), '…'];
  const cycle = [describe(iface), pathText(type, part), ...through, describe(iface)].join(' → ');
  context.report(fieldPath(part)[0] ?? table, context.severityWhen(values.includes(table)), {
    code: 'E41003',
    message: `${describe(type)} holds its own interface by value, so no any-value is large enough for it: ${cycle}.`,
    related: noteAt(table, `${describe(type)} implements ${describe(iface)} here.`),
  });
  return true;
}

function checkContents(
  context: PassContext,
  layouts: Layouts,
  iface: Inst,
  table: Inst,
  values: InterfaceValues,
): void {
  const { target, unlinked } = context.options;
  // Holding a resource is normal for a type that is only ever a generic's argument.
  if (!values.includes(table) && (context.hasEntryPoint || unlinked)) return;
  const type = concreteTypeOf(table);
  const part = partsOf(type, layouts.evaluator).find((each) => unpackableKind(each.type, target));
  if (!part) return;
  context.report(fieldPath(part).at(-1) ?? table, context.severityWhen(values.meetsAnotherType(table)), {
    code: 'E41014',
    message: `${pathText(type, part)} is ${unpackableKind(part.type, target)}, which a value of ${describe(iface)} cannot hold on ${target.name}.`,
    related: noteAt(table, `${describe(type)} implements ${describe(iface)} here.`),
  });
}

function checkSize(context: PassContext, layouts: Layouts, iface: Inst, table: Inst, values: InterfaceValues): void {
  const capacity = layouts.capacities.declaredBy(iface);
  const layout = capacity && layouts.of(concreteTypeOf(table));
  if (!capacity || !layout || layout.kind === 'unknown' || layout.size <= capacity.bytes) return;
  const fields = layout.kind === 'record' ? layout.fields : [];
  const crossing = fields.find((field) => field.offset + field.layout.size > capacity.bytes);
  const where = crossing?.declaration ? ` Its field ${crossing.name} crosses the limit.` : '';
  const limit = decorationOf(iface, Op.AnyValueSize);
  context.report(crossing?.declaration ?? table, context.severityWhen(values.includes(table)), {
    code: 'E41019',
    message: `${describe(layout.type)} is ${bytes(layout.size)}, but the any-value of ${describe(iface)} holds ${bytes(capacity.bytes)}.${where}`,
    related: [
      ...noteAt(limit, `${describe(iface)} declares ${bytes(capacity.bytes)} here.`),
      ...noteAt(table, `${describe(layout.type)} implements ${describe(iface)} here.`),
    ],
    remedy: limit?.origin && { kind: 'raise-any-value-size', interfaceAt: limit.origin.start, size: layout.size },
  });
}

const EXTRACTS = opSet(Op.extractExistentialValue, Op.extractExistentialType, Op.extractExistentialWitnessTable);

/** Which tables go into interface values in the code that can run. */
class InterfaceValues {
  private readonly made = new Set<Inst>();
  /** By interface, the tables of the values that go where their type can no longer be told. */
  private readonly mixed = new Map<Inst | undefined, Set<Inst>>();
  private readonly onlyOpened = new Map<Inst, boolean>();

  constructor(module: Module, reach: Reachability) {
    const running = (...ops: Opcode[]): Inst[] => module.withOpcode(...ops).filter((inst) => reach.insts.has(inst));
    for (const inst of running(Op.makeExistential, Op.makeExistentialWithRTTI))
      this.add(inst.operand(1), !this.isOnlyOpened(inst, 0));
    const createdFromIds = new Set(running(Op.createExistentialObject).map(({ type }) => bare(type)));
    for (const [iface, tables] of reach.tables)
      if (createdFromIds.has(iface)) for (const table of tables) this.add(table, true);
  }

  includes(table: Inst): boolean {
    return this.made.has(table);
  }

  /** slangc specializes a call that only one type can reach, and then packs nothing. */
  meetsAnotherType(table: Inst): boolean {
    const mixed = this.mixed.get(interfaceOfTable(table));
    return mixed !== undefined && mixed.has(table) && mixed.size > 1;
  }

  private add(table: Inst, isMixed: boolean): void {
    if (table.op !== Op.witness_table) return;
    this.made.add(table);
    if (isMixed) memo(this.mixed, interfaceOfTable(table), () => new Set()).add(table);
  }

  /** Whether the value is only taken apart, here or in the functions that it is passed to. */
  private isOnlyOpened(value: Inst, depth: number): boolean {
    if (depth > LIMITS.callDepth) return false;
    return memo(this.onlyOpened, value, () => {
      this.onlyOpened.set(value, true);
      return value.uses.every(({ user, slot }) => {
        if (EXTRACTS.has(user.op) || user.op === Op.DebugValue) return true;
        const param = user.op === Op.call ? paramsOf(user.operand(0).children[0])[slot - 1] : undefined;
        return param !== undefined && this.isOnlyOpened(param, depth + 1);
      });
    });
  }
}
