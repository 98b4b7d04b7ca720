/** Chooses the `%name` that the printer gives each instruction. Names from the source stay where they can. */
import { memo } from '../../base/collections';
import { forEachWithin, UNNAMED, type Inst } from '../inst';
import type { Module } from '../module';

export type Namer = (inst: Inst) => string;

export const namesAsWritten: Namer = (inst) => inst.name ?? '_';

/**
 * Names may repeat from one global to the next, but not within one, and no local may hide a global:
 * after a pass, its function may refer to that global.
 */
export function uniqueNames(module: Module): Namer {
  const renamed = new Array<string | undefined>(module.size).fill(undefined);
  const globalNames = new Set<string | undefined>();
  for (const { generated, name } of module.globals) if (!generated) globalNames.add(name);
  /** The names of the source that stay, but for numbers, which no wish can clash with. */
  const kept = new Set<string>();
  const numbered: Inst[] = [];
  const unsettled: [inst: Inst, global: Inst][] = [];
  let nextNumber = 1;

  for (const global of module.globals) {
    let own: Set<string> | undefined;
    forEachWithin(global, (inst) => {
      const { name } = inst;
      if (name === undefined || name === '_') return;
      const isNumber = name === UNNAMED || /^%\d*$/.test(name);
      if (inst.generated || (inst !== global && (globalNames.has(name) || own?.has(name)))) {
        return void (isNumber ? numbered.push(inst) : unsettled.push([inst, global]));
      }
      if (inst !== global) (own ??= new Set()).add(name);
      if (!isNumber) kept.add(name);
      else if (name.length <= 16) nextNumber = Math.max(nextNumber, Number(name.slice(1)) + 1);
    });
  }

  // Each scope counts the suffixes that it has used. The globals' scope is filled first.
  const scopes = new Map<Inst | undefined, Map<string, number>>([[undefined, new Map()]]);
  const isTaken = (name: string): boolean => kept.has(name) || scopes.get(undefined)?.has(name) === true;
  function settle(inst: Inst, owner: Inst | undefined): void {
    const wish = inst.name ?? '';
    const scope = memo(scopes, owner, () => new Map<string, number>());
    let name = wish;
    let suffix = scope.get(wish) ?? 0;
    while (isTaken(name) || scope.has(name)) name = `${wish}_${++suffix}`;
    scope.set(name, 0).set(wish, suffix);
    renamed[inst.id] = name;
  }
  for (const inst of numbered) renamed[inst.id] = `%${nextNumber++}`;
  for (const [inst, global] of unsettled) if (inst === global) settle(inst, undefined);
  for (const [inst, global] of unsettled) if (inst !== global) settle(inst, global);
  return (inst) => renamed[inst.id] ?? inst.name ?? '_';
}
