/** Says what is still high-level after the passes, and why. */
import { displayName } from '../ir/describe';
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { OPCODES } from '../ir/opcodes';
import { isConcrete } from '../ir/rewrite';
import { hasDecoration, innermostResult } from '../ir/value';
import type { Note } from '../syntax/diagnostic';
import type { PassContext } from './context';

const INTERFACE_OPERATION = /^(?:makeExistential|extractExistential|createExistentialObject|wrapExistential|IsType$)/;

const OTHER_SUSPECTS = /Differentiate|^(?:generic|Expand|Each|sizeOf|alignOf|TypeEquals|lookupWitness|call)$/;
const SUSPECTS = [...OPCODES.keys()].filter((op) => INTERFACE_OPERATION.test(op) || OTHER_SUSPECTS.test(op));

/** One note for each reason, at the first place where it applies. */
export function describeLeftovers(module: Module, context: PassContext): Note[] {
  const notes = new Map<string, Note>();
  const add = (inst: Inst, why: string): void => {
    if (inst.origin && !notes.has(why)) notes.set(why, { span: inst.origin, message: `Left in place: ${why}.` });
  };
  const suspects = [...context.leftovers.keys(), ...module.withOpcode(...SUSPECTS)].filter((inst) => !inst.removed);
  for (const inst of suspects) {
    const why = context.leftovers.get(inst) ?? whyLeft(inst);
    if (why && isConcrete(module, inst.parent ?? inst)) add(inst, why);
  }
  return [...notes.values()];
}

function whyLeft(inst: Inst): string | undefined {
  const { op } = inst;
  if (op === 'generic' && innermostResult(inst).op === 'func') return 'generic functions that are not specialized';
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
