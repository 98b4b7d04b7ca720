/** What a type lowers to, and where its bytes lie. */
import { describe } from '../../ir/describe';
import { Op, opcodeName } from '../../ir/opcodes';
import { isLoweredInterface, isPointer, isStructuredBuffer, isUniformBuffer } from '../../ir/types';
import type { Value } from '../../ir/value';
import type { Layout, Unknown } from '../../layout/layout';
import { TypeLowering } from '../../layout/lowered-type';
import { partsOf } from '../../layout/parts';
import { bytes } from '../../base/text';
import type { HoverContext } from './context';
import { interfaceParagraphs } from './interface-hover';
import { code, type Paragraphs } from './markdown';
import { fieldSegments } from './segments';
import { extentLine, capacityText, segmentTable } from './sizes';

export function typeParagraphs(context: HoverContext, written: Value): Paragraphs {
  const type = context.model.evaluator.resolve(written);
  const [element] = type.operands;
  if (type.op === Op.Func) return [loweringLine(context, type)];
  const holdsElement = element && (isPointer(type) || isStructuredBuffer(type) || isUniformBuffer(type));
  if (!holdsElement) return valueParagraphs(context, type);
  const own = context.measure.layouts.of(type);
  const noun = isPointer(type) ? 'pointer' : 'buffer';
  const lead = `A ${noun}${own.kind === 'unknown' ? '' : ` of ${bytes(own.size)}, aligned to ${own.alignment}`}`;
  return [
    `${lead}. It ${isPointer(type) ? 'points at' : 'holds'} ${code(describe(element))}:`,
    ...valueParagraphs(context, element, isUniformBuffer(type) ? type : undefined),
  ];
}

function valueParagraphs(context: HoverContext, type: Value, buffer = uniformBufferHolding(context, type)): Paragraphs {
  const layout = context.measure.layouts.of(type);
  const iface = type.op === Op.BoundInterface ? type.operands[0] : type;
  const warning =
    buffer &&
    `This type is inside a ${code(opcodeName(buffer.op))}. The buffer's own offsets follow the target's rules, and differ from these.`;
  if (iface && isLoweredInterface(iface))
    return [...interfaceParagraphs(context, iface, layout, loweringLine(context, type)), warning];
  return [
    extentLine(layout),
    loweringLine(context, type, layout),
    ...(layout.kind === 'unknown' ? [] : shapeParagraphs(context, layout)),
    warning,
  ];
}

function loweringLine({ measure, model }: HoverContext, type: Value, layout?: Layout | Unknown): string | undefined {
  const lowering = new TypeLowering<Value>(measure.layouts, model.evaluator);
  if (layout?.kind === 'record' && type.op !== Op.struct) {
    const typeOf = (field: Layout): Value =>
      (field.kind === 'anyValue' && lowering.anyValue(field.capacity)) || lowering.lower(field.type);
    const fields = layout.fields.slice(0, 8).map(({ name, layout }) => `${name}: ${describe(typeOf(layout))}`);
    return `Lowers to ${code(`struct { ${fields.join(', ')}${layout.fields.length > 8 ? ', …' : ''} }`)}`;
  }
  const lowered = lowering.lower(type);
  return lowered === type ? undefined : `Lowers to ${code(describe(lowered))}`;
}

function shapeParagraphs(context: HoverContext, layout: Layout): Paragraphs {
  switch (layout.kind) {
    case 'record': {
      const segments = fieldSegments(layout);
      const payload = layout.type.op === Op.Result ? resultParagraph(context, layout.type) : undefined;
      return segments.length > 0 ? [context.draw([{ segments }]), segmentTable(segments), payload] : [];
    }
    case 'anyValue': {
      const words = Array.from({ length: Math.min(layout.size / 4, 256) }, (_, at) => ({
        offset: 4 * at,
        size: 4,
        label: `word${at}`,
      }));
      const perCall = layout.type.op === Op.param && 'A specialization has the size of its own argument.';
      return [
        `An any-value with room for ${capacityText(layout.capacity)}.`,
        layout.size <= 1024 && context.draw([{ segments: words }]),
        perCall,
      ];
    }
    case 'sequence':
      return [
        layout.type.op === Op.Array &&
          `${layout.count} elements of ${bytes(layout.element.size)}, ${bytes(layout.stride)} apart.`,
      ];
    case 'matrix':
      return [
        `An any-value stores it ${layout.columnMajor ? 'column by column' : 'row by row'}. A bit cast takes it row by row.`,
      ];
    default:
      return [];
  }
}

function resultParagraph({ measure }: HoverContext, type: Value): string {
  const [value, error] = type.operands.map((side) => {
    const layout = measure.layouts.of(side);
    return `${code(describe(side))} (${layout.kind === 'unknown' ? '?' : bytes(layout.size)})`;
  });
  return `The tag is true for an error. The payload holds the value, ${value}, or the error, ${error}, in whole words.`;
}

function uniformBufferHolding({ model }: HoverContext, type: Value): Value | undefined {
  if (type.op !== Op.struct && type.op !== Op.interface) return undefined;
  const buffers = new Set(
    [Op.ConstantBuffer, Op.ParameterBlock].flatMap((op) =>
      model.withOpcode(op).map((buffer) => model.evaluator.resolve(buffer)),
    ),
  );
  return [...buffers].find(
    ({ operands: [element] }) => element && partsOf(element, model.evaluator).some((part) => part.type === type),
  );
}
