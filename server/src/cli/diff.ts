import type { Command } from 'commander';
import { alignTexts } from '../driver/diff/changes';
import { unifiedDiff } from '../diff/align';
import { Refusal } from '../base/refusal';
import { titleOf } from '../syntax/snapshot-index';
import { openDump, pickSnapshot } from './input';
import { say } from './output';

export function addDiff(program: Command): void {
  program
    .command('diff')
    .description('show what changed between two snapshots, renumbering and the order of globals aside')
    .argument('<FILE>')
    .argument('<A>', 'a snapshot, by number or label')
    .argument('<B>', 'another')
    .option('--function <NAME>', 'only this function or type')
    .action(async (file: string, a: string, b: string, flags: { function?: string }) => {
      const dump = await openDump(file);
      const before = await dump.excerpt(pickSnapshot(dump.snapshots, a).index);
      const after = await dump.excerpt(pickSnapshot(dump.snapshots, b).index);
      const name = flags.function;
      const sections = alignTexts(before.text, after.text, name === undefined ? undefined : { name });
      if (name !== undefined && sections.length === 0)
        throw new Refusal(`Neither snapshot has a function or type '${name}'.`);
      const lines = unifiedDiff(sections);
      if (lines.length > 0) say([`--- ${titleOf(before)}`, `+++ ${titleOf(after)}`].concat(lines).join('\n'));
    });
}
