import { createRequire } from 'node:module';
import type { Command } from 'commander';

export function addLsp(program: Command): void {
  program
    .command('lsp')
    .description('run the language server, for any editor')
    .option('--stdio', 'speak on standard input and output, which is the default')
    .option('--clientProcessId <PID>', 'end when this process does')
    .action(() => {
      // The server reads its transport from the arguments. It is a bundle of its own, which the other commands need not load.
      if (!process.argv.includes('--stdio')) process.argv.push('--stdio');
      createRequire(__filename)('./server.js');
    });
}
