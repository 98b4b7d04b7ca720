import type { Command } from 'commander';
import { parseExcerpt } from '../driver/excerpt';
import { toDot } from '../driver/graph/dot';
import { findCode, graphOf } from '../driver/graph/graph';
import { loadSnapshot, warnOfCuts, warnOfSyntaxErrors, withSharedFlags, type SharedFlags } from './input';
import { ERRORS_REPORTED, failWith, say, warn } from './output';

interface Flags extends SharedFlags {
  readonly function?: string;
  readonly debugInfo?: boolean;
}

export function addCfg(program: Command): void {
  withSharedFlags(program.command('cfg'))
    .description("print a function's control-flow graph in Graphviz's DOT language")
    .argument('<FILE>')
    .option('--function <NAME>', 'by source name, %name or linkage name (default: the entry point)')
    .option('--debug-info', 'show debug instructions too')
    .action(async (file: string, flags: Flags) => {
      const { snapshot, configuration } = await loadSnapshot(file, flags);
      warnOfCuts([snapshot]);
      warnOfSyntaxErrors([snapshot]);
      const code = findCode(parseExcerpt(snapshot), flags.function);
      say(toDot(graphOf(code, { release: configuration.target.release, debugInfo: flags.debugInfo })));
      if (!code.func.item.isBroken) return;
      warn("slir: the function has syntax errors, so its graph may lack blocks or edges. 'slir check' lists them");
      failWith(ERRORS_REPORTED);
    });
}
