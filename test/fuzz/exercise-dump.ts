/** Puts one text through all that works on a whole dump. It throws if anything throws, or breaks a promise. */
import assert from 'node:assert/strict';
import { Refusal } from '../../server/src/base/refusal';
import { bisect } from '../../server/src/driver/bisect/bisect';
import { bisectionAsMarkdown, bisectionAsText } from '../../server/src/driver/bisect/report';
import { check, checkDump } from '../../server/src/driver/check/check';
import { compareDumps } from '../../server/src/driver/diff/compare-dumps';
import { traceLineage } from '../../server/src/driver/diff/lineage';
import { bytesInMemory } from '../../server/src/driver/dump/bytes';
import { dumpInEditor, dumpInFile, type Dump } from '../../server/src/driver/dump/dump';
import { chooseFor } from '../../server/src/driver/dump/outline';
import { parseExcerpt } from '../../server/src/driver/excerpt';
import { extractFunction } from '../../server/src/driver/extract';
import { formatDump } from '../../server/src/driver/format';
import { toDot } from '../../server/src/driver/graph/dot';
import { findCode, graphOf } from '../../server/src/driver/graph/graph';
import { compareLayouts } from '../../server/src/driver/layout/compare';
import { cppHeader } from '../../server/src/driver/layout/cpp';
import { format } from '../../server/src/syntax/formatter';
import { SourceFile } from '../../server/src/syntax/source-file';
import { TARGET_NAMES } from '../../server/src/target/capabilities';
import { chooseTarget } from '../../server/src/target/target';
import { snapshot } from '../support/dumps';
import { PREFIXES } from '../support/logs';

const ALL = { allSnapshots: true };

/** The same text always gets the same choice, so that a fault can be seen again. */
const chosenBy = <T>(text: string, options: readonly T[]): T => options[text.length % options.length];

/** A refusal is an answer. */
async function unlessRefused<T>(job: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await job();
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

export async function exerciseDump(text: string): Promise<void> {
  const dump = dumpInEditor(new SourceFile(text));
  await exerciseStreaming(text);
  exerciseLog(text);
  if (dump.whyNotIr) return;

  assert.equal((await compareDumps(dump, dump)).first, undefined, 'a dump differs from itself');
  await traceLineage(dump);
  await exerciseSnapshot(text, dump);
  const func = chosenBy(text, [undefined, /func (%\w+) *: Func\(\w+\)/.exec(text)?.[1]]);
  const bisection = await unlessRefused(() => bisect(dump, { function: func }));
  if (!bisection) return;
  bisectionAsText(bisection);
  bisectionAsMarkdown(bisection, 'a.slir');
  const blamed = dump.snapshots[(bisection.snapshot ?? 0) - 1];
  if (bisection.verdict === 'changed') assert.ok(blamed.changed, 'a pass that changed nothing is blamed');
}

async function exerciseStreaming(original: string): Promise<void> {
  const isUtf16 = chosenBy(original, [false, false, true]);
  const bytes = Buffer.from(`\ufeff${original}`, isUtf16 ? 'utf16le' : 'utf8');
  const text = new TextDecoder(isUtf16 ? 'utf-16le' : 'utf-8').decode(bytes);
  const source = new SourceFile(text);
  // A log is recognized by several lines together, so it needs chunks of a real size.
  const dump = await dumpInFile(bytesInMemory(bytes), source.isLog ? {} : { chunkSize: 2048 });
  assert.deepEqual(dump.snapshots, dumpInEditor(source).snapshots, 'the file and the editor list other snapshots');
  assert.deepEqual(await checkDump(dump, ALL), check(text, ALL), 'the file and the editor find other faults');
  if (source.isLog) return;
  let formatted = '';
  for await (const part of formatDump(dump)) formatted += part.text;
  assert.equal(formatted, format(source), 'the file and the editor are formatted differently');
}

function exerciseLog(text: string): void {
  if (new SourceFile(text).isLog || /###|\r/.test(text)) return;
  const dump = snapshot('AFTER simplifyIR', `${text}\n`);
  const log = chosenBy(text, Object.values(PREFIXES))(dump);
  const codesOf = (each: string): string[] => check(each).diagnostics.map(({ code }) => code);
  assert.deepEqual(codesOf(log), codesOf(dump), 'a log reads otherwise than its dump');
}

async function exerciseSnapshot(text: string, dump: Dump): Promise<void> {
  const excerpt = await dump.excerpt(dump.snapshots.length);
  const parsed = parseExcerpt(excerpt);
  const chosen = chooseFor(dump, {}, excerpt.index);
  const options = { target: chosen.target, dispatch: 'switch' } as const;
  await unlessRefused(() => cppHeader(parsed, options));
  compareLayouts(parsed, options, chooseTarget({ target: chosenBy(text, TARGET_NAMES) }).target);

  const functions = parsed.tree.items.filter(({ root }) => root.mnemonic === 'func' && root.name?.startsWith('%'));
  const name = chosenBy(text, functions)?.root.name;
  if (name === undefined) return;
  await unlessRefused(() => toDot(graphOf(findCode(parsed, name), { release: chosen.target.release })));
  const extract = await unlessRefused(() => extractFunction({ snapshot: excerpt, chosen, function: name }));
  const isBroken = ({ code }: { code: string }): boolean => /^(syntax|.*-name|fragment|cut-off|limit)$/.test(code);
  if (!extract || check(text, { snapshot: String(excerpt.index) }).diagnostics.some(isBroken)) return;
  assert.deepEqual(
    check(extract.text)
      .diagnostics.filter(isBroken)
      .map(({ code }) => code),
    [],
    'the extract of sound text is broken',
  );
}
