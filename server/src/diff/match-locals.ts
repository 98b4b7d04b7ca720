/** Pairs the values inside two versions of one global, in order, by ever looser likeness. */
import { diffArrays } from 'diff';
import { forEachMention, forEachWithin, type Inst } from '../ir/inst';
import type { Namer } from '../ir/text/names';
import { Printer } from '../ir/text/printer';
import { nameHintOf } from '../ir/value';
import { numbering, type Numbering } from './match-globals';

/** Past this many differences the two versions have little in common, and finding it is slow. */
export const MAX_EDITS = 2000;

interface Local {
  readonly inst: Inst;
  /** From the strictest to the loosest. */
  readonly likeness: readonly number[];
}

function localsOf(global: Inst, nameOfGlobal: Namer, number: Numbering): Local[] {
  const insts = new Set<Inst>();
  forEachWithin(global, (inst) => inst !== global && insts.add(inst));
  const printer = new Printer((inst) => (insts.has(inst) ? '%' : nameOfGlobal(inst)));
  const valueNumbers = new Map<Inst, number>();
  return [...insts].map((inst) => {
    const text = `${printer.head(inst)} ${nameHintOf(inst)}`;
    // Parameters of one type differ only by their place.
    let inputs = inst.form === 'param' ? String(inst.parent?.children.indexOf(inst)) : '';
    forEachMention(inst, (leaf) => (inputs += ` ${valueNumbers.get(leaf)}`));
    const value = number(text + inputs);
    valueNumbers.set(inst, value);
    const users = inst.form === 'param' ? [] : inst.uses.map(({ user, slot }) => `${user.op}.${slot}`).sort();
    return { inst, likeness: [number(`${value} ${users.join()}`), value, number(text), inst.op] };
  });
}

/** From each local of `after` that has one to its counterpart in `before`. */
export function matchLocals(before: Inst, after: Inst, namesBefore: Namer, namesAfter: Namer): Map<Inst, Inst> {
  const number = numbering();
  const pairs = new Map<Inst, Inst>();

  function align(olds: Local[], news: Local[], level: number): void {
    const [a, b] = [olds, news].map((locals) => locals.flatMap(({ likeness }) => likeness[level] ?? []));
    if (!a?.length || !b?.length) return;
    const changes = diffArrays(a, b, { maxEditLength: MAX_EDITS });
    let oldAt = 0;
    let newAt = 0;
    let oldGap = 0;
    let newGap = 0;
    for (const { added, removed, count } of changes ?? []) {
      if (!added && !removed) {
        align(olds.slice(oldGap, oldAt), news.slice(newGap, newAt), level + 1);
        for (let at = 0; at < count; at++)
          pairs.set((news[newAt + at] as Local).inst, (olds[oldAt + at] as Local).inst);
        [oldGap, newGap] = [oldAt + count, newAt + count];
      }
      if (!added) oldAt += count;
      if (!removed) newAt += count;
    }
    align(olds.slice(oldGap), news.slice(newGap), level + 1);
  }

  align(localsOf(before, namesBefore, number), localsOf(after, namesAfter, number), 0);
  return pairs;
}
