/** A `.slir` file: its snapshots, each parsed when first needed and dropped when unused. */
import { countUpTo } from '../base/collections';
import type { Span } from '../base/diagnostic';
import { withLineFeeds } from '../base/text';
import { LogFilter } from './log';
import { findSnapshots, type SnapshotRange } from './snapshot-index';
import { isTooLarge, SnapshotTree, type Edit } from './snapshot-tree';

/** Trees are dropped, the least recently used first, once they cover more text than this. */
const KEPT_CHARACTERS = 4 * 1024 * 1024;
const MIN_KEPT_TREES = 3;

export class SourceFile {
  /** As it is in the file. */
  original = '';
  /** With what a log added blanked, and a line feed at the end of each line. Offsets are the same in both. */
  text = '';
  isLog = false;
  snapshots: readonly SnapshotRange[] = [];
  /** By snapshot number, least recently used first. */
  private readonly trees = new Map<number, SnapshotTree>();

  constructor(text: string) {
    this.read(text);
  }

  private read(text: string): void {
    const filter = new LogFilter();
    this.original = text;
    this.text = filter.clean(withLineFeeds(text));
    this.isLog = filter.isLog;
    this.snapshots = findSnapshots(this.text, text);
  }

  get parsedSnapshots(): number[] {
    return [...this.trees.keys()];
  }

  /** slangc prints a snapshot after its pass, so a message between two counts as the later one's. */
  snapshotAt(offset: number): SnapshotRange {
    const ended = countUpTo(this.snapshots, (snapshot) => snapshot.end, offset);
    return this.snapshots[Math.min(ended, this.snapshots.length - 1)] as SnapshotRange;
  }

  treeOf(snapshot: SnapshotRange): SnapshotTree {
    const known = this.trees.get(snapshot.index);
    const tree = known ?? new SnapshotTree(this.text, snapshot.body, true);
    this.trees.delete(snapshot.index);
    this.trees.set(snapshot.index, tree);
    if (!known && this.text.length > KEPT_CHARACTERS) this.dropUnused();
    return tree;
  }

  private dropUnused(): void {
    let characters = 0;
    this.parsedSnapshots.reverse().forEach((index, age) => {
      const { start = 0, end = 0 } = this.snapshots[index - 1] ?? {};
      characters += end - start;
      if (characters > KEPT_CHARACTERS && age >= MIN_KEPT_TREES) this.trees.delete(index);
    });
  }

  slice(span: Span): string {
    return this.text.slice(span.start, span.end);
  }

  /** `text` is the whole file after the edit. */
  edit(text: string, edit: Edit): void {
    const { snapshots: before, text: oldText, original: oldOriginal } = this;
    this.read(text);
    const isAsWritten = oldText === oldOriginal && this.text === text;
    const change = isAsWritten ? edit : editOfLines(oldText, this.text, edit);
    for (const [index, tree] of this.trees) {
      const old = before[index - 1]?.body;
      const now = this.snapshots[index - 1]?.body;
      if (!change || !old || !now || !carryOver(tree, this.text, old, now, change)) this.trees.delete(index);
    }
  }
}

/** An edit can change what is blanked, or what ends a line. This widens it to whole lines, or gives up if more has changed. */
function editOfLines(oldText: string, text: string, edit: Edit): Edit | undefined {
  const start = text.slice(0, edit.start).lastIndexOf('\n') + 1;
  const lineEnd = text.indexOf('\n', edit.newEnd);
  const newEnd = lineEnd < 0 ? text.length : lineEnd;
  const oldEnd = edit.oldEnd + newEnd - edit.newEnd;
  const isLocal = text.slice(0, start) === oldText.slice(0, start) && text.slice(newEnd) === oldText.slice(oldEnd);
  return isLocal ? { start, oldEnd, newEnd } : undefined;
}

/** Brings a tree up to date, unless the edit changed where its snapshot starts or ends. */
function carryOver(tree: SnapshotTree, text: string, old: Span, now: Span, edit: Edit): boolean {
  const growth = edit.newEnd - edit.oldEnd;
  const movedBy = (start: number, end: number): boolean => now.start === old.start + start && now.end === old.end + end;
  if (edit.start > old.end) return movedBy(0, 0);
  if (edit.oldEnd < old.start && movedBy(growth, growth)) {
    tree.move(growth);
    return true;
  }
  const inside = edit.start >= old.start && edit.oldEnd <= old.end && movedBy(0, growth);
  if (!inside || isTooLarge(old) || isTooLarge(now)) return false;
  tree.edit(text, now, edit);
  return true;
}
