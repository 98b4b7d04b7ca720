/** How a file is indented, so that what is inserted looks like the rest. */
import type { FormattingOptions } from 'vscode-languageserver';
import type { DocumentModel } from '../model/document-model';

const SAMPLE_LENGTH = 100_000;
const MAX_TAB_SIZE = 16;

/** One level: the least that an instruction is indented by. Undefined if none is. */
export function indentUnitOf(text: string): string | undefined {
  const instructions = text.slice(0, SAMPLE_LENGTH).matchAll(/^(\t| {1,16})\t*(?:let\b|call\b|\w+\()/gm);
  let unit: string | undefined;
  for (const [, indent = ''] of instructions) {
    if (unit === undefined || indent.length < unit.length) unit = indent;
  }
  return unit;
}

/** Undefined if the client's options make no sense. */
export function indentUnitFor({ insertSpaces, tabSize = 0 }: Partial<FormattingOptions> = {}): string | undefined {
  if (insertSpaces === false) return '\t';
  return tabSize >= 1 && tabSize <= MAX_TAB_SIZE ? ' '.repeat(tabSize) : undefined;
}

/** The white space that starts the line of `offset`. */
export function marginOf(doc: DocumentModel, offset: number): string {
  const start = doc.offsetAt({ line: doc.document.positionAt(offset).line, character: 0 });
  return /^[ \t]*/.exec(doc.source.slice({ start, end: offset }))?.[0] ?? '';
}

/** Text to insert is written with one tab to a level. `margin` goes before each line after the first. */
export const indented = (text: string, unit: string, margin = ''): string =>
  text.replace(/^\t+/gm, (tabs) => unit.repeat(tabs.length)).replace(/\n(?=.)/g, `\n${margin}`);
