import { basename } from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { bisect } from '../driver/bisect/bisect';
import type { GivenBuffer } from '../driver/bisect/inputs';
import { bisectionAsMarkdown, bisectionAsText } from '../driver/bisect/report';
import { checkedSnapshots } from '../syntax/snapshot-index';
import { announceTarget, choiceOf, nameOf, openDump, targetFor, withTargetFlags, type SharedFlags } from './input';
import { ERRORS_REPORTED, failWith, say, sayJson } from './output';
import { withProgress } from './progress';
import { addBuffer } from './run';

interface Flags extends Omit<SharedFlags, 'snapshot' | 'dispatch'> {
  readonly function?: string;
  readonly arg?: string[];
  readonly buffer?: GivenBuffer[];
  readonly seed?: number;
  readonly program?: number;
  readonly json?: boolean;
  readonly markdown?: boolean;
}

export function addBisect(program: Command): void {
  withTargetFlags(program.command('bisect'))
    .description('run each snapshot on the same input, and name the pass of slangc that broke the shader')
    .argument('<FILE>')
    .option(
      '--buffer <[NAME=]WORDS>',
      "a buffer's 32-bit words, such as 1,2,3; repeatable (default: seeded)",
      addBuffer,
    )
    .option('--seed <N>', 'picks the words of the buffers that are not given (default: 1)', wholeNumber)
    .option('--function <NAME>', 'run this function, not the entry point')
    .option('--arg <VALUE...>', 'its arguments, such as 7, 2.5, [1,2] or Hit{1,2}')
    .option('--program <N>', 'only this program, of a dump that has several', wholeNumber)
    .option('--json', 'print the result as JSON')
    .addOption(new Option('--markdown', 'print a report for a bug tracker').conflicts('json'))
    .action(bisectFile);
}

function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('Expected a whole number of up to nine digits.');
  return Number(text);
}

async function bisectFile(file: string, flags: Flags): Promise<void> {
  const dump = await openDump(file);
  const starts = checkedSnapshots(dump.snapshots).filter(
    ({ program }) => program && program === (flags.program ?? program),
  );
  for (const start of starts.length > 0 ? starts : [undefined])
    announceTarget(targetFor(flags, dump, start?.index), starts.length > 1 ? `program ${start?.program}` : undefined);

  const bisection = await withProgress(`Bisecting ${nameOf(file)}`, (report) =>
    bisect(dump, {
      choice: choiceOf(flags),
      program: flags.program,
      function: flags.function,
      args: flags.arg?.join(', '),
      buffers: flags.buffer,
      seed: flags.seed,
      onSnapshot: ({ index }) => report(index / dump.snapshots.length),
    }),
  );
  if (flags.json) sayJson(bisection);
  else say(flags.markdown ? bisectionAsMarkdown(bisection, basename(nameOf(file))) : bisectionAsText(bisection));
  if (bisection.verdict !== 'clean') failWith(ERRORS_REPORTED);
}
