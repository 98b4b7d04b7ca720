/** What a type lowers to, and where its bytes lie. */
import { bytes } from '../../base/text';
import { describe } from '../../ir/describe';
import { is, match, Op, operandsOf } from '../../ir/opcodes';
import { isLoweredInterface, pointeeOf } from '../../ir/types';
import type { Value } from '../../ir/value';
import { bufferTypeOf, isUserPointer } from '../../layout/buffer-rules';
import type { Layout, Unknown } from '../../layout/layout';
import { TypeLowering } from '../../layout/lowered-type';
import { withoutNullableOptionals } from '../../layout/nullable';
import { parameterOfType } from '../../layout/parameters/parameters';
import { sizeAndAlignment } from '../../layout/size-of';
import { usesOf } from '../layout/uses';
import { bufferParagraphs, hiddenUseLines, useLine, useParagraphs } from './buffer-hover';
import type { HoverContext } from './context';
import { interfaceParagraphs } from './interface-hover';
import { code, lines, type Paragraphs } from './markdown';
import { fieldSegments } from './segments';
import { extentLine, capacityText, segmentTable } from './sizes';

/**
 * A value in the shader has natural layout. Its type, hovered as a type, leads with the buffers that hold it.
 * A uniform's own offsets are those of its buffer, so the natural ones would mislead.
 */
export type Seen = 'as a type' | 'as a value' | 'as a uniform';

export function typeParagraphs(context: HoverContext, written: Value, seen: Seen = 'as a type'): Paragraphs {
  context.measure.noteType(written);
  const type = context.model.evaluator.resolve(written);
  if (type.op === Op.Func) return [loweringLine(context, type)];
  const pointee = pointeeOf(type);
  const lead = pointee && pointerLine(context, type);
  const buffer = !pointee || isUserPointer(type) ? bufferTypeOf(type) : undefined;
  if (buffer) return [lead, ...bufferParagraphs(context, parameterOfType(type, buffer))];
  return [lead, ...dataParagraphs(context, pointee ?? type, seen)];
}

export function pointerLine({ measure }: HoverContext, type: Value): string {
  const own = measure.layouts.of(type);
  const extent = own.kind === 'unknown' ? '' : ` of ${bytes(own.size)}, aligned to ${own.alignment}`;
  return `A pointer${extent}. It points at ${code(describe(pointeeOf(type)))}:`;
}

function dataParagraphs(context: HoverContext, type: Value, seen: Seen): Paragraphs {
  const layout = context.measure.layouts.of(type);
  const iface = is(type, Op.BoundInterface) ? operandsOf(type).interface : type;
  const uses = is(type, Op.struct, Op.interface) ? usesOf(context.measure, type) : [];
  const useLines = lines(...uses.map((shared) => useLine(context, shared)));
  if (iface && isLoweredInterface(iface)) {
    const showsLocal = seen === 'as a type';
    return [...interfaceParagraphs(context, iface, layout, showsLocal), useLines, loweringLine(context, type)];
  }
  const asValue = `As a value in the shader: ${extentLine(layout)}`;
  if (uses.length > 0 && seen === 'as a type') return [...useParagraphs(context, uses, type), asValue];
  const lowering = [
    is(type, Op.DescriptorHandle) && sizeOfLine(context, type, layout),
    loweringLine(context, type, layout),
  ];
  if (seen === 'as a uniform') return [asValue, ...lowering];
  const shape = layout.kind === 'unknown' ? [] : shapeParagraphs(context, layout);
  return [
    lines(extentLine(layout), useLines),
    ...(type.op === Op.struct ? hiddenUseLines(context, uses) : []),
    ...lowering,
    uses.length > 0 && shape.length > 0 && 'In natural layout:',
    ...shape,
  ];
}

function sizeOfLine({ measure }: HoverContext, handle: Value, layout: Layout | Unknown): string | undefined {
  const folded = sizeAndAlignment(measure.layouts, handle);
  if (folded.kind === 'unknown' || layout.kind === 'unknown') return undefined;
  if (folded.size === layout.size && folded.alignment === layout.alignment) return undefined;
  return `That is as a field. For a handle by itself, slangc's \`sizeOf\` gives ${folded.size}, and \`alignOf\` ${folded.alignment}.`;
}

function loweringLine({ measure, model }: HoverContext, type: Value, layout?: Layout | Unknown): string | undefined {
  const lowering = new TypeLowering<Value>(measure.layouts, model.evaluator);
  const lower = (each: Value): Value => lowering.lower(withoutNullableOptionals(each, model.evaluator));
  if (layout?.kind === 'record' && type.op !== Op.struct) {
    const typeOf = (field: Layout): Value =>
      (field.kind === 'anyValue' && lowering.anyValue(field.capacity)) || lower(field.type);
    const fields = layout.fields.slice(0, 8).map(({ name, layout }) => `${name}: ${describe(typeOf(layout))}`);
    return `Lowers to ${code(`struct { ${fields.join(', ')}${layout.fields.length > 8 ? ', …' : ''} }`)}`;
  }
  const lowered = lower(type);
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
      return [
        `An any-value that holds ${capacityText(layout.capacity, context.measure)}.`,
        layout.size <= 1024 && context.draw([{ segments: words }]),
      ];
    }
    case 'nullable': {
      const none = layout.value.kind === 'pointer' ? 'a null pointer' : 'the ID 0xFFFFFFFF';
      return [`It needs no flag: ${none} stands for nothing.`];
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
  const operands = match(type, Op.Result);
  const [value, error] = [operands?.value, operands?.error].map((side) => {
    const layout = measure.layouts.of(side);
    return `${code(describe(side))} (${layout.kind === 'unknown' ? '?' : bytes(layout.size)})`;
  });
  return `The tag is true for an error. The payload holds the value, ${value}, or the error, ${error}, in whole words.`;
}
