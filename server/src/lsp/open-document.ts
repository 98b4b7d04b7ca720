/** One document that the editor has open: its text, its model, and what the last lowering said of it. */
import type { Position } from 'vscode-languageserver';
import { TextDocument, type TextDocumentContentChangeEvent } from 'vscode-languageserver-textdocument';
import type { Diagnostic } from '../base/diagnostic';
import { Refusal } from '../base/refusal';
import { dumpInEditor, type Dump } from '../driver/dump/dump';
import type { Outline, SnapshotSummary } from '../driver/dump/outline';
import { excerptOf, type Excerpt } from '../driver/excerpt';
import type { Facts } from '../driver/facts';
import { DocumentModel, type KnownFacts } from '../features/model/document-model';
import { REFUSAL } from '../protocol/views';
import { checkedSnapshots, isUnlinked, type SnapshotRange } from '../syntax/snapshot-index';
import type { Edit } from '../syntax/snapshot-tree';
import { SourceFile } from '../syntax/source-file';
import type { TargetName } from '../target/capabilities';
import type { ChosenTarget, Target } from '../target/target';
import { isLowered, isPartial, viewOf, type View } from './view-uri';

/** What only the file behind a document can tell. */
export interface DocumentSources {
  target(uri: string, index?: number): ChosenTarget;
  targetIfPicked(uri: string, index: number, name: TargetName): Target;
  snapshotShownBy(view: View): SnapshotSummary | undefined;
}

/** Returns why the facts are not there yet. */
export type AskForFacts = (document: OpenDocument, snapshot: SnapshotRange) => string;

export class OpenDocument {
  readonly text: TextDocument;
  readonly source: SourceFile;
  readonly doc: DocumentModel;
  readonly view: View | undefined;
  /** It has been edited since it was opened or saved, or its file has been written. */
  mayDifferFromDisk = false;
  /** It has been edited, and will not be lowered again until it is saved. */
  awaitsSave = false;
  /** The worker's findings for the text as it is now. An edit empties it. */
  problems: readonly Diagnostic[] = [];
  /** All that was last published, if the text is still as it was then. */
  published: readonly Diagnostic[] = [];
  /** By snapshot number, with the version that each is for. */
  readonly facts = new Map<number, { facts: Facts; version: number }>();
  /** Counts the times that a feature wanted facts which were not there. */
  timesAskedForFacts = 0;
  /** The numbers of the snapshots that have been typed in. */
  readonly edited = new Set<number>();
  /** Their labels, by which one is known again when it is cut and then put back. */
  private readonly editedLabels = new Set<string | undefined>();
  /** An edit has put in several snapshots at once, and which of them it changed is not known yet. */
  hasWideEdit = false;
  private currentDump: Dump | undefined;
  private settled: Outline | undefined;
  private parsedBefore = new Set<number>();

  constructor(
    readonly uri: string,
    version: number,
    text: string,
    sources: DocumentSources,
    private readonly askForFacts: AskForFacts,
  ) {
    this.text = TextDocument.create(uri, 'slir', version, text);
    this.source = new SourceFile(text);
    this.view = viewOf(uri);
    this.doc = new DocumentModel(this.text, this.source, {
      target: (snapshot?: SnapshotRange) => sources.target(uri, snapshot?.index).target,
      targetIfPicked: (snapshot, name) => sources.targetIfPicked(uri, snapshot.index, name),
      compiledFor: (snapshot) => sources.target(uri, snapshot.index).compiledFor,
      settledFor: (snapshot) => sources.target(uri, snapshot.index).settledFor,
      hasInferredSizes: (snapshot) => sources.target(uri, snapshot.index).hasInferredSizes,
      isUnlinked: (snapshot) => isUnlinked((this.view && sources.snapshotShownBy(this.view)) ?? snapshot),
      isLowered: isLowered(this.view),
      hidesExterns: () =>
        !!this.view && isLowered(this.view) && sources.snapshotShownBy(this.view)?.hasExterns === true,
      isReordered: this.view?.kind === 'diff' && this.view.side === 'after',
      isPartial: isPartial(this.view),
      factsOf: (snapshot) => this.factsOf(snapshot),
    });
  }

  /** A preview or a diff only repeats the faults of its source. One snapshot of a dump on disk has no open source. */
  get isChecked(): boolean {
    return !this.view || this.view.kind === 'snapshot';
  }

  get isRefusal(): boolean {
    return this.view !== undefined && this.source.text.startsWith(REFUSAL);
  }

