/** What the extension and the graph's page say to each other. */
import type { Range } from 'vscode-languageclient';
import type { ShownGraph } from '../../../../server/src/protocol/reading';

export interface Content {
  readonly graph: ShownGraph;
  /** The line of the editor's cursor. */
  readonly line: number;
}

/** `select` moves the editor's cursor, `open` gives the editor the focus too, and `shader` goes to the shader's line. */
export interface Action {
  readonly kind: 'select' | 'open' | 'shader';
  readonly place: Range;
}
