/** The `slir` command. Exit status: 0; 1 when errors were reported; 2 for a wrong call or an unreadable file. */
import { Command, CommanderError } from 'commander';
import { version } from '../../../package.json';
import { Refusal } from '../base/refusal';
import { tuneEngine } from '../host/node/tune-engine';
import { addBisect } from './bisect';
import { addCfg } from './cfg';
import { addCheck } from './check';
import { addDiff } from './diff';
import { addExtract } from './extract';
import { addFmt } from './fmt';
import { addLayout } from './layout';
import { addLower } from './lower';
import { addLsp } from './lsp';
import { WRONG_CALL, warn } from './output';
import { addRun } from './run';
import { addSnapshots } from './snapshots';

tuneEngine();

// A reader that has seen enough, such as `head`, closes the pipe. That is no failure of ours.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    if (stream === process.stdout) warn(`slir: cannot write the output: ${error.message}`);
    process.exitCode = WRONG_CALL;
  });
}

const program = new Command('slir')
  .description('Checks, lowers and runs the IR that `slangc -dump-ir` prints. A FILE of - is standard input.')
  .version(version)
  .exitOverride();

const COMMANDS = [
  addCheck,
  addLower,
  addLayout,
  addRun,
  addBisect,
  addFmt,
  addSnapshots,
  addDiff,
  addCfg,
  addExtract,
  addLsp,
];
for (const add of COMMANDS) add(program);

program.parseAsync().catch((error: unknown) => {
  if (error instanceof Refusal) warn(`slir: ${error.message}`);
  else if (!(error instanceof CommanderError))
    warn(`slir: internal error: ${error instanceof Error ? error.stack : String(error)}`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : WRONG_CALL;
});
