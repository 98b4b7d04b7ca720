/** The Markdown that hovers and summaries are written in, for a client that shows only text. */
import { aligned } from '../../base/text';

export const plainText = (markdown: string): string => markdown.split('\n\n').map(plainParagraph).join('\n\n');

function plainParagraph(paragraph: string): string {
  const lines = paragraph.split('\n');
  if (paragraph.startsWith('```')) return lines.slice(1, -1).join('\n');
  return (paragraph.startsWith('| ') ? plainTable(lines) : lines.map(plainLine)).join('\n');
}

function plainTable(lines: readonly string[]): string[] {
  const [head = [], rule = [], ...body] = lines.map((line) => line.split(/(?<!\\)\|/).slice(1, -1));
  const rows = [head, ...body].map((cells) => cells.map((cell) => plainLine(cell.trim())));
  const isRight = (column: number): boolean => rule[column]?.trim().endsWith(':') === true;
  return aligned(rows, isRight).map((cells) => cells.join('  ').trimEnd());
}

/** An escaped character, code, a link, or a mark of emphasis. */
const MARKUP = /\\(.)|`([^`]*)`|\[((?:\\.|[^\\\]])*)\]\([^)]*\)|\*/g;

function plainLine(line: string): string {
  return line.replace(
    MARKUP,
    (_, escaped?: string, code?: string, link?: string) => escaped ?? code ?? plainLine(link ?? ''),
  );
}
