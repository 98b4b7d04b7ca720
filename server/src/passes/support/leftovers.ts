/** Says what is still high-level after the passes, and why. */
import type { Note } from '../../base/diagnostic';
import { describeTable, displayName } from '../../ir/describe';
import type { Inst } from '../../ir/inst';
import type { Module } from '../../ir/module';
import { is, Op, opcodeName, operandsOf, OPCODES, opSet } from '../../ir/opcodes';
import { isConcrete } from '../../ir/transform/rewrite';
import { interfaceOfTable, isLoweredInterface } from '../../ir/types';
import { hasDecoration, innermostResult } from '../../ir/value';
import type { PassContext } from './context';

const INTERFACE_OPERATIONS = opSet(
  Op.makeExistential,
  Op.makeExistentialWithRTTI,
  Op.extractExistentialValue,
  Op.extractExistentialType,
  Op.extractExistentialWitnessTable,
  Op.createExistentialObject,
  Op.wrapExistential,
  Op.IsType,
);

const DERIVATIVES = opSet(...OPCODES.filter(({ name }) => name.includes('Differentiate')).map(({ op }) => op));

const HIGH_LEVEL = [
  ...INTERFACE_OPERATIONS,
  ...DERIVATIVES,
  Op.generic,
  Op.Expand,
  Op.Each,
  Op.sizeOf,
  Op.alignOf,
  Op.TypeEquals,
  Op.lookupWitness,
  Op.CastInterfaceToTaggedUnionPtr,
  Op.ReinterpretOptional,
  Op.call,
];

/** One note for each reason, at the first place where it applies. */
export function describeLeftovers(module: Module, context: PassContext): Note[] {
  const notes = new Map<string, Note>();
  const add = (inst: Inst, why: string): void => {
    if (inst.origin && !notes.has(why)) notes.set(why, { span: inst.origin, message: `Left in place: ${why}.` });
  };
  const candidates = [...context.leftovers.keys(), ...module.withOpcode(...HIGH_LEVEL)].filter((inst) => !inst.removed);
  for (const inst of candidates) {
    const why = context.leftovers.get(inst) ?? whyLeft(inst);
    if (why && isConcrete(module, inst.parent ?? inst)) add(inst, why);
  }
  for (const generic of context.options.idEvidence?.unseen ?? []) {
    const table = innermostResult(generic);
    if (!generic.origin || !isLoweredInterface(interfaceOfTable(table))) continue;
    const message = `An instance of ${describeTable(table)} was linked, but this snapshot does not say which. No dispatch here reaches it.`;
    notes.set(message, { span: generic.origin, message });
  }
  return [...notes.values()];
}

function whyLeft(inst: Inst): string | undefined {
  const { op } = inst;
  if (op === Op.generic && innermostResult(inst).op === Op.func) return 'generic functions that are not specialized';
  if (DERIVATIVES.has(op))
    return 'derivatives, which only slangc can generate. They may run to another result here than in the source';
  if (op === Op.Expand || op === Op.Each) return 'variadic packs';
  if (op === Op.sizeOf || op === Op.alignOf || op === Op.TypeEquals)
    return `${opcodeName(op)} of a type that is not known here`;
  if (INTERFACE_OPERATIONS.has(op)) return 'values of builtin or COM interfaces, or of interfaces of unknown size';
  if (op === Op.CastInterfaceToTaggedUnionPtr)
    return 'casts to a tagged union that do more than load or store an interface value. This text cannot run them';
  if (op === Op.ReinterpretOptional) return 'ReinterpretOptional. This text cannot run it';
  if (op === Op.lookupWitness && inst.parent?.form === 'block')
    return 'lookups in tables whose entries are not known here';
  if (!is(inst, Op.call)) return undefined;
  const { callee } = operandsOf(inst);
  const isElsewhere = callee.op === Op.func && callee.children.length === 0 && hasDecoration(callee, Op.import);
  return isElsewhere ? `calls of ${displayName(callee)}, whose body is in another module` : undefined;
}
