import type { Command } from 'commander';
import { abbreviate, listed } from '../base/text';
import { extractFunction } from '../driver/extract';
import { loadSnapshot, warnOfCuts, warnOfSyntaxErrors, withSharedFlags, type SharedFlags } from './input';
import { refuseToOverwrite, warn, writeOutput } from './output';

interface Flags extends SharedFlags {
  readonly function: string;
  readonly output?: string;
}

export function addExtract(program: Command): void {
  withSharedFlags(program.command('extract'))
    .description('print one function with all that it needs, as a file of its own')
    .argument('<FILE>')
    .requiredOption('--function <NAME>', "its %name, or its name in the shader's source")
    .option('-o, --output <FILE>', 'write to this file')
    .action(extractFrom);
}

async function extractFrom(file: string, flags: Flags): Promise<void> {
  await refuseToOverwrite(file, flags.output);
  const { snapshot, chosen } = await loadSnapshot(file, flags);
  warnOfCuts([snapshot]);
  warnOfSyntaxErrors([snapshot]);
  const { text, undefinedNames, caveat } = extractFunction({ snapshot, chosen, function: flags.function });
  if (undefinedNames.length > 0)
    warn(`slir: the extract is not whole: the snapshot does not define ${abbreviate(listed(undefinedNames), 200)}`);
  if (caveat) warn(`slir: ${caveat}`);
  await writeOutput(flags.output, text);
}
