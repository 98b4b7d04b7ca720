import type { Command } from 'commander';
import type { Dump, SnapshotSummary } from '../driver/dump/dump';
import { chooseFor } from '../driver/dump/outline';
import { checkedSnapshots } from '../syntax/snapshot-index';
import { describeChoice } from '../target/target';
import { listMilestones } from './follow';
import { announceTarget, openDump, warnOfCuts } from './input';
import { say, sayEach, sayJsonList } from './output';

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
      warnOfCuts(dump.snapshots);
      if (flags.function !== undefined) await listMilestones(dump, flags.function, flags);
      else if (flags.json) await sayJsonList(dump.snapshots, jsonOf);
      else await listSnapshots(dump);
    });
}

/** Each different choice once, with the first program that has it. */
function announceTargets(dump: Dump): void {
  const starts = checkedSnapshots(dump.snapshots).filter(({ program }) => program !== undefined);
  const said = new Set<string>();
  for (const { program, index } of starts.length > 0 ? starts : dump.snapshots.slice(0, 1)) {
    const chosen = chooseFor(dump, {}, index);
    const choice = describeChoice(chosen);
    if (said.has(choice)) continue;
    said.add(choice);
    announceTarget(chosen, starts.length > 1 ? `program ${program}` : undefined);
  }
}

function jsonOf({ index, label, line, changed, program, module, messages, unclosed }: SnapshotSummary): object {
  const said = messages.map(({ severity, text }) => ({ severity, text }));
  return {
    index,
    label: label ?? null,
    line,
    changed,
    messages: said,
    program,
    module,
    isCutOff: unclosed || undefined,
  };
}

async function listSnapshots({ snapshots }: Dump): Promise<void> {
  const hasSeveralPrograms = snapshots.some(({ program = 1 }) => program > 1);
  const indexWidth = String(snapshots.length).length;
  const lineWidth = Math.max('line'.length, String(snapshots.at(-1)?.line).length);
  const row = (index: string, line: string, changed: string, label: string): string =>
    [index.padStart(indexWidth), line.padStart(lineWidth), changed.padEnd('changed'.length), label]
      .join('  ')
      .trimEnd();

  say(row('#', 'line', 'changed', 'label'));
  await sayEach(snapshots, ({ index, label = '', line, changed, messages, program, module, unclosed }) => {
    const startsProgram = hasSeveralPrograms && program !== undefined && program !== snapshots[index - 2]?.program;
    const remark = startsProgram ? `program ${program}` : module;
    const change = changed ? 'yes' : '';
    return [
      row(String(index), String(line), unclosed ? 'cut off' : change, remark ? `${label} (${remark})` : label),
      ...messages.map(({ text }) => row('', '', '', `  ${text}`)),
    ].join('\n');
  });
}
