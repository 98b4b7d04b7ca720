/** A value: what the host must know of it if it is a parameter, and otherwise the size of its type. */
import { is, Op, operandsOf } from '../../ir/opcodes';
import { isLoweredInterface, pointeeOf } from '../../ir/types';
import type { Value } from '../../ir/value';
import { mayBeInput } from '../../layout/parameters/declarations';
import { bindingLine, bufferParagraphs } from './buffer-hover';
import type { HoverContext } from './context';
import { looseUniformParagraphs } from './field-hover';
import { localValueParagraphs } from './interface-hover';
import type { Paragraphs } from './markdown';
import { pointerLine, typeParagraphs } from './type-hover';

export function valueParagraphs(context: HoverContext, value: Value): Paragraphs {
  const { measure, model } = context;
  if (!value.type) return [];
  const type = model.evaluator.resolve(value.type);
  const [parameter] = mayBeInput(value) ? measure.parameters.declaredBy(value) : [];
  if (!parameter || parameter.buffer || parameter.kind === 'uniform') measure.noteType(value.type);
  if (parameter?.buffer && type.op === Op.Ptr)
    return [
      pointerLine(context, type),
      ...bufferParagraphs(context, parameter),
      ...looseUniformParagraphs(context, parameter),
    ];
  if (parameter?.buffer) return bufferParagraphs(context, parameter);
  if (parameter?.kind === 'uniform')
    return [...looseUniformParagraphs(context, parameter), ...typeParagraphs(context, type, 'as a uniform')];
  if (parameter) return [bindingLine(context, parameter)];

  const iface = interfaceHeldBy(type);
  const form = iface && measure.localFormOf(value);
  if (iface && form) return localValueParagraphs(context, iface, form, iface !== type);
  return typeParagraphs(context, type, 'as a value');
}

/** The interface under any pointers, arrays and `Optional`s. */
function interfaceHeldBy(outer: Value): Value | undefined {
  let type: Value | undefined = outer;
  while (type?.form === 'inline') {
    if (is(type, Op.Array)) type = operandsOf(type).element;
    else type = is(type, Op.Optional) ? operandsOf(type).value : pointeeOf(type);
  }
  return isLoweredInterface(type) ? type : undefined;
}
