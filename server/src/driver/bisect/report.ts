/** A bisection for people: as text for a terminal, or as Markdown for a bug report. */
import { groupBy } from '../../base/collections';
import { abbreviate, aligned, listed, listedUpTo, plural } from '../../base/text';
import type { Bisection, Fault, ProgramResult, RunInput, SnapshotResult } from './result';

type Block =
  | { readonly kind: 'heading' | 'paragraph'; readonly text: string }
  | { readonly kind: 'table'; readonly rows: readonly (readonly string[])[] }
  | { readonly kind: 'code'; readonly language: string; readonly lines: readonly string[] };

const SHOWN_NAMES = 8;
const SHOWN_WORDS = 16;
const SHOWN_FAULTS = 5;
const SHOWN_DIFF_LINES = 200;

const paragraph = (text: string): Block => ({ kind: 'paragraph', text });

const more = (count: number, noun: string): Block[] =>
  count > 0 ? [paragraph(`…and ${plural(count, `more ${noun}`)}.`)] : [];

function faultBlocks({ code, message, instruction, line }: Fault): Block[] {
  return [paragraph(`Line ${line}, ${code}: ${message}`), { kind: 'code', language: '', lines: [instruction] }];
}

function wordBlocks({ words, baseline, snapshot }: ProgramResult): Block[] {
  if (words.length === 0) return [];
  const rows = words
    .slice(0, SHOWN_WORDS)
    .map(({ output, index, beforeText, afterText, doubt }) => [
      `${output}[${index}]`,
      beforeText,
      `${afterText}${doubt ? ', inexact' : ''}`,
    ]);
  const header = ['word', `snapshot ${baseline}`, `snapshot ${snapshot}`];
  return [{ kind: 'table', rows: [header, ...rows] }, ...more(words.length - SHOWN_WORDS, 'word')];
}

function diffBlocks({ diff, functions, globals, others, source, verdict }: ProgramResult): Block[] {
  if (diff.length === 0) return [];
  const alsoChanged = globals.length > 0 ? `, and the pass changed ${listed(globals)}` : '';
  const rest = others.map((name) => (functions.includes(name) ? `another ${name}` : name));
  const from = verdict === 'invalid' ? 'From' : 'The first change is from';
  const subject =
    verdict === 'invalid'
      ? `The change to ${listed(functions)}:`
      : `${listed(functions)} ran differently${alsoChanged}:`;
  return [
    paragraph(functions.length > 0 ? subject : 'The whole change:'),
    { kind: 'code', language: 'diff', lines: diff.slice(0, SHOWN_DIFF_LINES) },
    ...more(diff.length - SHOWN_DIFF_LINES, 'line'),
    ...(source ? [paragraph(`${from} ${source.place}${source.text ? `: ${source.text}` : '.'}`)] : []),
    ...(others.length > 0
      ? [paragraph(`The pass also changed ${listedUpTo(rest, SHOWN_NAMES)}, where the run saw no difference.`)]
      : []),
  ];
}

/** One row for each stretch of snapshots that was skipped for one reason. */
function skippedBlocks(snapshots: readonly SnapshotResult[]): Block[] {
  const ranges: { first: number; last: number; reason: string }[] = [];
  for (const { index, status, reason = '' } of snapshots) {
    const range = ranges.at(-1);
    if (status !== 'skipped') continue;
    if (range?.last === index - 1 && range.reason === reason) range.last = index;
    else ranges.push({ first: index, last: index, reason });
  }
  const rows = ranges.map(({ first, last, reason }) => [
    first === last ? `${first}` : `${first} to ${last}`,
    abbreviate(reason, 200),
  ]);
  return rows.length > 0 ? [{ kind: 'table', rows: [['skipped', 'because'], ...rows] }] : [];
}

