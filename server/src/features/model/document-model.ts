/** What every feature is given: one open document, and what is known about it. */
import type { Location, Position, Range } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { meets, type Span } from '../../base/diagnostic';
import type { Facts } from '../../driver/facts';
import type { SnapshotRange } from '../../syntax/snapshot-index';
import type { SnapshotTree } from '../../syntax/snapshot-tree';
import type { SourceFile } from '../../syntax/source-file';
import type { TargetName } from '../../target/capabilities';
import type { SettledFor, Target } from '../../target/target';
import { SnapshotModel } from './snapshot-model';

export interface KnownFacts {
  readonly facts: Facts;
  /** The document has been edited since. */
  readonly stale: boolean;
}

export interface Host {
  /** A dump may hold programs for several targets. With no snapshot, the target of the file as a whole. */
  target(snapshot?: SnapshotRange): Target;
  /** The snapshot's target if it has this name, and otherwise what picking that name would make it. */
  targetIfPicked(snapshot: SnapshotRange, name: TargetName): Target;
  /** The target that slangc compiled the snapshot for, if the dump shows it. */
  compiledFor?(snapshot: SnapshotRange): TargetName | undefined;
  settledFor?(snapshot: SnapshotRange): SettledFor;
  /** slangc has written its inferred any-value sizes into the snapshot. */
  hasInferredSizes?(snapshot: SnapshotRange): boolean;
  /** For a document that shows a snapshot without its label. */
  isUnlinked?(snapshot: SnapshotRange): boolean;
  /** Our own passes made the text, so an ID that is written in it may be one that they predicted. */
  readonly isLowered?: boolean;
  /** Our own passes have put the defaults of externs in their place, so the text no longer shows what depends on one. */
  hidesExterns?(): boolean;
  /** The items are not in slangc's order, from which IDs are predicted. */
  readonly isReordered?: boolean;
  /** The text is one function or type, without the buffers that may hold a type. */
  readonly isPartial?: boolean;
  /** Asking for facts that are not there starts a lowering. A string says why there are none. */
  factsOf(snapshot: SnapshotRange): KnownFacts | string;
}

/** In a dump up to this size, the outline and other whole-document features cover every snapshot. */
const SMALL_DUMP = 2 * 1024 * 1024;

export class DocumentModel {
  private readonly models = new WeakMap<SnapshotTree, SnapshotModel>();

  constructor(
    readonly document: TextDocument,
    readonly source: SourceFile,
    readonly host: Host,
  ) {}

  modelOf(snapshot: SnapshotRange): SnapshotModel {
    const tree = this.source.treeOf(snapshot);
    let model = this.models.get(tree);
    if (model?.revision !== tree.revision)
      this.models.set(tree, (model = new SnapshotModel(this.source, snapshot, tree)));
    return model;
  }

  modelAt(offset: number): SnapshotModel {
    return this.modelOf(this.source.snapshotAt(offset));
  }

  get isLargeDump(): boolean {
    return this.source.snapshots.length > 1 && this.source.text.length > SMALL_DUMP;
  }

  /** In a large dump, only the snapshots that the user has been in. */
  modelsInUse(): SnapshotModel[] {
    const { snapshots, parsedSnapshots } = this.source;
    return snapshots
      .filter(({ index }) => !this.isLargeDump || parsedSnapshots.includes(index))
      .map((snapshot) => this.modelOf(snapshot));
  }

  modelsIn(span: Span): SnapshotModel[] {
    const overlapping = this.source.snapshots.filter((snapshot) => meets(snapshot, span));
    return overlapping.length > 8 ? this.modelsInUse() : overlapping.map((snapshot) => this.modelOf(snapshot));
  }

  offsetAt(position: Position): number {
    return this.document.offsetAt(position);
  }

  spanOf({ start, end }: Range): Span {
    return { start: this.offsetAt(start), end: this.offsetAt(end) };
  }

  rangeOf({ start, end }: Span): Range {
    return { start: this.document.positionAt(start), end: this.document.positionAt(end) };
  }

  locationOf(span: Span): Location {
    return { uri: this.document.uri, range: this.rangeOf(span) };
  }
}
