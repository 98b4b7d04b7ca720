/** One snapshot cut out of its file: all that a lowering needs, in a form that can cross to a worker. */
import type { Span } from '../base/diagnostic';
import type { SnapshotRange } from '../syntax/snapshot-index';
import { isTooLarge, parseItems, SnapshotTree, type Item } from '../syntax/snapshot-tree';
import type { SourceFile } from '../syntax/source-file';

export interface Excerpt extends Pick<SnapshotRange, 'index' | 'label' | 'unclosed'> {
  readonly text: string;
  /** Where `text` starts in the file. Every span that is reported counts from the file's start. */
  readonly offset: number;
  /** The snapshot that `text` was printed or lowered from, whose faults `text` may no longer show. */
  readonly origin?: Excerpt;
}

export interface ParsedExcerpt extends Excerpt {
  /** Built on first need. A lowering needs it only to explain a fault. */
  readonly tree: SnapshotTree;
  /** The tree's items if it has been built. Otherwise they are parsed one at a time, and not kept. */
  items(): Iterable<Item>;
}

export function excerptOf(source: SourceFile, { index, label, unclosed, body }: SnapshotRange): Excerpt {
  return { index, label, unclosed, text: source.slice(body), offset: body.start };
}

export function parseExcerpt(excerpt: Excerpt, tree?: SnapshotTree): ParsedExcerpt {
  const { text, offset } = excerpt;
  const whole = { start: 0, end: text.length };
  return {
    ...excerpt,
    get tree() {
      if (!tree) {
        tree = new SnapshotTree(text, whole, true);
        tree.move(offset);
      }
      return tree;
    },
    *items() {
      if (tree || isTooLarge(whole)) return yield* this.tree.items;
      for (const item of parseItems(text, whole)) {
        item.offset += offset;
        yield item;
      }
    },
  };
}

export const bodyOf = ({ offset, text }: Excerpt): Span => ({ start: offset, end: offset + text.length });
