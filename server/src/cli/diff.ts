import type { Command } from 'commander';
import { Refusal } from '../base/refusal';
import { printable } from '../base/text';
import { unifiedDiff } from '../diff/align';
import type { Selector } from '../diff/identity';
import { markChanges, withCarets, type MarkedLine } from '../diff/marks';
import { diff } from '../driver';
import { alignTexts, differInDebugInfo } from '../driver/diff/changes';
import { compareDumps, summarize, type Pass } from '../driver/diff/compare-dumps';
import type { Dump } from '../driver/dump/dump';
import { chooseFor } from '../driver/dump/outline';
import { findSnapshot, pickSnapshot, titleOf } from '../syntax/snapshot-index';
import { announceTarget, nameOf, openDump, warnOfCuts, warnOfSyntaxErrors } from './input';
import { ERRORS_REPORTED, failWith, say, sayJson, warn } from './output';
import { withProgress } from './progress';

interface Flags {
  readonly function?: string;
  readonly debugInfo?: boolean;
  readonly json?: boolean;
}

export function addDiff(program: Command): void {
  program
    .command('diff')
    .summary('show what changed between two snapshots, or where two dumps part')
    .description(
      'With FILE A B, show what changed between two snapshots of one dump. With two files, name the first pass ' +
        'after which they differ, and show how. Renumbering and the order of globals are no change.',
    )
    .usage('[options] FILE A B\n       slir diff [options] A.slir B.slir')
    .argument('<FILE>')
    .argument('<A>', 'a snapshot, by number or label; or a second dump')
    .argument('[B]', 'another snapshot')
    .option('--function <NAME>', 'only this function or type')
    .option('--debug-info', 'compare debug instructions too')
    .option('--json', 'print the result as JSON')
    .action((file: string, a: string, b: string | undefined, flags: Flags) =>
      b === undefined ? diffDumps(file, a, flags) : diffSnapshots(file, a, b, flags),
    );
}

const selectorOf = (flags: Flags): Selector | undefined =>
  flags.function === undefined ? undefined : { name: flags.function };

async function diffSnapshots(file: string, a: string, b: string, flags: Flags): Promise<void> {
  const dump = await openDump(file);
  const before = await dump.excerpt(pickSnapshot(dump.snapshots, a).index);
  const after = await dump.excerpt(pickSnapshot(dump.snapshots, b).index);
  announceTarget(chooseFor(dump, {}, after.index));
  const selector = selectorOf(flags);
  warnOfCuts([before, after]);
  if (selector) warnOfSyntaxErrors([before, after]);
  const lines = diff(before, after, flags);
  if (flags.json) return sayJson({ a: before.index, b: after.index, diff: lines });
  if (lines.length > 0) return printDiff(titleOf(before), titleOf(after), lines);
  if (!flags.debugInfo && differInDebugInfo({ before: before.text, after: after.text, selector })) {
    warn('slir: the snapshots differ only in debug information, which --debug-info shows');
  }
}

async function diffDumps(fileA: string, fileB: string, flags: Flags): Promise<void> {
  if (fileA === '-' && fileB === '-') throw new Refusal('Only one of the two dumps can be standard input.');
  const a = await openDump(fileA);
  const b = await openSecondDump(fileB, a);
  const selector = selectorOf(flags);
  const comparison = await withProgress('Comparing', (onProgress) =>
    compareDumps(a, b, { selector, debugInfo: flags.debugInfo, onProgress }),
  );
  if (selector && !comparison.isSelected) throw new Refusal(`Neither dump has a function or type '${selector.name}'.`);

  const { first, cutOff, errors, compared, onlyInA, onlyInB } = comparison;
  announceTarget(chooseFor(a, {}, first?.a.index), nameOf(fileA));
  announceTarget(chooseFor(b, {}, first?.b.index), nameOf(fileB));
  let lines: string[] = [];
  if (first) {
    const before = await a.excerpt(first.a.index);
    const after = await b.excerpt(first.b.index);
    if (selector) warnOfSyntaxErrors([before, after]);
    lines = unifiedDiff(alignTexts(before.text, after.text, selector, flags));
    failWith(ERRORS_REPORTED);
  }
  if (flags.json) {
    const listOf = (passes: readonly Pass[]): object[] => passes.map(({ index, label = null }) => ({ index, label }));
    return sayJson({
      first: first ? { label: first.a.label ?? first.b.label ?? null, a: first.a.index, b: first.b.index } : null,
      cutOff: cutOff.length > 0 ? cutOff : undefined,
      errors: (errors.a ?? errors.b) ? errors : undefined,
      compared,
      onlyInA: listOf(onlyInA),
      onlyInB: listOf(onlyInB),
      diff: lines,
    });
  }
  const names = { a: nameOf(fileA), b: nameOf(fileB) };
  say(summarize(comparison, names).join('\n') + (first ? '\n' : ''));
  if (first) printDiff(`${names.a}, ${titleOf(first.a)}`, `${names.b}, ${titleOf(first.b)}`, lines);
}

/** `slir diff FILE 3` is more likely a forgotten snapshot than a missing file. */
async function openSecondDump(file: string, first: Dump): Promise<Dump> {
  try {
    return await openDump(file);
  } catch (error) {
    const isSnapshot = error instanceof Refusal && findSnapshot(first.snapshots, file) !== undefined;
    throw isSnapshot ? new Refusal(`Give a second snapshot to compare '${file}' with, or two files.`) : error;
  }
}

function printDiff(before: string, after: string, lines: readonly string[]): void {
  say(`--- ${before}\n+++ ${after}`);
  const marked = markChanges(lines);
  const hasColours = process.stdout.isTTY && process.stdout.hasColors();
  if (hasColours) process.stdout.write(marked.map((line) => `${coloured(line)}\n`).join(''));
  else say(withCarets(marked).join('\n'));
}

const COLOURS: Readonly<Record<string, number>> = { '-': 31, '+': 32, '@': 36 };

/** Changed operands are in reverse video. */
function coloured({ text, marks }: MarkedLine): string {
  let result = '';
  let done = 0;
  for (const { start, end } of marks) {
    result += `${printable(text.slice(done, start))}\x1b[7m${printable(text.slice(start, end))}\x1b[27m`;
    done = end;
  }
  return `\x1b[${COLOURS[text.charAt(0)] ?? 39}m${result}${printable(text.slice(done))}\x1b[39m`;
}
