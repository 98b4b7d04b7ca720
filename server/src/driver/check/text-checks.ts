/** Everything that can be said of a file without building IR. It is cheap enough to follow typing. */
import { isError, type Diagnostic, type Span } from '../../base/diagnostic';
import { LIMITS } from '../../base/limits';
import { grouped } from '../../base/text';
import { leadingLines, readDirective } from '../../syntax/directive';
import { checkedSnapshots, isUnlinked, passNameOf, type SnapshotRange } from '../../syntax/snapshot-index';
import { isTooLarge } from '../../syntax/snapshot-tree';
import type { SourceFile } from '../../syntax/source-file';
import { EMPTY_FILE, type CompilerMessage } from '../../syntax/stream-text';
import { checkDirective } from '../../target/directives';
import type { ChosenTarget } from '../../target/target';
import { checkNames } from '../../verify/names';
import { snapshotAt, type Outline, type SnapshotSummary } from '../dump/outline';
import { followsUnseenPasses } from '../dump/picked-passes';
import { tooManySnapshots } from '../dump/scanner';
import { bodyOf, excerptOf, parseExcerpt, type ParsedExcerpt } from '../excerpt';
import { explainFragment, explainGarbled, explainWrapped } from './damage';

const START: Span = { start: 0, end: 0 };

/** The one diagnostic of a file that cannot be read as a dump. An empty file may be one that is yet to be written. */
export function notIr(message: string | undefined): Diagnostic[] {
  if (message === undefined) return [];
  const severity = message === EMPTY_FILE ? 'warning' : 'error';
  return [{ span: START, severity, code: message === tooManySnapshots() ? 'limit' : 'not-ir', message }];
}

/** A document that has never been saved starts empty, and that is no fault. */
export const checkIsIr = ({ whyNotIr }: Outline, isOnDisk: boolean): Diagnostic[] =>
  whyNotIr === EMPTY_FILE && !isOnDisk ? [] : notIr(whyNotIr);

/** For a file that is open, whose trees are kept from one edit to the next. */
export const checkText = (source: SourceFile, snapshots: readonly SnapshotRange[]): Diagnostic[] =>
  snapshots.flatMap((snapshot) => checkExcerpt(parseExcerpt(excerptOf(source, snapshot), source.treeOf(snapshot))));

/** The target of the program that starts at `start`. */
export interface PlacedChoice {
  readonly chosen: ChosenTarget;
  readonly start: number;
}

function misplacedDirectives({ head, directives }: Outline): Diagnostic[] {
  const end = [...leadingLines(head)].at(-1)?.end ?? 0;
  const message = 'This directive is not read. Move it to the top of the file.';
  return directives
    .filter(({ start }) => start >= end)
    .map((span) => ({ span, severity: 'warning', code: 'directive', message }));
}

/** Faults of the directive, and choices that contradict the dump, each at the first program that has it. */
export function checkChoices(outline: Outline, choices: readonly PlacedChoice[]): Diagnostic[] {
  const directive = readDirective(outline.head);
  const faults = misplacedDirectives(outline);
  for (const { chosen, start } of choices) {
    const contradictions = chosen.contradictions.map(({ key, value, message }): Diagnostic => {
      const entry = directive?.entries.findLast((each) => each.key === key && each.value === value);
      return {
        span: entry?.valueSpan ?? { start, end: start },
        severity: 'warning',
        code: 'contradicts-dump',
        message,
      };
    });
    const said = new Set(faults.map(({ message }) => message));
    faults.push(
      ...[...checkDirective(directive, chosen), ...contradictions].filter(({ message }) => !said.has(message)),
    );
  }
  return faults;
}

/** What lies between snapshots. */
export function checkOutline(outline: Outline): Diagnostic[] {
  const messages = outline.snapshots.flatMap((snapshot) =>
    snapshot.messages.map((printed): Diagnostic => {
      const { span, text } = printed;
      const message = `slangc, ${whenPrinted(outline, snapshot, printed)}: ${text}`;
      return { span, severity: 'information', code: 'compiler-message', message };
    }),
  );
  const stray = outline.strayIr.map((span): Diagnostic => {
    const message = "This stands outside every snapshot, so it is not read. Move it between '### LABEL:' and '###'.";
    return { span, severity: 'warning', code: 'outside-snapshot', message };
  });
  return [...messages, ...stray];
}

