/** The function that `--function` names, from one snapshot to the next. */
import { isNumbered } from '../../diff/identity';
import { stop } from '../../interpreter/datum';
import type { Module } from '../../ir/module';
import { match, Op, opSet } from '../../ir/opcodes';
import { fieldsOf } from '../../ir/types';
import { innermostResult, linkageOf, type Value } from '../../ir/value';
import { candidatesFor, findFunction } from '../run/call';

/** In the first snapshot that has the function. Throws a `Stop` if nothing identifies it in later ones. */
export function linkageNamed(module: Module, name: string): string | undefined {
  const linkage = linkageOf(findFunction(module, name));
  if (linkage === undefined && isNumbered(name))
    stop(`${name} is another value in each snapshot, and has no other name`);
  return linkage;
}

/** A `%name` or a source name may pass to an overload once the function is gone. Its linkage name does not. */
export function nameIn(module: Module, name: string | undefined, linkage: string | undefined): string | undefined {
  if (name === undefined || linkage === undefined) return name;
  const [namesake] = candidatesFor(module, name);
  const hasLostLinkage =
    namesake && !linkageOf(namesake) && !isNumbered(name) && candidatesFor(module, linkage).length === 0;
  return hasLostLinkage ? name : linkage;
}

const INTERFACE_TYPES = opSet(Op.interface, Op.TaggedUnionType, Op.SetTagType, Op.AnyValueType);

/** Passes are free to number tags and lay payloads out anew, so such a function's words may change. */
export function takesInterfaceValues(module: Module, name: string | undefined): boolean {
  const [func] = name === undefined ? [] : candidatesFor(module, name);
  const types = new Set<Value>(func?.type ? [func.type] : []);
  for (const type of types) {
    const declaration = innermostResult(type);
    if (INTERFACE_TYPES.has(declaration.op)) return true;
    const parts = type.form === 'inline' || type.op === Op.specialize ? type.operands : [];
    const fieldTypes = fieldsOf<Value>(declaration).flatMap((field) => match(field, Op.field)?.type ?? []);
    for (const part of [...parts, ...fieldTypes]) types.add(part);
  }
  return false;
}
