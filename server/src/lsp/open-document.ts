/** One document that the editor has open: its text, its model, and what the last lowering said of it. */
import { TextDocument, type TextDocumentContentChangeEvent } from 'vscode-languageserver-textdocument';
import { excerptOf, type Excerpt } from '../driver/excerpt';
import type { Facts } from '../driver/facts';
import { DocumentModel, type KnownFacts } from '../features/model/document-model';
import { Refusal } from '../base/refusal';
import type { Diagnostic } from '../base/diagnostic';
import { readDirective } from '../syntax/directive';
import { checkedSnapshots, type SnapshotRange } from '../syntax/snapshot-index';
import { SourceFile } from '../syntax/source-file';
import { choiceOfDirective, chooseTarget, type ChosenTarget, type TargetChoice } from '../target/target';
import { viewOf, type View } from './view-uri';

export interface DocumentHost {
  /** The choices that a document's directive overrules, strongest first. */
  weakerChoices(document: OpenDocument): TargetChoice[];
  /** Returns why the facts are not there yet. */
  askForFacts(document: OpenDocument, snapshot: SnapshotRange): string;
}

export class OpenDocument {
  readonly text: TextDocument;
  readonly source: SourceFile;
  readonly doc: DocumentModel;
  readonly view: View | undefined;
  /** From a command. It beats the directive, until the directive is edited. */
  pick: TargetChoice = {};
  /** The verifier's and the passes' findings for the text as it is now. An edit empties it. */
  problems: readonly Diagnostic[] = [];
  /** All that was last published, if the text is still as it was then. */
  published: readonly Diagnostic[] = [];
  /** By snapshot number, with the version that each is for. */
  readonly facts = new Map<number, { facts: Facts; version: number }>();
  /** Counts the times that a feature wanted facts which were not there. */
  timesAskedForFacts = 0;
  private readonly edited = new Set<number>();
  private declared: TargetChoice;

  constructor(
    readonly uri: string,
    version: number,
    text: string,
    private readonly host: DocumentHost,
  ) {
    this.text = TextDocument.create(uri, 'slir', version, text);
    this.source = new SourceFile(text);
    this.view = viewOf(uri);
    this.declared = choiceOfDirective(readDirective(text));
    this.doc = new DocumentModel(this.text, this.source, {
      target: () => this.chosen().target,
      factsOf: (snapshot) => this.factsOf(snapshot),
    });
  }

  /** A preview or a diff only repeats the faults of its source. One snapshot of a dump on disk has no open source. */
  get isChecked(): boolean {
    return !this.view || this.view.kind === 'snapshot';
  }

  chosen(override: TargetChoice = {}): ChosenTarget {
    return chooseTarget(override, this.pick, this.declared, ...this.host.weakerChoices(this));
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
      const before = this.source.text;
      const ends =
        'range' in change
          ? [change.range.start, change.range.end].map((end) => this.text.offsetAt(end))
          : [0, before.length];
      const start = Math.min(...ends);
      const oldEnd = Math.max(...ends);
      TextDocument.update(this.text, [change], version);
      this.source.edit(this.text.getText(), { start, oldEnd, newEnd: start + change.text.length });
      if (oldEnd - start < before.length) this.edited.add(this.source.snapshotAt(start).index);
    }
    if (this.source.snapshots.length !== snapshotCount) this.facts.clear();
    this.problems = this.published = [];

    const declared = choiceOfDirective(readDirective(this.source.text));
    if (JSON.stringify(declared) !== JSON.stringify(this.declared)) [this.declared, this.pick] = [declared, {}];
  }

  private factsOf(snapshot: SnapshotRange): KnownFacts | string {
    const known = this.facts.get(snapshot.index);
    if (!known) this.timesAskedForFacts++;
    return known
      ? { facts: known.facts, stale: known.version !== this.text.version }
      : this.host.askForFacts(this, snapshot);
  }
}
