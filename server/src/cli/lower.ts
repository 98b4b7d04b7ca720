import { InvalidArgumentError, type Command } from 'commander';
import { Refusal } from '../base/refusal';
import { didYouMean, nearest } from '../base/text';
import { lower } from '../driver';
import { PASS_NAMES, passesThrough, type PassName } from '../passes/pipeline';
import { IS_PROVISIONAL, isUnlinked } from '../syntax/snapshot-index';
import { directiveKeeping } from '../target/directives';
import { loadSnapshot, withSharedFlags, type SharedFlags } from './input';
import { refuseToOverwrite, warn, writeOutput } from './output';

interface Flags extends SharedFlags {
  readonly passes?: PassName[];
  readonly stopAfter?: PassName;
  readonly printAfterAll?: boolean;
  readonly output?: string;
}

export function addLower(program: Command): void {
  withSharedFlags(program.command('lower'))
    .description('print the lowered IR of one snapshot')
    .argument('<FILE>')
    .option('--passes <a,b|none>', 'run only these passes, in this order', (list) =>
      list === 'none' ? [] : list.split(',').map(passNamed),
    )
    .option('--stop-after <PASS>', 'run no pass after this one', passNamed)
    .option('--print-after-all', 'print a snapshot after every pass')
    .option('-o, --output <FILE>', 'write to this file')
    .addHelpText('after', `\nPasses:\n  ${PASS_NAMES.join('\n  ')}`)
    .action(lowerFile);
}

function passNamed(name: string): PassName {
  const pass = PASS_NAMES.find((each) => each === name);
  if (pass) return pass;
  throw new InvalidArgumentError(
    `There is no pass '${name}'.${didYouMean(nearest(name, PASS_NAMES, 4)) || ' --help lists them.'}`,
  );
}

const framed = (label: string | undefined, text: string): string =>
  label === undefined ? `${text}\n` : `### ${label}:\n${text}\n###\n`;

async function lowerFile(file: string, flags: Flags): Promise<void> {
  const passes = flags.stopAfter ? passesThrough(flags.stopAfter, flags.passes) : flags.passes;
  if (flags.stopAfter && passes?.length === 0)
    throw new Refusal(`--stop-after names ${flags.stopAfter}, which --passes does not.`);
  await refuseToOverwrite(file, flags.output);
  const loaded = await loadSnapshot(file, flags);
  const { snapshot, chosen, reporter } = loaded;

  const { text, diagnostics, notes, stages } = lower(loaded, { passes, keepsStages: flags.printAfterAll });
  reporter.print(diagnostics, warn);
  if (isUnlinked(snapshot) && passes?.length !== 0) warn(`slir: note: ${IS_PROVISIONAL}`);
  for (const { span, message } of notes) warn(`${reporter.place(span)}: note: ${message}`);
  const stream = stages.map(({ pass, after }) => framed(`AFTER ${pass}`, after)).join('');
  await writeOutput(flags.output, directiveKeeping(chosen) + (stream || framed(snapshot.label, text)));
}
