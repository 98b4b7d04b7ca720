/** Chooses the `%name` that the printer gives each instruction. Names from the source stay where they can. */
import { forEachWithin, type Inst } from './inst';
import type { Module } from './module';

export type Namer = (inst: Inst) => string;

export const namesAsWritten: Namer = (inst) => inst.name ?? '_';

/** After a pass, a name from the source could hide a global that its function now refers to. */
export function uniqueNames(module: Module): Namer {
  const renamed = new Map<Inst, string>();
  /** For each name in use, the last global that defines it or has it inside. */
  const owners = new Map<string, Inst>();
  const globalNames = new Set<string>();
  const nameless: Inst[] = [];
  let nextNumber = 1;

  for (const global of module.globals) if (!global.generated && global.name) globalNames.add(global.name);
  for (const global of module.globals) {
    forEachWithin(global, (inst) => {
      const { name } = inst;
      if (name === undefined || name === '_') return;
      const clashes = inst !== global && (globalNames.has(name) || owners.get(name) === global);
      if (inst.generated || clashes) return void nameless.push(inst);
      owners.set(name, global);
      if (/^%\d{1,9}$/.test(name)) nextNumber = Math.max(nextNumber, Number(name.slice(1)) + 1);
    });
  }

  const suffixes = new Map<string, number>();
  for (const inst of nameless) {
    const wish = /^%\d*$/.test(inst.name || '%') ? undefined : inst.name;
    let name = wish ?? `%${nextNumber++}`;
    if (wish) {
      let suffix = suffixes.get(wish) ?? 0;
      while (owners.has(name)) name = `${wish}_${++suffix}`;
      suffixes.set(wish, suffix);
      owners.set(name, inst);
    }
    renamed.set(inst, name);
  }
  return (inst) => renamed.get(inst) ?? inst.name ?? '_';
}