function inputBlocks(title: string, inputs: readonly RunInput[]): Block[] {
  const quoted = (name: string): string => (/^[\w.]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`);
  const lines = inputs.map(({ name, words }) => `--buffer ${quoted(name)}=${words.join(',')}`);
  return lines.length > 0 ? [paragraph(title), { kind: 'code', language: '', lines }] : [];
}

/** What an all-clear does not cover. */
export function inexactCaveat({ verdict, inexact }: ProgramResult): string | undefined {
  const count = Object.values(inexact).flat().length;
  if (verdict !== 'clean' || count === 0) return undefined;
  return `${plural(count, 'word')} of the result may come out otherwise on real hardware, so a change there may go unseen.`;
}

function programBlocks(result: ProgramResult, title: string): Block[] {
  const { verdict, summary, notes, faults, returned } = result;
  const caveat = inexactCaveat(result);
  return [
    { kind: 'heading', text: `${title}${verdict}: ${summary}` },
    ...notes.map(paragraph),
    ...(returned !== undefined && verdict === 'clean' ? [paragraph(`It returns ${returned}.`)] : []),
    ...(caveat ? [paragraph(caveat)] : []),
    ...faults.slice(0, SHOWN_FAULTS).flatMap(faultBlocks),
    ...more(faults.length - SHOWN_FAULTS, 'fault'),
    ...wordBlocks(result),
    ...diffBlocks(result),
    ...skippedBlocks(result.snapshots),
    ...inputBlocks(
      'Seeded input:',
      result.inputs.filter(({ isSeeded }) => isSeeded),
    ),
  ];
}

/** A failure that no linked program had counts as one, but nothing shows its target. */
const nameOf = ({ program, target, snapshots }: ProgramResult): string =>
  `${program} (${snapshots.length > 0 ? target : 'not linked'})`;

const titleOf = (program: ProgramResult, { programs }: Bisection): string =>
  programs.length > 1 ? `program ${nameOf(program)}: ` : '';

/** The gravest program's summary, and the verdicts of the others. */
export function overallSummary({ program, summary, programs }: Bisection): string {
  if (programs.length === 1) return summary;
  const others = programs.filter((each) => each.program !== program);
  const verdicts = [...groupBy(others, ({ verdict }) => verdict)].map(([verdict, alike]) => {
    const names = alike.map(nameOf);
    return `${alike.length > 1 ? 'Programs' : 'Program'} ${listed(names)}: ${verdict}.`;
  });
  const gravest = programs.find((each) => each.program === program) as ProgramResult;
  return [`Program ${nameOf(gravest)}: ${summary}`, ...verdicts].join(' ');
}

export function bisectionAsText(bisection: Bisection): string {
  const indented = (lines: readonly string[]): string => lines.map((line) => `  ${line}`.trimEnd()).join('\n');
  const render = (block: Block): string => {
    if (block.kind === 'table') return indented(aligned(block.rows, () => false).map((row) => row.join('  ')));
    return block.kind === 'code' ? indented(block.lines) : block.text;
  };
  const blocks = bisection.programs.flatMap((program) => programBlocks(program, titleOf(program, bisection)));
  return blocks.map((block, at) => (at === 0 || block.kind === 'code' ? '' : '\n') + render(block)).join('\n');
}

const escaped = (text: string): string => text.replace(/[\\`*_[\]<>|~&#@$]/g, '\\$&');

function asMarkdown(block: Block): string {
  if (block.kind === 'table') {
    const rows = block.rows.map((row) => row.map(escaped));
    return rows
      .toSpliced(1, 0, rows[0]?.map(() => '---') ?? [])
      .map((row) => `| ${row.join(' | ')} |`)
      .join('\n');
  }
  if (block.kind !== 'code') return (block.kind === 'heading' ? '### ' : '') + escaped(block.text);
  const text = block.lines.join('\n');
  let fence = '```';
  while (text.includes(fence)) fence += '`';
  return `${fence}${block.language}\n${text}\n${fence}`;
}

/** With all that another person needs to repeat it. */
export function bisectionAsMarkdown(bisection: Bisection, file: string): string {
  const blocks = bisection.programs.flatMap((program) => [
    ...programBlocks(program, titleOf(program, bisection)),
    ...inputBlocks(
      'Given input:',
      program.inputs.filter(({ isSeeded }) => !isSeeded),
    ),
    paragraph(
      `Found by running ${program.call} in each snapshot of ${file} (target ${program.target}, Slang ${program.slang}) with ${['slir bisect', ...program.flags].join(' ')}.`,
    ),
  ]);
  return blocks.map(asMarkdown).join('\n\n');
}
