/** The worker's jobs for diffs and for the shader's lines. Offsets count from the start of a snapshot's text. */
import { readForDiff } from '../diff/read';
import { diffListings, diffTexts } from '../driver/diff/changes';
import { compareSnapshots } from '../driver/diff/compare-dumps';
import { traceTransition } from '../driver/diff/transition';
import { parseExcerpt, type ParsedExcerpt } from '../driver/excerpt';
import { instructionsOfLine, shaderFilesOf, shaderLineAt } from '../driver/shader/locate';
import type { ShaderFile } from '../driver/shader/shader-lines';
import { printModule } from '../ir/text/printer';

const parse = (text: string): ParsedExcerpt =>
  parseExcerpt({ text, offset: 0, index: 1, label: undefined, unclosed: false });

export const READING_JOBS = {
  diff: diffTexts,
  diffListings,
  transition: traceTransition,
  compareSnapshots,
  withoutDebugInfo: (text: string) => printModule(readForDiff(text)),
  shaderFiles: (text: string) => shaderFilesOf(parse(text)),
  shaderLine: ({ text, offset }: { text: string; offset: number }) => shaderLineAt(parse(text), offset),
  instructionsOfLine: ({ text, shader, line }: { text: string; shader: ShaderFile; line: number }) =>
    instructionsOfLine(parse(text), shader, line),
};
