import { Option, type Command } from 'commander';
import { check } from '../driver';
import { describeChoice } from '../target/target';
import { choiceOf, forEachFile, nameOf, openFile, targetFor, withSharedFlags, type SharedFlags } from './input';
import { say, sayJson, warn } from './output';
import { withProgress } from './progress';
import { Reporter, type JsonDiagnostic } from './reporter';

interface Flags extends SharedFlags {
  readonly allSnapshots?: boolean;
  readonly json?: boolean;
}

export function addCheck(program: Command): void {
  withSharedFlags(program.command('check'))
    .description('report errors: of the text, of the lowering passes, and of run comments')
    .argument('<FILE...>')
    .addOption(
      new Option('--all-snapshots', 'verify every snapshot, and name the pass that brought each fault').conflicts(
        'snapshot',
      ),
    )
    .option('--json', 'print the diagnostics as JSON')
    .action(async (files: string[], flags: Flags) => {
      const found: JsonDiagnostic[] = [];
      await forEachFile(files, async (file) => void found.push(...(await checkFile(file, flags))));
      if (flags.json) sayJson(found);
    });
}

async function checkFile(file: string, flags: Flags): Promise<JsonDiagnostic[]> {
  const dump = await openFile(file);
  targetFor(flags, dump);
  const { dispatch, snapshot, allSnapshots } = flags;
  const options = { choice: choiceOf(flags), dispatch, snapshot, allSnapshots };
  const { diagnostics, targets } = await withProgress(`Checking ${nameOf(file)}`, (report) =>
    check(dump, options, report),
  );
  for (const choice of new Set(targets.map(describeChoice))) warn(`slir: ${nameOf(file)}: target ${choice}`);
  const reporter = await Reporter.of(nameOf(file), dump, diagnostics);
  if (flags.json) return reporter.json(diagnostics);
  reporter.print(diagnostics, say);
  return [];
}
