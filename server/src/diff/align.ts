/** Prints two snapshots so that a line diff shows only what changed. The later takes the earlier one's names and order. */
import { structuredPatch } from 'diff';
import { append } from '../base/collections';
import { describeTable, displayName } from '../ir/describe';
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { Op, opcodeName } from '../ir/opcodes';
import type { Namer } from '../ir/text/names';
import { Printer, type Listing } from '../ir/text/printer';
import { innermostResult } from '../ir/value';
import { isNumbered, select, type Selector, type Selectors } from './identity';
import { MAX_EDITS } from './match-locals';
import { pairValues } from './pairing';
import { sharedNames } from './shared-names';

export type { Selector };

export type Side = 'before' | 'after';

/** One global, in each snapshot that has it. */
export type GlobalPair = Readonly<Record<Side, Inst | undefined>>;

/** The text of a `GlobalPair`. A side that lacks the global has no lines. */
export interface Section {
  readonly title: string;
  readonly before: readonly string[];
  readonly after: readonly string[];
}

export class Alignment {
  /** In the earlier snapshot's order. */
  readonly pairs: readonly GlobalPair[];
  private readonly names: Readonly<Record<Side, Namer>>;
  private readonly printers: Readonly<Record<Side, Printer>>;

  constructor(
    readonly before: Module,
    readonly after: Module,
  ) {
    const partners = pairValues(before, after);
    this.pairs = orderedPairs(before, after, partners);
    this.names = sharedNames(before, after, partners);
    this.printers = { before: new Printer(this.names.before), after: new Printer(this.names.after) };
  }

  /** The pairs that any of `selectors` picks on either side, or all if none are given. */
  select(selectors?: Selectors): readonly GlobalPair[] {
    if (!selectors) return this.pairs;
    const picksOf = (selector: Selector): Inst[] => [
      ...select(this.before.globals, 'before', selector),
      ...select(this.after.globals, 'after', selector),
    ];
    const picked = new Set<Inst | undefined>([selectors].flat().flatMap(picksOf));
    return this.pairs.filter(({ before, after }) => picked.has(before) || picked.has(after));
  }

  /** Its source name, or else the number that both sides are printed with. */
  nameOf({ before, after }: GlobalPair): string {
    const global = (after ?? before) as Inst;
    const name = displayName(global);
    return isNumbered(name) ? this.names[after ? 'after' : 'before'](global) : name;
  }

  sectionOf(pair: GlobalPair): Section {
    const { before, after } = pair;
    return {
      title: titleOf((after ?? before) as Inst, this.nameOf(pair)),
      before: before ? this.printers.before.linesOf(before) : [],
      after: after ? this.printers.after.linesOf(after) : [],
    };
  }

  /** One side as a document, with the place in its snapshot that each line came from. */
  listing(side: Side, selectors?: Selectors): Listing {
    const globals = this.select(selectors).flatMap((pair) => pair[side] ?? []);
    return new Printer(this.names[side]).globals(globals);
  }
}

export function align(before: Module, after: Module, selectors?: Selectors): Section[] {
  const alignment = new Alignment(before, after);
  return alignment.select(selectors).map((pair) => alignment.sectionOf(pair));
}

/** A new global goes after the one that precedes it in its own snapshot. */
function orderedPairs(before: Module, after: Module, partners: ReadonlyMap<Inst, Inst>): GlobalPair[] {
  const successors = new Map<Inst, Inst>();
  const addedAfter = new Map<Inst | undefined, GlobalPair[]>();
  let anchor: Inst | undefined;
  for (const global of after.globals) {
    const partner = partners.get(global);
    if (partner) successors.set(partner, global);
    else append(addedAfter, anchor, { before: undefined, after: global });
    anchor = partner ?? anchor;
  }
  const rest = before.globals.flatMap((global) => [
    { before: global, after: successors.get(global) },
    ...(addedAfter.get(global) ?? []),
  ]);
  return [...(addedAfter.get(undefined) ?? []), ...rest];
}

const UNNAMED_GLOBALS = 'unnamed globals';

function titleOf(global: Inst, name: string): string {
  const inner = innermostResult(global);
  const kind = opcodeName(inner.op);
  if (inner.op === Op.witness_table) return `${kind} ${describeTable(inner)}`;
  const hasName = global.name !== undefined && !isNumbered(name);
  return hasName || inner.op === Op.func ? `${kind} ${name}` : UNNAMED_GLOBALS;
}

const isChanged = ({ before, after }: Section): boolean =>
  before.length !== after.length || before.some((line, at) => line !== after[at]);

function hunksOf({ before, after }: Section): string[][] {
  const textOf = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join('');
  if (before.length > 0 && after.length > 0) {
    const options = { context: 3, maxEditLength: MAX_EDITS };
    const patch = structuredPatch('', '', textOf(before), textOf(after), '', '', options);
    if (patch) return patch.hunks.map(({ lines }) => lines);
  }
  return [[...before.map((line) => `-${line}`), ...after.map((line) => `+${line}`)]];
}

/** The changed sections as a unified diff, each hunk under its global's name. */
export function unifiedDiff(sections: readonly Section[]): string[] {
  return sections.filter(isChanged).flatMap((section, at, changed) => {
    const { title } = section;
    if (title === UNNAMED_GLOBALS && changed[at - 1]?.title === title) return hunksOf(section).flat();
    return hunksOf(section).flatMap((lines) => [`@@ ${title} @@`, ...lines]);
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
