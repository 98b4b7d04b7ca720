/** Everything that can be said of a file without building IR. It is cheap enough to follow typing. */
import { checkNames } from '../../verify/names';
import { LIMITS } from '../../base/limits';
import { isError, type Diagnostic, type Span } from '../../base/diagnostic';
import { readDirective } from '../../syntax/directive';
import type { SnapshotRange } from '../../syntax/snapshot-index';
import { isTooLarge, type SnapshotTree } from '../../syntax/snapshot-tree';
import type { SourceFile } from '../../syntax/source-file';
import { compilerMessages, firstIrLine, whyNotIr, type CompilerMessage } from '../../syntax/stream-text';
import { grouped } from '../../base/text';
import { checkDirective, type ChosenTarget } from '../../target/target';
import { bodyOf, type ParsedExcerpt } from '../excerpt';

export function checkIsIr(text: string): Diagnostic[] {
  const message = whyNotIr(text);
  return message ? [{ span: { start: 0, end: 0 }, severity: 'error', code: 'not-ir', message }] : [];
}

export function checkText(source: SourceFile, chosen: ChosenTarget, snapshots: readonly SnapshotRange[]): Diagnostic[] {
  const last = source.snapshots.at(-1) as SnapshotRange;
  // A dump that is cut off says so even when the cut lies in a snapshot that is not checked.
  const cut = last.unclosed && !snapshots.includes(last) ? [cutOff(last.body, [])] : [];
  return [
    ...checkDirective(readDirective(source.text), chosen),
    ...checkBetweenSnapshots(source),
    ...snapshots.flatMap((snapshot) => checkSnapshotText(source.treeOf(snapshot), snapshot.body, snapshot.unclosed)),
    ...cut,
  ];
}

export const checkExcerpt = (snapshot: ParsedExcerpt): Diagnostic[] =>
  checkSnapshotText(snapshot.tree, bodyOf(snapshot), snapshot.unclosed);

function checkSnapshotText(tree: SnapshotTree, body: Span, unclosed: boolean): Diagnostic[] {
  if (isTooLarge(body)) {
    const message = `This snapshot has over ${grouped(LIMITS.snapshotCharacters)} characters, which is the limit, and is not read.`;
    return [{ span: { start: body.start, end: body.start }, severity: 'error', code: 'limit', message }];
  }
  const found = checkNames(tree);
  if (!unclosed) return found;
  // What the cut explains: names defined after it, and the last item with any message of the crash.
  const lastWhole = tree.items.findLast(({ errors, root }) => errors.length === 0 && root.name !== undefined);
  const explained = ({ code, span }: Diagnostic): boolean =>
    code === 'undefined-name' || span.start >= (lastWhole ? lastWhole.offset + lastWhole.root.end : 0);
  return [...found.filter((diagnostic) => !explained(diagnostic)), cutOff(body, found.filter(explained))];
}

function cutOff(body: Span, explained: readonly Diagnostic[]): Diagnostic {
  const at = Math.max(body.start, body.end - 1);
  return {
    span: { start: at, end: at },
    severity: explained.some(isError) ? 'error' : 'warning',
    code: 'cut-off',
    message:
      "The dump ends inside this snapshot, with no closing '###', as when slangc crashes. Everything before the cut is kept.",
  };
}

/** The text before each snapshot, and for the last one the text after it too. */
function gapsAround(source: SourceFile, { index, start, end }: SnapshotRange): Span[] {
  const before = { start: source.snapshots[index - 2]?.end ?? 0, end: start };
  const after = index === source.snapshots.length ? [{ start: end, end: source.text.length }] : [];
  return [before, ...after].filter((gap) => gap.end > gap.start);
}

/** slangc prints a snapshot after its pass, so a pass's messages come before its snapshot. */
export const messagesOf = (source: SourceFile, snapshot: SnapshotRange): CompilerMessage[] =>
  gapsAround(source, snapshot).flatMap((gap) => compilerMessages(source.slice(gap), gap.start));

function checkBetweenSnapshots(source: SourceFile): Diagnostic[] {
  return source.snapshots.flatMap((snapshot) => [
    ...messagesOf(source, snapshot).map(({ span, text }): Diagnostic => {
      const pass = snapshot.label?.replace(/^AFTER /, '') ?? 'this snapshot';
      const when = span.start < snapshot.start ? 'in' : 'after';
      return { span, severity: 'information', code: 'compiler-message', message: `slangc, ${when} ${pass}: ${text}` };
    }),
    ...gapsAround(source, snapshot).flatMap((gap): Diagnostic[] => {
      const span = firstIrLine(source.slice(gap), gap.start);
      const message = "This stands outside every snapshot, so it is not read. Move it between '### LABEL:' and '###'.";
      return span ? [{ span, severity: 'warning', code: 'outside-snapshot', message }] : [];
    }),
  ]);
}

/** In the order of the file. Past the limit, errors are kept first and one message stands for the rest. */
export function capped(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const byPlace = (a: Diagnostic, b: Diagnostic): number => a.span.start - b.span.start;
  const ranked = diagnostics.toSorted((a, b) => Number(isError(b)) - Number(isError(a)) || byPlace(a, b));
  const kept = ranked.slice(0, LIMITS.diagnostics).sort(byPlace);
  const next = ranked[LIMITS.diagnostics];
  const message = `There are more problems, but ${LIMITS.diagnostics} is the limit for one file.`;
  return next ? [...kept, { span: next.span, severity: 'information', code: 'limit', message }] : kept;
}
