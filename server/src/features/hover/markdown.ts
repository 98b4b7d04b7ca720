/** Markdown in which text from a file stays text: it cannot become a link, an image, a command or markup. */
import { aligned, oneLine } from '../../base/text';

export const MAX_ROWS = 40;

export const plain = (text: string): string =>
  oneLine(text).replace(/[\\`*[\]<>|&~$#@]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\./gi, '\\$&');

export const code = (text: string): string => `\`${oneLine(text).replaceAll('`', "'") || ' '}\``;

export const codeBlock = (line: string): string => `\`\`\`slir\n${oneLine(line).replaceAll('`', "'")}\n\`\`\``;

/** A bar ends a cell even inside code, where renderers do not agree on how to escape it. */
const asCell = (markdown: string): string =>
  markdown.replace(/\\.|`[^`]*`/g, (part) => (part.startsWith('`') ? part.replaceAll('|', '¦') : part));

/** Cells are Markdown already. A heading that starts with `>` is set to the right. Columns line up as text, too. */
export function table(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  const isRight = (column: number): boolean => headings[column]?.startsWith('>') === true;
  const titles = headings.map((heading) => heading.replace(/^>/, ''));
  const [head = [], least = [], ...body] = aligned(
    [titles, titles.map(() => '---'), ...rows.slice(0, MAX_ROWS).map((cells) => cells.map(asCell))],
    isRight,
  );
  const rule = least.map(({ length }, at) => (isRight(at) ? ':'.padStart(length, '-') : ':'.padEnd(length, '-')));
  const lines = [head, rule, ...body].map((cells) => `| ${cells.join(' | ')} |`);
  return [...lines, ...(rows.length > MAX_ROWS ? ['', `…and ${rows.length - MAX_ROWS} more.`] : [])].join('\n');
}

export function codeList(names: readonly string[]): string {
  const more = names.length > MAX_ROWS ? ` and ${names.length - MAX_ROWS} more` : '';
  return names.slice(0, MAX_ROWS).map(code).join(', ') + more;
}

/** The parts of a hover, of which the empty ones are dropped. */
export type Paragraphs = (string | false | undefined)[];

/** One paragraph of several lines. Two spaces at the end of a line break it. */
export const lines = (...texts: Paragraphs): string => texts.filter(Boolean).join('  \n');

/** VS Code sets a table's columns with no gap between them. */
export const withColumnGaps = (markdown: string): string =>
  markdown.replace(/^\| (?![-:]).*/gm, (row) => row.replace(/ +\| /g, '&emsp; | '));
