/** The line of the shader that what is under the cursor came from. */
import { describeShaderLine, shaderLineOf, textOfShaderLine } from '../../driver/shader/shader-lines';
import type { Cursor } from '../model/cursor';
import { code, plain } from './markdown';

export function shaderParagraph({ model, value }: Cursor): string | undefined {
  // Searching the text is much quicker than walking a function that turns out to have no lines.
  const line = /debug/i.test(model.textOf(value.item)) ? shaderLineOf(value) : undefined;
  if (!line) return undefined;
  const text = textOfShaderLine(line);
  return `From ${plain(describeShaderLine(line))}${text ? `: ${code(text)}` : ''}`;
}
