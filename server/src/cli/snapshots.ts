import type { Command } from 'commander';
import type { Dump, SnapshotSummary } from '../driver/dump/dump';
import { chooseFor } from '../driver/dump/outline';
import { checkedSnapshots } from '../syntax/snapshot-index';
import { describeChoice } from '../target/target';
import { listMilestones } from './follow';
import { openDump } from './input';
import { say, sayJson, table, warn } from './output';

export function addSnapshots(program: Command): void {
  program
    .command('snapshots')
    .description("list a dump's snapshots")
    .argument('<FILE>')
    .option('--function <NAME>', 'only those in which this function or type appears, changes or vanishes')
    .option('--derived', 'with --function: also its specializations, its derivatives, and the callers that inline it')
    .option('--json', 'print the list as JSON')
    .action(async (file: string, flags: { function?: string; derived?: boolean; json?: boolean }) => {
      const dump = await openDump(file);
      announceTargets(dump);
      if (flags.function !== undefined) await listMilestones(dump, flags.function, flags);
      else if (flags.json) sayJson(dump.snapshots.map(jsonOf));
      else listSnapshots(dump);
    });
}

function announceTargets(dump: Dump): void {
  const starts = checkedSnapshots(dump.snapshots).filter(({ program }) => program !== undefined);
  for (const { program, index } of starts.length > 0 ? starts : dump.snapshots.slice(0, 1)) {
    const chosen = chooseFor(dump, {}, index);
    warn(`slir: ${starts.length > 1 ? `program ${program}: ` : ''}target ${describeChoice(chosen)}`);
    for (const { message } of chosen.contradictions) warn(`slir: warning: ${message}`);
  }
}

function jsonOf({ index, label, line, changed, program, module, messages }: SnapshotSummary): object {
  const said = messages.map(({ severity, text }) => ({ severity, text }));
  return { index, label: label ?? null, line, changed, messages: said, program, module };
}

function listSnapshots({ snapshots }: Dump): void {
  const hasSeveralPrograms = snapshots.some(({ program = 1 }) => program > 1);
  const rows = snapshots.flatMap(({ index, label = '', line, changed, messages, program, module }, at) => {
    const startsProgram = hasSeveralPrograms && program !== undefined && program !== snapshots[at - 1]?.program;
    const remark = startsProgram ? `program ${program}` : module;
    return [
      [String(index), String(line), changed ? 'yes' : '', remark ? `${label} (${remark})` : label],
      ...messages.map(({ text }) => ['', '', '', `  ${text}`]),
    ];
  });
  say(table([['#', 'line', 'changed', 'label'], ...rows], [0, 1]).join('\n'));
}