/** The last snapshot that is cut off, of those that are not `checked` and so do not report it themselves. */
export function uncheckedCut<S extends Pick<SnapshotRange, 'unclosed'>>(
  all: readonly S[],
  checked: readonly S[],
): S | undefined {
  const isChecked = new Set(checked);
  return all.findLast((snapshot) => snapshot.unclosed && !isChecked.has(snapshot));
}

/** Its cut alone, which is as grave as when the snapshot is checked. */
export const checkCut = (snapshot: ParsedExcerpt): Diagnostic =>
  checkExcerpt(snapshot).find(({ code }) => code === 'cut-off') ?? cutOff(bodyOf(snapshot), []);

/** Without this, a run comment that is never run would look like one that passes. `alsoRun` are by number. */
export function checkSkippedRuns(outline: Outline, alsoRun: readonly number[] = []): Diagnostic[] {
  const run = new Set([...checkedSnapshots(outline.snapshots).map(({ index }) => index), ...alsoRun]);
  const message =
    "A check of the file does not run this. It runs only those inside a module's snapshot, or a program's first.";
  return outline.runComments.flatMap((span): Diagnostic[] => {
    const { index, body } = snapshotAt(outline, span.start);
    const isRun = run.has(index) && body.start <= span.start && span.start < body.end;
    return isRun ? [] : [{ span, severity: 'warning', code: 'run-skipped', message }];
  });
}

function whenPrinted(outline: Outline, snapshot: SnapshotSummary, { span, severity }: CompilerMessage): string {
  const { index, label = 'this snapshot', start } = snapshot;
  if (span.start >= start)
    return label.startsWith('BEFORE ') ? label.replace('BEFORE', 'in or after') : `after ${passNameOf(label)}`;
  // The error may as well have ended the compilation before.
  if (isUnlinked(snapshot) && severity === 'error' && index > 1) return `before snapshot ${index}`;
  return followsUnseenPasses(outline, index) ? `in some pass before snapshot ${index}` : `in ${passNameOf(label)}`;
}

export function tooLarge({ start }: Span): Diagnostic {
  const message = `This snapshot has over ${grouped(LIMITS.snapshotCharacters)} characters, which is the limit, and is not read.`;
  return { span: { start, end: start }, severity: 'error', code: 'limit', message };
}

export function checkExcerpt(snapshot: ParsedExcerpt): Diagnostic[] {
  const { tree, text, offset, unclosed } = snapshot;
  const body = bodyOf(snapshot);
  if (isTooLarge(body)) return [tooLarge(body)];
  const broken = tree.items.filter(({ errors }) => errors.length > 0);
  const garbled = explainWrapped(broken, text, offset) ?? explainGarbled(broken, tree.items.length);
  if (garbled) return [garbled];
  const found = checkNames(tree);
  if (!unclosed) return explainFragment(snapshot, found) ?? found;
  // What the cut explains: names defined after it, and the last item with any message of the crash.
  const lastWhole = tree.items.findLast(({ errors, root }) => errors.length === 0 && root.name !== undefined);
  const wholeEnd = lastWhole ? lastWhole.offset + lastWhole.root.end : 0;
  const explained = ({ code, span }: Diagnostic): boolean => code === 'undefined-name' || span.start >= wholeEnd;
  return [...found.filter((diagnostic) => !explained(diagnostic)), cutOff(body, found.filter(explained))];
}

function cutOff(body: Span, explained: readonly Diagnostic[]): Diagnostic {
  const at = Math.max(body.start, body.end - 1);
  return {
    span: { start: at, end: at },
    severity: explained.some(isError) ? 'error' : 'warning',
    code: 'cut-off',
    message:
      "This snapshot is cut off, with no closing '###', as when slangc crashes. Everything before the cut is kept.",
  };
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