  /** The same object until the next edit. */
  get dump(): Dump {
    return (this.currentDump ??= dumpInEditor(this.source));
  }

  /** As at the last pause in typing, so that finding the target costs a keystroke nothing. */
  get settledOutline(): Outline {
    return (this.settled ??= this.dump);
  }

  settle(): void {
    this.settled = undefined;
  }

  /** Whether a snapshot of a dump has been parsed since the last call. */
  hasParsedMore(): boolean {
    const { snapshots, parsedSnapshots } = this.source;
    const isMore = snapshots.length > 1 && parsedSnapshots.some((index) => !this.parsedBefore.has(index));
    this.parsedBefore = new Set(parsedSnapshots);
    return isMore;
  }

  snapshotAt(position: Position): SnapshotRange {
    return this.source.snapshotAt(this.text.offsetAt(position));
  }

  /** Those that Problems covers, and any others that the user has changed. */
  snapshotsToCheck(): SnapshotRange[] {
    const covered = new Set(checkedSnapshots(this.source.snapshots));
    return this.source.snapshots.filter((snapshot) => covered.has(snapshot) || this.edited.has(snapshot.index));
  }

  excerpt(index: number): Excerpt {
    const snapshot = this.source.snapshots[index - 1];
    if (!snapshot) throw new Refusal(`the file no longer has a snapshot ${index}`);
    return excerptOf(this.source, snapshot);
  }

  applyChanges(changes: readonly TextDocumentContentChangeEvent[], version: number): void {
    const snapshotCount = this.source.snapshots.length;
    for (const change of changes) {
      const { length } = this.source.text;
      const ends =
        'range' in change ? [change.range.start, change.range.end].map((end) => this.text.offsetAt(end)) : [0, length];
      const start = Math.min(...ends);
      const oldEnd = Math.max(...ends);
      const edit = { start, oldEnd, newEnd: start + change.text.length };
      const before = this.source.snapshots;
      TextDocument.update(this.text, [change], version);
      this.source.edit(this.text.getText(), edit);
      if (this.source.snapshots.length !== before.length) this.renumberEdited(before, edit);
      const inserted = this.source.snapshots.filter((each) => start <= each.start && each.start < edit.newEnd);
      for (const { index, label } of inserted) if (this.editedLabels.has(label)) this.edited.add(index);
      if (oldEnd - start === length) continue;
      this.hasWideEdit ||= inserted.length > 0;
      this.markEdited(this.source.snapshotAt(start));
    }
    if (this.source.snapshots.length !== snapshotCount) this.facts.clear();
    this.problems = this.published = [];
    this.currentDump = undefined;
    this.mayDifferFromDisk = true;
  }

  forgetEdits(): void {
    this.edited.clear();
    this.editedLabels.clear();
    this.hasWideEdit = false;
  }

  /** Counts as edited each snapshot that `saved` does not have. Returns whether that adds any. */
  async markUnsaved(saved: Dump): Promise<boolean> {
    const texts = new Set<string>();
    for (const { index } of saved.snapshots) texts.add((await saved.excerpt(index)).text);
    const unsaved = this.source.snapshots.filter(
      ({ index }) => !this.edited.has(index) && !texts.has(this.excerpt(index).text),
    );
    for (const snapshot of unsaved) this.markEdited(snapshot);
    return unsaved.length > 0;
  }

  private markEdited({ index, label }: SnapshotRange): void {
    this.edited.add(index);
    this.editedLabels.add(label);
  }

  /** After an edit that adds or removes snapshots. One that is split lives on at both ends of the edit. */
  private renumberEdited(before: readonly SnapshotRange[], { start, oldEnd, newEnd }: Edit): void {
    const offsets = before
      .filter(({ index }) => this.edited.has(index))
      .flatMap(({ body }) => [body.start, body.end - 1])
      .filter((offset) => offset < start || offset >= oldEnd)
      .map((offset) => (offset < start ? offset : offset + newEnd - oldEnd));
    this.edited.clear();
    for (const offset of offsets) this.edited.add(this.source.snapshotAt(offset).index);
  }

  /** Those of earlier versions are shown as stale only until the next lowering. */
  dropStaleFacts(): void {
    for (const [index, { version }] of this.facts) if (version !== this.text.version) this.facts.delete(index);
  }

  private factsOf(snapshot: SnapshotRange): KnownFacts | string {
    const known = this.facts.get(snapshot.index);
    if (known) return { facts: known.facts, stale: known.version !== this.text.version };
    this.timesAskedForFacts++;
    return this.askForFacts(this, snapshot);
  }
}
