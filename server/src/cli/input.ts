/** The flags that subcommands share, and the reading of the files that they name. */
import { constants } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { Option, type Command } from 'commander';
import { excerptOf, parseExcerpt, type ParsedExcerpt } from '../driver/excerpt';
import type { Configuration } from '../driver/lowering';
import { bytesInMemory, bytesOnDisk } from '../driver/dump/bytes';
import { Refusal } from '../base/refusal';
import { dumpInFile, type Dump, type SnapshotSummary } from '../driver/dump/dump';
import { DISPATCH_STYLES, type DispatchStyle } from '../passes/support/context';
import { readDirective } from '../syntax/directive';
import { defaultSnapshot, findSnapshot, titleOf } from '../syntax/snapshot-index';
import { SourceFile } from '../syntax/source-file';
import { whyNotIr } from '../syntax/stream-text';
import { didYouMean, nearest, plural } from '../base/text';
import { RELEASES, TARGET_NAMES } from '../target/capabilities';
import { checkDirective, choiceOfDirective, chooseTarget, type ChosenTarget } from '../target/target';
import { failWith, reasonOf, warn, WRONG_CALL } from './output';
import { Reporter } from './reporter';

export interface SharedFlags {
  readonly target?: string;
  readonly profile?: string;
  readonly capability?: string[];
  readonly slang?: string;
  readonly snapshot?: string;
  readonly dispatch: DispatchStyle;
}

export const collect = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

export const withSharedFlags = (command: Command): Command =>
  command
    .option('--target <name>', `${TARGET_NAMES.join(', ')} (default: the file's directive, else hlsl)`)
    .option('--profile <name>', 'such as sm_6_5 or spirv_1_4')
    .option('--capability <name>', 'a capability to add; repeatable', collect)
    .option('--slang <release>', `the release that printed the dump: ${RELEASES.join(' or ')}`)
    .option('--snapshot <N|LABEL>', 'which snapshot of the dump')
    .addOption(
      new Option('--dispatch <style>', 'how a dispatch picks its table').choices(DISPATCH_STYLES).default('switch'),
    );

export const nameOf = (file: string): string => (file === '-' ? '<stdin>' : file);

async function reading<T>(file: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(`cannot read ${nameOf(file)}: ${reasonOf(error)}`);
  }
}

export const readBytes = (file: string): Promise<Buffer> =>
  reading(file, async () => {
    if (file === '-') return buffer(process.stdin);
    if ((await stat(file)).size <= constants.MAX_STRING_LENGTH) return readFile(file);
    throw new Refusal(
      `${file} is too large to read whole. Take one snapshot out with: slir lower --passes none --snapshot N`,
    );
  });

export const openDump = (file: string): Promise<Dump> =>
  reading(file, async () => {
    const canSeek = file !== '-' && (await stat(file)).isFile();
    const dump = await dumpInFile(canSeek ? bytesOnDisk(file) : bytesInMemory(await readBytes(file)));
    const why = whyNotIr(dump.head);
    if (why) throw new Refusal(`${nameOf(file)}: ${why}`);
    return dump;
  });

export function pickSnapshot<T extends Pick<SnapshotSummary, 'index' | 'label'>>(
  snapshots: readonly T[],
  wanted: string | undefined,
): T {
  const snapshot = wanted === undefined ? defaultSnapshot(snapshots) : findSnapshot(snapshots, wanted);
  if (snapshot) return snapshot;
  const labels = new Set(snapshots.flatMap(({ label }) => label?.replace(/^AFTER /, '') ?? []));
  const hint = didYouMean(nearest(wanted ?? '', labels, 4)) || " 'slir snapshots' lists them.";
  throw new Refusal(
    `There is no snapshot '${wanted}' among the file's ${plural(snapshots.length, 'snapshot')}.${hint}`,
  );
}

/** A wrong name on the command line ends the command. One in the directive is a diagnostic. */
export function targetFor(flags: SharedFlags, text: string): ChosenTarget {
  const given = { target: flags.target, profile: flags.profile, capabilities: flags.capability, slang: flags.slang };
  const chosen = chooseTarget(given, choiceOfDirective(readDirective(text)));
  const wrong = chosen.unknown.find(({ key, value }) => [flags[key]].flat().includes(value));
  if (wrong) throw new Refusal(wrong.message);
  return chosen;
}

export interface Loaded {
  readonly snapshot: ParsedExcerpt;
  readonly chosen: ChosenTarget;
  readonly configuration: Configuration;
  readonly reporter: Reporter;
}

/** Reads only the snapshot that is asked for, however large the dump. */
export async function loadSnapshot(file: string, flags: SharedFlags): Promise<Loaded> {
  const dump = await openDump(file);
  const chosen = targetFor(flags, dump.head);
  const summary = pickSnapshot(dump.snapshots, flags.snapshot);
  if (dump.snapshots.length > 1) warn(`slir: using ${titleOf(summary)} of ${dump.snapshots.length}`);
  new Reporter(nameOf(file), dump.head).print(checkDirective(readDirective(dump.head), chosen), warn);

  const page = new SourceFile(await dump.page(summary.index));
  const snapshot = parseExcerpt({ ...excerptOf(page, page.snapshotAt(0)), index: summary.index });
  return {
    snapshot,
    chosen,
    configuration: { target: chosen.target, dispatch: flags.dispatch },
    reporter: new Reporter(nameOf(file), page.text, summary.line),
  };
}

/** A file that cannot be read is reported, and the others are still done. */
export async function forEachFile(
  files: readonly string[],
  handle: (file: string, bytes: Buffer) => void | Promise<void>,
): Promise<void> {
  for (const file of files) {
    const bytes = await readBytes(file).catch((error: unknown) => {
      warn(`slir: ${reasonOf(error)}`);
      failWith(WRONG_CALL);
    });
    if (bytes) await handle(file, bytes);
  }
}
