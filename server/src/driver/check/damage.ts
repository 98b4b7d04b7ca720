/** Text whose many faults have one cause, which one diagnostic names in their place. */
import { shift, type Diagnostic } from '../../base/diagnostic';
import { abbreviate, listedUpTo, plural } from '../../base/text';
import { withoutBlanks } from '../../syntax/log';
import type { Item, SnapshotTree } from '../../syntax/snapshot-tree';
import type { ParsedExcerpt } from '../excerpt';

/** More syntax errors than this are a page of them. */
const FEW_ERRORS = 20;
const NAMES_SHOWN = 4;

const errorCount = (items: readonly Item[]): number => items.reduce((sum, { errors }) => sum + errors.length, 0);

/** Much of the text does not parse, as when a log has added something to each line that was not recognized. */
export function explainGarbled(broken: readonly Item[], itemCount: number): Diagnostic | undefined {
  const [item] = broken;
  const first = item?.errors[0];
  if (!first || errorCount(broken) <= FEW_ERRORS || broken.length < itemCount / 3) return undefined;
  const span = shift(first.span, item.offset);
  if (first.code === 'limit') return { ...first, span };
  const message =
    `Much of this text is not IR. If a log or a terminal has added to its lines or wrapped them, ` +
    `send slangc's standard error straight to a file. The first of its many errors: ${first.message}`;
  return { ...first, span, message };
}

/** The widths at which consoles wrap. */
const MIN_WIDTH = 60;
const MAX_WIDTH = 400;

/** Several lines stop at one width, none goes past it, and the first error is at one of them. `text` starts at `offset`. */
export function explainWrapped(broken: readonly Item[], text: string, offset: number): Diagnostic | undefined {
  const [item] = broken;
  const first = item?.errors[0];
  if (!first) return undefined;
  const span = shift(first.span, item.offset);
  let width = 0;
  let fullLines = 0;
  let widthAtError = 0;
  let previousLength = 0;
  for (const { 0: line, index } of text.matchAll(/[^\n]*\n?/g)) {
    const own = withoutBlanks(line).replace(/\r?\n/, '');
    // slangc prints no comments, and one that is cut causes no error.
    const length = /^\s*\/\//.test(own) ? 0 : own.length;
    if (length > width) fullLines = 0;
    width = Math.max(width, length);
    if (length === width) fullLines++;
    // The error may be in the rest of the line before, which the console has moved down.
    if (offset + index <= span.start && span.start < offset + index + line.length)
      widthAtError = Math.max(length, previousLength);
    previousLength = length;
  }
  const isWrapped = width >= MIN_WIDTH && width <= MAX_WIDTH && fullLines >= 3 && widthAtError === width;
  if (!isWrapped || errorCount(broken) < 3) return undefined;
  const message =
    `Long lines seem to have been broken at column ${width}, as a console or Windows PowerShell does. ` +
    "Send slangc's standard error straight to a file, from cmd or PowerShell 7.";
  return { ...first, span, message };
}

/**
 * The names that a fragment uses and does not define, or undefined if this is no fragment. A fragment is a part
 * of what slangc printed, and lacks a good share of what it refers to. A slip by hand lacks a name or two.
 * A snapshot with a `label` is likely to be whole, and what it lacks to be a pass's fault, so it must lack most.
 */
export function missingFromFragment(tree: SnapshotTree, label?: string): string[] | undefined {
  const present = new Set<string>();
  const missing = new Set<string>();
  for (const item of tree.items) {
    for (const reference of item.bindings.free) {
      const isDefined = tree.resolve(item, reference) !== undefined || tree.locals.has(reference.name);
      (isDefined ? present : missing).add(reference.name);
    }
  }
  const used = present.size + missing.size;
  const needed = label === undefined ? Math.min(used / 5, 5) : Math.max(used / 2, 2);
  return missing.size > 0 && missing.size >= needed && isPrintedBySlangc(tree, missing) ? [...missing] : undefined;
}

/** slangc numbers each value that has no name in the source, and escapes the names of members. */
function isPrintedBySlangc(tree: SnapshotTree, missing: ReadonlySet<string>): boolean {
  const names = [...missing, ...tree.globals.keys(), ...tree.locals.keys()];
  return names.filter((name) => /^%\d+$|x5F/.test(name)).length >= 2;
}

export function explainFragment(
  { tree, label }: ParsedExcerpt,
  found: readonly Diagnostic[],
): Diagnostic[] | undefined {
  const undefinedNames = found.filter(({ code }) => code === 'undefined-name');
  const [first] = undefinedNames;
  const isMisspelled = ({ remedy }: Diagnostic): boolean => remedy?.kind === 'replace' && remedy.candidates.length > 0;
  const missing = first && !undefinedNames.every(isMisspelled) && missingFromFragment(tree, label);
  if (!first || !missing) return undefined;

  const names = missing.map((name) => abbreviate(name, 40));
  const message =
    `This looks like a fragment of a dump: it uses ${plural(missing.length, 'name')} that it does not define ` +
    `(${listedUpTo(names, NAMES_SHOWN)}). What depends on them is not checked. For that, use the whole snapshot.`;
  // A fragment may start or end in the middle of a function, so only its first syntax error is worth reading.
  const firstSyntaxError = found.find(({ code }) => code === 'syntax');
  const rest = found.filter((each) => each === firstSyntaxError || !['undefined-name', 'syntax'].includes(each.code));
  return [{ span: first.span, severity: 'information', code: 'fragment', message }, ...rest];
}
