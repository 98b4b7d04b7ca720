/** The flags that subcommands share, and the reading of the files that they name. */
import { createReadStream } from 'node:fs';
import { Option, type Command } from 'commander';
import type { Diagnostic } from '../base/diagnostic';
import { Refusal } from '../base/refusal';
import { capped } from '../driver/check/text-checks';
import type { ByteSource } from '../driver/dump/bytes';
import { dumpInFile, type Dump, type FileDump } from '../driver/dump/dump';
import type { Outline } from '../driver/dump/outline';
import { parseExcerpt, type Excerpt } from '../driver/excerpt';
import { hasSyntaxErrors } from '../driver/read';
import { chooseStrictly, select, type Selection } from '../driver/selection';
import { bytesOfStream, bytesOnDisk } from '../host/node/files';
import { saveMemory } from '../host/node/tune-engine';
import { DISPATCH_STYLES, type DispatchStyle } from '../passes/support/context';
import { readDirective } from '../syntax/directive';
import { pickSnapshot, titleOf, type SnapshotRange } from '../syntax/snapshot-index';
import { RELEASES, TARGET_NAMES } from '../target/capabilities';
import { checkDirective } from '../target/directives';
import {
  BUFFER_LAYOUTS,
  describeChoice,
  MATRIX_LAYOUTS,
  type ChosenTarget,
  type Target,
  type TargetChoice,
} from '../target/target';
import { failWith, reasonOf, warn, WRONG_CALL } from './output';
import { withProgress } from './progress';
import { Reporter } from './reporter';

export { pickSnapshot };

export interface SharedFlags extends Pick<Target, 'bufferLayout' | 'matrixLayout'> {
  readonly target?: string;
  readonly profile?: string;
  readonly capability?: string[];
  readonly slang?: string;
  readonly snapshot?: string;
  readonly dispatch: DispatchStyle;
}

export const collect = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

export const withTargetFlags = (command: Command): Command =>
  command
    .option(
      '--target <name>',
      `${TARGET_NAMES.join(', ')} (default: the file's directive, what the dump shows, or hlsl)`,
    )
    .option('--profile <name>', 'any that slangc takes, such as cs_6_5 or spirv_1_4')
    .option('--capability <name>', 'a capability to add; repeatable', collect)
    .option('--slang <release>', `the release that printed the dump: ${RELEASES.join(' or ')}`)
    .addOption(
      new Option('--buffer-layout <rule>', "as slangc's -fvk-use-scalar-layout and its kin").choices(BUFFER_LAYOUTS),
    )
    .addOption(
      new Option('--matrix-layout <order>', "as slangc's -matrix-layout-row-major and its kin").choices(MATRIX_LAYOUTS),
    );

export const withSharedFlags = (command: Command): Command =>
  withTargetFlags(command)
    .option('--snapshot <N|LABEL>', 'which snapshot of the dump')
    .addOption(
      new Option('--dispatch <style>', 'how a dispatch picks its table').choices(DISPATCH_STYLES).default('switch'),
    );

export const nameOf = (file: string): string => (file === '-' ? '<stdin>' : file);

async function openBytes(file: string): Promise<ByteSource> {
  const onDisk = file === '-' ? undefined : await bytesOnDisk(file);
  if (onDisk) return onDisk;
  return withProgress(`Reading ${nameOf(file)}`, (report) =>
    bytesOfStream(file === '-' ? process.stdin : createReadStream(file), (bytes) => {
      report(`${Math.floor(bytes / 2 ** 20)} MiB`);
    }),
  );
}

/** For a file of more bytes than this, memory matters more than speed. */
const LARGE_FILE = 256 * 1024 * 1024;

export function indexBytes(file: string, bytes: ByteSource): Promise<FileDump> {
  if (bytes.size > LARGE_FILE) saveMemory();
  return withProgress(`Indexing ${nameOf(file)}`, (report) =>
    dumpInFile(bytes, { onProgress: (done) => report(done / bytes.size) }),
  );
}

/** The result may be no dump at all, which its `whyNotIr` then says. */
export async function openFile(file: string): Promise<FileDump> {
  try {
    return await indexBytes(file, await openBytes(file));
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(`cannot read ${nameOf(file)}: ${reasonOf(error)}`);
  }
}

export async function openDump(file: string): Promise<Dump> {
  const dump = await openFile(file);
  if (dump.whyNotIr) throw new Refusal(`${nameOf(file)}: ${dump.whyNotIr}`);
  return dump;
}

type TargetFlags = Omit<SharedFlags, 'snapshot' | 'dispatch'>;

export function choiceOf({
  target,
  profile,
  capability,
  slang,
  bufferLayout,
  matrixLayout,
}: TargetFlags): TargetChoice {
  return { target, profile, capabilities: capability, slang, bufferLayout, matrixLayout };
}

/** A wrong name on the command line ends the command. One in the directive is a diagnostic. */
export function targetFor(flags: TargetFlags, dump: Outline, index?: number): ChosenTarget {
  return chooseStrictly(dump, choiceOf(flags), index);
}

/** Says what the command works for, how that was chosen, and whether the dump disagrees. */
export function announceTarget(chosen: ChosenTarget, subject?: string): void {
  warn(`slir: ${subject ? `${subject}: ` : ''}target ${describeChoice(chosen)}`);
  for (const { message } of chosen.contradictions) warn(`slir: warning: ${message}`);
}

export function warnOfCuts(snapshots: readonly Pick<SnapshotRange, 'index' | 'label' | 'unclosed'>[]): void {
  const cut = snapshots.findLast(({ unclosed }) => unclosed);
  if (cut) warn(`slir: warning: ${titleOf(cut)} is cut off, so what it lacks need not be gone`);
}

/** For a command that looks for one function, which a syntax error anywhere before it can swallow. */
export function warnOfSyntaxErrors(snapshots: readonly Excerpt[]): void {
  for (const snapshot of snapshots) {
    if (!snapshot.unclosed && hasSyntaxErrors(parseExcerpt(snapshot)))
      warn(`slir: warning: ${titleOf(snapshot)} has a syntax error, which may hide code. 'slir check' shows it`);
  }
}

export async function report(file: string, dump: Dump, diagnostics: readonly Diagnostic[]): Promise<void> {
  const shown = capped(diagnostics);
  (await Reporter.of(nameOf(file), dump, shown)).print(shown, warn);
}

export interface Loaded extends Selection {
  readonly dump: Dump;
  /** For spans in the snapshot. */
  readonly reporter: Reporter;
}

/** Reads only the snapshot that is asked for, however large the dump. */
export async function loadSnapshot(file: string, flags: SharedFlags): Promise<Loaded> {
  const dump = await openDump(file);
  const selection = await select(dump, { snapshot: flags.snapshot, choice: choiceOf(flags), dispatch: flags.dispatch });
  const { snapshot, chosen } = selection;
  if (dump.snapshots.length > 1) warn(`slir: using ${titleOf(snapshot)} of ${dump.snapshots.length}`);
  announceTarget(chosen);
  await report(file, dump, checkDirective(readDirective(dump.head), chosen));
  const reporter = Reporter.forText(nameOf(file), await dump.page(snapshot.index), dump.snapshots[snapshot.index - 1]);
  return { ...selection, dump, reporter };
}

/** What cannot be done for one file is reported, and the others are still done. */
export async function forEachFile(files: readonly string[], handle: (file: string) => Promise<void>): Promise<void> {
  for (const file of files) {
    try {
      await handle(file);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      warn(`slir: ${error.message}`);
      failWith(WRONG_CALL);
    }
  }
}
