/** Says what is still high-level after the passes, and why. */
import { displayName } from '../ir/describe';
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { forEachInst } from '../ir/rewrite';
import { hasDecoration, innermostResult } from '../ir/value';
import type { Note } from '../syntax/diagnostic';
import type { PassContext } from './context';

const INTERFACE_OPERATION = /^(?:makeExistential|extractExistential|createExistentialObject|wrapExistential|IsType$)/;

/** One note for each reason, at the first place where it applies. */
export function describeLeftovers(module: Module, context: PassContext): Note[] {
  const notes = new Map<string, Note>();
  const add = (inst: Inst, why: string | undefined): void => {
    if (why && inst.origin && !notes.has(why)) notes.set(why, { span: inst.origin, message: `Left in place: ${why}.` });
  };
  for (const global of module.globals) {
    if (global.op !== 'generic' || innermostResult(global).op !== 'func') continue;
    add(global, 'generic functions that are not specialized');
  }
  forEachInst(module.root, (inst) => add(inst, context.leftovers.get(inst) ?? whyLeft(inst)));
  return [...notes.values()];
}

function whyLeft(inst: Inst): string | undefined {
  const { op } = inst;
  if (op.includes('Differentiate')) return 'derivatives, which only slangc can generate';
  if (op === 'Expand' || op === 'Each') return 'variadic packs';
  if (op === 'sizeOf' || op === 'alignOf' || op === 'TypeEquals') return `${op} of a type that is not known here`;
  if (INTERFACE_OPERATION.test(op)) return 'values of builtin or COM interfaces, or of interfaces of unknown size';
  if (op === 'lookupWitness' && inst.parent?.form === 'block')
    return 'lookups in tables whose entries are not known here';
  if (op !== 'call') return undefined;
  const callee = inst.operand(0);
  const isElsewhere = callee.op === 'func' && callee.children.length === 0 && hasDecoration(callee, 'import');
  return isElsewhere ? `calls of ${displayName(callee)}, whose body is in another module` : undefined;
}
