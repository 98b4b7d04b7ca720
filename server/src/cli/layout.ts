import type { Command } from 'commander';
import { reportLayouts, type InterfaceReport, type LayoutReport } from '../driver/layout/report';
import { checkExcerpt } from '../driver/check/text-checks';
import { isUnlinked } from '../syntax/snapshot-index';
import { bytes } from '../base/text';
import { loadSnapshot, withSharedFlags, type SharedFlags } from './input';
import { say, sayJson, table, warn } from './output';

export function addLayout(program: Command): void {
  withSharedFlags(program.command('layout'))
    .description('print the natural layout of each struct and interface')
    .argument('<FILE>')
    .option('--json', 'print the layouts as JSON')
    .action(async (file: string, flags: SharedFlags & { json?: boolean }) => {
      const { snapshot, configuration, reporter } = await loadSnapshot(file, flags);
      reporter.print(checkExcerpt(snapshot), warn);
      const report = reportLayouts(snapshot, configuration);
      if (isUnlinked(snapshot) && report.interfaces.length > 0)
        warn('slir: this snapshot is not linked yet, so inferred sizes and IDs are provisional');
      if (flags.json) return sayJson(report);
      const blocks = [
        ...report.types.map((type) => typeLines('struct', type)),
        ...report.interfaces.map(interfaceLines),
      ];
      say(blocks.map((lines) => lines.join('\n')).join('\n\n') || 'There is no struct or interface here.');
    });
}

const shown = (count: number | null): string => String(count ?? '?');

function typeLines(
  keyword: string,
  { label, size, alignment, reason, fields }: LayoutReport['types'][number],
): string[] {
  const extent = size === null ? `size unknown: ${reason}` : `${bytes(size)}, aligned to ${alignment} (natural layout)`;
  let end = 0;
  const rows = fields.flatMap((field) => {
    const padding =
      field.offset !== null && field.offset > end ? [[String(end), String(field.offset - end), '(padding)', '']] : [];
    end = (field.offset ?? 0) + (field.size ?? 0);
    return [...padding, [shown(field.offset), shown(field.size), field.label, field.type]];
  });
  return [
    `${keyword} ${label}: ${extent}`,
    ...(rows.length > 0 ? table([['offset', 'size', 'field', 'type'], ...rows], [0, 1], '  ') : []),
  ];
}

function interfaceLines(iface: InterfaceReport): string[] {
  const rows = iface.implementations.map(({ id, size, label, fits, reason }) => [
    id === null ? 'none' : String(id),
    shown(size),
    label,
    fits ? 'yes' : `no${reason ? `: ${reason}` : ''}`,
  ]);
  return [
    ...typeLines('interface', iface),
    ...(iface.anyValueSize === null ? [] : [`  any-value: ${bytes(iface.anyValueSize)} (${iface.anyValueSource})`]),
    ...(rows.length > 0
      ? table([['ID', 'size', 'implementation', 'fits'], ...rows], [0, 1], '  ')
      : ['  no implementations']),
  ];
}
