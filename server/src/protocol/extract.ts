/** One function with all that it needs, as a file of its own. */
import { request, type AtPosition } from './messages';

export interface ExtractResult {
  /** The function's name in the shader's source. */
  readonly label: string;
  readonly text: string;
  /** What it uses and the snapshot does not define. */
  readonly undefinedNames: readonly string[];
  /** Why it may lack implementations. */
  readonly caveat?: string;
}

export const ExtractRequest = request<AtPosition, ExtractResult>('slir/extract');
