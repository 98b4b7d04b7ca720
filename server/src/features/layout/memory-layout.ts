/** Turns the layouts of several targets into what the memory layout page draws. */
import type { Position } from 'vscode-languageserver';
import type { AcrossTargets } from '../../driver/layout/compare';
import type { ParameterReport } from '../../driver/layout/report';
import { is, Op } from '../../ir/opcodes';
import { linkageOf, type Value } from '../../ir/value';
import { bufferTypeOf } from '../../layout/buffer-rules';
import { isStored, spacingOf } from '../../layout/fields';
import type { FieldRow, ParameterLayout, TargetLayout } from '../../protocol/layout';
import { cursorAt } from '../model/cursor';
import type { DocumentModel } from '../model/document-model';
import { membersOfKey } from '../model/keys';

export function parameterLayout(
  doc: DocumentModel,
  { occurrence, parameters, fields, strideDiffers }: AcrossTargets,
): ParameterLayout[] {
  const first = parameters.find((parameter) => parameter !== undefined);
  if (!first) return [];
  const rows = fields.flatMap(({ places, moves }): FieldRow[] => {
    const stored = places.map((place) => (place && isStored(place) ? place : undefined));
    const any = stored.find((place) => place !== undefined);
    if (!any) return [];
    const { path, depth, type, origin } = any;
    const shown = stored.map((place) =>
      place ? { offset: place.offset, size: place.size, spacing: spacingOf(place) } : null,
    );
    return [{ path, depth, type, range: origin && doc.rangeOf(origin), moves, places: shown }];
  });
  const isMissingSomewhere = ({ places }: FieldRow): boolean =>
    places.some((place, at) => !place && parameters[at]?.rule);
  const rowOfPath = new Map(rows.map(({ path }, at) => [path, at]));
  return [
    {
      label: first.label,
      occurrence,
      kind: first.kind,
      type: first.type,
      range: first.origin && doc.rangeOf(first.origin),
      binding: parameters[0]?.binding,
      bindingReason: parameters[0]?.bindingsReason,
      differs: strideDiffers || rows.some((row) => row.moves || isMissingSomewhere(row)),
      layouts: parameters.map((parameter) => targetLayout(parameter, rowOfPath)),
      fields: rows,
    },
  ];
}

function targetLayout(
  parameter: ParameterReport | undefined,
  rowOfPath: ReadonlyMap<string, number>,
): TargetLayout | null {
  if (parameter?.reason) return { kind: 'unknown', reason: parameter.reason };
  if (!parameter?.rule) return null;
  const { rule, size = 0, stride, caveats, bytes = [] } = parameter;
  const ranges = bytes.map(({ path, ...range }) => ({ ...range, field: rowOfPath.get(path) ?? 0 }));
  return { kind: 'known', rule, size, stride, caveats, bytes: ranges };
}

/** The parameter or struct that the cursor is on, or in. */
export function cppSubjectAt(doc: DocumentModel, position: Position): Value | undefined {
  const offset = doc.offsetAt(position);
  const model = doc.modelAt(offset);
  const cursor = cursorAt(doc, position);
  const value = cursor?.value;
  const item = model.tree.itemBefore(offset);
  const around = item && offset <= item.locate(item.root).end ? model.views.of(item, item.root) : undefined;
  const fields = cursor && value?.op === Op.key ? membersOfKey(cursor) : [];
  const owner = fields.length === 1 ? fields[0]?.parent : undefined;
  const type = value?.type && model.evaluator.resolve(value.type);
  const candidates: (Value | undefined)[] = [value, owner, type && bufferTypeOf(type)?.element, type, around];
  return candidates.find((each) => is(each, Op.struct, Op.global_param) && each.name !== undefined);
}

/** The same parameter or struct in another snapshot, where its `%name` may be another's. */
export function counterpartIn(doc: DocumentModel, index: number, value: Value): Value | undefined {
  const snapshot = doc.source.snapshots[index - 1];
  const keyOf = (each: Value): string | undefined => linkageOf(each) ?? each.name;
  const candidates = snapshot ? doc.modelOf(snapshot).withOpcode(value.op) : [];
  return candidates.find((each) => keyOf(each) === keyOf(value));
}
