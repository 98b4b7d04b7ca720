import { Option, type Command } from 'commander';
import { checkIsIr } from '../driver/check/text-checks';
import { decode, encodeLike } from '../driver/dump/bytes';
import { Refusal } from '../base/refusal';
import { shiftDiagnostic } from '../base/diagnostic';
import { format } from '../syntax/formatter';
import { SourceFile } from '../syntax/source-file';
import { forEachFile, nameOf } from './input';
import { emit, ERRORS_REPORTED, failWith, replaceFile, say, warn } from './output';
import { Reporter } from './reporter';

export function addFmt(program: Command): void {
  program
    .command('fmt')
    .description('lay files out afresh, changing only white space')
    .argument('<FILE...>')
    .addOption(
      new Option('--check', 'list the files that would change, and exit with 1 if there are any').conflicts('write'),
    )
    .option('--write', 'replace the files')
    .action((files: string[], flags: { check?: boolean; write?: boolean }) => {
      if (flags.write && files.includes('-')) throw new Refusal('--write cannot replace standard input.');
      return forEachFile(files, async (file, bytes) => {
        const source = new SourceFile(decode(bytes));
        const reporter = new Reporter(nameOf(file), source.text);
        const foreign = checkIsIr(source.text);
        if (foreign.length > 0) return reporter.print(foreign, warn);
        const items = source.snapshots.flatMap((snapshot) =>
          source.treeOf(snapshot).items.filter(({ errors }) => errors.length > 0),
        );
        reporter.print(
          items.flatMap(({ errors, offset }) => errors.map((error) => shiftDiagnostic(error, offset))),
          warn,
        );

        const formatted = format(source);
        if (!flags.check && !flags.write) return emit(formatted);
        if (formatted === source.text) return;
        if (flags.check) {
          say(nameOf(file));
          failWith(ERRORS_REPORTED);
        } else if (encodeLike(bytes, source.text).equals(bytes)) await replaceFile(file, encodeLike(bytes, formatted));
        else throw new Refusal(`${file} has bytes that are not valid text, which rewriting it would lose.`);
      });
    });
}
