/** One snapshot cut out of its file: all that a lowering needs, in a form that can cross to a worker. */
import type { Span } from '../syntax/diagnostic';
import type { SnapshotRange } from '../syntax/snapshot-index';
import { SnapshotTree } from '../syntax/snapshot-tree';
import type { SourceFile } from '../syntax/source-file';

export interface Excerpt extends Pick<SnapshotRange, 'index' | 'label' | 'unclosed'> {
  readonly text: string;
  /** Where `text` starts in the file. Every span that is reported counts from the file's start. */
  readonly offset: number;
}

export interface ParsedExcerpt extends Excerpt {
  readonly tree: SnapshotTree;
}

export function excerptOf(source: SourceFile, { index, label, unclosed, body }: SnapshotRange): Excerpt {
  return { index, label, unclosed, text: source.slice(body), offset: body.start };
}

export function parseExcerpt(excerpt: Excerpt): ParsedExcerpt {
  const tree = new SnapshotTree(excerpt.text, { start: 0, end: excerpt.text.length });
  tree.move(excerpt.offset);
  return { ...excerpt, tree };
}

export const bodyOf = ({ offset, text }: Excerpt): Span => ({ start: offset, end: offset + text.length });
