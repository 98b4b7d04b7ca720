/** The worker's jobs for diffs and for the shader's lines. Offsets count from the start of a snapshot's text. */
import { Refusal } from '../base/refusal';
import { readForDiff } from '../diff/read';
import { diffListings, diffTexts } from '../driver/diff/changes';
import { compareSnapshots } from '../driver/diff/compare-dumps';
import { traceTransition } from '../driver/diff/transition';
import { parseExcerpt, type ParsedExcerpt } from '../driver/excerpt';
import { instructionsOfLine, shaderFilesOf, shaderLineAt } from '../driver/shader/locate';
import type { ShaderFile } from '../driver/shader/shader-lines';
import { printModule } from '../ir/text/printer';

export type Refusable<T> = { readonly value: T } | { readonly refusal: string };

/** A job that throws ends its thread, so a refusal travels as a result. */
function refusable<T>(job: () => T): Refusable<T> {
  try {
    return { value: job() };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.message };
    throw error;
  }
}

export function valueOf<T>(result: Refusable<T>): T {
  if ('refusal' in result) throw new Refusal(result.refusal);
  return result.value;
}

const parse = (text: string): ParsedExcerpt =>
  parseExcerpt({ text, offset: 0, index: 1, label: undefined, unclosed: false });

export const READING_JOBS = {
  diff: diffTexts,
  diffListings,
  transition: traceTransition,
  compareSnapshots,
  withoutDebugInfo: (text: string) => printModule(readForDiff(text)),
  shaderFiles: (text: string) => shaderFilesOf(parse(text)),
  shaderLine: ({ text, offset }: { text: string; offset: number }) =>
    refusable(() => shaderLineAt(parse(text), offset)),
  instructionsOfLine: ({ text, shader, line }: { text: string; shader: ShaderFile; line: number }) =>
    refusable(() => instructionsOfLine(parse(text), shader, line)),
};
