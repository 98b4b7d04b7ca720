/** The text that `slir layout` prints. */
import { bytes, listed, plural } from '../base/text';
import type { LayoutComparison, Move } from '../driver/layout/compare';
import type { InterfaceReport, LayoutReport, ParameterReport, TypeReport } from '../driver/layout/report';
import { isStored, spacingOf, withGaps, type FieldPlace } from '../layout/fields';
import { MAY_BE_TOO_SMALL } from '../layout/layout';
import { table } from './output';

export function reportText({ parameters, types, interfaces }: LayoutReport, showsCore: boolean): string {
  const isShown = ({ core }: TypeReport): boolean => showsCore || !core;
  const hidden = [
    { count: types.filter((type) => !isShown(type)).length, noun: 'struct' },
    { count: interfaces.filter((iface) => !isShown(iface)).length, noun: 'interface' },
  ].flatMap(({ count, noun }) => (count > 0 ? plural(count, noun) : []));
  const blocks = [
    bindingLines(parameters),
    ...parameters.filter(({ kind, rule, reason }) => kind !== 'uniform' && (rule || reason)).map(bufferLines),
    ...types.filter(isShown).map((type) => typeLines('struct', type)),
    ...interfaces.filter(isShown).map(interfaceLines),
    hidden.length > 0 ? [`--all also lists ${listed(hidden)} of Slang's core module.`] : [],
  ];
  return joined(blocks) || 'There is no parameter, struct or interface here.';
}

const joined = (blocks: readonly string[][]): string =>
  blocks.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n');

const shown = (count: number | null): string => String(count ?? '?');

function bindingLines(parameters: readonly ParameterReport[]): string[] {
  if (parameters.length === 0) return [];
  const rows = parameters.map(({ label, kind, binding, bindingsReason }) => [
    label,
    kind,
    binding ?? (bindingsReason ? '?' : ''),
  ]);
  const reasons = new Set(parameters.flatMap(({ bindingsReason }) => bindingsReason ?? []));
  return [
    ...table([['parameter', 'kind', 'binding'], ...rows], []),
    ...[...reasons].map((reason) => `? unknown: ${reason}`),
  ];
}

function bufferLines({ label, kind, rule, size = 0, stride, reason, caveats, fields }: ParameterReport): string[] {
  const title = label.startsWith('(') ? label : `${kind} ${label}`;
  if (reason) return [`${title}: layout unknown: ${reason}`];
  const extent = stride === undefined ? bytes(size) : `${bytes(size)} an element, stride ${stride}`;
  const rows = withGaps(fields.filter(isStored), stride ?? size).map((row) => {
    const numbers = [String(row.offset), String(row.size)];
    if (!('path' in row)) return [...numbers, '(padding)'];
    return [...numbers, row.path || '(element)', row.type, spacingOf(row) ?? ''];
  });
  return [`${title}: ${extent} (${rule} layout)`, ...caveats.map((caveat) => `  note: ${caveat}`), ...fieldTable(rows)];
}

const fieldTable = (rows: readonly string[][]): string[] =>
  rows.length > 0 ? table([['offset', 'size', 'field', 'type'], ...rows], [0, 1], '  ') : [];

function typeLines(keyword: string, { label, size, alignment, reason, mayBeTooSmall, fields }: TypeReport): string[] {
  const extent = size === null ? `size unknown: ${reason}` : `${bytes(size)}, aligned to ${alignment} (natural layout)`;
  let end = 0;
  const rows = fields.flatMap((field) => {
    const gap = (field.offset ?? 0) - end;
    const padding = gap > 0 ? [[String(end), String(gap), '(padding)']] : [];
    end = (field.offset ?? 0) + (field.size ?? 0);
    return [...padding, [shown(field.offset), shown(field.size), field.label, field.type]];
  });
  const notes = mayBeTooSmall ? [`  note: ${MAY_BE_TOO_SMALL}`] : [];
  return [`${keyword} ${label}: ${extent}`, ...notes, ...fieldTable(rows)];
}

function interfaceLines(iface: InterfaceReport): string[] {
  const rows = iface.implementations.map(({ id, reservedId, idSource, size, label, fits, isFitUnknown, reason }) => {
    const verdict = isFitUnknown ? 'unknown' : 'no';
    const doubt = reason ? `${verdict}: ${reason}` : verdict;
    const unused = reservedId === undefined ? 'none' : `${reservedId} (no live reference)`;
    return [String(id ?? unused), shown(size), label, fits ? 'yes' : doubt, idSource ?? ''];
  });
  const unseen = iface.unseenIds.map((id) => [String(id), '?', '(an instance of a generic)', '?', 'predicted']);
  const heading = ['ID', 'size', 'implementation', 'fits', 'ID is'];
  return [
    ...typeLines('interface', iface),
    ...(iface.anyValueSize === null ? [] : [`  any-value: ${bytes(iface.anyValueSize)} (${iface.anyValueSource})`]),
    ...localLines(iface),
    ...(rows.length + unseen.length > 0
      ? table([heading, ...unseen, ...rows], [0, 1], '  ')
      : ['  no concrete implementations']),
  ];
}

function localLines({ local, localReason }: InterfaceReport): string[] {
  if (localReason) return [`  local value: size unknown: ${localReason}`];
  if (!local) return [];
  const types = local.types.map(({ label }) => label).join(', ');
  return [`  local value: ${bytes(local.size)} (${local.tagSize > 0 ? 'a tagged union of' : 'just'} ${types})`];
}

export function comparisonText(comparison: LayoutComparison, own: string, other: string): string {
  const { moves, unknown, caveats, isPartial } = comparison;
  const rows = moves.map((move) => [
    move.parameter,
    move.path === null ? '(elements)' : move.path || '(element)',
    sideOf(move, move.from),
    sideOf(move, move.to),
  ]);
  const compared = unknown.length > 0 ? 'the other parameters' : isPartial && 'the parameters that are here';
  const scope = compared ? ` in ${compared}` : '';
  return joined([
    unknown.map(({ parameter, reason }) => `${parameter} is not compared: ${reason}.`),
    rows.length > 0
      ? table([['parameter', 'field', own, other], ...rows], [])
      : [`No field moves between ${own} and ${other}${scope}.`],
    caveats.map(({ parameter, text }) => `note: ${parameter}: ${text}`),
  ]);
}

function sideOf({ from, to }: Move, place: Partial<FieldPlace>): string {
  const offset = place.offset === undefined ? undefined : `at ${place.offset}`;
  const width = from.scalarSize === to.scalarSize ? undefined : `${place.scalarSize}-byte scalars`;
  return [offset, spacingOf(place), width].filter(Boolean).join(', ');
}
