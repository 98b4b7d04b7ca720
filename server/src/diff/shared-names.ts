/** Names under which two snapshots can be compared as text. Only paired values share one, so no change can hide. */
import { memo } from '../base/collections';
import { forEachWithin, type Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { Op } from '../ir/opcodes';
import { uniqueNames, type Namer } from '../ir/text/names';

const NEW = '_new';

const hasName = ({ name }: Inst): boolean => name !== undefined && name !== '_';

/** The earlier snapshot keeps its names. The later one takes them, through `partners`. */
export function sharedNames(
  before: Module,
  after: Module,
  partners: ReadonlyMap<Inst, Inst>,
): { before: Namer; after: Namer } {
  const ownBefore = uniqueNames(before);
  const ownAfter = uniqueNames(after);
  const taken = new Set<string>();
  forEachWithin(before.root, (inst) => taken.add(ownBefore(inst)));

  const lastCounts = new Map<string, number>();
  function claim(preferred: string, suffix: string): string {
    let name = preferred;
    let count = lastCounts.get(preferred + suffix) ?? 0;
    while (taken.has(name)) name = `${preferred}${suffix}${++count > 1 ? count : ''}`;
    lastCounts.set(preferred + suffix, count);
    taken.add(name);
    return name;
  }

  const renamed = new Map<Inst, string>();
  const globalNames = new Set<string>();
  for (const global of before.globals.filter(hasName)) {
    const name = ownBefore(global);
    if (globalNames.has(name)) renamed.set(global, claim(name, '_duplicate'));
    globalNames.add(name);
  }

  const undefinedNames = new Map<string | undefined, string>();
  const nameUndefined = ({ name }: Inst): string => memo(undefinedNames, name, () => claim(`${name}_undefined`, NEW));

  const namesBefore: Namer = (inst) =>
    inst.op === Op.Undefined ? nameUndefined(inst) : (renamed.get(inst) ?? ownBefore(inst));
  const namesAfter: Namer = (inst) => {
    if (inst.op === Op.Undefined) return nameUndefined(inst);
    if (!hasName(inst)) return '_';
    const partner = partners.get(inst);
    if (partner && hasName(partner)) return namesBefore(partner);
    return memo(renamed, inst, () => claim(ownAfter(inst), NEW));
  };
  return { before: namesBefore, after: namesAfter };
}
