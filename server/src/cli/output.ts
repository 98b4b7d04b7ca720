/** Writes to the terminal and to files. Text from a file never reaches a terminal as control codes. */
import { fstatSync, type BigIntStats } from 'node:fs';
import { stat } from 'node:fs/promises';
import { Refusal } from '../base/refusal';
import { aligned, printable } from '../base/text';
import { bytesInMemory, encode, type ByteSource } from '../driver/dump/bytes';
import { replaceWhole } from '../host/node/replace-file';
import { clearProgress } from './progress';

export const ERRORS_REPORTED = 1;
export const WRONG_CALL = 2;

export function say(text: string): void {
  clearProgress();
  process.stdout.write(`${printable(text)}\n`);
}

export function warn(text: string): void {
  clearProgress();
  process.stderr.write(`${printable(text)}\n`);
}

/** IR that goes to a file or a pipe stays exactly as it is. Settles once the text is written, or cannot be. */
export function emit(text: string): Promise<void> {
  const { stdout } = process;
  if (stdout.isTTY) clearProgress();
  const shown = stdout.isTTY ? printable(text.replaceAll('\r\n', '\n')) : text;
  return new Promise((resolve) => stdout.write(shown, () => resolve()));
}

/** The `\u` escapes of `printable` are also JSON's own. */
export const sayJson = (value: unknown): void => say(JSON.stringify(value, undefined, 2));

const LINES_AT_ONCE = 1000;

/** For a list whose text would be too long to hold. */
export async function sayEach<T>(items: readonly T[], textOf: (item: T, at: number) => string): Promise<void> {
  for (let start = 0; start < items.length; start += LINES_AT_ONCE) {
    const lines = items.slice(start, start + LINES_AT_ONCE).map((item, at) => textOf(item, start + at));
    await emit(`${printable(lines.join('\n'))}\n`);
  }
}

export async function sayJsonList<T>(items: readonly T[], jsonOf: (item: T) => object): Promise<void> {
  say('[');
  await sayEach(items, (item, at) => {
    const json = JSON.stringify(jsonOf(item), undefined, 2).replaceAll('\n', '\n  ');
    return `  ${json}${at < items.length - 1 ? ',' : ''}`;
  });
  say(']');
}

export function failWith(status: number): void {
  process.exitCode = Math.max(Number(process.exitCode ?? 0), status);
}

/** Columns of text, with those of `numeric` set to the right. */
export const table = (rows: readonly (readonly string[])[], numeric: readonly number[], indent = ''): string[] =>
  aligned(rows, (column) => numeric.includes(column)).map((row) => (indent + row.join('  ')).trimEnd());

export const reasonOf = (error: unknown): string =>
  error instanceof Error ? error.message.replace(/^[A-Z]+: ([^,]*),.*/s, '$1') : String(error);

export async function replaceFile(path: string, content: string | ByteSource): Promise<void> {
  try {
    await replaceWhole(path, typeof content === 'string' ? bytesInMemory(encode(content, 'utf-8')) : content);
  } catch (error) {
    throw new Refusal(`cannot write ${path}: ${reasonOf(error)}`);
  }
}

async function regularFile(path: string): Promise<BigIntStats | undefined> {
  try {
    const info = path === '-' ? fstatSync(0, { bigint: true }) : await stat(path, { bigint: true });
    return info.isFile() ? info : undefined;
  } catch {
    return undefined;
  }
}

/** A command's output holds less than its input, so it must not take its place, under any of its names. */
export async function refuseToOverwrite(input: string, output: string | undefined): Promise<void> {
  if (output === undefined || output === '-') return;
  const read = await regularFile(input);
  const written = await regularFile(output);
  if (read && written && read.dev === written.dev && read.ino === written.ino) {
    throw new Refusal(`${output} is the input, and the output would replace it. Write to another file.`);
  }
}

/** Writes a command's result where `-o` says. After an error, a file that is already there stays as it is. */
export async function writeOutput(output: string | undefined, text: string): Promise<void> {
  if (output === undefined || output === '-') return emit(text);
  if (process.exitCode && (await regularFile(output))) warn(`slir: ${output} is left as it was, because of the errors`);
  else await replaceFile(output, text);
}
