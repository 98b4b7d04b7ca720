/**
 * Prints two snapshots so that a line diff shows only what changed. The later one takes the earlier
 * one's names and order. No two of its values get one name, so no change can hide behind the renaming.
 */
import { structuredPatch } from 'diff';
import { append, memo } from '../base/collections';
import { describeTable, displayName } from '../ir/describe';
import { forEachWithin, type Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { Op, opcodeName } from '../ir/opcodes';
import { uniqueNames, type Namer } from '../ir/text/names';
import { Printer } from '../ir/text/printer';
import { innermostResult, linkageOf } from '../ir/value';
import { matchGlobals } from './match-globals';
import { matchLocals, MAX_EDITS } from './match-locals';

/** One global, as each snapshot has it. A side that lacks it has no lines. */
export interface Section {
  readonly title: string;
  readonly before: readonly string[];
  readonly after: readonly string[];
}

/** Picks a function or type. The linkage name tells overloads apart, for as long as the compiler keeps it. */
export interface Selector {
  readonly name: string;
  readonly linkage?: string;
}

function select(module: Module, { name, linkage }: Selector): Inst[] {
  const linkageOfGlobal = (global: Inst): string | undefined => linkageOf(innermostResult(global));
  const linked = module.globals.filter((global) => linkageOfGlobal(global) === (linkage ?? name));
  if (linked.length > 0) return linked;
  const named = module.globals.filter(
    (global) => global.op !== Op.key && (displayName(global) === name || global.name === name),
  );
  return named.filter((global) => !linkage || !linkageOfGlobal(global));
}

export function align(before: Module, after: Module, selector?: Selector): Section[] {
  const counterparts = matchGlobals(before, after);
  const [namesBefore, namesAfter] = sharedNames(before, after, counterparts);
  const printerBefore = new Printer(namesBefore);
  const printerAfter = new Printer(namesAfter);
  const successors = new Map([...counterparts].map(([now, old]) => [old, now]));

  // A new global goes after the one that precedes it in its own snapshot.
  const additions = new Map<Inst | undefined, Inst[]>();
  let anchor: Inst | undefined;
  for (const global of after.globals) {
    if (counterparts.has(global)) anchor = counterparts.get(global);
    else append(additions, anchor, global);
  }
  const added = (at: Inst | undefined): (Inst | undefined)[][] =>
    additions.get(at)?.map((now) => [undefined, now]) ?? [];
  const pairs = [...added(undefined), ...before.globals.flatMap((old) => [[old, successors.get(old)], ...added(old)])];

  const selected = selector && new Set<Inst | undefined>([...select(before, selector), ...select(after, selector)]);
  return pairs
    .filter((pair) => !selected || pair.some((global) => selected.has(global)))
    .map(([old, now]) => ({
      title: titleOf((now ?? old) as Inst),
      before: old ? printerBefore.linesOf(old) : [],
      after: now ? printerAfter.linesOf(now) : [],
    }));
}

const UNNAMED_GLOBALS = 'unnamed globals';

const hasLocals = ({ children, decorations }: Inst): boolean =>
  children.length > 0 || decorations.some((decoration) => decoration.name !== undefined || hasLocals(decoration));

function titleOf(global: Inst): string {
  const { op } = innermostResult(global);
  if (op === Op.witness_table) return `${opcodeName(op)} ${describeTable(innermostResult(global))}`;
  if (/^%\d/.test(displayName(global)) || global.name === undefined)
    return op === Op.func ? opcodeName(op) : UNNAMED_GLOBALS;
  return `${opcodeName(op)} ${displayName(global)}`;
}

const globalsOnly =
  (module: Module, nameOf: Namer): Namer =>
  (inst) =>
    inst.parent === module.root ? nameOf(inst) : '%';

function sharedNames(before: Module, after: Module, counterparts: ReadonlyMap<Inst, Inst>): [Namer, Namer] {
  const marked =
    (nameOf: Namer): Namer =>
    (inst) =>
      inst.op === Op.Undefined ? `${inst.name}_undefined` : nameOf(inst);
  const namesBefore = marked(uniqueNames(before));
  const taken = new Set<string>();
  forEachWithin(before.root, (inst) => taken.add(namesBefore(inst)));
  const partners = new Map(counterparts);
  const fresh = new Map<Inst, string>();
  const freshName = (wish: string): string => {
    let name = wish;
    for (let count = 1; taken.has(name); count++) name = `${wish}_new${count > 1 ? count : ''}`;
    taken.add(name);
    return name;
  };
  const ownNames = uniqueNames(after);
  const namesAfter = marked((inst) => {
    const partner = partners.get(inst);
    if (inst.name === '_') return '_';
    return partner?.name && partner.name !== '_'
      ? namesBefore(partner)
      : memo(fresh, inst, () => freshName(ownNames(inst)));
  });
  const globalsBefore = globalsOnly(before, namesBefore);
  const globalsAfter = globalsOnly(after, namesAfter);
  for (const [now, old] of counterparts) {
    if (!hasLocals(now)) continue;
    for (const [local, partner] of matchLocals(old, now, globalsBefore, globalsAfter)) partners.set(local, partner);
  }
  return [namesBefore, namesAfter];
}

const isChanged = ({ before, after }: Section): boolean =>
  before.length !== after.length || before.some((line, at) => line !== after[at]);

/** The changed sections as a unified diff, each hunk under its global's name. */
export function unifiedDiff(sections: readonly Section[]): string[] {
  return sections.filter(isChanged).flatMap(({ title, before, after }, at, changed) => {
    const [old, now] = [before, after].map((lines) => lines.map((line) => `${line}\n`).join(''));
    const patch =
      before.length > 0 && after.length > 0
        ? structuredPatch('', '', old ?? '', now ?? '', '', '', { context: 3, maxEditLength: MAX_EDITS })
        : undefined;
    const hunks = patch?.hunks.map(({ lines }) => lines) ?? [
      [...before.map((line) => `-${line}`), ...after.map((line) => `+${line}`)],
    ];
    if (title === UNNAMED_GLOBALS && changed[at - 1]?.title === title) return hunks.flat();
    return hunks.flatMap((lines) => [`@@ ${title} @@`, ...lines]);
  });
}

export interface ChangeSize {
  readonly added: number;
  readonly removed: number;
}

export function sizeOfChange(sections: readonly Section[]): ChangeSize {
  const lines = unifiedDiff(sections);
  const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
  return { added: count('+'), removed: count('-') };
}

/** One side, as a document. */
export const sideOf = (sections: readonly Section[], side: 'before' | 'after'): string =>
  sections.flatMap(({ [side]: lines }) => (lines.length > 1 ? [...lines, ''] : lines)).join('\n') + '\n';
