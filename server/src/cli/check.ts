import type { Command } from 'commander';
import { excerptOf, parseExcerpt } from '../driver/excerpt';
import { findProblems } from '../driver/check/problems';
import { checkIsIr, checkText } from '../driver/check/text-checks';
import { decode } from '../driver/dump/bytes';
import type { Diagnostic } from '../base/diagnostic';
import { checkedSnapshots } from '../syntax/snapshot-index';
import { SourceFile } from '../syntax/source-file';
import { forEachFile, nameOf, pickSnapshot, targetFor, withSharedFlags, type SharedFlags } from './input';
import { say, sayJson } from './output';
import { Reporter, type JsonDiagnostic } from './reporter';

export function addCheck(program: Command): void {
  withSharedFlags(program.command('check'))
    .description('report errors: of the text, of the lowering passes, and of run comments')
    .argument('<FILE...>')
    .option('--json', 'print the diagnostics as JSON')
    .action(async (files: string[], flags: SharedFlags & { json?: boolean }) => {
      const found: JsonDiagnostic[] = [];
      await forEachFile(files, (file, bytes) => {
        const text = decode(bytes);
        const reporter = new Reporter(nameOf(file), text);
        const diagnostics = check(text, flags);
        if (flags.json) found.push(...reporter.json(diagnostics));
        else reporter.print(diagnostics, say);
      });
      if (flags.json) sayJson(found);
    });
}

function check(text: string, flags: SharedFlags): Diagnostic[] {
  const chosen = targetFor(flags, text);
  const foreign = checkIsIr(text);
  if (foreign.length > 0) return foreign;
  const source = new SourceFile(text);
  const ranges =
    flags.snapshot === undefined
      ? checkedSnapshots(source.snapshots)
      : [pickSnapshot(source.snapshots, flags.snapshot)];
  const { diagnostics } = findProblems(
    {
      snapshots: ranges.map((range) => excerptOf(source, range)),
      configuration: { target: chosen.target, dispatch: flags.dispatch },
      otherTargets: [],
      lowers: true,
    },
    (excerpt) => parseExcerpt(excerpt, source.treeOf(pickSnapshot(source.snapshots, String(excerpt.index)))),
  );
  return [...checkText(source, chosen, ranges), ...diagnostics];
}
