/** Chooses the `%name` that the printer gives each instruction. Names from the source stay where they can. */
import { memo } from '../collections';
import { forEachWithin, type Inst } from './inst';
import type { Module } from './module';

export type Namer = (inst: Inst) => string;

export const namesAsWritten: Namer = (inst) => inst.name ?? '_';

/**
 * Names may repeat from one global to the next, but not within one, and no local may hide a global:
 * after a pass, its function may refer to that global.
 */
export function uniqueNames(module: Module): Namer {
  const renamed = new Map<Inst, string>();
  const globalNames = new Set(module.globals.flatMap(({ generated, name }) => (!generated && name) || []));
  /** For each name of the source, the last global that has it, or has it inside. */
  const owners = new Map<string, Inst>();
  const unsettled: [inst: Inst, global: Inst][] = [];
  let nextNumber = 1;

  for (const global of module.globals) {
    forEachWithin(global, (inst) => {
      const { name } = inst;
      if (name === undefined || name === '_') return;
      const clashes = inst !== global && (globalNames.has(name) || owners.get(name) === global);
      if (inst.generated || clashes) return void unsettled.push([inst, global]);
      owners.set(name, global);
      if (/^%\d{1,15}$/.test(name)) nextNumber = Math.max(nextNumber, Number(name.slice(1)) + 1);
    });
  }

  // Each scope counts the suffixes that it has used. The globals' scope is filled first.
  const scopes = new Map<Inst | undefined, Map<string, number>>([[undefined, new Map()]]);
  const isTaken = (name: string): boolean => owners.has(name) || scopes.get(undefined)?.has(name) === true;
  function settle(inst: Inst, wish: string, owner: Inst | undefined): void {
    const scope = memo(scopes, owner, () => new Map<string, number>());
    let [name, suffix] = [wish, scope.get(wish) ?? 0];
    while (isTaken(name) || scope.has(name)) name = `${wish}_${++suffix}`;
    scope.set(name, 0).set(wish, suffix);
    renamed.set(inst, name);
  }
  const wishOf = ({ name = '' }: Inst): string | undefined => (/^%?\d*$/.test(name) ? undefined : name);
  for (const [inst, global] of unsettled) {
    const wish = wishOf(inst);
    if (wish === undefined) renamed.set(inst, `%${nextNumber++}`);
    else if (inst === global) settle(inst, wish, undefined);
  }
  for (const [inst, global] of unsettled) if (!renamed.has(inst)) settle(inst, inst.name ?? '', global);
  return (inst) => renamed.get(inst) ?? inst.name ?? '_';
}
