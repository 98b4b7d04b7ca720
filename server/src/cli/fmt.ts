import { Option, type Command } from 'commander';
import type { Diagnostic } from '../base/diagnostic';
import { LIMITS } from '../base/limits';
import { Refusal } from '../base/refusal';
import { withLineFeeds } from '../base/text';
import { notIr } from '../driver/check/text-checks';
import { BYTE_ORDER_MARK, encode } from '../driver/dump/bytes';
import type { Dump, FileDump } from '../driver/dump/dump';
import { formatDump, type FormattedPart } from '../driver/format';
import { bytesOfStream } from '../host/node/files';
import { LogFilter, withoutBlanks } from '../syntax/log';
import { forEachFile, indexBytes, nameOf, openFile, report } from './input';
import { emit, ERRORS_REPORTED, failWith, replaceFile, say } from './output';
import { withProgress } from './progress';

interface Flags {
  readonly check?: boolean;
  readonly write?: boolean;
}

export function addFmt(program: Command): void {
  program
    .command('fmt')
    .description('lay files out afresh, changing only white space')
    .argument('<FILE...>')
    .addOption(
      new Option('--check', 'list the files that would change, and exit with 1 if there are any').conflicts('write'),
    )
    .option('--write', 'replace the files')
    .action((files: string[], flags: Flags) => {
      if (flags.write && files.includes('-')) throw new Refusal('--write cannot replace standard input.');
      return forEachFile(files, (file) => formatFile(file, flags));
    });
}

async function formatFile(file: string, flags: Flags): Promise<void> {
  const dump = await openFile(file);
  if (dump.whyNotIr) return report(file, dump, notIr(dump.whyNotIr));
  if (dump.isLog && (flags.check || flags.write)) {
    throw new Refusal(
      `${nameOf(file)} is a log, and formatting would lose what the log added to its lines. ` +
        "Without --check or --write, 'slir fmt' prints the dump alone.",
    );
  }
  if (flags.write) return rewrite(file, dump);

  const clean = dump.isLog ? await indexBytes(file, await bytesOfStream(withoutLog(dump))) : dump;
  let isChanged = false;
  await formatting(file, clean, async (parts) => {
    for await (const part of parts) {
      isChanged ||= part.isChanged;
      if (!flags.check) await emit(part.text);
    }
  });
  if (!flags.check || !isChanged) return;
  say(nameOf(file));
  failWith(ERRORS_REPORTED);
}

async function rewrite(file: string, dump: FileDump): Promise<void> {
  const { encoding, markLength, hasInvalidBytes } = dump.reader;
  let isChanged = false;
  async function* encoded(parts: AsyncIterable<FormattedPart>): AsyncGenerator<Uint8Array> {
    if (markLength > 0) yield encode(BYTE_ORDER_MARK, encoding);
    for await (const part of parts) {
      isChanged ||= part.isChanged;
      yield encode(part.text, encoding);
    }
  }
  const bytes = await formatting(file, dump, (parts) => bytesOfStream(encoded(parts)));
  if (!isChanged) return;
  if (hasInvalidBytes) throw new Refusal(`${file} has bytes that are not valid text, which rewriting it would lose.`);
  await replaceFile(file, bytes);
}

/** Gives the formatted parts to `consume`, with progress, and then reports their syntax errors. */
async function formatting<T>(
  file: string,
  dump: Dump,
  consume: (parts: AsyncIterable<FormattedPart>) => Promise<T>,
): Promise<T> {
  const errors: Diagnostic[] = [];
  async function* parts(onProgress: (fraction: number) => void): AsyncGenerator<FormattedPart> {
    for await (const part of formatDump(dump)) {
      if (errors.length <= LIMITS.diagnostics) errors.push(...part.errors);
      yield part;
      onProgress(part.end / dump.length);
    }
  }
  const result = await withProgress(`Formatting ${nameOf(file)}`, (onProgress) => consume(parts(onProgress)));
  await report(file, dump, errors);
  return result;
}

async function* withoutLog({ reader }: FileDump): AsyncGenerator<Uint8Array> {
  const filter = new LogFilter();
  for await (const text of reader.piecesAgain())
    yield encode(withoutBlanks(filter.clean(withLineFeeds(text))), 'utf-8');
}
