/** Writes to the terminal and to files. Text from a file never reaches a terminal as control codes. */
import { stat, writeFile } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import { Refusal } from '../base/refusal';
import { aligned, printable } from '../base/text';

export const ERRORS_REPORTED = 1;
export const WRONG_CALL = 2;

export function say(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function warn(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

/** IR that goes to a file or a pipe stays exactly as it is. */
export function emit(text: string): void {
  process.stdout.write(process.stdout.isTTY ? printable(text.replaceAll('\r\n', '\n')) : text);
}

/** The `\u` escapes of `printable` are also JSON's own. */
export const sayJson = (value: unknown): void => say(JSON.stringify(value, undefined, 2));

export function failWith(status: number): void {
  process.exitCode = Math.max(Number(process.exitCode ?? 0), status);
}

/** Columns of text, with those of `numeric` set to the right. */
export const table = (rows: readonly (readonly string[])[], numeric: readonly number[], indent = ''): string[] =>
  aligned(rows, (column) => numeric.includes(column)).map((row) => (indent + row.join('  ')).trimEnd());

export const reasonOf = (error: unknown): string =>
  error instanceof Error ? error.message.replace(/^[A-Z]+: ([^,]*),.*/s, '$1') : String(error);

/** Replaces a file whole or not at all. A device or a pipe is written to, never replaced. */
export async function replaceFile(path: string, content: string | Buffer): Promise<void> {
  try {
    const existing = await stat(path).catch(() => undefined);
    await (existing && !existing.isFile() ? writeFile : writeFileAtomic)(path, content);
  } catch (error) {
    throw new Refusal(`cannot write ${path}: ${reasonOf(error)}`);
  }
}
