/** E41003, E41014 and E41019: the ways in which a type cannot go into its interface's any-value. */
import { Implementations } from '../../analysis/implementations';
import { bytes } from '../../base/text';
import { describe, displayName } from '../../ir/describe';
import { Inst } from '../../ir/inst';
import type { Module } from '../../ir/module';
import { match, Op } from '../../ir/opcodes';
import { concreteTypeOf, isLoweredInterface } from '../../ir/types';
import { decorationOf, type Value } from '../../ir/value';
import type { Layouts } from '../../layout/layouts';
import { fieldPath, partsOf, unpackableKind, type Part } from '../../layout/parts';
import { noteAt, type PassContext } from './context';
import { TableUses } from './table-uses';

export function checkImplementations(module: Module, context: PassContext, layouts: Layouts): void {
  const { reach } = context.analysis(Implementations);
  // Most modules have no fault, and then nothing asks for this.
  let known: TableUses | undefined;
  const uses = (): TableUses => (known ??= new TableUses(module, reach));
  for (const [iface, tables] of context.analysis(Implementations).tables) {
    if (!isLoweredInterface(iface)) continue;
    for (const table of tables) {
      if (table.generated && !reach.insts.has(table)) continue;
      if (holdsOwnInterface(context, iface, table, uses)) continue;
      checkContents(context, layouts, iface, table, uses);
      checkSize(context, layouts, iface, table, uses);
    }
  }
}

/** Leaves out the fields that earlier passes made, such as those of a lowered `Optional`. */
const declaredFields = (part: Part): Value[] => fieldPath(part).filter((field) => !isGeneratedField(field));

const isGeneratedField = (field: Value): boolean => {
  const key = match(field, Op.field)?.key;
  return key instanceof Inst && key.generated && !key.instance;
};

const pathText = (type: Value, part: Part): string =>
  [describe(type), ...declaredFields(part).map((field) => displayName(match(field, Op.field)?.key ?? field))].join('.');

function holdsOwnInterface(context: PassContext, iface: Inst, table: Inst, uses: () => TableUses): boolean {
  const type = concreteTypeOf(table);
  const part = context.analysis(Implementations).partLeadingTo(iface, type);
  if (!part) return false;
  const through = part.type === iface ? [] : [describe(part.type), '…'];
  const cycle = [describe(iface), pathText(type, part), ...through, describe(iface)].join(' → ');
  context.report(declaredFields(part)[0] ?? table, context.severityWhen(uses().isChecked(table)), {
    code: 'E41003',
    message: `${describe(type)} holds its own interface by value, so no any-value is large enough for it: ${cycle}.`,
    related: noteAt(table, `${describe(type)} implements ${describe(iface)} here.`),
  });
  return true;
}

function checkContents(context: PassContext, layouts: Layouts, iface: Inst, table: Inst, uses: () => TableUses): void {
  const { target, unlinked } = context.options;
  const type = concreteTypeOf(table);
  const part = partsOf(type, layouts.evaluator).find((each) => unpackableKind(each.type, target));
  if (!part) return;
  // Holding a resource is normal for a type that is only ever a generic's argument.
  if (!uses().makesValues(table) && (context.hasEntryPoint || unlinked)) return;
  context.report(declaredFields(part).at(-1) ?? table, context.severityWhen(uses().meetsAnotherType(table)), {
    code: 'E41014',
    message: `${pathText(type, part)} is ${unpackableKind(part.type, target)}, which a value of ${describe(iface)} cannot hold on ${target.name}.`,
    related: noteAt(table, `${describe(type)} implements ${describe(iface)} here.`),
  });
}

function checkSize(context: PassContext, layouts: Layouts, iface: Inst, table: Inst, uses: () => TableUses): void {
  const capacity = layouts.capacities.declaredBy(iface);
  const layout = capacity && layouts.of(concreteTypeOf(table));
  if (!capacity || !layout || layout.kind === 'unknown' || layout.size <= capacity.bytes) return;
  const fields = layout.kind === 'record' ? layout.fields : [];
  const crossing = fields.find((field) => field.offset + field.layout.size > capacity.bytes);
  const where = crossing?.declaration ? ` Its field ${crossing.name} crosses the limit.` : '';
  const limit = decorationOf(iface, Op.AnyValueSize);
  context.report(crossing?.declaration ?? table, context.severityWhen(uses().isChecked(table)), {
    code: 'E41019',
    message: `${describe(layout.type)} is ${bytes(layout.size)}, but the any-value of ${describe(iface)} holds ${bytes(capacity.bytes)}.${where}`,
    related: [
      ...noteAt(limit, `${describe(iface)} declares ${bytes(capacity.bytes)} here.`),
      ...noteAt(table, `${describe(layout.type)} implements ${describe(iface)} here.`),
    ],
    remedy: limit?.origin && { kind: 'raise-any-value-size', interfaceAt: limit.origin.start, size: layout.size },
  });
}
