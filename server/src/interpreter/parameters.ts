/** What each parameter of a function is for, and the names under which a host gives values to a shader. */
import { groupBy } from '../base/collections';
import { compareNames } from '../base/text';
import { displayName } from '../ir/describe';
import { is, match, Op } from '../ir/opcodes';
import { bare, fieldsOf, isPointer, isUniformBuffer, pointeeOf } from '../ir/types';
import { decorationOf, hasDecoration, linkageOf, nameHintOf, numberOf, paramsOf, type Value } from '../ir/value';
import { isBufferType } from './buffer-types';
import { systemValueNameOf } from './system-values';

export interface Parameter {
  readonly name: string;
  /** `context` is what slangc adds to carry the shader's global parameters, or a thread's IDs. */
  readonly role: 'argument' | 'output' | 'buffer' | 'thread' | 'context';
  /** For a pointer, what it points at. */
  readonly type: Value | undefined;
  readonly isByReference: boolean;
  readonly isWritten: boolean;
  readonly declaration: Value;
}

export const keysOf = (struct: Value): Value[] => fieldsOf(struct).map((field) => match(field, Op.field)?.key ?? field);

export const holdsSystemValues = (type: Value | undefined): boolean =>
  is(type, Op.struct) && keysOf(type).some((key) => systemValueNameOf(key) !== undefined);

export const isKernelContext = (type: Value | undefined): boolean =>
  is(type, Op.struct) && nameHintOf(type) === 'KernelContext';

function roleOf(declaration: Value, type: Value | undefined, isEntryPoint: boolean): Parameter['role'] {
  if (isEntryPoint && (systemValueNameOf(declaration) !== undefined || holdsSystemValues(type))) return 'thread';
  if (type && isBufferType(type)) return 'buffer';
  if (isKernelContext(type) || (type && isUniformBuffer(type))) return 'context';
  if (isEntryPoint && is(type, Op.RawPointerType)) return 'context';
  return is(bare(declaration.type), Op.OutParam) ? 'output' : 'argument';
}

export function parametersOf(func: Value): Parameter[] {
  const isEntryPoint = hasDecoration(func, Op.entryPoint);
  return paramsOf(func.children[0]).map((declaration) => {
    const whole = bare(declaration.type);
    // A `Ptr` that the target binds is a value that the host passes.
    const isHostPointer = isEntryPoint && is(whole, Op.Ptr) && hasDecoration(declaration, Op.layout);
    const isByReference = whole !== undefined && isPointer(whole) && !isHostPointer;
    const type = isByReference ? bare(pointeeOf(whole)) : whole;
    const role = roleOf(declaration, type, isEntryPoint);
    const isWritten = isByReference && !is(whole, Op.BorrowInParam) && (role === 'argument' || role === 'output');
    return { name: displayName(declaration), role, type, isByReference, isWritten, declaration };
  });
}

/** The groups into which slangc gathers loose parameters. They are no part of a parameter's name. */
export const GROUP_NAMES = ['globalParams', 'entryPointParams'];

const GROUP_PREFIX = new RegExp(`^(?:${GROUP_NAMES.join('|')})\\.`);

const layoutOf = (declaration: Value): Value | undefined =>
  match(decorationOf(declaration, Op.layout), Op.layout)?.layout;

/** Orders parameters as the target binds them, which no pass changes. */
function bindingOrder(declaration: Value): number {
  const attributes = match(layoutOf(declaration), Op.varLayout)?.attributes ?? [];
  const [binding] = attributes.flatMap((attribute) => match(attribute, Op.offset) ?? []);
  const space = (numberOf(binding?.resourceKind) ?? 0) * 2 ** 16 + (numberOf(binding?.space) ?? 0);
  return space * 2 ** 24 + (numberOf(binding?.offset) ?? 0);
}

/** The order of fields and of a function's parameters means something, but a pass is free to move a global. */
function byName(a: Value, b: Value): number {
  const nameOf = (each: Value): string => linkageOf(each) ?? each.name ?? '';
  const areGlobal = a.op === Op.global_param && b.op === Op.global_param;
  return areGlobal ? compareNames(nameOf(a), nameOf(b)) : 0;
}

/**
 * The source's name for each parameter, or field's key. Several with one name are `data#1`, `data#2` and so on,
 * unless they are views that slangc made of one buffer.
 */
export function sourceNamesOf(declarations: readonly Value[]): Map<Value, string> {
  const names = new Map<Value, string>();
  for (const [name, sharers] of groupBy(declarations, (each) => displayName(each).replace(GROUP_PREFIX, ''))) {
    const ordered = sharers.toSorted((a, b) => bindingOrder(a) - bindingOrder(b) || byName(a, b));
    const distinct = [...groupBy(ordered, (each) => linkageOf(each) ?? layoutOf(each) ?? each).values()];
    distinct.forEach((views, at) => {
      for (const view of views) names.set(view, distinct.length > 1 ? `${name}#${at + 1}` : name);
    });
  }
  return names;
}

/** The parameters that a call gives values to. */
export const argumentsTakenBy = (func: Value): Parameter[] =>
  parametersOf(func).filter(({ role }) => role === 'argument');
