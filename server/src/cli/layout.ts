import { Option, type Command } from 'commander';
import { layout } from '../driver';
import { chooseFor } from '../driver/dump/outline';
import { parseExcerpt, type ParsedExcerpt } from '../driver/excerpt';
import { compareLayouts } from '../driver/layout/compare';
import { cppHeader } from '../driver/layout/cpp';
import type { LayoutOptions } from '../driver/layout/report';
import { textDiagnosticsOf } from '../driver/read';
import { TARGET_NAMES, type TargetName } from '../target/capabilities';
import type { ChosenTarget } from '../target/target';
import { choiceOf, loadSnapshot, withSharedFlags, type Loaded, type SharedFlags } from './input';
import { comparisonText, reportText } from './layout-tables';
import { ERRORS_REPORTED, failWith, say, sayJson, warn, WRONG_CALL } from './output';

interface LayoutFlags extends SharedFlags {
  readonly json?: boolean;
  readonly all?: boolean;
  readonly compare?: TargetName;
  readonly emit?: 'cpp';
}

export function addLayout(program: Command): void {
  withSharedFlags(program.command('layout'))
    .description('print the bindings and byte offsets of each parameter, and the sizes of structs and interfaces')
    .argument('<FILE>')
    .option('--json', 'print JSON')
    .option('--all', "also list the structs and interfaces of Slang's core module")
    .addOption(
      new Option('--compare <target>', 'list the fields that move on that target; exit 1 if any does').choices(
        TARGET_NAMES,
      ),
    )
    .addOption(
      new Option('--emit <language>', 'print a host struct for each buffer')
        .choices(['cpp'])
        .conflicts(['json', 'compare']),
    )
    .action(async (file: string, flags: LayoutFlags) => {
      const loaded = await loadSnapshot(file, flags);
      if (!flags.emit && !flags.compare) return printReport(loaded, flags);
      const snapshot = parseExcerpt(loaded.snapshot);
      loaded.reporter.print(textDiagnosticsOf(snapshot), warn);
      const { compiledFor, settledFor } = loaded.chosen;
      const options = { ...loaded.configuration, compiledFor, settledFor };
      if (!flags.compare) return printCpp(snapshot, options);
      printComparison(snapshot, loaded, options, flags.compare, flags);
    });
}

const choiceFields = ({ target, targetSource, slangSource }: ChosenTarget): object => ({
  target: target.name,
  targetSource,
  slang: target.release,
  slangSource,
});

function printReport(loaded: Loaded, flags: LayoutFlags): void {
  const { chosen, reporter } = loaded;
  const { diagnostics, ...report } = layout(loaded);
  reporter.print(diagnostics, warn);
  for (const doubt of report.doubts) warn(`slir: ${doubt}`);
  if (flags.json) sayJson({ ...choiceFields(chosen), ...report });
  else say(reportText(report, flags.all ?? false));
}

function printComparison(
  snapshot: ParsedExcerpt,
  { chosen, dump }: Loaded,
  options: LayoutOptions,
  other: TargetName,
  flags: LayoutFlags,
): void {
  const target =
    other === options.target.name ? options.target : chooseFor(dump, choiceOf(flags), snapshot.index, other).target;
  const comparison = compareLayouts(snapshot, options, target);
  for (const doubt of comparison.doubts) warn(`slir: ${doubt}`);
  if (flags.json) sayJson({ ...choiceFields(chosen), compare: other, ...comparison });
  else say(comparisonText(comparison, options.target.name, other));
  // Status 0 is an all-clear, which a parameter that is missing, or of unknown layout, rules out.
  if (comparison.moves.length > 0) failWith(ERRORS_REPORTED);
  else if (comparison.unknown.length > 0 || comparison.isPartial) failWith(WRONG_CALL);
}

function printCpp(snapshot: ParsedExcerpt, options: LayoutOptions): void {
  const { text, warnings } = cppHeader(snapshot, options);
  say(text.trimEnd());
  for (const warning of warnings) warn(`slir: warning: ${warning}`);
}
