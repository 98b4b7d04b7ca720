/** The matrix layout that slangc was given. It shows when one pass settles each type that had left its layout open. */
import type { Clue } from './provenance';

export const SETTLES_MATRICES = 'specializeMatrixLayout';

/** By the last operand: open, row-major and column-major. */
function countMatrices(pieces: readonly string[]): number[] {
  const counts = [0, 0, 0];
  for (const piece of pieces) {
    for (const [, layout] of piece.matchAll(/\bMat\([^()]{1,200}, ([012]) : Int\)/g))
      counts[Number(layout)] = (counts[Number(layout)] ?? 0) + 1;
  }
  return counts;
}

/** From the snapshots before and after that pass. */
export function matrixLayoutOf(
  before: readonly string[],
  after: readonly string[],
): Clue<'row' | 'column'> | undefined {
  const earlier = countMatrices(before);
  const [open = 0, row = 0, column = 0] = countMatrices(after).map((count, at) => count - (earlier[at] ?? 0));
  if (open >= 0 || row > 0 === column > 0) return undefined;
  return { value: row > 0 ? 'row' : 'column', evidence: SETTLES_MATRICES };
}
