/** Where no layout is recorded, a uniform lies after all those declared before it, used or not. On cpp a buffer is one too. */
import type { Inst } from '../inst';
import type { InstSet } from '../inst-set';
import type { Module } from '../module';
import { Op } from '../opcodes';
import { hasDecoration } from '../value';

/** Adds all such parameters, if one is kept. `visit` adds what an instruction needs. */
export function keepUniforms(module: Module, kept: InstSet, visit: (inst: Inst) => void): void {
  const unplaced = module.withOpcode(Op.global_param).filter((each) => !hasDecoration(each, Op.layout));
  if (!unplaced.some((each) => kept.has(each))) return;
  unplaced.forEach(kept.add);
  kept.close(visit);
}
