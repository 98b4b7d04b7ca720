/** Nothing uses an annotation, but a derivative that slangc has yet to generate finds its callees' through them. */
import { append } from '../../base/collections';
import { forEachLeaf, forEachWithin, type Inst } from '../inst';
import type { InstSet } from '../inst-set';
import type { Module } from '../module';
import { Flag, hasFlag, match, Op } from '../opcodes';

const isDerivative = ({ op }: Inst): boolean => hasFlag(op, Flag.Derivative);

function hasDerivative(module: Module, kept: InstSet): boolean {
  let found = false;
  forEachWithin(module.root, (inst) => {
    found ||= kept.has(inst) && (isDerivative(inst) || inst.operands.some(isDerivative));
  });
  return found;
}

/** Adds the annotations of what is kept, if that holds a derivative. `visit` adds what an instruction needs. */
export function keepAnnotations(module: Module, kept: InstSet, visit: (inst: Inst) => void): void {
  const annotations = module.withOpcode(Op.Annotation);
  if (annotations.length === 0 || !hasDerivative(module, kept)) return;

  const waiting = new Map<Inst, Inst[]>();
  function consider(annotation: Inst): void {
    const { subject } = match(annotation, Op.Annotation) ?? {};
    const needs: Inst[] = [];
    if (subject) forEachLeaf(subject, (leaf) => needs.push(leaf));
    if (needs.length === 0) return;
    if (annotation.parent && annotation.parent !== module.root) needs.push(annotation.parent);
    const missing = needs.find((each) => !kept.has(each));
    if (missing) append(waiting, missing, annotation);
    else kept.add(annotation);
  }
  annotations.forEach(consider);
  kept.close((inst) => {
    visit(inst);
    waiting.get(inst)?.forEach(consider);
  });
}
