import type { Command } from 'commander';
import { follow, measureChange } from '../driver/diff/changes';
import { Refusal } from '../base/refusal';
import { type Dump } from '../driver/dump/dump';
import { openDump } from './input';
import { say, sayJson, table } from './output';

export function addSnapshots(program: Command): void {
  program
    .command('snapshots')
    .description("list a dump's snapshots")
    .argument('<FILE>')
    .option('--function <NAME>', 'only those in which this function or type appears, changes or vanishes')
    .option('--json', 'print the list as JSON')
    .action(async (file: string, flags: { function?: string; json?: boolean }) => {
      const dump = await openDump(file);
      if (flags.function !== undefined) return listMilestones(dump, flags.function, flags.json);
      if (flags.json)
        return sayJson(
          dump.snapshots.map(({ index, label = null, line, changed, messages }) => ({
            index,
            label,
            line,
            changed,
            messages,
          })),
        );
      const rows = dump.snapshots.flatMap(({ index, label = '', line, changed, messages }) => [
        [String(index), String(line), changed ? 'yes' : '', label],
        ...messages.map(({ text }) => ['', '', '', `  ${text}`]),
      ]);
      say(table([['#', 'line', 'changed', 'label'], ...rows], [0, 1]).join('\n'));
    });
}

async function listMilestones(dump: Dump, name: string, json: boolean | undefined): Promise<void> {
  const milestones = await follow(dump, (before, after) => measureChange(before, after, { name }));
  if (milestones.length === 0) throw new Refusal(`No snapshot has a function or type '${name}'.`);
  const listed = milestones.map(({ index, label = null, event, added, removed }) => {
    return { index, label, line: dump.snapshots[index - 1]?.line, changed: true, event, added, removed };
  });
  if (json) return sayJson(listed);
  const rows = listed.map(({ index, line, event, added, removed, label }) => [
    String(index),
    String(line),
    event,
    `+${added} -${removed}`,
    label ?? '',
  ]);
  say(table([['#', 'line', 'event', 'lines', 'label'], ...rows], [0, 1]).join('\n'));
}
